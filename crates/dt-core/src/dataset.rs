use std::sync::Arc;

use crate::row_facts::RowFacts;
use crate::{
    Column, DatasetBuilder, Derived, Error, Input, Label, Matrix, Number, Result, Schema, Table,
    Target, Task,
};

/// The name of a target that came without one.
const UNNAMED_TARGET: &str = "y";

/// A table with a target and, optionally, a weight for each row. Clones share their values.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    table: Table,
    target: Target,
    schema: Arc<Schema>,
    /// The categories are those of a model, so they keep their codes even where no row has them.
    fixed_levels: bool,
    pub(crate) facts: RowFacts,
    /// The targets after the first, with their names.
    pub(crate) further: Vec<(String, Target)>,
}

impl Dataset {
    /// Joins a table and its target.
    ///
    /// # Errors
    /// If there are no rows or no columns, the lengths differ, or a numeric target is not
    /// finite.
    pub fn new(table: Table, target_name: impl Into<String>, target: Target) -> Result<Self> {
        if table.width() == 0 {
            return Err(Error::NoColumns);
        }
        Self::for_scoring(table, target_name, target)
    }

    /// As [`Dataset::new`], but without need of a column: a lone leaf is scored on none.
    #[doc(hidden)]
    pub fn for_scoring(table: Table, name: impl Into<String>, target: Target) -> Result<Self> {
        Self::described(table, name.into(), target, None)
    }

    /// The schema shares the fields of a `known` one, which are those of the table.
    fn described(
        table: Table,
        name: String,
        target: Target,
        known: Option<&Schema>,
    ) -> Result<Self> {
        target.check(&name, table.rows())?;
        if table.rows() == 0 {
            return Err(Error::NoRows);
        }
        let fields = || table.columns().iter().map(|column| column.field().clone()).collect();
        let classes = target.classes().cloned();
        let schema = Arc::new(match known {
            Some(known) => known.with_target(name, classes)?,
            None if table.is_wide() => {
                Schema::numbered(table.width()).with_target(name, classes)?
            }
            None => Schema::new(fields(), name, classes)?,
        });
        let facts = RowFacts::default();
        Ok(Self { table, target, schema, fixed_levels: false, facts, further: Vec::new() })
    }

    /// An array of numbers or a list of rows, and a label for each of its rows.
    ///
    /// # Errors
    /// As [`Dataset::new`].
    pub fn classification(
        x: impl Matrix,
        labels: impl IntoIterator<Item = impl Into<Label>>,
    ) -> Result<Self> {
        Self::new(Table::from_array(x)?, UNNAMED_TARGET, Target::from_labels(labels)?)
    }

    /// An array of numbers or a list of rows, and a number for each of its rows.
    ///
    /// # Errors
    /// As [`Dataset::new`].
    pub fn regression(
        x: impl Matrix,
        numbers: impl IntoIterator<Item = impl Number>,
    ) -> Result<Self> {
        Self::new(Table::from_array(x)?, UNNAMED_TARGET, Target::from_numbers(numbers))
    }

    /// Starts a dataset of named, mixed columns.
    pub fn builder() -> DatasetBuilder {
        DatasetBuilder::default()
    }

    /// The same rows with the columns, categories and classes of `schema`, so that models trained
    /// on different parts of a table can be joined. Categories that it lacks become missing.
    ///
    /// # Errors
    /// If a column is absent or of another kind, or the target does not fit the schema.
    pub fn with_schema(&self, schema: &Schema) -> Result<Self> {
        let are_own = schema.has_fields_of(&self.schema) && schema.derived_fields().is_empty();
        let table = if are_own && !schema.has_missing_values() {
            self.table.clone()
        } else {
            let bound = self.bind(schema, &vec![true; schema.width()])?;
            Table::with_rows(schema.completed(bound.given_columns()), self.rows())?
        };
        self.check_task(schema.task())?;
        let target = match schema.classes() {
            Some(classes) => {
                let codes = self.target.codes_among(classes).into_iter().zip(self.target.labels());
                let codes = codes.map(|(code, label)| {
                    code.map_or_else(|| classes.find(label).map(|at| at as u32), Ok)
                });
                Target::from_codes(classes.clone(), codes.collect::<Result<_>>()?)?
            }
            None => self.target.clone(),
        };
        let data = self.with_parts(table, schema.target_name(), &target)?;
        Ok(Self { fixed_levels: true, further: self.further.clone(), ..data })
    }

    /// A dataset of these rows. It keeps every class, but only the categories that occur.
    ///
    /// # Errors
    /// If there is no such row, or the rows have no weight.
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        let table = if self.keeps_codes() {
            self.table.select_keeping_levels(rows)?
        } else {
            self.table.select(rows)?
        };
        let data = self.sibling(table, self.schema.target_name(), self.target.select(rows))?;
        let further =
            self.further.iter().map(|(name, it)| (name.clone(), it.select(rows))).collect();
        let facts = self.facts.select(rows)?;
        Ok(Self { fixed_levels: self.fixed_levels, facts, further, ..data })
    }

    /// The same rows, with one column's values in another order.
    #[doc(hidden)]
    pub fn with_permuted(&self, column: usize, order: &[usize]) -> Result<Self> {
        let mut columns = self.table.columns().to_vec();
        let permuted = Table::new(vec![columns[column].clone()])?.select_keeping_levels(order)?;
        columns[column] = permuted.columns()[0].clone();
        Ok(Self { table: Table::with_rows(columns, self.rows())?, ..self.clone() })
    }

    /// The same rows at the same indices, with the categories that a model is to have: tidied, and
    /// without those that only rows of weight 0 have. Every part of it keeps their codes.
    #[doc(hidden)]
    pub fn with_learned_levels(&self) -> Result<Self> {
        if self.keeps_codes() {
            return Ok(self.clone());
        }
        let mut table = self.table.map_text(Column::tidied);
        if self.weights().is_some_and(|weights| weights.contains(&0.0)) {
            let rows = self.rows_with_weight();
            table = table.map_text(|column| column.with_levels_of(rows.iter().copied()));
        }
        let data = self.with_parts(table, self.schema.target_name(), &self.target)?;
        Ok(Self { fixed_levels: true, further: self.further.clone(), ..data })
    }

    /// Whether a model or a statistic knows the categories by their codes.
    fn keeps_codes(&self) -> bool {
        self.fixed_levels || self.schema.derived().any(|it| matches!(it, Derived::Statistic(_)))
    }

    /// The same rows and targets, with other columns.
    pub(crate) fn with_columns(&self, columns: Vec<Column>) -> Result<Self> {
        let table = Table::with_rows(columns, self.rows())?;
        let data = self.with_parts(table, self.schema.target_name(), &self.target)?;
        Ok(Self { further: self.further.clone(), ..data })
    }

    /// The same rows, with other columns and one target.
    #[doc(hidden)]
    pub fn with_parts(&self, table: Table, name: &str, target: &Target) -> Result<Self> {
        let data = self.sibling(table, name, target.clone())?;
        Ok(Self { facts: self.facts.clone(), fixed_levels: self.fixed_levels, ..data })
    }

    /// As [`Self::for_scoring`], sharing this one's fields if the `table` has them. The names of derived
    /// ones may depend on the target.
    fn sibling(&self, table: Table, name: &str, target: Target) -> Result<Self> {
        let is_alike = !table.is_wide()
            && self.schema.fields().iter().eq(table.columns().iter().map(Column::field));
        Self::described(
            table,
            name.into(),
            target,
            is_alike.then_some(&*self.schema).filter(|it| it.derived().next().is_none()),
        )
    }

    #[doc(hidden)]
    pub fn check_task(&self, needed: Task) -> Result<()> {
        if self.task() == needed {
            return Ok(());
        }
        let (name, found) = (self.schema.target_name(), self.task());
        Err(Error::Unsuitable(format!("target {name:?} is for {found}, not for {needed}")))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.table.rows()
    }

    /// Whether the target is classes or numbers.
    pub fn task(&self) -> Task {
        self.target.task()
    }

    /// The columns to learn from.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What is to be predicted; of [several targets](Self::and_target), the first.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The names and kinds of the columns and the target.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }
}
