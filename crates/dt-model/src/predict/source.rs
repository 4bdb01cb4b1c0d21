//! Where a batch's values come from: a table's columns, or an array's rows. Neither is copied, and
//! derived columns are computed as they are read.

use std::borrow::Cow;
use std::ops::Range;

use dt_core::internal::Floats;
use dt_core::{BoundTable, Derived, Field, Input, Result, SparseRows};

use crate::Model;

/// The rows for which a derived column is computed at once.
const TILE: usize = 256;

pub(super) struct Source<'a> {
    pub(super) values: Values<'a>,
    pub(super) rows: usize,
    /// Those that `values` hold.
    columns: usize,
    /// The schema's columns after those.
    derived: &'a [Field],
}

pub(super) enum Values<'a> {
    Columns(BoundTable),
    /// Row after row, each with a value for every given column. There is one at least.
    Rows(Floats<'a>),
    /// With the derived columns.
    Sparse(Cow<'a, SparseRows>),
}

impl<'a> Source<'a> {
    pub(super) fn new(model: &'a Model, rows: &'a (impl Input + ?Sized)) -> Result<Self> {
        let (mut derived, mut columns) = (model.schema().derived_fields(), model.schema().width());
        let (rows, values) = match (rows.by_row(model.schema()), rows.by_sparse_row(model.schema()))
        {
            (Some(all @ Floats::Single(values)), _) => (values.len() / columns, Values::Rows(all)),
            (Some(all @ Floats::Double(values)), _) => (values.len() / columns, Values::Rows(all)),
            (_, Some(sparse)) => (sparse.rows(), Values::Sparse(Cow::Borrowed(sparse))),
            _ => {
                let table = model.bind(rows)?;
                let sparse = table.sparse_rows().map(Cow::Owned);
                (table.rows(), sparse.map_or(Values::Columns(table), Values::Sparse))
            }
        };
        if matches!(values, Values::Sparse(_)) {
            (derived, columns) = (&[], model.schema().full_width());
        }
        Ok(Self { values, rows, columns, derived })
    }

    /// Row after row, each with a value for all of a schema's `columns`.
    pub(super) fn whole(values: &'a [f64], columns: usize) -> Self {
        let (rows, values) = (values.len() / columns, Values::Rows(Floats::Double(values)));
        Self { values, rows, columns, derived: &[] }
    }

    /// Whether [`values`](Self::values) hold every column of the schema.
    #[inline]
    pub(super) fn is_whole(&self) -> bool {
        self.derived.is_empty()
    }

    #[inline]
    fn derived(&self, column: usize) -> Option<&Derived> {
        self.derived.get(column.checked_sub(self.columns)?)?.derived()
    }

    #[inline]
    pub(super) fn value(&self, row: usize, column: usize) -> f64 {
        match self.derived(column) {
            Some(derived) => derived.value(|source| self.held_value(row, source)),
            None => self.held_value(row, column),
        }
    }

    #[inline]
    fn held_value(&self, row: usize, column: usize) -> f64 {
        match &self.values {
            Values::Columns(table) => table.column(column).map_or(f64::NAN, |values| values[row]),
            Values::Rows(Floats::Double(values)) => values[row * self.columns + column],
            _ => {
                let mut value = [0.0];
                self.read_held(row, column, &mut value);
                value[0]
            }
        }
    }

    /// Fills `out` with a column's values from the row `first` on.
    #[inline]
    pub(super) fn read(&self, first: usize, column: usize, out: &mut [f64]) {
        match self.derived(column) {
            Some(derived) => self.compute(derived, first, out),
            None => self.read_held(first, column, out),
        }
    }

    /// A column's values in some rows.
    pub(super) fn column(&self, column: usize, rows: Range<usize>) -> Cow<'_, [f64]> {
        if let (Values::Columns(table), None) = (&self.values, self.derived(column))
            && let Some(values) = table.column(column)
        {
            return values[rows].into();
        }
        let mut values = vec![0.0; rows.len()];
        self.read(rows.start, column, &mut values);
        values.into()
    }

    fn compute(&self, derived: &Derived, first: usize, out: &mut [f64]) {
        let ([a, b], mut last) = (derived.operands(), [0.0; TILE]);
        for (first, values) in (first..).step_by(TILE).zip(out.chunks_mut(TILE)) {
            let last = &mut last[..values.len()];
            self.read_held(first, a, values);
            self.read_held(first, b, last);
            derived.compute(values, last);
        }
    }

    #[inline]
    fn read_held(&self, first: usize, column: usize, out: &mut [f64]) {
        fn every<T: Copy + Into<f64>>(stride: usize, values: &[T], out: &mut [f64]) {
            out.iter_mut().zip(values.chunks(stride)).for_each(|(out, row)| *out = row[0].into());
        }
        let start = first * self.columns + column;
        match &self.values {
            Values::Columns(table) => match table.column(column) {
                Some(values) => out.copy_from_slice(&values[first..][..out.len()]),
                None => out.fill(f64::NAN),
            },
            Values::Sparse(rows) => {
                out.iter_mut().zip(first..).for_each(|(out, row)| *out = rows.value(row, column));
            }
            Values::Rows(Floats::Single(values)) => every(self.columns, &values[start..], out),
            Values::Rows(Floats::Double(values)) => every(self.columns, &values[start..], out),
        }
    }

    /// The room that a row takes in the cache.
    pub(super) fn row_bytes(&self, model: &Model) -> usize {
        let tested = || model.all_tested().iter().filter(|&&tested| tested).count();
        match self.values {
            Values::Sparse(_) => size_of::<f64>() * self.columns,
            Values::Rows(Floats::Single(_)) if self.is_whole() => size_of::<f32>() * self.columns,
            Values::Rows(Floats::Double(_)) if self.is_whole() => size_of::<f64>() * self.columns,
            _ => size_of::<f64>() * tested(),
        }
    }
}
