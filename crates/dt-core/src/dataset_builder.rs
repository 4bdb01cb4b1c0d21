use crate::cell::numbers;
use crate::{Column, Dataset, Error, Label, Number, Result, Table, Target, Text};

/// Collects named columns, targets and weights. Everything is checked at
/// [`build`](Self::build).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DatasetBuilder {
    columns: Vec<Column>,
    side_columns: Vec<Column>,
    targets: Vec<(String, Result<Target>)>,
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

    /// Adds a column of categories: text, integers, `char`s or `bool`s, where `None` is missing.
    pub fn categorical(
        self,
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Text>,
    ) -> Self {
        self.column(Column::categorical(name, cells))
    }

    /// Adds a target of classes. Most datasets have one, and some [several](Dataset::and_target).
    pub fn classes(
        mut self,
        name: impl Into<String>,
        labels: impl IntoIterator<Item = impl Into<Label>>,
    ) -> Self {
        self.targets.push((name.into(), Target::from_labels(labels)));
        self
    }

    /// Adds a target of numbers.
    pub fn numbers(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Number>,
    ) -> Self {
        self.targets.push((name.into(), Ok(Target::from_numbers(values))));
        self
    }

    /// Adds a column that is [not learned from](Dataset::with_side_column).
    pub fn side_column(mut self, column: Column) -> Self {
        self.side_columns.push(column);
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
    /// If there is no target, and as [`Table::new`], [`Dataset::new`],
    /// [`Dataset::and_target`] and [`Dataset::with_weights`].
    pub fn build(self) -> Result<Dataset> {
        let mut targets = self.targets.into_iter();
        let (name, target) = targets.next().ok_or(Error::NoTarget)?;
        let data = Dataset::new(Table::new(self.columns)?, name, target?)?;
        let data = targets.try_fold(data, |data, (name, target)| data.and_target(name, target?))?;
        let data = self.side_columns.into_iter().try_fold(data, Dataset::with_side_column)?;
        match self.weights {
            Some(weights) => data.with_weights(weights),
            None => Ok(data),
        }
    }
}
