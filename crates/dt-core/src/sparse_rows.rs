use std::ops::Range;

use crate::sparse::{check_size, entries, runs};
use crate::values::{Runs, Values, summed};
use crate::{Number, Result};

/// Rows of numbers that are mostly 0, for a model to predict. They are matched to its columns by
/// position, as an array's are, and the time follows their values, however many columns there are.
///
/// ```
/// // The rows are [0, 0, 5] and [1, 0, 7].
/// let rows = dt_core::SparseRows::from_csr(3, &[0, 1, 3], &[2, 0, 2], &[5.0, 1.0, 7.0])?;
/// assert_eq!(rows.rows(), 2);
/// # Ok::<(), dt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SparseRows {
    /// For each row, the rising columns that are not 0, and their values.
    entries: Runs<(u32, f64)>,
    rows: usize,
    columns: usize,
}

impl SparseRows {
    /// Copies a matrix of compressed sparse rows, as [`Table::from_csr`](crate::Table::from_csr) does.
    ///
    /// # Errors
    /// If an index or a start is out of range or order, or a [limit](crate::limits) is passed.
    pub fn from_csr<I: Copy + TryInto<usize>>(
        columns: usize,
        starts: &[I],
        indices: &[I],
        values: &[impl Number],
    ) -> Result<Self> {
        let runs = runs(columns, starts, indices, values)?;
        let size = (starts.len() - 1, columns, values.len());
        check_size(size).map(|()| Self::of_rows(size, runs))
    }

    /// The same, for compressed sparse columns.
    ///
    /// # Errors
    /// The same.
    pub fn from_csc<I: Copy + TryInto<usize>>(
        rows: usize,
        starts: &[I],
        indices: &[I],
        values: &[impl Number],
    ) -> Result<Self> {
        let entries = entries(runs(rows, starts, indices, values)?);
        let size = (rows, starts.len() - 1, values.len());
        check_size(size)?;
        Ok(Self::of_entries(
            size,
            entries.map(|(column, row, value)| (row, (column as u32, value))),
        ))
    }

    /// From each value's row, and then its column and itself, in any order.
    pub(crate) fn of_entries(
        size: (usize, usize, usize),
        entries: impl Iterator<Item = (usize, (u32, f64))> + Clone,
    ) -> Self {
        let by_row = Runs::new(entries);
        Self::of_rows(size, (0..size.0).map(|row| by_row.of(row).iter().copied()))
    }

    fn of_rows(
        (rows, columns, stored): (usize, usize, usize),
        each: impl Iterator<Item = impl Iterator<Item = (u32, f64)>>,
    ) -> Self {
        let (mut entries, mut own) = (Runs::with_capacity(stored), Vec::new());
        for row in each {
            own.clear();
            own.extend(row);
            entries.push(summed(&mut own));
        }
        Self { entries, rows, columns }
    }

    /// The rows of some columns, unless none is sparse. One that is not given reads as 0.
    #[doc(hidden)]
    pub fn new<'a>(
        columns: impl ExactSizeIterator<Item = Option<&'a Values>> + Clone,
    ) -> Option<Self> {
        let given = (0..).zip(columns.clone()).filter_map(|(at, values)| Some((at, values?)));
        let rows = given.clone().find(|(_, values)| values.sparse().is_some())?.1.rows();
        let entries = given.flat_map(|(at, values)| {
            values.entries().map(move |(row, value)| (row as usize, (at, value)))
        });
        Some(Self { entries: Runs::new(entries), rows, columns: columns.len() })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of values that are not 0.
    #[doc(hidden)]
    pub fn stored(&self) -> usize {
        self.entries.count()
    }

    /// A row's rising columns that are not 0, and their values.
    #[doc(hidden)]
    #[inline]
    pub fn row(&self, row: usize) -> &[(u32, f64)] {
        self.entries.of(row)
    }

    #[doc(hidden)]
    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        let own = self.row(row);
        own.binary_search_by_key(&(column as u32), |it| it.0).map_or(0.0, |at| own[at].1)
    }

    /// Every value of some `rows`, row after row.
    #[doc(hidden)]
    pub fn to_dense(&self, rows: Range<usize>) -> Vec<f64> {
        let mut all = vec![0.0; rows.len() * self.columns];
        for (row, values) in rows.zip(all.chunks_mut(self.columns)) {
            self.row(row).iter().for_each(|&(column, value)| values[column as usize] = value);
        }
        all
    }

    /// For each `needed` column, its rows that are not 0 and their values.
    pub(crate) fn by_column(&self, needed: &[bool]) -> Runs<(u32, f64)> {
        let all = entries((0..self.rows).map(|row| self.row(row).iter().copied()));
        let kept = all.filter(|&(_, column, _)| needed.get(column) == Some(&true));
        Runs::new(kept.map(|(row, column, value)| (column, (row as u32, value))))
    }

    /// Shows `visit` each of some `rows`, with a value for every column.
    #[doc(hidden)]
    pub fn for_each(
        &self,
        rows: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, &[f64]),
    ) {
        let mut values = vec![0.0; self.columns];
        for row in rows {
            self.row(row).iter().for_each(|&(column, value)| values[column as usize] = value);
            visit(row, &values);
            self.row(row).iter().for_each(|&(column, _)| values[column as usize] = 0.0);
        }
    }
}
