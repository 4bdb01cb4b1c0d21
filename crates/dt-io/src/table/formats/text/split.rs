//! Splits whole rows into cells.

use std::borrow::Cow;
use std::ops::Range;

use dt_core::limits;
use memchr::{memchr, memrchr2};
use wide::u8x16;

use super::{LINE_LIMIT, count_lines, line_too_long, quotes, short_decimal};
use crate::table::grid::{Grid, Slot};
use crate::{Error, ErrorKind, Result};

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
    let (mut start, mut breaks) = (0, Vec::new());
    while start < bytes.len() {
        let quote = memchr(b'"', &bytes[start..]).map(|at| start + at);
        let plain =
            |quote| memrchr2(b'\n', b'\r', &bytes[start..quote]).map_or(start, |at| start + at + 1);
        let plain = start..quote.map_or(bytes.len(), plain);
        start = plain.end;
        if !plain.is_empty() {
            line = cut_rows(bytes, plain, (line, delimiter), &mut breaks, grid)?;
        }
        if quote.is_some() {
            let first_slot = grid.slots.len();
            let end = cut_quoted_row(&text, start, delimiter, grid);
            check_row(line, end - start, grid.slots.len() - first_slot)?;
            grid.end_row(line);
            line += 1 + count_lines(&bytes[start..end]);
            start = after_break(bytes, end);
        }
    }
    grid.text = text + &grid.text;
    Ok(())
}

fn check_row(line: u64, bytes: usize, cells: usize) -> Result<()> {
    match (bytes > LINE_LIMIT, cells > limits::COLUMNS) {
        (true, _) => Err(line_too_long(line)),
        (_, true) => Err(ErrorKind::Limit { what: "columns", limit: limits::COLUMNS }.at(line)),
        _ => Ok(()),
    }
}

/// Where the cell starts that follows a delimiter or a line break.
#[inline(always)]
fn after_break(text: &[u8], at: usize) -> usize {
    at + 1 + usize::from(text.get(at..at + 2) == Some(b"\r\n"))
}

/// Cuts some `rows` of `text` that have no quote, and returns the line after them. First all the `breaks` between
/// cells are found, so that no cell waits for the one before. Compiled apart, as is `any_number`, so that the loop's
/// values stay in registers.
#[inline(never)]
fn cut_rows(
    text: &[u8],
    rows: Range<usize>,
    (mut line, delimiter): (u64, u8),
    breaks: &mut Vec<u32>,
    grid: &mut Grid,
) -> Result<u64> {
    let (first_slot, own) = (grid.slots.len(), &text[rows.clone()]);
    // Where the current row starts, in `own` and among the breaks.
    let mut row = [0; 2];
    let mut end_row = |end: usize, cells: usize| {
        check_row(line, end - row[0], cells - row[1])?;
        grid.ends.push((line, first_slot + cells));
        (line, row) = (line + 1, [after_break(own, end), cells]);
        Ok::<_, Error>(())
    };
    let mut follows_return = 0;
    breaks.clear();
    for block in (0..own.len()).step_by(BLOCK) {
        let [delimiters, feeds, returns] = places_of([delimiter, b'\n', b'\r'], &own[block..]);
        let ends = returns | feeds & !(returns << 1 | follows_return);
        let mut all = delimiters | ends;
        follows_return = returns >> (BLOCK - 1);
        while all != 0 {
            let at = all.trailing_zeros();
            breaks.push(block as u32 + at);
            if ends >> at & 1 == 1 {
                end_row(block + at as usize, breaks.len())?;
            }
            all &= all - 1;
        }
    }
    if !matches!(own.last(), Some(b'\n' | b'\r')) {
        breaks.push(own.len() as u32);
        end_row(own.len(), breaks.len())?;
    }
    grid.slots.resize(first_slot + breaks.len(), Slot::EMPTY);
    grid.numbers.resize(first_slot + breaks.len(), 0.0);
    let (mut start, cells) =
        (rows.start, grid.slots[first_slot..].iter_mut().zip(&mut grid.numbers[first_slot..]));
    for ((slot, out), end) in cells.zip(breaks.iter().map(|&end| rows.start + end as usize)) {
        let (number, is_whole) = number(&text[start..], end - start);
        (*slot, *out) = (Slot::span(start..end, is_whole), number);
        start = after_break(text, end);
    }
    Ok(line)
}

/// For each of some `bytes`, of which none is a digit: a bit for each place where the first block of `text` has it.
#[inline(always)]
fn places_of(bytes: [u8; 3], text: &[u8]) -> [u64; 3] {
    let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(b'0'));
    let block: [u8; BLOCK] = text.first_chunk().copied().unwrap_or_else(padded);
    let of = |byte| {
        let found =
            |part: &[u8; 16]| u8x16::from_array(*part).simd_eq(u8x16::splat(byte)).to_bitmask();
        block.as_chunks().0.iter().rev().fold(0, |all, part| all << 16 | u64::from(found(part)))
    };
    [of(bytes[0]), of(bytes[1]), of(bytes[2])]
}

/// The number that the first `length` bytes of `text` are, or else NaN; and whether it is known to be whole.
#[inline(always)]
fn number(text: &[u8], length: usize) -> (f64, bool) {
    // A letter starts no number but infinity, which can wait to be parsed.
    if text.first().is_none_or(|&first| first > b'9') {
        return (f64::NAN, false);
    }
    if let Some(whole) = text.first_chunk().and_then(|it| short_decimal::whole(it, length)) {
        return (whole, true);
    }
    let short = text.first_chunk().and_then(short_decimal::parse).filter(|it| it.1 == length);
    (short.map_or_else(|| any_number(&text[..length]), |it| it.0), false)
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
        grid.slots.push(Slot::span(at..at + value.len(), false));
        grid.numbers.push(number);
        if rest.as_bytes().get(length) != Some(&delimiter) || grid.slots.len() > last_slot {
            return start + length;
        }
        start += length + 1;
    }
}
