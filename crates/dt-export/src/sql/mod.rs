//! A model as one query, in the [`general`] or the [`plain`] form.

mod answers;
mod case;
mod derived;
mod dialect;
mod general;
mod levels;
mod names;
mod numbers;
mod plain;

use dt_model::{Model, Task};

use crate::error::check_limit;
use crate::plan::Plan;
use crate::{Error, Result};
pub use dialect::Dialect;

/// SQLite's limit on a statement, and just under PostgreSQL's.
const MOST_BYTES: usize = 1_000_000_000;

/// What [`to_sql`] writes. By default: the general form for SQLite, over the table `data`, without
/// probabilities.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct SqlOptions {
    dialect: Dialect,
    schema: Option<String>,
    table: String,
    probabilities: bool,
    plain: bool,
}

impl Default for SqlOptions {
    fn default() -> Self {
        Self {
            dialect: Dialect::default(),
            schema: None,
            table: "data".into(),
            probabilities: false,
            plain: false,
        }
    }
}

impl SqlOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The database that will run the query.
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// The table or view that holds the rows. The name is quoted whole, dots included.
    pub fn table(self, name: impl Into<String>) -> Self {
        Self { table: name.into(), ..self }
    }

    /// The schema that holds the table, if the database would not find it by itself.
    pub fn schema(self, name: impl Into<String>) -> Self {
        Self { schema: Some(name.into()), ..self }
    }

    /// Whether to add a column `p(CLASS)` for each class.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// Whether to write the plain form: each tree as a `CASE` in the model's own names, which is
    /// short and fast and lets a filter reach the table. It stops with an error at text among
    /// numbers or dates that it cannot read, and at a category that is spelled otherwise than in training.
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }
}

/// One `SELECT` statement that predicts every row of a table.
///
/// It returns `prediction` or each of several quantiles, the probabilities if asked for, in the general form the row's position
/// as `dt_row`, and the table's own columns. It has no closing semicolon, so it also fits in a view
/// or a subquery.
///
/// # Errors
/// If probabilities are asked of a regression model, the database cannot hold or tell apart
/// some name or text, the query would pass one of its limits, or the plain form is asked for and
/// cannot express the model.
pub fn to_sql(model: &impl AsRef<Model>, options: &SqlOptions) -> Result<String> {
    let plan = Plan::new(model.as_ref());
    if options.probabilities && plan.schema.task() == Task::Regression {
        return Err(Error::NoProbabilities);
    }
    let write = if options.plain { plain::write } else { general::write };
    let text = write(&plan, options)?;
    check_limit(options.dialect.product(), "bytes in a query", text.len(), MOST_BYTES)?;
    Ok(text)
}
