use std::path::PathBuf;

use clap::Args;
use dt_core::Table;
use dt_model::Model;

use crate::failure::{Result, usage};
use crate::flags::{CutOffFlags, QuantilesFlag, ReadingFlags, RoundsFlag};
use crate::input;
use crate::output::Output;
use crate::report::csv::{Answers, CsvFlags, Stream};

#[derive(Debug, Args)]
#[command(after_help = "\
Columns match by name, in any order. Only those that the model tests must be there.

Examples:
  dt predict loans.dt applicants.csv --keep id --proba -o decisions.csv
  dt predict prices.dt flats.csv --quantiles 0.05,0.95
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
    cut_off: CutOffFlags,

    #[command(flatten)]
    quantiles: QuantilesFlag,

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
        let model = self.cut_off.apply(self.rounds.cut(input::model(&self.model)?)?)?;
        let quantiles = self.quantiles.of(&model)?;
        let labels = model.schema().classes().map_or(&[][..], |classes| classes.labels());
        let mut header = vec!["prediction".to_owned()];
        if self.proba {
            if labels.is_empty() {
                return Err(usage!("--proba does not apply: this model predicts numbers"));
            }
            header.extend(labels.iter().map(|label| format!("p({label})")));
            crate::report::model::note_class_weights(&model);
        }
        header.extend(quantiles.iter().map(|quantile| format!("q({quantile})")));
        let texts = labels.iter().map(ToString::to_string).collect();
        let Self { table, reading, csv: flags, .. } = &self;
        let stream = Stream { model: &model, table, reading, flags, header, texts };
        stream.write(&output, |rows| match quantiles {
            [] if self.proba => with_probabilities(&model, rows),
            [] => {
                let predicted = model.predict(rows)?;
                Ok(Answers { codes: predicted.codes().into(), numbers: predicted.numbers().into() })
            }
            _ => with_quantiles(&model, rows, quantiles),
        })
    }
}

fn with_probabilities(model: &Model, rows: &Table) -> dt_core::Result<Answers> {
    let numbers = Vec::from_iter(model.predict_proba(rows)?);
    let shares = numbers.chunks(model.schema().class_count());
    Ok(Answers { codes: shares.map(|it| model.decision().class(it) as u32).collect(), numbers })
}

fn with_quantiles(model: &Model, rows: &Table, quantiles: &[f64]) -> dt_core::Result<Answers> {
    let (means, bounds) = (model.predict(rows)?, model.predict_quantiles(rows, quantiles)?);
    let mut numbers = Vec::new();
    for (mean, bounds) in means.numbers().iter().zip(bounds.outer_iter()) {
        numbers.extend(std::iter::once(mean).chain(bounds));
    }
    Ok(Answers { codes: Vec::new(), numbers })
}
