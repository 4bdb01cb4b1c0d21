//! The frame of the query: its first step, its list of steps, and its result.

use std::collections::HashMap;

use super::Dialect;
use super::dialect::Constants;
use crate::Result;
use crate::plan::Plan;

/// The names of all steps, which would hide a table of the same name.
const STEPS: [&str; 10] = [
    "dt_source",
    "dt_values",
    "dt_input",
    "dt_roots",
    "dt_forks",
    "dt_walk",
    "dt_ends",
    "dt_amounts",
    "dt_means",
    "dt_predictions",
];

/// A query being written. It starts with `dt_source`, the user's table with its rows numbered,
/// and needs `dt_predictions(dt_row, prediction, p0, p1, …)` to finish.
pub(super) struct Query<'a> {
    pub(super) dialect: Dialect,
    pub(super) plan: &'a Plan<'a>,
    /// The quoted name of each of the plan's columns.
    pub(super) names: Vec<String>,
    steps: Vec<String>,
}

impl<'a> Query<'a> {
    pub(super) fn new(dialect: Dialect, plan: &'a Plan<'a>, table: &str) -> Result<Self> {
        if STEPS.contains(&dialect.identity(table).as_str()) {
            return Err(dialect.refuse(table, "the query uses this name itself"));
        }
        let names = || plan.columns.iter().map(|&column| plan.schema.fields()[column].name());
        check_apart(dialect, names().chain(["dt_row"]))?;
        let names = names().map(|name| dialect.identifier(name)).collect::<Result<_>>()?;

        let mut query = Self { dialect, plan, names, steps: Vec::new() };
        let table = dialect.identifier(table)?;
        let rows = format!("SELECT row_number() OVER () AS dt_row, t.* FROM {table} AS t");
        query.add_stored("dt_source", &rows);
        Ok(query)
    }

    /// Adds a step. `head` is its name, and perhaps those of its columns.
    pub(super) fn add(&mut self, head: &str, body: &str) {
        self.push(head, "", body);
    }

    /// Adds a step that is computed once, however often it is read.
    pub(super) fn add_stored(&mut self, head: &str, body: &str) {
        self.push(head, "MATERIALIZED ", body);
    }

    pub(super) fn add_constants(&mut self, head: &str, columns: &[Constants]) {
        let mut rows = self.dialect.constants(columns);
        if self.dialect == Dialect::Sqlite {
            // SQLite's estimate of a long VALUES overflows, and it then joins without an index.
            // It takes any recursive step to be large, even one that adds nothing.
            rows =
                format!("SELECT * FROM ({rows})\nUNION ALL SELECT * FROM {} WHERE 0", name(head));
        }
        self.add_stored(head, &rows);
    }

    fn push(&mut self, head: &str, manner: &str, body: &str) {
        debug_assert!(STEPS.contains(&name(head)));
        self.steps.push(format!("{head} AS {manner}(\n{body}\n)"));
    }

    /// Each class's label as a literal.
    pub(super) fn labels(&self) -> Result<Vec<String>> {
        match self.plan.integer_labels() {
            Some(integers) => Ok(integers.iter().map(i64::to_string).collect()),
            None => self.plan.labels().iter().map(|l| self.dialect.text(&l.to_string())).collect(),
        }
    }

    pub(super) fn finish(self, probabilities: bool) -> Result<String> {
        let mut outputs = String::new();
        let labels = if probabilities { self.plan.labels() } else { &[] };
        let names = labels.iter().map(|label| format!("p({label})")).collect();
        for (class, name) in self.dialect.kept_apart(names).iter().enumerate() {
            outputs += &format!(" p.p{class} AS {},", self.dialect.identifier(name)?);
        }
        let advice = match self.dialect {
            Dialect::Postgres => "-- Starts sooner after SET jit = off.\n",
            Dialect::Sqlite | Dialect::DuckDb => "",
        };
        Ok(format!(
            "{advice}WITH RECURSIVE\n{}\n\
             SELECT p.prediction,{outputs} s.*\n\
             FROM dt_predictions AS p JOIN dt_source AS s ON s.dt_row = p.dt_row\n\
             ORDER BY s.dt_row\n",
            self.steps.join(",\n")
        ))
    }
}

fn name(head: &str) -> &str {
    head.split_once('(').map_or(head, |(name, _)| name)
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
