//! Splits whole rows into cells.

use std::borrow::Cow;
use std::mem::{replace, take};
use std::ops::Range;

use dt_core::limits;
use memchr::{memchr, memrchr2};
use wide::u8x16;

use super::{LINE_LIMIT, count_lines, line_too_long, quotes, short_decimal};
use crate::table::grid::{Gist, Grid, Slot, after_break};
use crate::table::words::Words;
use crate::{Error, ErrorKind, Result};

/// The bytes that are searched for delimiters at once.
const BLOCK: usize = u64::BITS as usize;
/// The breaks that are listed at once.
const RUN: usize = 12;

/// Fills `grid` from its text. Cells stay in place, but a value that had an escaped quote is stored
/// after the text.
pub(super) fn split(grid: &mut Grid, mut line: u64, delimiter: u8, words: &Words) -> Result<()> {
    let text = take(&mut grid.text);
    let bytes = text.as_bytes();
    grid.slots.clear();
    grid.gists.clear();
    grid.ends.clear();
    let (mut start, mut breaks) = (0, take(&mut grid.breaks));
    while start < bytes.len() {
        let quote = memchr(b'"', &bytes[start..]).map(|at| start + at);
        let plain =
            |quote| memrchr2(b'\n', b'\r', &bytes[start..quote]).map_or(start, |at| start + at + 1);
        let plain = start..quote.map_or(bytes.len(), plain);
        start = plain.end;
        if !plain.is_empty() {
            line = cut_rows(bytes, plain, (line, delimiter, words), &mut breaks, grid)?;
        }
        if quote.is_some() {
            let first_slot = grid.slots.len();
            let end = cut_quoted_row(&text, start, (delimiter, words), grid);
            check_row(line, end - start, grid.slots.len() - first_slot)?;
            grid.end_row(line);
            line += 1 + count_lines(&bytes[start..end]);
            start = after_break(bytes, end);
        }
    }
    (grid.text, grid.breaks) = (text + &grid.text, breaks);
    Ok(())
}

fn check_row(line: u64, bytes: usize, cells: usize) -> Result<()> {
    match (bytes > LINE_LIMIT, cells > limits::COLUMNS) {
        (true, _) => Err(line_too_long(line)),
        (_, true) => Err(ErrorKind::Limit { what: "columns", limit: limits::COLUMNS }.at(line)),
        _ => Ok(()),
    }
}

/// Cuts some `rows` of `text` that have no quote, and returns the line after them. First all the `breaks` between
/// cells are found, so that no cell waits for the one before. Compiled apart, as is `any_gist`, so that the loop's
/// values stay in registers.
#[inline(never)]
fn cut_rows(
    text: &[u8],
    rows: Range<usize>,
    (mut line, delimiter, words): (u64, u8, &Words),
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
    let (mut count, mut follows_return, mut all_returns) = (0, 0, 0);
    for block in (0..own.len()).step_by(BLOCK) {
        let [delimiters, feeds, returns] = places_of([delimiter, b'\n', b'\r'], &own[block..]);
        let mut ends = returns | feeds & !(returns << 1 | follows_return);
        (follows_return, all_returns) = (returns >> (BLOCK - 1), all_returns | returns);
        if breaks.len() < count + BLOCK + RUN {
            breaks.resize(2 * count + BLOCK + RUN, 0);
        }
        let (all, before) = (delimiters | ends, count);
        count += list_bits(all, (rows.start + block) as u32, &mut breaks[count..]);
        while ends != 0 {
            let cells = before + (all & (ends ^ (ends - 1))).count_ones() as usize;
            end_row(block + ends.trailing_zeros() as usize, cells)?;
            ends &= ends - 1;
        }
    }
    if !matches!(own.last(), Some(b'\n' | b'\r')) {
        (breaks[count], count) = (rows.end as u32, count + 1);
        end_row(own.len(), count)?;
    }
    let (mut next, has_returns) = (rows.start, all_returns != 0);
    let cells = breaks[..count].iter().map(move |&end| {
        let end = end as usize;
        (replace(&mut next, if has_returns { after_break(text, end) } else { end + 1 }), end)
    });
    // A text that has a quote needs slots for all its cells.
    if own.len() < text.len() {
        grid.slots.extend(cells.clone().map(|(start, end)| Slot::span(start..end)));
    }
    grid.gists.extend(cells.map(move |(start, end)| gist(&text[start..], end - start, words)));
    Ok(line)
}

/// Writes the places of some `bits`, counted from the `first`, and returns how many they are. It may write a few more,
/// so that the loop's length can be predicted.
#[inline(always)]
fn list_bits(mut bits: u64, first: u32, places: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for run in places.as_chunks_mut::<RUN>().0.iter_mut().take(count.div_ceil(RUN)) {
        for place in run {
            *place = first + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
    }
    count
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

/// That of the first `length` bytes of `text`.
#[inline(always)]
fn gist(text: &[u8], length: usize, words: &Words) -> Gist {
    let Some(window) = text.first_chunk::<32>() else { return any_gist(text, length, words) };
    let first = &window.as_chunks().0[0];
    // A letter starts no number but infinity, which can wait to be parsed.
    if length == 0 || u64::from_le_bytes(*first) as u8 > b'9' {
        return Gist::of_text(window, length, words);
    }
    if let Some(whole) = short_decimal::whole(first, length) {
        return Gist::of_whole(whole);
    }
    let short = window.first_chunk().and_then(short_decimal::parse).filter(|it| it.1 == length);
    short.map_or_else(|| any_gist(text, length, words), |it| Gist::of_finite(it.0))
}

#[inline(never)]
fn any_gist(text: &[u8], length: usize, words: &Words) -> Gist {
    fast_float2::parse(&text[..length])
        .map_or_else(|_| Gist::of_text(text, length, words), Gist::of_number)
}

/// Cuts the row at `start`, which has a quote, and returns where it ends. Values that are not in
/// `text` as they stand go to the grid's own, which will follow it.
fn cut_quoted_row(
    text: &str,
    start: usize,
    (delimiter, words): (u8, &Words),
    grid: &mut Grid,
) -> usize {
    // Files that were joined end to end may each start with a byte-order mark.
    let mut start = text.len() - text[start..].trim_start_matches('\u{feff}').len();
    let last_slot = grid.slots.len() + limits::COLUMNS;
    loop {
        let rest = &text[start..];
        let short = rest.as_bytes().first_chunk().and_then(short_decimal::parse);
        let (number, (value, length)) = match short {
            Some((number, length)) if quotes::is_break(rest.as_bytes()[length], delimiter) => {
                (Some(Gist::of_finite(number)), (rest[..length].into(), length))
            }
            _ => (None, quotes::value(rest, delimiter)),
        };
        let at = match &value {
            Cow::Borrowed(value) => value.as_ptr().addr() - text.as_ptr().addr(),
            Cow::Owned(value) => {
                grid.text.push_str(value);
                text.len() + grid.text.len() - value.len()
            }
        };
        grid.slots.push(Slot::span(at..at + value.len()));
        let onwards = text.as_bytes().get(at..).unwrap_or_default();
        grid.gists.push(number.unwrap_or_else(|| Gist::of_text(onwards, value.len(), words)));
        if rest.as_bytes().get(length) != Some(&delimiter) || grid.slots.len() > last_slot {
            return start + length;
        }
        start += length + 1;
    }
}
