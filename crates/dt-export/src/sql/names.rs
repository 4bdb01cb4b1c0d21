//! The names that a query shares with its user, quoted.

use std::collections::HashMap;

use dt_model::Field;

use super::{Dialect, SqlOptions};
use crate::Result;
use crate::error::check_limit;
use crate::plan::Plan;

pub(super) struct Names {
    /// With its schema, if it has one.
    pub(super) table: String,
    /// Each of the plan's columns.
    pub(super) columns: Vec<String>,
    /// A column for each class or quantile, or none.
    pub(super) probabilities: Vec<String>,
    /// Whether `prediction` comes before those, as it does unless they are quantiles.
    pub(super) has_prediction: bool,
}

impl Names {
    /// `added` are the columns that the query puts among the table's own.
    pub(super) fn new(plan: &Plan<'_>, options: &SqlOptions, added: &[&str]) -> Result<Self> {
        let dialect = options.dialect;
        let labels = if options.probabilities { plan.labels() } else { &[] };
        let count = 1 + labels.len() + plan.quantiles.len() + added.len() + plan.columns.len();
        check_limit(dialect.product(), "columns in a result", count, dialect.most_columns())?;

        let derived = unused(dialect, "dt_derived_", plan.schema.fields().iter().map(Field::name));
        let name = |(at, field): (usize, &Field)| match field.derived() {
            Some(_) => format!("{derived}{at}"),
            None => field.name().into(),
        };
        let columns = Vec::from_iter(plan.fields().enumerate().map(name));
        check_apart(dialect, columns.iter().map(String::as_str).chain(added.iter().copied()))?;
        let probabilities = labels.iter().map(|label| format!("p({label})"));
        let probabilities =
            probabilities.chain(plan.quantiles.iter().map(|it| format!("q({it})"))).collect();
        let probabilities = dialect.kept_apart(probabilities);
        let path = options.schema.iter().chain([&options.table]);
        Ok(Self {
            table: quoted(dialect, path)?.join("."),
            columns: quoted(dialect, columns.iter())?,
            has_prediction: plan.quantiles.is_empty(),
            probabilities: quoted(dialect, probabilities.iter())?,
        })
    }
}

/// The `stem` of some names of our own, with as many underscores as keep it out of the user's `names`.
pub(super) fn unused(
    dialect: Dialect,
    stem: &str,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    let mut stem = String::from(stem);
    for name in names {
        while dialect.identity(name.as_ref()).contains(&stem) {
            stem.push('_');
        }
    }
    stem
}

fn quoted(dialect: Dialect, names: impl Iterator<Item = impl AsRef<str>>) -> Result<Vec<String>> {
    names.map(|name| dialect.identifier(name.as_ref())).collect()
}

/// Refuses two names that the database would take for one, and so read from one column.
fn check_apart<'a>(dialect: Dialect, names: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = HashMap::new();
    for name in names {
        if let Some(first) = seen.insert(dialect.identity(name), name) {
            let problem = format!("the query could not tell it from its other column {name:?}");
            return Err(dialect.refuse(first, problem));
        }
    }
    Ok(())
}
