//! The binned columns that a run searches, laid out for its histograms.

use dt_core::Result;
use dt_core::internal::reserved;
use dt_split::internal::bins::CELLS;
use dt_split::internal::{Ranks, by_row};
use rayon::prelude::*;

use super::binning::BinnedColumn;
use super::sparse::SparseBlock;

/// The columns whose histograms are filled together, which then stay in cache.
pub(super) const BLOCK: usize = 32;

/// The histograms of a tree may take this much, or as much as the table.
const HISTOGRAM_BYTES: usize = 128 << 20;

pub(crate) struct BinnedTable<'a> {
    pub(super) rows: usize,
    pub(super) columns: Vec<&'a BinnedColumn>,
    /// The dense columns that keep histograms. Their codes are bytes.
    pub(super) narrow: Vec<usize>,
    /// For each [`BLOCK`] of those, the codes row by row, and 8 spare bytes.
    pub(super) blocks: Vec<Vec<u8>>,
    /// The sparse columns, whose histograms come after those.
    pub(super) sparse: Vec<SparseBlock>,
    /// The first cell of each column that keeps a histogram, and the number of all cells.
    pub(super) places: Vec<Option<usize>>,
    pub(super) cells: usize,
}

impl<'a> BinnedTable<'a> {
    /// Only the `searched` columns keep histograms, and no dense one does if those of so many leaves would
    /// take too much memory.
    pub(crate) fn new(
        columns: Vec<&'a BinnedColumn>,
        searched: &[usize],
        rows: usize,
        most_leaves: usize,
    ) -> Result<Self> {
        let (sparse, searched): (Vec<usize>, Vec<usize>) =
            searched.iter().partition(|&&at| columns[at].stored.is_some());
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
        narrow.iter().enumerate().for_each(|(place, &at)| places[at] = Some(place * CELLS));
        let mut cells = narrow.len() * CELLS;
        for &at in &sparse {
            places[at] = Some(cells);
            cells += columns[at].cells();
        }
        reserved::<[i64; 2]>(&[(cells, "bins"), (most_leaves, "leaves")])?;
        let sparse = SparseBlock::all(&Vec::from_iter(sparse.iter().map(|&at| columns[at])));
        Ok(Self { rows, columns, narrow, blocks, sparse, places, cells })
    }
}
