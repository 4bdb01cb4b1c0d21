//! Tables from compressed matrices.

use crate::parallel::*;
use crate::values::{Runs, Values};
use crate::{Column, ColumnKind, Error, Field, Number, Result, SparseRows, Table, limits, memory};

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
        Self::from_matrix((starts.len() - 1, columns, values.len()), entries)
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
        Self::from_matrix((rows, starts.len() - 1, values.len()), entries)
    }

    fn from_matrix(
        size @ (rows, columns, stored): (usize, usize, usize),
        entries: impl Iterator<Item = (usize, usize, f64)> + Clone,
    ) -> Result<Self> {
        if columns.saturating_mul(BYTES_PER_COLUMN) <= stored.saturating_mul(BYTES_PER_VALUE) {
            return Self::from_entries(size, entries, |at| Field::numbered(at).name().into());
        }
        check_columns(size).map(|()| Self::of_wide(Wide::new(rows, columns, entries)))
    }

    /// From up to `stored` entries `(row, column, value)`, all within the shape.
    #[doc(hidden)]
    pub fn from_entries(
        size @ (rows, columns, _): (usize, usize, usize),
        entries: impl Iterator<Item = (usize, usize, f64)> + Clone,
        name: impl Fn(usize) -> String + Sync,
    ) -> Result<Self> {
        check_columns(size)?;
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

/// A matrix whose columns would take more room than its values, as those of hashed words do.
#[derive(Debug)]
pub(crate) struct Wide {
    pub(crate) rows: usize,
    pub(crate) width: usize,
    /// The rising positions of the first column and of those with entries, and the entries of each.
    positions: Vec<u32>,
    entries: Runs<(u32, f64)>,
}

impl Wide {
    fn new(
        rows: usize,
        width: usize,
        entries: impl Iterator<Item = (usize, usize, f64)> + Clone,
    ) -> Self {
        let mut indices = vec![0u32; width];
        entries.clone().for_each(|(_, column, _)| indices[column] = 1);
        let positions =
            Vec::from_iter((0..width as u32).filter(|&at| at == 0 || indices[at as usize] > 0));
        positions.iter().zip(0..).for_each(|(&at, index)| indices[at as usize] = index);
        let entries = entries.map(|(row, at, value)| (indices[at] as usize, (row as u32, value)));
        Self { rows, width, positions, entries: Runs::new(entries) }
    }

    pub(crate) fn stored_width(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn position(&self, index: usize) -> usize {
        self.positions[index] as usize
    }

    pub(crate) fn stored_column(&self, index: usize) -> Column {
        let values = Values::from_entries(self.rows, self.entries.of(index).to_vec());
        Column::of(Field::numbered(self.position(index)), values)
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = Column> {
        let zeros = Values::from_entries(self.rows, Vec::new());
        let mut stored = (0..self.stored_width()).peekable();
        (0..self.width).map(move |at| match stored.next_if(|&index| self.position(index) == at) {
            Some(index) => self.stored_column(index),
            None => Column::of(Field::numbered(at), zeros.clone()),
        })
    }

    pub(crate) fn by_row(&self) -> SparseRows {
        let entries = self.positions.iter().enumerate().flat_map(|(index, &column)| {
            self.entries.of(index).iter().map(move |&(row, value)| (row as usize, (column, value)))
        });
        SparseRows::of_entries((self.rows, self.width, self.entries.count()), entries)
    }
}

/// As [`check_size`], for a matrix that may be made into columns.
fn check_columns(size: (usize, usize, usize)) -> Result<()> {
    check_size(size)?;
    memory::reserved::<[u8; BYTES_PER_COLUMN]>(&[(size.1, "columns")]).map(drop)
}

/// Refuses a matrix of so many rows, columns and values that passes a limit, or does not fit in memory.
pub(crate) fn check_size((rows, columns, stored): (usize, usize, usize)) -> Result<()> {
    Error::check_limit("rows", rows, limits::ROWS)?;
    Error::check_limit("columns", columns, limits::SPARSE_COLUMNS)?;
    // Reading it by rows takes two numbers for each, however few have values.
    memory::reserved::<[usize; 2]>(&[(rows, "rows")])?;
    memory::reserved::<[u8; BYTES_PER_VALUE]>(&[(stored, "values")]).map(drop)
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
