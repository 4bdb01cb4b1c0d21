//! The binned columns that a run searches, laid out for its histograms.

use dt_split::internal::bins::CELLS;
use dt_split::internal::{Ranks, by_row};
use rayon::prelude::*;

use super::binning::BinnedColumn;

/// The columns whose histograms are filled together, which then stay in cache.
pub(super) const BLOCK: usize = 32;

/// The histograms of a tree may take this much, or as much as the table.
const HISTOGRAM_BYTES: usize = 128 << 20;

#[derive(Debug)]
pub(crate) struct BinnedTable<'a> {
    pub(super) rows: usize,
    pub(super) columns: Vec<&'a BinnedColumn>,
    /// The columns that keep histograms. Their codes are bytes.
    pub(super) narrow: Vec<usize>,
    /// Each column's place among those.
    pub(super) places: Vec<Option<usize>>,
    /// For each [`BLOCK`] of those, the codes row by row, and 8 spare bytes.
    pub(super) blocks: Vec<Vec<u8>>,
}

impl<'a> BinnedTable<'a> {
    /// Only the `searched` columns keep histograms, and none does if those of so many leaves would
    /// take too much memory.
    pub(crate) fn new(
        columns: Vec<&'a BinnedColumn>,
        searched: &[usize],
        rows: usize,
        most_leaves: usize,
    ) -> Self {
        let bytes = |at: usize| match &columns[at].codes {
            Ranks::Bytes(codes) if columns[at].bins < 256 => Some(&codes[..]),
            _ => None,
        };
        let size = |cells: usize| cells.saturating_mul(searched.len() * size_of::<f64>());
        let fit = size(most_leaves.saturating_mul(2 * CELLS)) <= size(rows).max(HISTOGRAM_BYTES);
        let narrow = searched.iter().copied().filter(|&at| fit && bytes(at).is_some());
        let (narrow, mut places) = (Vec::from_iter(narrow), vec![None; columns.len()]);
        let block = |own: &[usize]| {
            let mut codes = by_row(&Vec::from_iter(own.iter().filter_map(|&at| bytes(at))));
            codes.reserve_exact(8);
            codes.extend([0; 8]);
            codes
        };
        let blocks = narrow.par_chunks(BLOCK).map(block).collect();
        narrow.iter().enumerate().for_each(|(place, &at)| places[at] = Some(place));
        Self { rows, columns, narrow, places, blocks }
    }
}
