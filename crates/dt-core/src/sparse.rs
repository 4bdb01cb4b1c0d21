//! Tables from compressed matrices.

use rayon::prelude::*;

use crate::values::{Runs, Values};
use crate::{Column, ColumnKind, Error, Number, Result, Table, limits, memory};

/// About what a column takes, with its name, and what a value takes while it is sorted into one.
const BYTES_PER_COLUMN: usize = 256;
const BYTES_PER_VALUE: usize = 32;

impl Table {
    /// Copies a matrix of compressed sparse rows (CSR). Row `i` has the `values` from `starts[i]` up to
    /// `starts[i + 1]`, in the columns that `indices` gives for them, and is 0 elsewhere. Indices may
    /// come in any order, the values of a repeated one are added up, and NaN is missing. The
    /// columns are named `x0`, `x1`, ….
    ///
    /// Trees and forests are those of the dense table, in time and memory that follow the values.
    ///
    /// ```
    /// let table = dt_core::Table::from_csr(3, &[0, 1, 3], &[2, 0, 2], &[5.0, 1.0, 7.0])?;
    /// assert_eq!(table.column("x2")?.values(), [5.0, 7.0]);
    /// # Ok::<(), dt_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an index or a start is out of range or order, or a [limit](limits) is passed.
    pub fn from_csr<I: Copy + TryInto<usize>>(
        columns: usize,
        starts: &[I],
        indices: &[I],
        values: &[impl Number],
    ) -> Result<Self> {
        let entries = entries(runs(columns, starts, indices, values)?);
        Self::from_entries((starts.len() - 1, columns, values.len()), entries, default_name)
    }

    /// As [`from_csr`](Self::from_csr), for compressed sparse columns (CSC).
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
        let entries = entries.map(|(column, row, value)| (row, column, value));
        Self::from_entries((rows, starts.len() - 1, values.len()), entries, default_name)
    }

    /// From up to `stored` entries `(row, column, value)`, all within the shape.
    #[doc(hidden)]
    pub fn from_entries(
        (rows, columns, stored): (usize, usize, usize),
        entries: impl Iterator<Item = (usize, usize, f64)> + Clone,
        name: impl Fn(usize) -> String + Sync,
    ) -> Result<Self> {
        check_size((rows, columns, stored))?;
        memory::reserved::<[u8; BYTES_PER_COLUMN]>(&[(columns, "columns")])?;
        let runs = Runs::new(entries.map(|(row, column, value)| (column, (row as u32, value))));
        let zeros = Values::from_entries(rows, Vec::new());
        let column = |at: usize| {
            let values = match runs.of(at) {
                [] => zeros.clone(),
                entries => Values::from_entries(rows, entries.to_vec()),
            };
            Column::new(name(at), ColumnKind::Numeric, values)
        };
        Self::with_rows((0..columns).into_par_iter().map(column).collect(), rows)
    }
}

/// Refuses a matrix of so many rows, columns and values that passes a limit, or does not fit in memory.
pub(crate) fn check_size((rows, columns, stored): (usize, usize, usize)) -> Result<()> {
    Error::check_limit("rows", rows, limits::ROWS)?;
    Error::check_limit("columns", columns, limits::SPARSE_COLUMNS)?;
    // Reading it by rows takes two numbers for each, however few have values.
    memory::reserved::<[usize; 2]>(&[(rows, "rows")])?;
    memory::reserved::<[u8; BYTES_PER_VALUE]>(&[(stored, "values")]).map(drop)
}

fn default_name(column: usize) -> String {
    format!("x{column}")
}

/// Each value of some runs, after the number of its run and its index.
pub(crate) fn entries(
    runs: impl Iterator<Item = impl Iterator<Item = (u32, f64)> + Clone> + Clone,
) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
    runs.enumerate().flat_map(|(run, own)| own.map(move |(at, value)| (run, at as usize, value)))
}

/// Checks a compressed matrix whose indices must be below `limit`, and gives the indices and values
/// of each run. The caller checks that `limit` fits in 32 bits.
pub(crate) fn runs<'a, I: Copy + TryInto<usize>>(
    limit: usize,
    starts: &'a [I],
    indices: &'a [I],
    values: &'a [impl Number],
) -> Result<impl Iterator<Item = impl Iterator<Item = (u32, f64)> + Clone> + Clone> {
    let plain = |number: I| number.try_into().unwrap_or(usize::MAX);
    let malformed =
        |problem: String| Err(Error::Unsuitable(format!("the sparse matrix {problem}")));
    Error::check_length("the list of indices", indices.len(), values.len())?;
    let [first, last] = [starts.first(), starts.last()].map(|end| end.copied().map(plain));
    if (first, last) != (Some(0), Some(values.len())) || !starts.is_sorted_by_key(|&it| plain(it)) {
        return malformed(format!("needs starts that rise from 0 to its {} values", values.len()));
    }
    if let Some(at) = indices.iter().position(|&index| plain(index) >= limit) {
        return malformed(format!("has an index, at {at}, that is negative or not below {limit}"));
    }
    Ok(starts.windows(2).map(move |ends| {
        let run = plain(ends[0])..plain(ends[1]);
        let pairs = indices[run.clone()].iter().zip(&values[run]);
        pairs.map(move |(&index, value)| (plain(index) as u32, value.number()))
    }))
}
