use dt_core::Column;

use crate::{Dataset, Result, Task};

/// What the columns of a table are for. Names match in another letter case where that is
/// unambiguous.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Roles {
    pub(super) targets: Vec<String>,
    pub(super) task: Option<Task>,
    pub(super) weight: Option<String>,
    pub(super) group: Option<String>,
    pub(super) time: Option<String>,
    pub(super) ignore: Vec<String>,
    pub(super) categorical: Vec<String>,
    pub(super) numeric: Vec<String>,
}

impl Roles {
    /// The last column is the target, and the others are learned from.
    pub fn new() -> Self {
        Self::default()
    }

    /// The column to predict.
    pub fn target(self, column: impl Into<String>) -> Self {
        self.targets([column])
    }

    /// [Several columns](crate::Dataset::and_target) to predict. A row needs a value in each. Unless the
    /// task is named, they are classes only if each would be alone.
    pub fn targets(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { targets: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Whether the target is classes or numbers. By default text is classes, and so are a few small
    /// whole numbers.
    pub fn task(self, task: Task) -> Self {
        Self { task: Some(task), ..self }
    }

    /// The column that holds each row's weight.
    pub fn weight(self, column: impl Into<String>) -> Self {
        Self { weight: Some(column.into()), ..self }
    }

    /// The column that names each row's [group](crate::Dataset::with_groups). It is not learned from.
    pub fn group(self, column: impl Into<String>) -> Self {
        Self { group: Some(column.into()), ..self }
    }

    /// The column that holds each row's [time](crate::Dataset::with_times). It is also learned from,
    /// unless it is ignored.
    pub fn time(self, column: impl Into<String>) -> Self {
        Self { time: Some(column.into()), ..self }
    }

    /// Adds columns to leave out.
    pub fn ignore(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignore.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Adds columns to read as categories, even if they look like numbers, dates or identifiers.
    pub fn categorical(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.categorical.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Adds columns to read as numbers, even if they look like codes or identifiers.
    pub fn numeric(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.numeric.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Whether a table can be read so [in batches](super::TableReader::batches).
    #[doc(hidden)]
    pub fn suit_batches(&self) -> bool {
        self.group.is_none() && self.time.is_none() && self.targets.len() < 2
    }

    /// The side columns that are named.
    pub(super) fn sides(&self) -> impl Iterator<Item = (Side, &str)> {
        let all =
            [(Side::Weight, &self.weight), (Side::Group, &self.group), (Side::Time, &self.time)];
        all.into_iter().filter_map(|(side, name)| Some((side, name.as_deref()?)))
    }

    /// Gives the rows their side columns, in that order.
    pub(super) fn attach(
        &self,
        data: Dataset,
        mut column: impl FnMut(Side, &str) -> Result<Column>,
    ) -> Result<Dataset> {
        self.sides().try_fold(data, |data, (side, name)| {
            let column = column(side, name)?;
            Ok(match side {
                Side::Weight => data.with_weights(column.values().iter().copied()),
                Side::Group => data.with_groups(&column),
                Side::Time => data.with_times(&column),
            }?)
        })
    }
}

/// A column that says how a row counts, or how it is held back.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Weight,
    Group,
    Time,
}
