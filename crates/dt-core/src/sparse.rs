//! Tables from compressed matrices, and back to rows.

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
        let entries = entries(columns, starts, indices, values)?;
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
        let entries = entries(rows, starts, indices, values)?;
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
        Error::check_limit("rows", rows, limits::ROWS)?;
        Error::check_limit("columns", columns, limits::SPARSE_COLUMNS)?;
        memory::reserved::<[u8; BYTES_PER_COLUMN]>(&[(columns, "columns")])?;
        // Reading it by rows takes two numbers for each, however few have values.
        memory::reserved::<[usize; 2]>(&[(rows, "rows")])?;
        memory::reserved::<[u8; BYTES_PER_VALUE]>(&[(stored, "values")])?;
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

fn default_name(column: usize) -> String {
    format!("x{column}")
}

/// Checks a compressed matrix whose indices must be below `limit`, and gives each value after the
/// number of its run and its index.
fn entries<'a, I: Copy + TryInto<usize>>(
    limit: usize,
    starts: &'a [I],
    indices: &'a [I],
    values: &'a [impl Number],
) -> Result<impl Iterator<Item = (usize, usize, f64)> + Clone> {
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
    Ok(starts.windows(2).enumerate().flat_map(move |(run, ends)| {
        (plain(ends[0])..plain(ends[1]))
            .map(move |at| (run, plain(indices[at]), values[at].number()))
    }))
}

/// Some columns, of which one at least is sparse, ready to be read a row at a time. A tree then
/// finds a value without a search.
#[derive(Debug)]
#[doc(hidden)]
pub struct SparseRows {
    dense: Vec<(usize, Values)>,
    entries: Runs<(u32, f64)>,
    width: usize,
}

impl SparseRows {
    /// `None` if no column is sparse. One that is not given reads as 0.
    pub fn new<'a>(
        columns: impl ExactSizeIterator<Item = Option<&'a Values>> + Clone,
    ) -> Option<Self> {
        let (width, given) =
            (columns.len(), columns.enumerate().filter_map(|(at, it)| Some((at, it?))));
        let sparse = given.clone().filter_map(|(at, values)| Some((at as u32, values.sparse()?)));
        sparse.clone().next()?;
        let entries = sparse
            .flat_map(|(at, it)| it.entries().map(move |(row, value)| (row as usize, (at, value))));
        let dense = given.filter(|(_, values)| values.sparse().is_none());
        let dense = dense.map(|(at, values)| (at, values.clone())).collect();
        Some(Self { dense, entries: Runs::new(entries), width })
    }

    /// Shows `visit` each of some `rows`, with a value for every column.
    pub fn for_each(
        &self,
        rows: impl Iterator<Item = usize>,
        mut visit: impl FnMut(usize, &[f64]),
    ) {
        let mut values = vec![0.0; self.width];
        for row in rows {
            let entries = self.entries.of(row);
            self.dense.iter().for_each(|(column, all)| values[*column] = all[row]);
            entries.iter().for_each(|&(column, value)| values[column as usize] = value);
            visit(row, &values);
            entries.iter().for_each(|&(column, _)| values[column as usize] = 0.0);
        }
    }
}
