//! Delimited text. It is decoded and cut into whole rows in turn, and split in parallel.

mod chunks;
mod delimiter;
mod split;

use std::io::Read;

use rayon::prelude::*;

use super::{Opened, Shape};
use crate::table::TableReader;
use crate::{Error, ErrorKind, Result};
use chunks::Chunks;

/// The longest row, with any line breaks inside its quotes.
const LINE_LIMIT: usize = 16 << 20;
/// Enough to keep the threads busy, while the cells still fit in a shared cache.
const BATCH_BYTES: usize = 4 << 20;

pub(super) fn open<'a>(reader: impl Read + 'a, options: &TableReader) -> Result<Opened<'a>> {
    let mut chunks = Chunks::new(reader, options.encoding.as_deref())?;
    let declared = delimiter::declared(chunks.opening()?);
    chunks.skip_lines(options.skip_rows.unwrap_or(0).max(usize::from(declared.is_some())))?;
    let delimiter = match options.delimiter.or(declared) {
        Some(given) => delimiter::checked(given)?,
        None => delimiter::find(chunks.opening()?),
    };
    let next = move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some((text, line)) = chunks.next(delimiter)?
        {
            bytes += text.len();
            batch.push((text, line));
        }
        let split = |(text, line)| split::split(text, line, delimiter);
        // Collected in order first, so that the earliest fault is the one reported.
        batch.into_par_iter().map(split).collect::<Vec<_>>().into_iter().collect()
    };
    Ok(Opened { next: Box::new(next), shape: Shape::Delimited(delimiter), notes: Vec::new() })
}

fn line_too_long(line: u64) -> Error {
    ErrorKind::Limit { what: "bytes in one line", limit: LINE_LIMIT }.at(line)
}

/// The positions just after each LF, CR LF or CR.
fn line_ends(text: &[u8]) -> impl Iterator<Item = usize> {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', text);
    breaks.map(|at| at + 1).filter(|&end| !text[end - 1..].starts_with(b"\r\n"))
}
