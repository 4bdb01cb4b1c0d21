//! Numbers as people write them. The marks are taken off here; a library parses the digits.

use std::borrow::Cow;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::{Readings, trim};

/// Longer text is prose, which is not worth normalising in search of a number.
const LONGEST: usize = 64;
/// Every whole number below this is a double.
pub(in crate::table) const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A number as programs write it.
#[inline]
pub(in crate::table) fn plain(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|number: &f64| !number.is_nan())
}

/// Whether the text is a number under either decimal mark.
pub(crate) fn is_number(text: &str) -> bool {
    plain(trim(text)).is_some() || parse(trim(text)).is_some()
}

/// Whether the text is digits with a leading zero, as codes are.
#[inline]
pub(in crate::table) fn is_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
}

/// Whether the text of `number` is a whole number past 2⁵³, where neighbours round to one double.
#[inline]
pub(in crate::table) fn is_long(text: &str, number: f64) -> bool {
    number.abs() >= EXACT && text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}

pub(in crate::table) struct Written {
    /// With a decimal point, and with a decimal comma.
    pub(in crate::table) readings: Readings,
    /// A currency sign, or `%`.
    pub(in crate::table) unit: Option<char>,
}

/// Reads trimmed text with any of: a sign before or after, an accountant's brackets, a currency
/// sign, a percent sign, and separators between thousands.
pub(in crate::table) fn parse(text: &str) -> Option<Written> {
    if text.len() > LONGEST || !text.contains(char::is_numeric) {
        return None;
    }
    let text: Cow<'_, str> =
        if text.is_ascii() { text.into() } else { text.chars().map(in_ascii).collect() };
    let is_core = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let (start, end) = (text.find(is_core)?, text.rfind(is_core)? + 1);
    let (before, core, after) = (&text[..start], &text[start..end], &text[end..]);

    let (mut unit, mut signs) = (None, String::new());
    for c in before.chars().chain(['0']).chain(after.chars()).filter(|&c| c != ' ') {
        match c {
            '%' if unit.is_none() && signs.contains('0') => unit = Some(c),
            _ if unit.is_none() && is_currency(c) => unit = Some(c),
            _ => signs.push(c),
        }
    }
    let sign = match &signs[..] {
        "0" | "+0" => 1.0,
        // In a price such as `12,-`, the dash stands for no cents.
        "0-" if core.ends_with(['.', ',']) => 1.0,
        "-0" | "0-" | "(0)" => -1.0,
        _ => return None,
    };
    let readings = [('.', ','), (',', '.')].map(|(decimal, thousands)| {
        let mut digits = without_marks(core, decimal, thousands)?;
        if unit == Some('%') {
            // Dividing by 100 would round twice, and miss the number that a workbook holds.
            digits.push_str("e-2");
        }
        Some(sign * plain(&digits)?)
    });
    (readings != [None, None]).then_some(Written { readings, unit })
}

/// Full-width forms, Arabic digits, typographic signs and the narrow spaces, as their ASCII twins.
fn in_ascii(c: char) -> char {
    match c {
        '−' | '–' => '-',
        '’' | '٬' => '\'',
        '٫' => '.',
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from(b'0' + c as u8 % 16),
        '\u{ff01}'..='\u{ffe6}' => std::iter::once(c).nfkc().next().unwrap_or(c),
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

pub(in crate::table) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢' | '£' | '¤' | '¥' | '฿' | '\u{20a0}'..='\u{20c0}')
}

fn without_marks(core: &str, decimal: char, thousands: char) -> Option<String> {
    let (whole, fraction) = core.split_once(decimal).unwrap_or((core, ""));
    let mut digits = match whole.matches([thousands, ' ', '\'']).next() {
        Some(separator) if is_grouped(whole, separator) => whole.replace(separator, ""),
        Some(_) => return None,
        None => whole.to_owned(),
    };
    if core.len() > whole.len() {
        digits.extend([".", fraction]);
    }
    Some(digits)
}

/// Whether digits are in threes, or in the Indian twos before a last three.
fn is_grouped(whole: &str, separator: &str) -> bool {
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    let in_groups_of =
        |size| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()))
        && !first.starts_with('0')
        && last.len() == 3
        && (in_groups_of(3) || (separator == "," && in_groups_of(2)))
}

/// Displays a number in the fewest digits that read back exactly, and NaN as nothing.
pub(crate) struct Shortest(pub(crate) f64);

impl fmt::Display for Shortest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            number if number.is_nan() => Ok(()),
            number if number == 0.0 || (1e-5..1e16).contains(&number.abs()) => {
                write!(f, "{number}")
            }
            number => write!(f, "{number:e}"),
        }
    }
}

/// One spelling for all of `7`, `007` and `7.0`. Long codes have none: they may round alike.
pub(in crate::table) fn canonical(text: &str) -> Option<String> {
    let number = plain(text).filter(|_| text.len() <= f64::DIGITS as usize)?;
    Some(Shortest(number + 0.0).to_string())
}
