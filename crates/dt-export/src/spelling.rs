//! The other letter cases in which a model recognises a level, as patterns.
//!
//! An engine's own `lower` would not do: SQLite's knows only ASCII, and the others depend on
//! the locale. A pattern that lists the forms of each letter means the same everywhere.

use std::collections::HashMap;
use std::sync::LazyLock;

use dt_model::Levels;

/// The one capital whose lower case is two characters, and those two.
pub(crate) const DOTTED_I: (&str, &str) = ("İ", "i\u{307}");

/// For a lower-case letter, the other characters that lower to it.
static CAPITALS: LazyLock<HashMap<char, Vec<char>>> = LazyLock::new(|| {
    let mut capitals: HashMap<char, Vec<char>> = HashMap::from([('ς', vec!['Σ'])]);
    for capital in char::MIN..=char::MAX {
        let mut lower = capital.to_lowercase();
        if let (Some(letter), None) = (lower.next(), lower.next())
            && letter != capital
        {
            capitals.entry(letter).or_default().push(capital);
        }
    }
    capitals
});

/// Every text that has the lower case of one level.
#[derive(Debug)]
pub(crate) struct Spelling {
    /// The level's code.
    pub(crate) code: usize,
    lower: String,
}

impl Spelling {
    /// The spellings of the levels that [`Levels::code`] finds in another case: those with a
    /// letter, and no twin that differs only in case.
    pub(crate) fn all(levels: &Levels) -> Vec<Self> {
        let lowers: Vec<String> = levels.names().iter().map(|name| name.to_lowercase()).collect();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        lowers.iter().for_each(|lower| *counts.entry(lower).or_default() += 1);
        let has_case = |lower: &str| lower.chars().any(|letter| CAPITALS.contains_key(&letter));
        (lowers.iter().enumerate())
            .filter(|(_, lower)| counts[lower.as_str()] == 1 && has_case(lower))
            .map(|(code, lower)| Self { code, lower: lower.clone() })
            .collect()
    }

    /// A regular expression without anchors, in the syntax that RE2 and PostgreSQL share.
    pub(crate) fn regex(&self) -> String {
        let escape = |sign| format!("\\{sign}");
        let dotted = "[iI]\u{307}";
        self.pattern(r"\.+*?()|[]{}^$", escape).replace(dotted, &format!("(?:{dotted}|İ)"))
    }

    /// A pattern for SQLite's `GLOB`. That has no alternatives, so the text must first have
    /// its [`DOTTED_I`] replaced.
    pub(crate) fn glob(&self) -> String {
        self.pattern("*?[", |sign| format!("[{sign}]"))
    }

    pub(crate) fn has_dotted_i(&self) -> bool {
        self.lower.contains(DOTTED_I.1)
    }

    fn pattern(&self, special: &str, escape: impl Fn(char) -> String) -> String {
        let position = |(at, letter): (usize, char)| {
            let capitals = CAPITALS.get(&letter).into_iter().flatten();
            let capitals: String =
                capitals.filter(|&&capital| capital != 'Σ' || self.sigma_fits(at)).collect();
            match capitals.is_empty() {
                false => format!("[{letter}{capitals}]"),
                true if special.contains(letter) => escape(letter),
                true => letter.into(),
            }
        };
        self.lower.char_indices().map(position).collect()
    }

    /// Whether Σ lowers to the sigma at this byte: it becomes ς at the end of a word, else σ.
    fn sigma_fits(&self, at: usize) -> bool {
        let mut text = self.lower.clone();
        text.replace_range(at..at + 'σ'.len_utf8(), "Σ");
        text.to_lowercase() == self.lower
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelling(level: &str) -> Spelling {
        Spelling::all(&Levels::new([level])).remove(0)
    }

    #[test]
    fn a_pattern_lists_each_form_of_a_letter_and_escapes_the_rest() {
        assert_eq!(spelling("Ék*.").regex(), "[éÉ][kK\u{212a}]\\*\\.");
        assert_eq!(spelling("Ék*.").glob(), "[éÉ][kK\u{212a}][*].");
    }

    #[test]
    fn capital_sigma_stands_only_for_the_form_that_it_lowers_to() {
        assert_eq!(spelling("σος").regex(), "[σΣ][οΟ][ςΣ]");
        assert_eq!(spelling("ςοσ").regex(), "ς[οΟ]σ");
    }

    #[test]
    fn only_dotted_i_lowers_to_several_characters() {
        let long = (char::MIN..=char::MAX).filter(|letter| letter.to_lowercase().len() > 1);
        assert_eq!(long.collect::<String>(), DOTTED_I.0);
        assert_eq!(spelling("İz").regex(), "(?:[iI]\u{307}|İ)[zZ]");
    }

    #[test]
    fn twins_and_levels_without_case_have_no_other_spelling() {
        let levels = Levels::new(["12", "Aa", "Bb", "aa", "是"]);
        let codes: Vec<usize> = Spelling::all(&levels).iter().map(|found| found.code).collect();
        assert_eq!(codes, [2]);
    }
}
