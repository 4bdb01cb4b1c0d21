//! Where a quoted value ends. Inside one, the CSV standard doubles a quote, while R's
//! `write.table`, Spark and MySQL put a backslash before it.
//!
//! Each value is judged alone, so it reads the same in any file and wherever the file is cut. No
//! other backslash is touched: the writers disagree on those, and `"C:\"` is standard.

use memchr::{memchr, memchr_iter, memchr2, memchr3};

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

/// The same rows, with each value that has an escaped quote written as the standard has it.
pub(super) fn standardised(text: String, delimiter: u8) -> String {
    if !memchr_iter(b'\\', text.as_bytes()).any(|at| text[at..].starts_with(ESCAPED_QUOTE)) {
        return text;
    }
    let (mut written, mut rest) = (String::with_capacity(text.len()), &text[..]);
    while !rest.is_empty() {
        let unpadded = rest.trim_start_matches(|c| c == ' ' && delimiter != b' ');
        let quoted = unpadded.strip_prefix('"').map(|it| (it, end(it.as_bytes(), delimiter)));
        let to_break = |from: usize| {
            let length = memchr3(delimiter, b'\n', b'\r', &rest.as_bytes()[from..]);
            length.map_or(rest.len(), |length| from + length)
        };
        let (escaped, end) = match quoted {
            Some((inner, End::Escaped(length))) => {
                (Some(&inner[..length - 1]), to_break(rest.len() - inner.len() + length))
            }
            Some((_, End::Standard(length))) if rest.starts_with('"') => {
                (None, to_break(1 + length))
            }
            // Python escapes a quote without quoting the value.
            _ => (Some(&rest[..to_break(0)]).filter(|it| it.contains(ESCAPED_QUOTE)), to_break(0)),
        };
        match escaped {
            Some(value) => {
                let doubled = value.replace(ESCAPED_QUOTE, "\"").replace('"', "\"\"");
                written.extend(["\"", &doubled, "\""]);
            }
            None => written.push_str(&rest[..end]),
        }
        let next = rest.len().min(end + 1);
        written.push_str(&rest[end..next]);
        rest = &rest[next..];
    }
    written
}
