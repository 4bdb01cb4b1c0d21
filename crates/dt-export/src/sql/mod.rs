//! One query of named steps: number the rows, read the tested columns, find where each row
//! ends, and turn that into a prediction.

mod case;
mod dialect;
mod input;
mod levels;
mod link;
mod means;
mod query;
mod walk;

use dt_model::{ModelRef, Task};

use crate::error::check_limit;
use crate::plan::Plan;
use crate::{Error, Result};
pub use dialect::Dialect;
use query::Query;

/// SQLite's limit on a statement, and just under PostgreSQL's.
const MOST_BYTES: usize = 1_000_000_000;

/// What [`to_sql`] writes. By default: for SQLite, over the table `data`, without probabilities.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct SqlOptions {
    dialect: Dialect,
    table: String,
    probabilities: bool,
}

impl Default for SqlOptions {
    fn default() -> Self {
        Self { dialect: Dialect::default(), table: "data".into(), probabilities: false }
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

    /// Whether to add a column `p(CLASS)` for each class.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }
}

/// One `SELECT` statement that predicts every row of a table.
///
/// It returns `prediction`, the probabilities if asked for, the row's position as `dt_row`, and
/// the table's own columns. It has no closing semicolon, so it also fits in a view or a subquery.
///
/// # Errors
/// If probabilities are asked of a regression model, the database cannot hold or tell apart
/// some name or text, or the query would pass one of its limits.
pub fn to_sql<'a>(model: impl Into<ModelRef<'a>>, options: &SqlOptions) -> Result<String> {
    let plan = Plan::new(model.into());
    let SqlOptions { dialect, ref table, probabilities } = *options;
    if probabilities && plan.schema.task() == Task::Regression {
        return Err(Error::NoProbabilities);
    }
    let outputs = 1 + if probabilities { plan.labels().len() } else { 0 };
    let columns = outputs + 1 + plan.columns.len();
    check_limit(dialect.product(), "columns in a result", columns, dialect.most_columns())?;

    let mut query = Query::new(dialect, &plan, table)?;
    input::add_steps(&mut query)?;
    match case::Case::new(&plan) {
        Some(case) if plan.is_mean() && !probabilities => case.add_predictions(&mut query)?,
        Some(case) => {
            case.add_ends(&mut query);
            means::add_steps(&mut query, probabilities)?;
        }
        None => {
            walk::add_steps(&mut query);
            means::add_steps(&mut query, probabilities)?;
        }
    }
    let text = query.finish(probabilities)?;
    check_limit(dialect.product(), "bytes in a query", text.len(), MOST_BYTES)?;
    Ok(text)
}
