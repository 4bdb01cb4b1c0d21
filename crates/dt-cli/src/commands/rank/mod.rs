mod filter;

use std::path::PathBuf;

use clap::Args;
use dt_core::{Dataset, Task};
use dt_split::{ColumnScore, ScoreTable};
use serde_json::{Value, json};

use self::filter::Filter;
use crate::failure::Result;
use crate::flags::{ColumnFlags, ReadingFlags};
use crate::report::numbers::{counted, fixed, significant};
use crate::report::{self, Report};

#[derive(Debug, Args)]
#[command(after_help = "\
For classes, a categorical column gets a branch per level, and a numeric one is cut where it gains
most. Entropies and gains are in bits. For a numeric target, each column gets its best two-way split.

Examples:
  dt rank loans.csv --target repaid
  dt rank loans.csv --target repaid --where house=no --where 'age<=30'")]
pub(crate) struct Rank {
    /// The rows to score the columns on: CSV, xlsx or Parquet, or - for standard input
    table: PathBuf,

    /// Use only the rows of one node, as in job=clerk, job!=clerk or 'age>30'; may be repeated
    #[arg(long = "where", value_name = "TEST")]
    filters: Vec<String>,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    columns: ColumnFlags,

    #[command(flatten)]
    reading: ReadingFlags,
}

/// A measure's name, and where a column's scores have it.
type Measure = (&'static str, fn(&ColumnScore) -> Option<f64>);

const FOR_CLASSES: &[Measure] = &[
    ("conditional entropy", |score| score.conditional_entropy),
    ("gain", |score| score.gain),
    ("split information", |score| score.split_information),
    ("gain ratio", |score| score.gain_ratio),
    ("Gini decrease", |score| score.gini_decrease),
];
const FOR_NUMBERS: &[Measure] = &[("variance decrease", |score| score.variance_decrease)];

impl Rank {
    pub(crate) fn run(self) -> Result<()> {
        let data = self.reading.training(&self.table, &self.columns)?;
        let data = Filter::apply(&self.filters, data)?;
        let mut table = ScoreTable::new(&data)?;
        let merit = |score: &ColumnScore| score.gain.or(score.variance_decrease).unwrap_or(0.0);
        table.columns.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        if self.json {
            report::print_json(&json(&data, &table))
        } else {
            self.describe(&data, &table).print()
        }
    }

    fn describe(&self, data: &Dataset, table: &ScoreTable) -> Report {
        let measures = measures(data);
        let number = if data.task() == Task::Classification { fixed } else { significant };
        let mut title =
            format!("{} in {}", data.schema().target_name(), counted(data.rows(), "row", "rows"));
        if !self.filters.is_empty() {
            title += &format!(" where {}", self.filters.join(" and "));
        }
        let impurities =
            [("entropy", table.entropy), ("Gini", table.gini), ("variance", table.variance)];
        let impurities =
            impurities.iter().filter_map(|&(name, it)| Some(format!("{name} {}", number(it?))));

        let mut report = Report::default();
        report.lines([format!("{title}: {}", report::list(impurities))]);
        let header: Vec<&str> =
            ["column"].into_iter().chain(measures.iter().map(|it| it.0)).collect();
        let row = |score: &ColumnScore| {
            let cells = measures.iter().map(|(_, get)| get(score).map(number).unwrap_or_default());
            std::iter::once(split(data, score)).chain(cells).collect()
        };
        report.grid("<", &header, table.columns.iter().map(row));
        report
    }
}

fn measures(data: &Dataset) -> &'static [Measure] {
    if data.task() == Task::Classification { FOR_CLASSES } else { FOR_NUMBERS }
}

fn threshold(score: &ColumnScore) -> Option<f64> {
    match score.condition {
        Some(dt_core::Condition::Threshold { threshold, .. }) => Some(threshold),
        _ => None,
    }
}

/// The column's name, with the place where a number was cut.
fn split(data: &Dataset, score: &ColumnScore) -> String {
    let column = data.table().column(&score.name).map(|column| column.field().kind());
    match (threshold(score), column) {
        (Some(cut), Ok(dt_core::ColumnKind::Numeric)) if cut.is_finite() => {
            format!("{} ≤ {}", score.name, significant(cut))
        }
        _ => score.name.clone(),
    }
}

fn json(data: &Dataset, table: &ScoreTable) -> Value {
    let column = |score: &ColumnScore| {
        let mut object = json!({ "column": score.name, "threshold": threshold(score) });
        for (name, get) in measures(data) {
            object[name.to_lowercase().replace(' ', "_")] = get(score).into();
        }
        object
    };
    json!({
        "rows": data.rows(),
        "entropy": table.entropy,
        "gini": table.gini,
        "variance": table.variance,
        "columns": Vec::from_iter(table.columns.iter().map(column)),
    })
}
