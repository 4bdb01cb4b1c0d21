//! The frame of the query: its first step, its list of steps, and its result.

use crate::Result;
use crate::plan::Plan;
use crate::sql::dialect::Constants;
use crate::sql::names::Names;
use crate::sql::{Dialect, SqlOptions};

/// The names of all steps, which would hide a table of the same name.
const STEPS: [&str; 11] = [
    "dt_source",
    "dt_values",
    "dt_codes",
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
    pub(super) names: Names,
    steps: Vec<String>,
}

impl<'a> Query<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, options: &SqlOptions) -> Result<Self> {
        let SqlOptions { dialect, ref table, .. } = *options;
        if options.schema.is_none() && STEPS.contains(&dialect.identity(table).as_str()) {
            return Err(dialect.refuse(table, "the query uses this name itself"));
        }
        let names = Names::new(plan, options, &["dt_row"])?;
        let rows = format!("SELECT row_number() OVER () AS dt_row, t.* FROM {} AS t", names.table);
        let mut query = Self { dialect, plan, names, steps: Vec::new() };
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
        self.add_stored(head, &self.dialect.constants(name(head), columns));
    }

    fn push(&mut self, head: &str, manner: &str, body: &str) {
        debug_assert!(STEPS.contains(&name(head)));
        self.steps.push(format!("{head} AS {manner}(\n{body}\n)"));
    }

    pub(super) fn finish(self) -> String {
        let output = |(class, name)| format!(" p.p{class} AS {name},");
        let outputs: String = self.names.probabilities.iter().enumerate().map(output).collect();
        let prediction = if self.names.has_prediction { " p.prediction," } else { "" };
        let advice = self.dialect.advice();
        format!(
            "{advice}WITH RECURSIVE\n{}\n\
             SELECT{prediction}{outputs} s.*\n\
             FROM dt_predictions AS p JOIN dt_source AS s ON s.dt_row = p.dt_row\n\
             ORDER BY s.dt_row\n",
            self.steps.join(",\n")
        )
    }
}

fn name(head: &str) -> &str {
    head.split_once('(').map_or(head, |(name, _)| name)
}
