//! Each format's way from bytes to cells.

#[cfg(feature = "parquet")]
mod parquet;
mod text;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::cell::Cell;
use std::sync::Arc;

use super::grid::Grid;
use super::merged::Merged;
use super::source::{Format, Input};
use super::words::Words;
use super::{Note, TableReader};
use crate::Result;
pub(super) use text::{LINE_LIMIT, line_too_long};

/// The next rows, a few megabytes at a time; the list is empty at the end. It is given the last
/// list back, because fresh memory costs about as much as parsing, and the most grids to fill.
pub(super) type NextGrids<'a> = Box<dyn FnMut(Vec<Grid>, usize) -> Result<Vec<Grid>> + 'a>;

/// The most grids in a batch: a few megabytes of text.
pub(super) const MOST_GRIDS: usize = 16;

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
    /// Columns that come with names, and rows that are all data. Some may be a pandas `index`, and
    /// some `categorical`.
    Named { names: Vec<String>, index: Vec<usize>, categorical: Vec<usize> },
}

pub(super) fn open<'a>(
    input: &mut Input<'a>,
    options: &TableReader,
    words: &Arc<Words>,
) -> Result<Opened<'a>> {
    match input.format {
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::open(input),
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => Err(crate::ErrorKind::FeatureOff { feature: "parquet" }.into()),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => xlsx::open(in_memory(input)?, options),
        #[cfg(not(feature = "xlsx"))]
        Format::Xlsx => Err(crate::ErrorKind::FeatureOff { feature: "xlsx" }.into()),
        Format::Text | Format::Compressed(_) => {
            text::open(input.bytes(), options, Arc::clone(words))
        }
    }
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn in_memory(input: &mut Input<'_>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.bytes().read_to_end(&mut bytes)?;
    Ok(bytes)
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
    outcome.unwrap_or_else(|_| Err(crate::error::unreadable(format, "it is damaged")))
}
