//! Reads a column's ranks at a node's rows.

use super::each;
use crate::buffer::Buffer;

/// Row numbers, with a bound on them that lets one check stand for a whole column's.
#[derive(Debug, Default)]
pub(crate) struct RowList {
    rows: Buffer<u32>,
    highest: u32,
}

impl RowList {
    /// Makes this a list of `count` rows, given by their positions.
    #[inline(always)]
    pub(crate) fn set(&mut self, count: usize, mut row_at: impl FnMut(usize) -> u32) {
        // Should `row_at` panic, no column is long enough to be read.
        self.highest = u32::MAX;
        let mut highest = 0;
        for (at, row) in self.rows.room(count).iter_mut().enumerate() {
            *row = row_at(at);
            highest = highest.max(*row);
        }
        self.highest = highest;
    }

    /// Each row's ranks in some columns, where row `r` has them at `r * stride`.
    #[inline(always)]
    pub(crate) fn read<'a, T: Copy + Into<u32>, const COLUMNS: usize>(
        &'a self,
        columns: [&'a [T]; COLUMNS],
        stride: usize,
    ) -> impl Iterator<Item = [u32; COLUMNS]> + 'a {
        let last = (self.highest as usize).saturating_mul(stride);
        assert!(columns.iter().all(|ranks| last < ranks.len()));
        self.rows.iter().map(move |&row| {
            // SAFETY: no row is above `highest`, whose ranks were just checked to be there.
            each(|column| unsafe { *columns[column].get_unchecked(row as usize * stride) }.into())
        })
    }
}

impl std::ops::Deref for RowList {
    type Target = [u32];

    #[inline(always)]
    fn deref(&self) -> &[u32] {
        &self.rows
    }
}
