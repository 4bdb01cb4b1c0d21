//! A table's columns in order. Only the order of a column's values decides its splits, so each is
//! sorted once. No target or setting has a part in that, and any number of fits can share it.

mod coding;
mod matrix;
mod ranks;
mod sparse;
mod threshold;

use std::sync::OnceLock;

use dt_core::internal::{Runs, Values};
use dt_core::{Column, Result, Table};
use rayon::prelude::*;

use crate::kernels::entry;
use crate::member::Member;
pub use coding::{Coded, Coder};
use matrix::Matrix;
pub use matrix::by_row;
pub(crate) use matrix::{Strided, View};
pub use ranks::Ranks;
pub(crate) use sparse::SparseColumn;
pub use threshold::between;

/// A table, with each column's values replaced by their order. A constant column is left out, unless it is
/// the first. The search numbers the rest, and only its conditions have their [positions](Self::position).
#[derive(Debug)]
pub struct RankedTable {
    rows: usize,
    columns: Vec<RankedColumn>,
    /// The positions of those with a missing value in a row that counts.
    with_gaps: Vec<usize>,
    /// The ranks of the columns that have few values.
    matrix: Matrix,
    /// The numeric columns that are not sparse, those with the most values first.
    pub(crate) numeric: Vec<usize>,
    /// If there are sparse columns: for each row, those in which it is not 0, with its rank there.
    pub(crate) filled: Option<Runs<[u32; 2]>>,
    pub(crate) counted_rows: usize,
    least_categories: usize,
}

#[derive(Debug)]
pub(crate) struct RankedColumn {
    position: u32,
    /// The number of distinct values, which is also the rank of a missing one.
    pub(crate) distinct: u32,
    pub(crate) is_numeric: bool,
    /// A numeric column's place in [`RankedTable::numeric`].
    pub(crate) place: usize,
    /// The cells of the histograms of all later places.
    pub(crate) cells_after: usize,
    has_missing: bool,
    form: Form,
}

#[derive(Debug)]
enum Form {
    /// Its index in the matrix, and if it is numeric the value of each rank.
    Few {
        index: usize,
        values: Box<[f64]>,
    },
    Many(Box<Many>),
    /// Only the rows that are not 0.
    Sparse(SparseColumn),
}

/// Each row's rank and value. A numeric column has the list of all rows, and the ranks only once asked.
#[derive(Debug)]
struct Many {
    list: Vec<u32>,
    ranks: OnceLock<Ranks>,
    values: Values,
}

impl RankedTable {
    /// Sorts the columns. The rows that `counts` rules out are taken as missing, so that their
    /// values place no threshold.
    ///
    /// # Errors
    /// If there are more rows than a list can number.
    pub fn new(table: &Table, counts: impl Fn(usize) -> bool + Sync) -> Result<Self> {
        dt_core::Error::check_limit("rows to train on", table.rows(), entry::MOST_ROWS)?;
        let left_out: Vec<usize> = (0..table.rows()).filter(|&row| !counts(row)).collect();
        let counted_rows = table.rows() - left_out.len();
        let rank = |coder: &mut _, index| {
            let (position, column) = table.stored_column(index);
            RankedColumn::new((position, &column), (&counts, &left_out), coder)
        };
        let (mut columns, mut few): (Vec<_>, Vec<_>) =
            (0..table.stored_width()).into_par_iter().map_init(Coder::default, rank).unzip();
        let with_gaps =
            columns.iter().filter(|it| it.has_missing).map(|it| it.position as usize).collect();
        let least_categories = columns.iter().map(RankedColumn::categories).min().unwrap_or(0);
        let is_kept =
            |it: &RankedColumn| it.position == 0 || it.distinct + u32::from(it.has_missing) > 1;
        few.iter_mut()
            .zip(&columns)
            .for_each(|(ranks, column)| _ = ranks.take_if(|_| !is_kept(column)));
        columns.retain(is_kept);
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
            rows: table.rows(),
            with_gaps,
            matrix: Matrix::new(few.into_iter().flatten().collect()),
            numeric,
            counted_rows,
            least_categories,
            columns,
        })
    }

    /// The columns in which a row that counts has a missing value.
    pub fn columns_with_gaps(&self) -> Vec<usize> {
        self.with_gaps.clone()
    }

    /// The number of columns that were not left out.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// A column's position in the table.
    #[inline]
    pub fn position(&self, column: usize) -> usize {
        self.columns[column].position as usize
    }

    /// That of each column.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.width()).map(|column| self.position(column))
    }

    /// The number of columns whose positions are lower than this.
    pub fn columns_before(&self, position: usize) -> usize {
        self.columns.partition_point(|column| (column.position as usize) < position)
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub(crate) fn column(&self, column: usize) -> &RankedColumn {
        &self.columns[column]
    }

    /// Each row's value in a column of many.
    #[inline]
    fn values(&self, column: usize) -> &[f64] {
        if let Form::Many(many) = &self.columns[column].form { many.values.as_slice() } else { &[] }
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

    pub(crate) fn categories_per_row(&self, column: usize) -> f64 {
        self.columns[column].categories() as f64 / self.counted_rows as f64
    }

    pub(crate) fn least_categories_per_row(&self) -> f64 {
        self.least_categories as f64 / self.counted_rows as f64
    }

    /// The ranks of a column that has few values, for a node of so many `rows` to read.
    #[inline(always)]
    pub(crate) fn strided(&self, column: usize, rows: usize) -> Option<Strided<'_>> {
        Some(self.matrix.column(self.columns[column].index()?, rows))
    }

    /// Writes each member's rank in a column.
    pub(crate) fn gather(&self, column: usize, members: &[Member], out: &mut [u32]) {
        match &self.columns[column].form {
            Form::Few { index, .. } => {
                self.matrix.column(*index, members.len()).gather(members, out)
            }
            Form::Sparse(sparse) => sparse.gather(members, out),
            Form::Many(many) => {
                let (Many { list, ranks, .. }, missing) = (&**many, self.columns[column].distinct);
                let rank_rows = || Ranks::of_rows(missing, list.len(), entry::ranks(list));
                ranks.get_or_init(rank_rows).gather(members, out);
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
        let RankedColumn { distinct, is_numeric, .. } = self.columns[column];
        match self.columns[column].values() {
            _ if !is_numeric => {
                self.gather(column, members, ranks);
                let code = |&rank: &u32| if rank < distinct { rank.into() } else { f64::NAN };
                out.iter_mut().zip(&*ranks).for_each(|(out, rank)| *out = code(rank));
            }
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

    /// The largest value of a numeric column that is at most `limit`. There must be one.
    fn value_up_to(&self, column: usize, limit: f64) -> f64 {
        match &self.columns[column].form {
            Form::Few { values, .. } | Form::Sparse(SparseColumn { values, .. }) => {
                values[values.partition_point(|&it| it <= limit) - 1]
            }
            Form::Many(many) => {
                let (list, value) = (&many.list, |entry| many.values[entry::position(entry)]);
                let is_low = |&it: &u32| !entry::is_missing(it) && value(it) <= limit;
                value(list[list.partition_point(is_low) - 1])
            }
        }
    }
}

impl RankedColumn {
    /// Its order, and its ranks if it has few. They are yet to get their index.
    fn new(
        (position, column): (usize, &Column),
        (counts, left_out): (impl Fn(usize) -> bool, &[usize]),
        coder: &mut Coder,
    ) -> (Self, Option<Ranks>) {
        let is_numeric = column.field().levels().is_none();
        let (distinct, has_missing, form, ranks) = if let Some(sparse) = column.kept().sparse() {
            let sparse = SparseColumn::new(sparse, &counts, column.kept().rows() - left_out.len());
            (sparse.values.len() as u32, sparse.has_missing(), Form::Sparse(sparse), None)
        } else {
            let Coded { distinct, has_missing, ranks, values, list } = coder.code(column, left_out);
            let is_few = is_numeric || distinct as usize <= *coding::FEW.start();
            let many =
                |ranks| Form::Many(Box::new(Many { list, ranks, values: column.kept().clone() }));
            let (form, ranks) = match ranks {
                Some(_) if is_few => (Form::Few { index: 0, values: values.into() }, ranks),
                Some(ranks) => (many(ranks.into()), None),
                None => (many(OnceLock::new()), None),
            };
            (distinct, has_missing, form, ranks)
        };
        let (position, place) = (position as u32, usize::MAX);
        (Self { position, distinct, is_numeric, place, cells_after: 0, has_missing, form }, ranks)
    }

    /// The number of categories; 0 in a numeric column.
    pub(crate) fn categories(&self) -> usize {
        if self.is_numeric { 0 } else { self.distinct as usize }
    }

    /// The cells of its histogram.
    #[inline]
    pub(crate) fn cells(&self) -> usize {
        self.distinct as usize + 1
    }

    /// Its index in the matrix, if it has few values.
    #[inline]
    pub(crate) fn index(&self) -> Option<usize> {
        if let Form::Few { index, .. } = self.form { Some(index) } else { None }
    }

    /// The value of each rank, if it is numeric and has few or is sparse.
    #[inline]
    pub(crate) fn values(&self) -> Option<&[f64]> {
        match &self.form {
            Form::Few { values, .. } | Form::Sparse(SparseColumn { values, .. }) => Some(values),
            Form::Many(_) => None,
        }
    }

    #[inline]
    pub(crate) fn sparse(&self) -> Option<&SparseColumn> {
        if let Form::Sparse(sparse) = &self.form { Some(sparse) } else { None }
    }

    /// The list of all rows, if it is numeric and has many values.
    pub(crate) fn list(&self) -> Option<&[u32]> {
        if let Form::Many(many) = &self.form { Some(&many.list) } else { None }
    }
}
