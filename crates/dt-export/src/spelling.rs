//! The [aliases](dt_model::Levels::aliases) by which a model recognises a category, as patterns.
//!
//! An engine's own `lower` would not do: SQLite's knows only ASCII, and the others depend on
//! the locale. A pattern that lists the forms of each letter means the same everywhere.

use std::collections::HashMap;
use std::sync::LazyLock;

use dt_core::internal::{Alias, decomposed, is_padding};
use dt_model::Field;

/// No later character has a lower case or is padding. They are most of Unicode.
const LAST_SEARCHED: char = '\u{1ffff}';

/// What is trimmed from text. It lacks NUL, which no query can hold.
pub(crate) static PADDING: LazyLock<Vec<u32>> =
    LazyLock::new(|| ('\u{1}'..=LAST_SEARCHED).filter(|&c| is_padding(c)).map(u32::from).collect());

/// The one capital whose lower case is two characters, and those two.
pub(crate) const DOTTED_I: (&str, &str) = ("İ", "i\u{307}");

/// For a lower-case letter, the other characters that lower to it.
static CAPITALS: LazyLock<HashMap<char, Vec<char>>> = LazyLock::new(|| {
    let mut capitals: HashMap<char, Vec<char>> = HashMap::from([('ς', vec!['Σ'])]);
    for capital in char::MIN..=LAST_SEARCHED {
        let mut lower = capital.to_lowercase();
        if let (Some(letter), None) = (lower.next(), lower.next())
            && letter != capital
        {
            capitals.entry(letter).or_default().push(capital);
        }
    }
    capitals
});

/// Text that finds a level once it is trimmed.
#[derive(Debug)]
pub(crate) struct Spelling {
    /// The level's code.
    pub(crate) code: usize,
    text: String,
    /// Whether `text` stands for every text that has it as its lower case.
    any_case: bool,
}

/// Any run of [`PADDING`], for RE2.
pub(crate) fn padding_regex() -> String {
    padding_class(|c| format!("\\x{{{c:x}}}"))
}

/// The same, with each character written by `escape`.
pub(crate) fn padding_class(escape: impl Fn(u32) -> String) -> String {
    let range = |run: &[u32]| match *run {
        [first, .., last] => format!("{}-{}", escape(first), escape(last)),
        _ => escape(run[0]),
    };
    format!("[{}]*", PADDING.chunk_by(|a, b| a + 1 == *b).map(range).collect::<String>())
}

/// The column's aliases, without those that are missing markers.
fn aliases(field: &Field) -> impl Iterator<Item = (&Alias, usize)> {
    let is_marker = |alias: &Alias| match alias {
        Alias::Exact(text) | Alias::AnyCase(text) => field.notation().is_marker(text),
        Alias::Number(bits) => field.notation().read(f64::from_bits(*bits)).is_nan(),
    };
    let all = field.levels().into_iter().flat_map(|levels| levels.aliases());
    all.map(|(alias, &code)| (alias, code)).filter(move |it| !is_marker(it.0))
}

/// The value of each level that a number finds, with its code.
pub(crate) fn numbers(field: &Field) -> impl Iterator<Item = (f64, usize)> {
    aliases(field).filter_map(|(alias, code)| match *alias {
        Alias::Number(bits) => Some((f64::from_bits(bits), code)),
        Alias::Exact(_) | Alias::AnyCase(_) => None,
    })
}

/// A regular expression for a number's shortest digits among any zeros, written out or with an
/// exponent.
pub(crate) fn number_regex(number: f64) -> String {
    let decimal = |written: &str| {
        let sign = if written.starts_with('-') { "-" } else { r"\+?" };
        let digits = written.trim_start_matches(['-', '0']);
        match digits.split_once('.') {
            Some((whole, fraction)) => format!(r"{sign}0*{whole}\.{fraction}0*"),
            None if digits.is_empty() => r"[+-]?(?:0+\.?0*|\.0+)".into(),
            None => format!(r"{sign}0*{digits}(?:\.0*)?"),
        }
    };
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent = match exponent.strip_prefix('-') {
        Some(exponent) => format!("-0?{exponent}"),
        None => format!(r"\+?0?{exponent}"),
    };
    format!("{}|{}[eE]{exponent}", decimal(&number.to_string()), decimal(digits))
}

impl Spelling {
    /// The aliases that are not [`numbers`]. Not every engine can compose accents, so each comes
    /// with them apart too.
    pub(crate) fn all(field: &Field) -> Vec<Self> {
        let mut spellings = Vec::new();
        for (alias, code) in aliases(field) {
            let (Alias::Exact(text) | Alias::AnyCase(text)) = alias else { continue };
            let any_case = matches!(alias, Alias::AnyCase(_));
            let apart = Some(decomposed(text)).filter(|apart| apart != text);
            let forms = [text.clone()].into_iter().chain(apart);
            spellings.extend(forms.map(|text| Self { code, text, any_case }));
        }
        spellings
    }

    /// The text, if no other fits.
    pub(crate) fn literal(&self) -> Option<&str> {
        let has_case = || self.text.chars().any(|letter| CAPITALS.contains_key(&letter));
        (!self.any_case || !has_case()).then_some(&self.text)
    }

    /// The lower case of every text that fits, if all are ASCII, which any engine can lower.
    pub(crate) fn ascii(&self) -> Option<&str> {
        (self.any_case && self.text.is_ascii()).then_some(&self.text)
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
        self.text.contains(DOTTED_I.1)
    }

    fn pattern(&self, special: &str, escape: impl Fn(char) -> String) -> String {
        let position = |(at, letter): (usize, char)| {
            let capitals = CAPITALS.get(&letter).filter(|_| self.any_case).into_iter().flatten();
            let capitals: String =
                capitals.filter(|&&capital| capital != 'Σ' || self.sigma_fits(at)).collect();
            match capitals.is_empty() {
                false => format!("[{letter}{capitals}]"),
                true if special.contains(letter) => escape(letter),
                true => letter.into(),
            }
        };
        self.text.char_indices().map(position).collect()
    }

    /// Whether Σ lowers to the sigma at this byte: it becomes ς at the end of a word, else σ.
    fn sigma_fits(&self, at: usize) -> bool {
        let mut text = self.text.clone();
        text.replace_range(at..at + 'σ'.len_utf8(), "Σ");
        text.to_lowercase() == self.text
    }
}

#[cfg(test)]
mod tests {
    use dt_model::{ColumnKind, Levels};

    use super::*;

    fn all(levels: &[&str]) -> Vec<Spelling> {
        Spelling::all(&Field::new(
            "x",
            ColumnKind::Categorical(Levels::new(levels.iter().copied())),
        ))
    }

    fn spelling(level: &str) -> Spelling {
        all(&[level]).remove(0)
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
    fn no_capital_or_padding_is_beyond_the_search() {
        let matters = |&c: &char| is_padding(c) || c.to_lowercase().next() != Some(c);
        assert_eq!((LAST_SEARCHED..=char::MAX).find(matters), None);
    }

    #[test]
    fn only_dotted_i_lowers_to_several_characters() {
        let long = (char::MIN..=LAST_SEARCHED).filter(|letter| letter.to_lowercase().len() > 1);
        assert_eq!(long.collect::<String>(), DOTTED_I.0);
        assert_eq!(spelling("İz").regex(), "(?:[iI]\u{307}|İ)[zZ]");
    }

    #[test]
    fn twins_and_levels_without_case_are_literal() {
        let spellings = all(&["12", "Aa", "Bb", "aa", "是"]);
        let literals: Vec<_> = spellings.iter().map(Spelling::literal).collect();
        assert_eq!(literals, [Some("Aa"), Some("aa"), None, Some("是")]);
    }
}
