//! Rank coding. Only the order of a column's values decides its splits, so each is replaced,
//! once, by its position among the column's distinct values.

mod coding;
mod column;

use dt_core::Dataset;
use rayon::prelude::*;

pub(crate) use column::{Rank, RankedColumn, Ranks, with_ranks};

use crate::kernels::gather::RowList;

/// Ranks that fit in the first-level cache gain nothing from a second copy.
const CACHED_BYTES: usize = 32 << 10;
/// A node reads its rows once for each column, so they must stay in cache in between.
const MOST_NODE_BYTES: usize = 8 << 20;
/// A node with fewer rows than a column has cache lines finds each row in a line of its own.
const LINE_BYTES: usize = 64;
/// The rows that are copied together, so that what they write stays in cache.
const TILE_ROWS: usize = 256;

/// A dataset with its columns rank-coded. All the trees of a forest or a cross-validation share
/// one.
#[derive(Debug)]
#[doc(hidden)]
pub struct RankedTable {
    data: Dataset,
    columns: Vec<RankedColumn>,
    /// The same ranks, row after row. A small node's rows are scattered, and this way one cache
    /// line serves many of its columns.
    by_row: Option<Ranks>,
    /// The number of rows that have weight.
    training_rows: usize,
    least_levels: usize,
}

/// Where a column's ranks are: row `r` is at `start + r * stride`.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a> {
    pub(crate) ranks: &'a Ranks,
    pub(crate) start: usize,
    pub(crate) stride: usize,
}

impl RankedTable {
    /// Codes the rows that have weight.
    pub fn new(data: Dataset) -> Self {
        let weights = data.weights().filter(|weights| weights.contains(&0.0));
        let code = |scratch: &mut _, column| coding::code(column, weights, scratch);
        let columns: Vec<RankedColumn> =
            data.table().columns().par_iter().map_init(coding::Scratch::default, code).collect();
        let training_rows = (0..data.rows()).filter(|&row| data.weight(row) > 0.0).count();
        let least_levels = columns.iter().map(RankedColumn::levels).min().unwrap_or(0);
        let by_row = by_row(&columns, data.rows());
        Self { data, columns, by_row, training_rows, least_levels }
    }

    pub fn data(&self) -> &Dataset {
        &self.data
    }

    pub fn training_rows(&self) -> usize {
        self.training_rows
    }

    #[inline]
    pub(crate) fn column(&self, column: usize) -> &RankedColumn {
        &self.columns[column]
    }

    /// The value of a row that has this rank.
    #[inline]
    pub(crate) fn value(&self, column: usize, rank: u32, row: usize) -> f64 {
        let by_rank = self.columns[column].values.get(rank as usize);
        by_rank.copied().unwrap_or_else(|| self.values(column)[row])
    }

    pub(crate) fn values(&self, column: usize) -> &[f64] {
        self.data.table().columns()[column].values()
    }

    pub(crate) fn levels_per_row(&self, column: usize) -> f64 {
        self.columns[column].levels() as f64 / self.training_rows as f64
    }

    pub(crate) fn least_levels_per_row(&self) -> f64 {
        self.least_levels as f64 / self.training_rows as f64
    }

    /// The copy of a column that is cheapest to read for a node of this many rows.
    #[inline]
    pub(crate) fn ranks(&self, column: usize, rows: usize) -> Strided<'_> {
        match &self.by_row {
            Some(ranks)
                if rows * LINE_BYTES < self.data.rows() * ranks.width()
                    && rows * ranks.width() * self.columns.len() < MOST_NODE_BYTES =>
            {
                Strided { ranks, start: column, stride: self.columns.len() }
            }
            _ => Strided { ranks: &self.columns[column].ranks, start: 0, stride: 1 },
        }
    }

    /// Writes a column's rank at each of these rows.
    #[inline]
    pub(crate) fn gather(&self, column: usize, rows: &RowList, out: &mut [u32]) {
        let Strided { ranks, start, stride } = self.ranks(column, rows.len());
        with_ranks!(ranks, |ranks| {
            let ranks = rows.read([&ranks[start..]], stride);
            out.iter_mut().zip(ranks).for_each(|(out, [rank])| *out = rank);
        });
    }

    /// The rank and value of the largest training value that is at most `limit`, or else of the
    /// smallest.
    pub(crate) fn floor(&self, column: usize, limit: f64) -> (u32, f64) {
        let (rows, values) = (self.columns[column].row_of_each_rank(), self.values(column));
        let rank = rows.partition_point(|&row| values[row as usize] <= limit).saturating_sub(1);
        (rank as u32, values[rows[rank] as usize])
    }
}

fn by_row(columns: &[RankedColumn], rows: usize) -> Option<Ranks> {
    let bytes: usize = columns.iter().map(|column| column.ranks.width() * rows).sum();
    if bytes <= CACHED_BYTES || columns.len() < 2 {
        return None;
    }
    let highest = columns.iter().map(RankedColumn::highest_rank).max()?;
    let mut table = Ranks::zeros(highest, rows * columns.len());
    with_ranks!(&mut table, |table| {
        table.par_chunks_mut(TILE_ROWS * columns.len()).enumerate().for_each(|(tile, cells)| {
            for (index, column) in columns.iter().enumerate() {
                with_ranks!(&column.ranks, |ranks| {
                    let rows = cells.chunks_exact_mut(columns.len());
                    rows.zip(&ranks[tile * TILE_ROWS..])
                        .for_each(|(row, &rank)| row[index] = rank as _);
                });
            }
        });
    });
    Some(table)
}
