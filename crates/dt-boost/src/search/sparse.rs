//! The histograms of sparse columns, which are filled from the stored values alone. The bin of 0 gets
//! what the others leave of a node's total.

use dt_core::internal::Runs;
use dt_split::internal::{add, subtract, vectorised};

use super::column::BinnedColumn;
use super::running::accumulate;

/// The most blocks, which threads may share, and the cells that are worth one.
const MOST_BLOCKS: usize = 8;
const FEWEST_CELLS: usize = 1 << 14;

/// Some columns whose histograms follow each other.
pub(crate) struct SparseBlock {
    /// For each column: how many cells it has, and which is that of 0.
    columns: Vec<[usize; 2]>,
    pub(crate) cells: usize,
    /// For each row, the cells of its stored values.
    entries: Runs<u32>,
}

impl SparseBlock {
    /// The blocks of these columns, in their order.
    pub(super) fn all(columns: &[&BinnedColumn]) -> Vec<Self> {
        let cells: usize = columns.iter().map(|column| column.cells()).sum();
        let count = (cells / FEWEST_CELLS).clamp(1, MOST_BLOCKS);
        columns.chunks(columns.len().div_ceil(count).max(1)).map(Self::new).collect()
    }

    fn new(columns: &[&BinnedColumn]) -> Self {
        let (mut entries, mut layout, mut cells) = (Vec::new(), Vec::new(), 0);
        for (column, stored) in columns.iter().filter_map(|it| Some((it, it.stored.as_ref()?))) {
            let cell = |at: usize| cells as u32 + column.codes.of(at);
            entries.extend(stored.rows.iter().enumerate().map(|(at, &row)| (row, cell(at))));
            layout.push([column.cells(), stored.zero as usize]);
            cells += column.cells();
        }
        let entries = Runs::new(entries.iter().map(|&(row, cell)| (row as usize, cell)));
        Self { columns: layout, cells, entries }
    }

    /// Writes the running sums of some rows, and takes them out of those of a `parent`.
    pub(crate) fn fill<const WORDS: usize>(
        &self,
        rows: impl Iterator<Item = usize>,
        addend: impl Fn(usize) -> [i64; WORDS],
        sums: &mut [i64],
        parent: Option<&mut [i64]>,
    ) {
        sums.fill(0);
        let (cells, mut total) = (sums.as_chunks_mut::<WORDS>().0, [0; WORDS]);
        rows.for_each(|row| {
            let addend = addend(row);
            add(&mut total, &addend);
            self.entries.of(row).iter().for_each(|&cell| add(&mut cells[cell as usize], &addend));
        });
        vectorised! {
            let mut first = 0;
            for &[count, zero] in &self.columns {
                let (own, mut rest) = (&mut cells[first..first + count], total);
                own.iter().for_each(|cell| subtract(&mut rest, cell));
                add(&mut own[zero], &rest);
                accumulate::<WORDS>(own.as_flattened_mut());
                first += count;
            }
            if let Some(parent) = parent {
                subtract(parent, cells.as_flattened());
            }
        }
    }
}
