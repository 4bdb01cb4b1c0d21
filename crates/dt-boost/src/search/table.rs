//! The binned columns that a run searches, laid out for its histograms.

use std::sync::Arc;

use dt_core::Result;
use dt_core::internal::reserved;
use dt_split::internal::bins::CELLS;
use dt_split::internal::{Ranks, by_row};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::column::BinnedColumn;
use super::sparse::SparseBlock;

/// The columns whose histograms are filled together, which then stay in cache.
pub(crate) const BLOCK: usize = 32;

/// The histograms of a tree may take this much, or as much as the table.
const HISTOGRAM_BYTES: usize = 128 << 20;

/// Fewer cells than this are done before another thread could help.
pub(crate) const FEWEST_CELLS: usize = 1 << 15;

/// What decides whether dense columns keep histograms. It is of the whole table, so that all its parts agree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Room {
    pub(crate) rows: usize,
    pub(crate) most_leaves: usize,
}

pub(crate) struct BinnedTable {
    pub(crate) rows: usize,
    pub(crate) columns: Vec<Arc<BinnedColumn>>,
    /// The dense columns that keep histograms. Their codes are bytes.
    pub(crate) narrow: Vec<usize>,
    /// For each [`BLOCK`] of those, the codes row by row, and 8 spare bytes.
    pub(crate) blocks: Vec<Vec<u8>>,
    /// The sparse columns, whose histograms come after those.
    pub(crate) sparse: Vec<SparseBlock>,
    /// The first cell of each column that keeps a histogram, and the number of all cells.
    pub(crate) places: Vec<Option<usize>>,
    pub(crate) cells: usize,
}

impl BinnedTable {
    /// Only the `searched` columns keep histograms, and no dense one does unless there is `room`.
    pub(crate) fn new(
        columns: Vec<Arc<BinnedColumn>>,
        searched: &[usize],
        rows: usize,
        room: Room,
    ) -> Result<Self> {
        let (sparse, searched): (Vec<usize>, Vec<usize>) =
            searched.iter().partition(|&&at| columns[at].stored.is_some());
        let bytes = |at: usize| match &columns[at].codes {
            Ranks::Bytes(codes) if columns[at].bins < 256 => Some(&codes[..]),
            _ => None,
        };
        let size = |cells: usize| cells.saturating_mul(searched.len() * size_of::<f64>());
        let most_leaves = room.most_leaves;
        let fit =
            size(most_leaves.saturating_mul(2 * CELLS)) <= size(room.rows).max(HISTOGRAM_BYTES);
        let narrow = searched.iter().copied().filter(|&at| fit && bytes(at).is_some());
        let (narrow, mut places) = (Vec::from_iter(narrow), vec![None; columns.len()]);
        let block =
            |own: &[usize]| by_row(&Vec::from_iter(own.iter().filter_map(|&at| bytes(at))), 8);
        let blocks = narrow.par_chunks(BLOCK).map(block).collect();
        narrow.iter().enumerate().for_each(|(place, &at)| places[at] = Some(place * CELLS));
        let mut cells = narrow.len() * CELLS;
        for &at in &sparse {
            places[at] = Some(cells);
            cells += columns[at].cells();
        }
        reserved::<[i64; 2]>(&[(cells, "bins"), (most_leaves, "leaves")])?;
        let sparse = SparseBlock::all(&Vec::from_iter(sparse.iter().map(|&at| &*columns[at])));
        Ok(Self { rows, columns, narrow, blocks, sparse, places, cells })
    }
}
