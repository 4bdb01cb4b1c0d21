//! Splits whole rows into cells.

use std::borrow::Cow;
use std::ops::Range;

use dt_core::limits;
use memchr::{memchr, memchr3};

use super::{LINE_LIMIT, line_ends, line_too_long, quotes, short_decimal};
use crate::table::grid::{Grid, Slot};
use crate::{ErrorKind, Result};

/// Fills `grid` from its text. Cells stay in place, but a value that had an escaped quote is stored
/// after the text.
pub(super) fn split(grid: &mut Grid, mut line: u64, delimiter: u8) -> Result<()> {
    let text = std::mem::take(&mut grid.text);
    let bytes = text.as_bytes();
    grid.slots.clear();
    grid.numbers.clear();
    grid.ends.clear();
    let mut start = 0;
    while start < bytes.len() {
        let first_slot = grid.slots.len();
        let mut end =
            memchr3(b'\n', b'\r', b'"', &bytes[start..]).map_or(text.len(), |n| start + n);
        let mut lines = 1;
        if bytes.get(end) == Some(&b'"') {
            end = cut_quoted_row(&text, start, delimiter, grid);
            lines += line_ends(&bytes[start..end]).count() as u64;
        } else {
            cut_row(bytes, start..end, delimiter, grid);
        }
        if end - start > LINE_LIMIT {
            return Err(line_too_long(line));
        }
        if grid.slots.len() - first_slot > limits::COLUMNS {
            return Err(ErrorKind::Limit { what: "columns", limit: limits::COLUMNS }.at(line));
        }
        grid.end_row(line);
        line += lines;
        start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    grid.text = text + &grid.text;
    Ok(())
}

/// Cuts a row of `text`. Parsing a number finds where it ends. Compiled apart, as is `any_cell`, so
/// that the loop's values stay in registers.
#[inline(never)]
fn cut_row(text: &[u8], row: Range<usize>, delimiter: u8, grid: &mut Grid) {
    let Range { mut start, end } = row;
    for _ in 0..limits::COLUMNS + 1 {
        let Some(rest) = text.get(start..end) else { return };
        let short = text[start..].first_chunk().and_then(short_decimal::parse);
        let (number, length) = short
            .filter(|&(_, length)| ends_at(rest, length, delimiter))
            .unwrap_or_else(|| any_cell(rest, delimiter));
        grid.slots.push(Slot::span(start..start + length));
        grid.numbers.push(number);
        start += length + 1;
    }
}

/// The number in the first cell of `rest`, or else NaN, and the cell's length.
#[inline(never)]
fn any_cell(rest: &[u8], delimiter: u8) -> (f64, usize) {
    match fast_float2::parse_partial(rest) {
        Ok((number, length)) if ends_at(rest, length, delimiter) => (number, length),
        _ => (f64::NAN, memchr(delimiter, rest).unwrap_or(rest.len())),
    }
}

#[inline]
fn ends_at(rest: &[u8], length: usize, delimiter: u8) -> bool {
    rest.get(length).is_none_or(|&next| next == delimiter)
}

/// Cuts the row at `start`, which has a quote, and returns where it ends. Values that are not in
/// `text` as they stand go to the grid's own, which will follow it.
fn cut_quoted_row(text: &str, start: usize, delimiter: u8, grid: &mut Grid) -> usize {
    // Files that were joined end to end may each start with a byte-order mark.
    let mut start = text.len() - text[start..].trim_start_matches('\u{feff}').len();
    let last_slot = grid.slots.len() + limits::COLUMNS;
    loop {
        let rest = &text[start..];
        let short = rest.as_bytes().first_chunk().and_then(short_decimal::parse);
        let (number, (value, length)) = match short {
            Some((number, length)) if quotes::is_break(rest.as_bytes()[length], delimiter) => {
                (number, (rest[..length].into(), length))
            }
            _ => (f64::NAN, quotes::value(rest, delimiter)),
        };
        let at = match &value {
            Cow::Borrowed(value) => value.as_ptr().addr() - text.as_ptr().addr(),
            Cow::Owned(value) => {
                grid.text.push_str(value);
                text.len() + grid.text.len() - value.len()
            }
        };
        grid.slots.push(Slot::span(at..at + value.len()));
        grid.numbers.push(number);
        if rest.as_bytes().get(length) != Some(&delimiter) || grid.slots.len() > last_slot {
            return start + length;
        }
        start += length + 1;
    }
}
