//! A table's columns in order. Only the order of a column's values decides its splits, so each is
//! sorted once. No target or setting has a part in that, and any number of fits can share it.

pub(crate) mod coding;
mod matrix;
mod sparse;

use std::sync::OnceLock;

use dt_core::internal::Runs;
use dt_core::{Column, Result, Table};
use rayon::prelude::*;

use crate::kernels::each;
use crate::node::Member;
use crate::scan::entry;
use coding::Coded;
use matrix::Matrix;
pub(crate) use matrix::{Ranks, by_row};
pub(crate) use sparse::SparseColumn;

/// A table, with each column's values replaced by their order.
#[derive(Debug)]
#[doc(hidden)]
pub struct RankedTable {
    table: Table,
    columns: Vec<RankedColumn>,
    /// The ranks of the columns that have few values.
    matrix: Matrix,
    /// The numeric columns that are not sparse, those with the most values first.
    numeric: Vec<usize>,
    /// If there are sparse columns: for each row, those in which it is not 0, with its rank there.
    pub(crate) filled: Option<Runs<[u32; 2]>>,
    counted_rows: usize,
    least_levels: usize,
}

#[derive(Debug)]
pub(crate) struct RankedColumn {
    /// The number of distinct values, which is also the rank of a gap. A level's rank is its code.
    pub(crate) distinct: u32,
    /// The number of levels; 0 in a numeric column.
    pub(crate) levels: usize,
    pub(crate) is_numeric: bool,
    /// A numeric column's place in [`RankedTable::numeric`].
    pub(crate) place: usize,
    /// The cells of the histograms of all later places.
    pub(crate) cells_after: usize,
    has_gaps: bool,
    form: Form,
}

#[derive(Debug)]
enum Form {
    /// Its place in the matrix, and if it is numeric the value of each rank.
    Few {
        index: usize,
        values: Vec<f64>,
    },
    /// If it is numeric, the list of all rows; and each row's rank, once somebody has asked.
    Many {
        list: Vec<u32>,
        ranks: OnceLock<WideRanks>,
    },
    Sparse(SparseColumn),
}

/// Each row's rank in a column of many values.
#[derive(Debug)]
enum WideRanks {
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

#[inline(always)]
fn gather<T: Copy + Into<u32>>(ranks: &[T], members: &[Member], out: &mut [u32]) {
    let ((fours, rest), (places, out)) = (members.as_chunks::<4>(), out.as_chunks_mut::<4>());
    for (places, members) in places.iter_mut().zip(fours) {
        *places = each(|at| ranks[members[at].row as usize].into());
    }
    let members = rest;
    out.iter_mut().zip(members).for_each(|(out, member)| *out = ranks[member.row as usize].into());
}

impl RankedTable {
    /// Sorts the columns. The rows that `counts` rules out are taken for gaps, so that their
    /// values place no threshold.
    ///
    /// # Errors
    /// If there are more rows than a list can number.
    pub fn new(table: &Table, counts: impl Fn(usize) -> bool + Sync) -> Result<Self> {
        dt_core::Error::check_limit("rows to train on", table.rows(), entry::MOST_ROWS)?;
        let left_out: Vec<usize> = (0..table.rows()).filter(|&row| !counts(row)).collect();
        let counted_rows = table.rows() - left_out.len();
        let rank =
            |scratch: &mut _, column| RankedColumn::new(column, (&counts, &left_out), scratch);
        let (mut columns, few): (Vec<_>, Vec<_>) =
            table.columns().par_iter().map_init(coding::Scratch::default, rank).unzip();
        let indices = columns.iter_mut().filter_map(|column| match &mut column.form {
            Form::Few { index, .. } => Some(index),
            _ => None,
        });
        indices.enumerate().for_each(|(next, index)| *index = next);
        let mut numeric: Vec<usize> = (0..columns.len())
            .filter(|&at| columns[at].is_numeric && columns[at].sparse().is_none())
            .collect();
        numeric.sort_by_key(|&column| std::cmp::Reverse(columns[column].distinct));
        let mut cells = 0;
        for (place, &column) in numeric.iter().enumerate().rev() {
            (columns[column].place, columns[column].cells_after) = (place, cells);
            cells += columns[column].cells();
        }
        let sparse = columns.iter().enumerate().filter_map(|(at, it)| Some((at, it.sparse()?)));
        Ok(Self {
            filled: sparse.clone().next().map(|_| sparse::columns_by_row(sparse)),
            table: table.clone(),
            matrix: Matrix::new(few.into_iter().flatten().collect()),
            numeric,
            counted_rows,
            least_levels: columns.iter().map(|column| column.levels).min().unwrap_or(0),
            columns,
        })
    }

    pub fn counted_rows(&self) -> usize {
        self.counted_rows
    }

    /// The columns in which a row that counts has a gap.
    pub fn columns_with_gaps(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].has_gaps).collect()
    }

    pub(crate) fn rows(&self) -> usize {
        self.table.rows()
    }

    pub(crate) fn width(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(crate) fn column(&self, column: usize) -> &RankedColumn {
        &self.columns[column]
    }

    #[inline]
    pub(crate) fn numeric(&self) -> &[usize] {
        &self.numeric
    }

    #[inline]
    pub(crate) fn values(&self, column: usize) -> &[f64] {
        self.table.columns()[column].values()
    }

    /// The cells of the histograms of the last few places, of which there must be one.
    pub(crate) fn cells_of_last(&self, count: usize) -> usize {
        let first = &self.columns[self.numeric[self.numeric.len() - count]];
        first.cells_after + first.cells()
    }

    /// A row's rank in a column that has the [value](RankedColumn::values) of each.
    #[inline(always)]
    pub(crate) fn rank(&self, column: usize, row: u32) -> u32 {
        match self.columns[column].sparse() {
            Some(sparse) => sparse.rank(row),
            None => self.matrix.rank(self.columns[column].index().unwrap_or(0), row as usize),
        }
    }

    /// A row's value in a numeric column. Those of a column of few stay in cache.
    #[inline(always)]
    pub(crate) fn value(&self, column: usize, row: u32) -> &f64 {
        match self.columns[column].values() {
            Some(values) => values.get(self.rank(column, row) as usize).unwrap_or(&f64::NAN),
            None => &self.values(column)[row as usize],
        }
    }

    pub(crate) fn levels_per_row(&self, column: usize) -> f64 {
        self.columns[column].levels as f64 / self.counted_rows as f64
    }

    pub(crate) fn least_levels_per_row(&self) -> f64 {
        self.least_levels as f64 / self.counted_rows as f64
    }

    /// Writes each member's rank in a column.
    pub(crate) fn gather(&self, column: usize, members: &[Member], out: &mut [u32]) {
        match &self.columns[column].form {
            Form::Few { index, .. } => self.matrix.gather(*index, members, out),
            Form::Sparse(sparse) => sparse.gather(members, out),
            Form::Many { list, ranks } => {
                match ranks.get_or_init(|| self.rank_rows(column, list)) {
                    WideRanks::Shorts(ranks) => gather(ranks, members, out),
                    WideRanks::Words(ranks) => gather(ranks, members, out),
                }
            }
        }
    }

    /// Writes each member's value in a column. `ranks` is room for as many numbers.
    pub(crate) fn gather_values(
        &self,
        column: usize,
        members: &[Member],
        ranks: &mut [u32],
        out: &mut [f64],
    ) {
        match self.columns[column].values().filter(|_| self.columns[column].is_numeric) {
            // Unlike the column itself, these stay in cache.
            Some(values) => {
                self.gather(column, members, ranks);
                let value = |&rank: &u32| values.get(rank as usize).copied().unwrap_or(f64::NAN);
                out.iter_mut().zip(&*ranks).for_each(|(out, rank)| *out = value(rank));
            }
            None => {
                let values = self.values(column);
                out.iter_mut().zip(members).for_each(|(out, it)| *out = values[it.row as usize]);
            }
        }
    }

    fn rank_rows(&self, column: usize, list: &[u32]) -> WideRanks {
        let gap = self.columns[column].distinct;
        let mut ranks = vec![0; self.rows()];
        if self.columns[column].is_numeric {
            let mut rank = 0;
            for &next in &list[1..] {
                rank += u32::from(entry::is_new(next));
                ranks[entry::position(next)] = rank;
            }
        } else {
            let codes = ranks.iter_mut().zip(self.values(column));
            codes.for_each(|(rank, &code)| *rank = if code.is_nan() { gap } else { code as u32 });
        }
        match u16::try_from(gap) {
            Ok(_) => WideRanks::Shorts(ranks.iter().map(|&rank| rank as u16).collect()),
            Err(_) => WideRanks::Words(ranks),
        }
    }

    /// The largest value of a numeric column that is at most `limit`. There must be one.
    pub(crate) fn value_up_to(&self, column: usize, limit: f64) -> f64 {
        match &self.columns[column].form {
            Form::Few { values, .. } | Form::Sparse(SparseColumn { values, .. }) => {
                values[values.partition_point(|&it| it <= limit) - 1]
            }
            Form::Many { list, .. } => {
                let value = |entry| self.values(column)[entry::position(entry)];
                let is_low = |&it: &u32| !entry::is_gap(it) && value(it) <= limit;
                value(list[list.partition_point(is_low) - 1])
            }
        }
    }
}

impl RankedColumn {
    /// Its order, and its ranks if it has few. They are yet to get their index.
    fn new(
        column: &Column,
        (counts, left_out): (impl Fn(usize) -> bool, &[usize]),
        scratch: &mut coding::Scratch,
    ) -> (Self, Option<Ranks>) {
        let (distinct, has_gaps, form, ranks) = if let Some(sparse) = column.kept().sparse() {
            let sparse = SparseColumn::new(sparse, counts, column.kept().rows() - left_out.len());
            (sparse.values.len() as u32, sparse.has_gaps(), Form::Sparse(sparse), None)
        } else {
            let Coded { distinct, gaps, ranks, values, list } =
                coding::code(column, left_out, scratch);
            let form = match ranks {
                Some(_) => Form::Few { index: 0, values },
                None => Form::Many { list, ranks: OnceLock::new() },
            };
            (distinct, gaps > left_out.len(), form, ranks)
        };
        let is_numeric = column.field().levels().is_none();
        let levels = if is_numeric { 0 } else { distinct as usize };
        (
            Self {
                distinct,
                levels,
                is_numeric,
                place: usize::MAX,
                cells_after: 0,
                has_gaps,
                form,
            },
            ranks,
        )
    }

    /// The cells of its histogram.
    #[inline]
    pub(crate) fn cells(&self) -> usize {
        self.distinct as usize + 1
    }

    /// Its place in the matrix, if it has few values.
    #[inline]
    pub(crate) fn index(&self) -> Option<usize> {
        if let Form::Few { index, .. } = self.form { Some(index) } else { None }
    }

    /// The value of each rank, if it is numeric and has few or is sparse.
    #[inline]
    pub(crate) fn values(&self) -> Option<&[f64]> {
        match &self.form {
            Form::Few { values, .. } | Form::Sparse(SparseColumn { values, .. }) => Some(values),
            Form::Many { .. } => None,
        }
    }

    #[inline]
    pub(crate) fn sparse(&self) -> Option<&SparseColumn> {
        if let Form::Sparse(sparse) = &self.form { Some(sparse) } else { None }
    }

    /// The list of all rows, if it is numeric and has many values.
    pub(crate) fn list(&self) -> Option<&[u32]> {
        if let Form::Many { list, .. } = &self.form { Some(list) } else { None }
    }
}
