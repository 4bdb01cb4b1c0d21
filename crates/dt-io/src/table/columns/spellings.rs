//! Different spellings of one word or number.
//!
//! They are merged only where `Levels::code` will find the merged category from each of them, so
//! that every interface and export predicts alike.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::Texts;
use crate::table::Note;
use crate::table::values::numbers;
use crate::{ErrorKind, Result};

/// In text of up to this many letters, such as `Aa` or `m`, case may be what tells codes apart.
const CODE_LETTERS: usize = 2;
/// And so it may be, if text of up to this many has a capital where no word does, as `bEd` has.
const ODD_CODE_LETTERS: usize = 4;

impl Texts {
    /// Gives the spellings of one word or number the commonest of them. Those that may or may not
    /// mean the same are refused, unless the column `is_stated` to be categories.
    pub(in crate::table) fn reconcile(
        &mut self,
        column: &str,
        ignore_case: Option<bool>,
        is_stated: bool,
    ) -> Result<Option<Note>> {
        let counts = self.counts();
        let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        counts.keys().for_each(|text| groups.entry(likeness(text)).or_default().push(text));
        groups.retain(|_, group| group.len() > 1);
        let is_odd_code = |text: &&str| letters(text) <= ODD_CODE_LETTERS && has_odd_capitals(text);
        let variants = || groups.values().flatten();
        let length = counts.keys().next().map(|text| text.chars().count());
        let is_uniform = || counts.keys().all(|text| Some(text.chars().count()) == length);
        let are_codes = variants().any(|text| has_odd_capitals(text)) && is_uniform();
        let ignore_case = ignore_case.or(are_codes.then_some(false));
        let has_codes = variants().any(is_odd_code);
        let is_word = |text: &str| letters(text) > CODE_LETTERS || text.eq_ignore_ascii_case("no");

        let mut merged = HashMap::new();
        for group in groups.values_mut() {
            group.sort_by_key(|text| Reverse(counts[text]));
            for (at, &text) in group.iter().enumerate().skip(1) {
                let lower = text.to_lowercase();
                let in_other_case = group[..at].iter().find(|it| it.to_lowercase() == lower);
                let kept = *in_other_case.unwrap_or(&group[0]);
                let is_same = match in_other_case {
                    Some(_) => ignore_case.or((is_word(text) && !has_codes).then_some(true)),
                    None => [kept, text].into_iter().all(is_whole_number).then_some(true),
                };
                match is_same {
                    Some(true) => drop(merged.insert(text.to_owned(), kept.to_owned())),
                    None if !is_stated => {
                        let spellings = [kept.into(), text.into()];
                        return Err(
                            ErrorKind::Spellings { column: column.into(), spellings }.into()
                        );
                    }
                    _ => {}
                }
            }
        }
        self.respell(|text| merged.get(text).cloned());
        let note = |(text, kept)| Note::MergedSpellings { column: column.into(), text, kept };
        Ok(merged.into_iter().min().map(note))
    }
}

fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).count()
}

/// Whether a capital follows a letter in a word that has small letters too.
fn has_odd_capitals(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| {
        word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase)
    })
}

/// As `1`, `1.0` and `+1` are. But `01` may be a code, and `1.10` a version.
fn is_whole_number(text: &str) -> bool {
    !numbers::is_padded(text) && numbers::plain(text).is_some_and(|number| number.fract() == 0.0)
}

/// What is left of a spelling without its case, width, kind of spaces and final full stop. Of a
/// number, its value.
pub(in crate::table) fn likeness(text: &str) -> String {
    numbers::canonical(text).unwrap_or_else(|| {
        let plain = if text.is_ascii() { text.into() } else { text.nfkc().collect::<String>() };
        let words: Vec<_> = plain.trim_end_matches('.').split_whitespace().collect();
        words.join(" ").to_lowercase()
    })
}
