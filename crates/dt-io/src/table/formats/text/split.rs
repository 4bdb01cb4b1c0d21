//! Splits whole rows into cells.

use std::borrow::Cow;
use std::ops::Range;

use dt_core::limits;
use memchr::memchr3;
use wide::u8x16;

use super::{LINE_LIMIT, line_ends, line_too_long, quotes, short_decimal};
use crate::table::grid::{Grid, Slot};
use crate::{ErrorKind, Result};

/// The bytes that are searched for delimiters at once.
const BLOCK: usize = u64::BITS as usize;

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

/// Cuts a row of `text`. Its delimiters are found a block at a time, so that no cell waits for the one
/// before. Compiled apart, as is `any_number`, so that the loop's values stay in registers.
#[inline(never)]
fn cut_row(text: &[u8], row: Range<usize>, delimiter: u8, grid: &mut Grid) {
    let (mut start, last_slot) = (row.start, grid.slots.len() + limits::COLUMNS);
    for block in (row.start..row.end + 1).step_by(BLOCK) {
        let last = if row.end - block < BLOCK { 1 << (row.end - block) } else { 0_u64 };
        let mut ends = places_of(delimiter, &text[block..]) & last.wrapping_sub(1) | last;
        while ends != 0 {
            let end = block + ends.trailing_zeros() as usize;
            grid.slots.push(Slot::span(start..end));
            grid.numbers.push(number(&text[start..], end - start));
            (start, ends) = (end + 1, ends & (ends - 1));
        }
        if grid.slots.len() > last_slot {
            return;
        }
    }
}

/// A bit for each place where the first block of `text` has this byte, which is no digit.
#[inline(always)]
fn places_of(byte: u8, text: &[u8]) -> u64 {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(b'0'));
    let block: [u8; BLOCK] = text.first_chunk().copied().unwrap_or_else(padded);
    let found = |part: &[u8; 16]| u8x16::from_array(*part).simd_eq(u8x16::splat(byte)).to_bitmask();
    block.as_chunks().0.iter().rev().fold(0, |all, part| all << 16 | u64::from(found(part)))
}

/// The number that the first `length` bytes of `text` are, or else NaN.
#[inline(always)]
fn number(text: &[u8], length: usize) -> f64 {
    // A letter starts no number but infinity, which can wait to be parsed.
    if text.first().is_none_or(|&first| first > b'9') {
        return f64::NAN;
    }
    let short = text.first_chunk().and_then(short_decimal::parse).filter(|it| it.1 == length);
    short.map_or_else(|| any_number(&text[..length]), |it| it.0)
}

#[inline(never)]
fn any_number(cell: &[u8]) -> f64 {
    fast_float2::parse(cell).unwrap_or(f64::NAN)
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
