//! Delimited text. It is decoded and cut into whole rows in turn, and split in parallel.

mod chunks;
mod delimiter;
mod masks;
mod quotes;
mod short_decimal;
mod split;

use std::io::Read;
use std::sync::Arc;

use super::{MOST_GRIDS, Opened, Shape};
use crate::table::TableReader;
use crate::table::grid::Grid;
use crate::table::header::SAMPLE_ROWS;
use crate::table::words::Words;
use crate::{Error, ErrorKind, Result};
use chunks::Chunks;

/// The longest row, with any line breaks inside its quotes.
pub(in crate::table) const LINE_LIMIT: usize = 16 << 20;

pub(super) fn open<'a>(
    reader: impl Read + 'a,
    options: &TableReader,
    words: Arc<Words>,
) -> Result<Opened<'a>> {
    let mut chunks = Chunks::new(reader, options.encoding.as_deref())?;
    let declared = delimiter::declared(chunks.opening()?);
    chunks.skip_lines(options.skip_rows.unwrap_or(0).max(usize::from(declared.is_some())))?;
    let delimiter = match options.delimiter.or(declared) {
        Some(given) => delimiter::checked(given)?,
        None => delimiter::find(chunks.opening()?),
    };
    let lines = Vec::from_iter(chunks.opening()?.lines().take(SAMPLE_ROWS));
    let quoted = lines.iter().filter(|line| line.starts_with('"')).count();
    let shape = Shape::Delimited { delimiter, rows_start_quoted: 2 * quoted > lines.len() };
    let is_aligned = delimiter == b' ' && delimiter::is_aligned(chunks.opening()?);
    let next =
        move |spent, most| next_batch(&mut chunks, (delimiter, is_aligned), &words, spent, most);
    Ok(Opened { next: Box::new(next), shape, notes: Vec::new() })
}

/// Other threads split each chunk while this one reads the next.
fn next_batch(
    chunks: &mut Chunks<impl Read>,
    (delimiter, is_aligned): (u8, bool),
    words: &Words,
    mut grids: Vec<Grid>,
    most: usize,
) -> Result<Vec<Grid>> {
    grids.resize_with(most, Grid::default);
    let mut outcomes = [const { Ok(()) }; MOST_GRIDS];
    let (mut filled, mut bytes) = (0, 0);
    let read = rayon::in_place_scope(|scope| {
        for (grid, outcome) in grids.iter_mut().zip(&mut outcomes) {
            let Some(line) = chunks.next(delimiter, &mut grid.text)? else { break };
            (filled, bytes) = (filled + 1, bytes + grid.text.len());
            scope.spawn(move |_| {
                if is_aligned {
                    grid.text = delimiter::squeezed(&grid.text);
                }
                *outcome = split::split(grid, line, delimiter, words);
            });
            if bytes > LINE_LIMIT {
                break;
            }
        }
        Ok(())
    });
    // The earliest fault is the one reported.
    outcomes.into_iter().chain([read]).collect::<Result<()>>()?;
    grids.truncate(filled);
    Ok(grids)
}

pub(in crate::table) fn line_too_long(line: u64) -> Error {
    ErrorKind::Limit { what: "bytes in one line", limit: LINE_LIMIT }.at(line)
}

/// The positions just after each LF, CR LF or CR.
fn line_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', text);
    breaks.map(|at| at + 1).filter(|&end| !text[end - 1..].starts_with(b"\r\n"))
}

/// How many those are. Without a CR that is much quicker to tell.
fn count_lines(text: &[u8]) -> u64 {
    let has_returns = memchr::memchr(b'\r', text).is_some();
    (if has_returns { line_ends(text).count() } else { memchr::memchr_iter(b'\n', text).count() })
        as u64
}
