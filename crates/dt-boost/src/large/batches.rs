//! A table that is read a batch at a time.

use std::ops::Range;

use dt_core::{Dataset, Result};

/// A batch of about so many cells stays in the cache. One of fewer rows spends its time on its columns' names.
const BATCH_CELLS: usize = 1 << 19;
const FEWEST_ROWS: usize = 1 << 10;

/// Rows that can be read several times, in the same order.
pub trait Batches: Sync {
    /// Reads them all.
    fn for_each(&self, visit: &mut dyn FnMut(Dataset) -> Result<()>) -> Result<()>;

    /// How many have weight, if that is known beforehand.
    fn rows(&self) -> Option<usize> {
        None
    }

    /// All at once, if they can be had so.
    fn whole(&self) -> Option<Result<Dataset>> {
        None
    }
}

/// How a table in memory is cut into batches.
pub fn batch_ranges(rows: usize, columns: usize) -> impl Iterator<Item = Range<usize>> {
    let length = (BATCH_CELLS / columns.max(1)).max(FEWEST_ROWS);
    (0..rows).step_by(length).map(move |first| first..rows.min(first + length))
}

pub(crate) struct InMemory<'a>(pub(crate) &'a Dataset);

impl Batches for InMemory<'_> {
    fn for_each(&self, visit: &mut dyn FnMut(Dataset) -> Result<()>) -> Result<()> {
        let data = self.0;
        let ranges = batch_ranges(data.rows(), data.table().width());
        let batches = ranges.map(|all| Vec::from_iter(all.filter(|&row| data.weight(row) > 0.0)));
        batches.filter(|rows| !rows.is_empty()).try_for_each(|rows| visit(data.select(&rows)?))
    }
}
