//! What a piece of text stands for, wherever it comes from.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// With these limits on its runs of digits, no database overflows as it reads a number.
pub const MOST_DIGITS: usize = 40;
/// It also keeps a code such as `0E123` from being a number.
pub const MOST_EXPONENT_DIGITS: usize = 2;

/// White space, and the invisible padding that exports and web pages leave.
#[inline]
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}')
}

/// Drops the padding at both ends.
#[inline]
pub fn trim(text: &str) -> &str {
    text.trim_matches(is_padding)
}

/// A name or category: trimmed, and with each accent in its composed form.
pub fn tidy(text: &str) -> Cow<'_, str> {
    let text = trim(text);
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// The same text with each accent apart from its letter.
pub fn decomposed(text: &str) -> String {
    text.nfd().collect()
}

/// 1 for `true` and 0 for `false`, in any letter case.
pub fn truth(trimmed: &str) -> Option<f64> {
    let found = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(trimmed));
    found.map(|value| value as f64)
}

/// The value of a number as programs write it, with no sign on zero.
pub(crate) fn number(trimmed: &str) -> Option<f64> {
    let number: f64 = trimmed.parse().ok().filter(|number: &f64| number.is_finite())?;
    let (digits, exponent) = trimmed.split_once(['e', 'E']).unwrap_or((trimmed, ""));
    let fits = |run: &str, most| run.trim_start_matches(['+', '-']).len() <= most;
    let is_short = digits.split('.').all(|run| fits(run, MOST_DIGITS));
    (is_short && fits(exponent, MOST_EXPONENT_DIGITS)).then_some(number + 0.0)
}

/// Whether a spreadsheet would run this text, unless it is a number.
pub fn starts_as_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.len() > 1 && text.starts_with(['=', '+', '-', '@'])
}
