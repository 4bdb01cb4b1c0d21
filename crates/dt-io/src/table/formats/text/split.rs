//! Splits whole rows into cells.

use std::borrow::Cow;
use std::mem::{replace, take};
use std::ops::Range;

use dt_core::limits;
use memchr::{memchr, memrchr2};

use super::masks::{self, BLOCK, Block, RUN};
use super::{LINE_LIMIT, count_lines, line_too_long, quotes, short_decimal};
use crate::table::grid::{Gist, Grid, Slot, after_break, unquoted};
use crate::table::words::Words;
use crate::{Error, ErrorKind, Result};

/// Fills `grid` from its text. Cells stay in place, but a value that had an escaped quote is stored
/// after the text.
pub(super) fn split(grid: &mut Grid, mut line: u64, delimiter: u8, words: &Words) -> Result<()> {
    let text = take(&mut grid.text);
    let bytes = text.as_bytes();
    grid.slots.clear();
    grid.gists.clear();
    grid.ends.clear();
    let (mut start, mut breaks) = (0, take(&mut grid.breaks));
    let has_quotes = memchr(b'"', bytes).is_some();
    while start < bytes.len() {
        let rest = &bytes[start..];
        let intricate = has_quotes.then(|| masks::first_intricate(rest, delimiter)).flatten();
        let row_of = |at| memrchr2(b'\n', b'\r', &rest[..at]).map_or(0, |end| end + 1);
        let simple = start..start + intricate.map_or(rest.len(), row_of);
        start = simple.end;
        if !simple.is_empty() {
            line =
                cut_rows(bytes, (simple, has_quotes), (line, delimiter, words), &mut breaks, grid)?;
        }
        if intricate.is_some() {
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

/// Cuts some `rows` of `text` whose quotes are simple, and returns the line after them. First all the `breaks` between
/// cells are found, so that no cell waits for the one before. Compiled apart, as is `any_gist`, so that the loop's
/// values stay in registers.
#[inline(never)]
fn cut_rows(
    text: &[u8],
    (rows, has_quotes): (Range<usize>, bool),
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
    let (mut count, mut quoted, mut last_returns, mut all_returns) = (0, 0, 0, 0);
    for block in (0..own.len()).step_by(BLOCK) {
        let part = Block::of(&own[block..]);
        if has_quotes {
            quoted = masks::inside(part.places([b'"']), quoted);
        }
        let (delimiters, returns) = (part.places([delimiter]) & !quoted, part.places([b'\r']));
        let mut ends = returns | part.places([b'\n']) & !masks::following(returns, last_returns);
        (last_returns, all_returns) = (returns, all_returns | returns);
        if breaks.len() < count + BLOCK + RUN {
            breaks.resize(2 * count + BLOCK + RUN, 0);
        }
        let (all, before) = (delimiters | ends, count);
        count += masks::list(all, (rows.start + block) as u32, &mut breaks[count..]);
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
        let start = replace(&mut next, if has_returns { after_break(text, end) } else { end + 1 });
        if has_quotes { unquoted(text, start..end) } else { start..end }
    });
    // If other rows need slots, all do.
    if own.len() < text.len() {
        grid.slots.extend(cells.clone().map(Slot::span));
    }
    grid.gists.extend(cells.map(move |it| gist(&text[it.start..], it.end - it.start, words)));
    Ok(line)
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

/// Cuts the row at `start`, whatever its quotes, and returns where it ends. Values that are not in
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn cells(grid: &Grid) -> Vec<String> {
        let rows = grid.rows().map(|row| {
            let cells = (0..row.width()).map(|at| (row.cell(at), row.plain_number(at)));
            format!("{}: {:?}", row.line, Vec::from_iter(cells))
        });
        rows.collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn blocks_give_the_cells_that_one_row_after_another_does(
            text in r#"((([01a.]{0,5}|"[01a.,]{0,9}"),){0,9}("[a,]{0,70}"|1|[a"\\, \n]{0,4})(\n|\r\n|\r)){0,6}("a"|a)?"#,
        ) {
            let (mut quick, mut slow) = (Grid { text: text.clone(), ..Grid::default() }, Grid::default());
            split(&mut quick, 1, b',', &Words::default()).unwrap();
            let (mut start, mut line) = (0, 1);
            while start < text.len() {
                let end = cut_quoted_row(&text, start, (b',', &Words::default()), &mut slow);
                slow.end_row(line);
                line += 1 + count_lines(&text.as_bytes()[start..end]);
                start = after_break(text.as_bytes(), end);
            }
            slow.text.insert_str(0, &text);
            prop_assert_eq!(cells(&quick), cells(&slow));
        }
    }
}
