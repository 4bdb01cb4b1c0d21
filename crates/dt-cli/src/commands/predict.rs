use std::path::PathBuf;

use clap::Args;
use dt_core::Table;
use dt_model::Model;
use dt_model::dt_core::internal::first_highest;

use crate::failure::{Result, usage};
use crate::flags::{ReadingFlags, RoundsFlag};
use crate::input;
use crate::output::Output;
use crate::report::csv::{Answers, CsvFlags, Stream};

#[derive(Debug, Args)]
#[command(after_help = "\
Columns match by name, in any order. Only those that the model tests must be there.

Examples:
  dt predict loans.dt applicants.csv --keep id --proba -o decisions.csv
  cat applicants.csv | dt predict loans.dt -")]
pub(crate) struct Predict {
    /// A model that `dt train` saved
    model: PathBuf,

    /// The rows to predict: CSV, xlsx or Parquet, or - for standard input
    table: PathBuf,

    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Add a column p(CLASS) with each class's probability
    #[arg(long)]
    proba: bool,

    #[command(flatten)]
    rounds: RoundsFlag,

    #[command(flatten)]
    csv: CsvFlags,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Predict {
    pub(crate) fn run(self) -> Result<()> {
        let output = Output::csv(self.output.as_deref(), &[&self.model, &self.table])?;
        let model = self.rounds.cut(input::model(&self.model)?)?;
        let labels = model.schema().classes().map_or(&[][..], |classes| classes.labels());
        let mut header = vec!["prediction".to_owned()];
        if self.proba {
            if labels.is_empty() {
                return Err(usage!("--proba does not apply: this model predicts numbers"));
            }
            header.extend(labels.iter().map(|label| format!("p({label})")));
            crate::report::model::note_class_weights(&model);
        }
        let texts = labels.iter().map(ToString::to_string).collect();
        let Self { table, reading, csv: flags, .. } = &self;
        let stream = Stream { model: &model, table, reading, flags, header, texts };
        stream.write(&output, |rows| self.answer(&model, rows))
    }

    fn answer(&self, model: &Model, rows: &Table) -> dt_core::Result<Answers> {
        if !self.proba {
            let predicted = model.predict(rows)?;
            return Ok(Answers {
                codes: predicted.codes().into(),
                numbers: predicted.numbers().into(),
            });
        }
        let numbers: Vec<f64> = model.predict_proba(rows)?.into_iter().collect();
        let likeliest = |shares: &[f64]| first_highest(shares.iter().copied()).unwrap_or(0) as u32;
        Ok(Answers {
            codes: numbers.chunks(model.schema().class_count()).map(likeliest).collect(),
            numbers,
        })
    }
}
