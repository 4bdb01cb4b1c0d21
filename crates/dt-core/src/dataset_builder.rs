use crate::cell::numbers;
use crate::{Column, Dataset, Error, Label, Number, Result, Table, Target, Text};

/// Collects named columns, a target and weights. Everything is checked at
/// [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DatasetBuilder {
    columns: Vec<Column>,
    target: Option<(String, Result<Target>)>,
    weights: Option<Vec<f64>>,
}

impl DatasetBuilder {
    /// Adds a column.
    pub fn column(mut self, column: Column) -> Self {
        self.columns.push(column);
        self
    }

    /// Adds a column of numbers, where NaN or `None` is missing.
    pub fn numeric(
        self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Number>,
    ) -> Self {
        self.column(Column::numeric(name, values))
    }

    /// Adds a column of text, where `None` is missing.
    pub fn categorical(
        self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Text>,
    ) -> Self {
        self.column(Column::categorical(name, cells))
    }

    /// Sets a target of classes.
    pub fn classes(
        mut self,
        name: impl Into<String>,
        labels: impl IntoIterator<Item = impl Into<Label>>,
    ) -> Self {
        self.target = Some((name.into(), Target::from_labels(labels)));
        self
    }

    /// Sets a target of numbers.
    pub fn numbers(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Number>,
    ) -> Self {
        self.target = Some((name.into(), Ok(Target::from_numbers(values))));
        self
    }

    /// Gives each row a weight.
    pub fn weights(mut self, weights: impl IntoIterator<Item = impl Number>) -> Self {
        self.weights = Some(numbers(weights));
        self
    }

    /// Makes the dataset.
    ///
    /// # Errors
    /// If there is no target, and as [`Table::new`], [`Dataset::new`] and
    /// [`Dataset::with_weights`].
    pub fn build(self) -> Result<Dataset> {
        let (name, target) = self.target.ok_or(Error::NoTarget)?;
        let data = Dataset::new(Table::new(self.columns)?, name, target?)?;
        match self.weights {
            Some(weights) => data.with_weights(weights),
            None => Ok(data),
        }
    }
}
