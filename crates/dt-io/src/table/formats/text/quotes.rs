//! Quoted values. Inside one, the CSV standard doubles a quote, while R's
//! `write.table`, Spark and MySQL put a backslash before it.
//!
//! Each value is judged alone, so it reads the same in any file and wherever the file is cut. No
//! other backslash is touched: the writers disagree on those, and `"C:\"` is standard.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2};

const ESCAPED_QUOTE: &str = "\\\"";

/// The end of a value, as the length from after its opening quote up to and with the closing one.
pub(super) enum End {
    Standard(usize),
    Escaped(usize),
    /// Not in this text.
    Unseen,
    /// There is a backslash before a quote, but neither reading ends the value.
    Broken,
}

pub(super) fn is_break(byte: u8, delimiter: u8) -> bool {
    byte == delimiter || byte == b'\n' || byte == b'\r'
}

/// `text` follows an opening quote.
#[inline]
pub(super) fn end(text: &[u8], delimiter: u8) -> End {
    let (standard, met_backslash) = standard_length(text);
    if !met_backslash {
        return standard.map_or(End::Unseen, End::Standard);
    }
    let is_solid = |&&byte: &&u8| byte != b' ' || byte == delimiter;
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| is_break(byte, delimiter));
    let ends_value = |&length: &usize| is_edge(text[length..].iter().find(is_solid));
    let escaped = escaped_length(text);
    match (standard.filter(ends_value), escaped.filter(ends_value)) {
        (Some(standard), Some(escaped)) if standard != escaped => {
            let between = &text[standard.min(escaped)..standard.max(escaped) - 1];
            let spans_lines = memchr2(b'\n', b'\r', between).is_some();
            // The reading that stays on the line wins. On one line the standard does, unless it
            // leaves a stray quote behind, as in "a\", b".
            let is_escaped = if escaped < standard {
                spans_lines
            } else {
                !spans_lines && !is_edge(between.iter().rfind(is_solid))
            };
            if is_escaped { End::Escaped(escaped) } else { End::Standard(standard) }
        }
        (Some(standard), _) => End::Standard(standard),
        (None, Some(escaped)) => End::Escaped(escaped),
        (None, None) if standard.is_some() && escaped.is_some() => End::Broken,
        (None, None) => End::Unseen,
    }
}

/// A doubled quote does not close. Also tells whether a quote on the way followed a backslash.
#[inline]
fn standard_length(text: &[u8]) -> (Option<usize>, bool) {
    let (mut at, mut met_backslash) = (0, false);
    while let Some(found) = memchr(b'"', &text[at..]) {
        met_backslash |= text[..at + found].ends_with(b"\\");
        at += found + 1;
        if text.get(at) != Some(&b'"') {
            return (Some(at), met_backslash);
        }
        at += 1;
    }
    (None, met_backslash)
}

/// A quote after an odd number of backslashes does not close.
fn escaped_length(text: &[u8]) -> Option<usize> {
    let backslashes = |at: usize| text[..at].iter().rev().take_while(|&&it| it == b'\\').count();
    memchr_iter(b'"', text).find(|&at| backslashes(at) % 2 == 0).map(|at| at + 1)
}

/// The value that `text` starts with, and where its cell ends.
#[inline]
pub(super) fn value(text: &str, delimiter: u8) -> (Cow<'_, str>, usize) {
    let to_break = |from: usize| {
        let mut rest = text[from..].bytes();
        rest.position(|byte| is_break(byte, delimiter)).map_or(text.len(), |length| from + length)
    };
    let unpadded = text.trim_start_matches(|c| c == ' ' && delimiter != b' ');
    let is_padded = unpadded.len() < text.len();
    match unpadded.strip_prefix('"').map(|inner| (inner, end(inner.as_bytes(), delimiter))) {
        Some((inner, End::Escaped(length))) => {
            let end = to_break(text.len() - inner.len() + length);
            (unescaped(&inner[..length - 1], ESCAPED_QUOTE), end)
        }
        Some((inner, End::Standard(length))) if !is_padded => {
            let end = to_break(1 + length);
            (unescaped(&inner[..length - 1], "\"\"") + &text[1 + length..end], end)
        }
        Some((inner, _)) if !is_padded => (inner.into(), text.len()),
        // After a space, as in `1, "a"`, quotes come off, but hold no delimiter. Python escapes a
        // quote without quoting the value.
        quoted => {
            let cell = &text[..to_break(0)];
            let inner = quoted.and_then(|_| cell.trim_ascii().strip_prefix('"')?.strip_suffix('"'));
            let value = inner.filter(|inner| !inner.contains('"')).unwrap_or(cell);
            (unescaped(value, ESCAPED_QUOTE), cell.len())
        }
    }
}

#[inline]
fn unescaped<'a>(value: &'a str, escape: &str) -> Cow<'a, str> {
    if value.as_bytes().contains(&b'"') { value.replace(escape, "\"").into() } else { value.into() }
}
