//! Where a batch's values come from: a table's columns, or an array's rows. Neither is copied.

use dt_core::internal::Floats;
use dt_core::{BoundTable, Input, Result};

use crate::ModelRef;

pub(super) enum Source<'a> {
    Columns(BoundTable),
    /// Row after row, each with a value for every column of the schema. There is one at least.
    Rows(Floats<'a>),
}

impl<'a> Source<'a> {
    pub(super) fn new(model: ModelRef<'_>, rows: &'a impl Input) -> Result<Self> {
        match rows.by_row(model.schema()) {
            Some(values) => Ok(Self::Rows(values)),
            None => model.bind(rows).map(Self::Columns),
        }
    }

    pub(super) fn rows(&self, model: ModelRef<'_>) -> usize {
        match self {
            Self::Columns(table) => table.rows(),
            Self::Rows(Floats::Single(values)) => values.len() / model.schema().fields().len(),
            Self::Rows(Floats::Double(values)) => values.len() / model.schema().fields().len(),
        }
    }

    /// The room that a row takes in the cache.
    pub(super) fn row_bytes(&self, model: ModelRef<'_>) -> usize {
        let columns = model.tested_columns();
        match self {
            Self::Columns(_) => size_of::<f64>() * columns.iter().filter(|&&tested| tested).count(),
            Self::Rows(Floats::Single(_)) => size_of::<f32>() * columns.len(),
            Self::Rows(Floats::Double(_)) => size_of::<f64>() * columns.len(),
        }
    }
}
