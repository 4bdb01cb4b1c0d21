//! Each format's way from bytes to cells.

#[cfg(feature = "parquet")]
mod parquet;
mod text;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::cell::Cell;
use std::io::{Cursor, Read};

use super::grid::Grid;
use super::merged::Merged;
use super::source::Origin;
use super::{Note, TableReader};
use crate::{ErrorKind, Result};

/// The next rows, a few megabytes at a time; the list is empty at the end. It is given the last
/// list back, because fresh memory costs about as much as parsing.
type NextGrids<'a> = Box<dyn FnMut(Vec<Grid>) -> Result<Vec<Grid>> + 'a>;

/// A table of any format, open at its start.
pub(super) struct Opened<'a> {
    pub(super) next: NextGrids<'a>,
    pub(super) shape: Shape,
    pub(super) notes: Vec<Note>,
}

#[cfg_attr(not(all(feature = "parquet", feature = "xlsx")), expect(dead_code))]
pub(super) enum Shape {
    /// Text, whose rows must all be as wide.
    Delimited { delimiter: u8, rows_start_quoted: bool },
    /// Rows that end at their last value, all in one grid, and the columns that hold durations.
    Sheet { width: usize, merged: Vec<Merged>, durations: Vec<usize> },
    /// Columns that come with names, and rows that are all data. Some may be a pandas `index`.
    Named { names: Vec<String>, index: Vec<usize> },
}

pub(super) fn open<'a>(origin: Origin<'a>, options: &TableReader) -> Result<Opened<'a>> {
    let mut magic = Vec::new();
    let origin = match origin {
        Origin::Stored(stored) => {
            stored.reader()?.take(8).read_to_end(&mut magic)?;
            Origin::Stored(stored)
        }
        Origin::Stream(mut reader) => {
            reader.by_ref().take(8).read_to_end(&mut magic)?;
            Origin::Stream(Box::new(Cursor::new(magic.clone()).chain(reader)))
        }
    };
    let refusal = match magic[..] {
        // The fifth byte starts a Thrift record, and tells Parquet from a column named PAR1.
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', 0x15, ..] => return parquet::open(origin.store()?),
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', 0x15, ..] => ErrorKind::FeatureOff { feature: "parquet" },
        #[cfg(feature = "xlsx")]
        [b'P', b'K', 3, 4, ..] => return xlsx::open(&origin.store()?, options),
        #[cfg(not(feature = "xlsx"))]
        [b'P', b'K', 3, 4, ..] => ErrorKind::FeatureOff { feature: "xlsx" },
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ErrorKind::NotATable("an xls or an encrypted workbook"),
        [0x1f, 0x8b, ..] => ErrorKind::NotATable("a file compressed with gzip"),
        [b'{', b'"' | b'\n' | b'\r', ..] | [b'[', b'{' | b'\n' | b'\r', ..] => {
            ErrorKind::NotATable("JSON")
        }
        [0x89, b'd', b't', b'm', ..] => ErrorKind::NotATable("a model"),
        _ => {
            return match origin {
                Origin::Stored(stored) => text::open(stored.reader()?, options),
                Origin::Stream(reader) => text::open(reader, options),
            };
        }
    };
    Err(refusal.into())
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn unreadable(format: &'static str, problem: impl ToString) -> crate::Error {
    // A library's message may quote the file.
    let problem = problem.to_string().replace(char::is_control, " ");
    ErrorKind::Unreadable { format, problem }.into()
}

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would now become an error, so that a hook need not report it.
pub fn panic_is_contained() -> bool {
    IS_CONTAINED.get()
}

/// Runs a library that may panic on a damaged file.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn contained<T>(format: &'static str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    IS_CONTAINED.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
    IS_CONTAINED.set(false);
    outcome.unwrap_or_else(|_| Err(unreadable(format, "it is damaged")))
}
