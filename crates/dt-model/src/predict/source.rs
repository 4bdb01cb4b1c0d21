//! Where a batch's values come from: a table's columns, or an array's rows. Neither is copied.

use dt_core::internal::{Floats, SparseRows};
use dt_core::{BoundTable, Input, Result};

use crate::Model;

pub(super) struct Source<'a> {
    pub(super) values: Values<'a>,
    pub(super) rows: usize,
    /// Those of the schema.
    columns: usize,
}

pub(super) enum Values<'a> {
    Columns(BoundTable),
    /// Row after row, each with a value for every column of the schema. There is one at least.
    Rows(Floats<'a>),
    /// They are quick to read only a row at a time.
    Sparse(SparseRows),
}

impl<'a> Source<'a> {
    pub(super) fn new(model: &Model, rows: &'a (impl Input + ?Sized)) -> Result<Self> {
        let columns = model.schema().all_fields().len();
        let (rows, values) = match rows.by_row(model.schema()) {
            Some(all @ Floats::Single(values)) => (values.len() / columns, Values::Rows(all)),
            Some(all @ Floats::Double(values)) => (values.len() / columns, Values::Rows(all)),
            None => {
                let table = model.bind(rows)?;
                (table.rows(), table.sparse_rows().map_or(Values::Columns(table), Values::Sparse))
            }
        };
        Ok(Self { values, rows, columns })
    }

    #[inline]
    pub(super) fn value(&self, row: usize, column: usize) -> f64 {
        match &self.values {
            Values::Columns(table) => table.column(column).map_or(f64::NAN, |values| values[row]),
            Values::Rows(Floats::Double(values)) => values[row * self.columns + column],
            _ => {
                let mut value = [0.0];
                self.read(row, column, &mut value);
                value[0]
            }
        }
    }

    /// Fills `out` with a column's values from the row `first` on.
    #[inline]
    pub(super) fn read(&self, first: usize, column: usize, out: &mut [f64]) {
        fn every<T: Copy + Into<f64>>(stride: usize, values: &[T], out: &mut [f64]) {
            out.iter_mut().zip(values.chunks(stride)).for_each(|(out, row)| *out = row[0].into());
        }
        let start = first * self.columns + column;
        match &self.values {
            Values::Columns(table) => match table.column(column) {
                Some(values) => out.copy_from_slice(&values[first..][..out.len()]),
                None => out.fill(f64::NAN),
            },
            Values::Sparse(rows) => rows.for_each(first..first + out.len(), |row, values| {
                out[row - first] = values[column];
            }),
            Values::Rows(Floats::Single(values)) => every(self.columns, &values[start..], out),
            Values::Rows(Floats::Double(values)) => every(self.columns, &values[start..], out),
        }
    }

    /// The room that a row takes in the cache.
    pub(super) fn row_bytes(&self, model: &Model) -> usize {
        let tested = || model.all_tested().iter().filter(|&&tested| tested).count();
        match self.values {
            Values::Sparse(_) => 0,
            Values::Columns(_) => size_of::<f64>() * tested(),
            Values::Rows(Floats::Single(_)) => size_of::<f32>() * self.columns,
            Values::Rows(Floats::Double(_)) => size_of::<f64>() * self.columns,
        }
    }
}
