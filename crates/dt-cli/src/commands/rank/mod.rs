mod filter;
mod scores;

use std::path::PathBuf;

use clap::Args;
use dt_core::{Condition, Dataset, Task};
use dt_explain::internal::split_in_words;
use dt_split::Split;
use serde_json::{Value, json};

use self::filter::Filter;
use self::scores::{Measure, Scored, Scores};
use crate::failure::Result;
use crate::flags::{ColumnFlags, ReadingFlags};
use crate::report::numbers::{counted, fixed, significant};
use crate::report::{self, Report};

#[derive(Debug, Args)]
#[command(after_help = "\
For classes, a categorical column gets a branch per category, and a numeric one is cut where it gains
most. Entropies and gains are in bits. A second table has what CART goes by: each column's best
two-way split. For a numeric target there is only that.

Examples:
  dt rank loans.csv --target repaid
  dt rank loans.csv --target repaid --where house=no --where 'age<=30'")]
pub(crate) struct Rank {
    /// The rows to score the columns on: CSV, xlsx, Parquet or svmlight, or - for standard input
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

impl Rank {
    pub(crate) fn run(self) -> Result<()> {
        let data =
            self.reading.training(std::slice::from_ref(&self.table), &self.columns.roles(None))?;
        data.check_one_target("`dt rank`")?;
        let data = Filter::apply(&self.filters, data)?;
        let scores = Scores::new(&data)?;
        if self.json {
            report::print_json(&json(&data, &scores))
        } else {
            self.describe(&data, &scores).print()
        }
    }

    fn describe(&self, data: &Dataset, scores: &Scores<'_>) -> Report {
        let has_classes = data.task() == Task::Classification;
        let number = if has_classes { fixed } else { significant };
        let mut title =
            format!("{} in {}", data.schema().target_name(), counted(data.rows(), "row", "rows"));
        if !self.filters.is_empty() {
            title += &format!(" where {}", self.filters.join(" and "));
        }
        let impurity = |&(name, value): &Measure| format!("{name} {}", number(value));

        let mut report = Report::default();
        report
            .lines([format!("{title}: {}", report::list(scores.impurities.iter().map(impurity)))]);
        let names = scores.columns.iter().take(1).flat_map(|it| &it.measures).map(|it| it.0);
        let header = Vec::from_iter(std::iter::once("column").chain(names));
        let row = |scored: &Scored<'_>| {
            let split = split_in_words(scored.column, scored.condition.as_ref());
            std::iter::once(split).chain(scored.measures.iter().map(|it| number(it.1))).collect()
        };
        report.grid("<", &header, scores.columns.iter().map(row));
        if has_classes {
            add_two_way_splits(&mut report, scores);
        }
        report
    }
}

fn two_way_decrease(scored: &Scored<'_>) -> f64 {
    scored.two_way.as_ref().map_or(0.0, Split::gain)
}

fn add_two_way_splits(report: &mut Report, scores: &Scores<'_>) {
    let mut columns = Vec::from_iter(&scores.columns);
    columns.sort_by(|a, b| two_way_decrease(b).total_cmp(&two_way_decrease(a)));
    let row = |scored: &Scored<'_>| {
        let split = split_in_words(scored.column, scored.two_way.as_ref().map(Split::condition));
        vec![split, fixed(two_way_decrease(scored))]
    };
    report.grid("<", &["CART's two-way split", "Gini decrease"], columns.into_iter().map(row));
}

fn json(data: &Dataset, scores: &Scores<'_>) -> Value {
    let with = |mut object: Value, measures: &[Measure]| {
        for &(name, value) in measures {
            object[name.to_lowercase().replace(' ', "_")] = value.into();
        }
        object
    };
    let column = |scored: &Scored<'_>| {
        let threshold = match scored.condition {
            Some(Condition::Threshold { threshold, .. }) => Some(threshold),
            _ => None,
        };
        let object = json!({ "column": scored.column.name(), "threshold": threshold });
        let mut object = with(object, &scored.measures);
        if data.task() == Task::Classification {
            object["cart_gini_decrease"] = two_way_decrease(scored).into();
        }
        object
    };
    let object = json!({
        "rows": data.rows(),
        "entropy": null,
        "gini": null,
        "variance": null,
        "columns": Vec::from_iter(scores.columns.iter().map(column)),
    });
    with(object, &scores.impurities)
}
