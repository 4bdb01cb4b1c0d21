use std::path::PathBuf;

use clap::Args;
use dt_core::{Table, Target};
use dt_model::{Joint, Model};

use crate::failure::{Result, usage};
use crate::flags::{
    CutOffFlags, QuantilesFlag, ReadingFlags, RoundsFlag, TargetFlag, for_each_target,
};
use crate::output::Output;
use crate::report::csv::{Answers, CsvFlags, Stream, heading};

#[derive(Debug, Args)]
#[command(after_help = "\
Columns match by name, in any order. Only those that the model tests must be there.

Examples:
  dt predict loans.dt applicants.csv --keep id --proba -o decisions.csv
  dt predict prices.dt flats.csv --quantiles 0.05,0.95
  cat applicants.csv | dt predict loans.dt -")]
pub(crate) struct Predict {
    /// A model file of dt, LightGBM, XGBoost or CatBoost
    model: PathBuf,

    /// The rows to predict: CSV, xlsx, Parquet or svmlight, or - for standard input
    table: PathBuf,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Add a column p(CLASS) with each class's probability
    #[arg(long)]
    proba: bool,

    #[command(flatten)]
    target: TargetFlag,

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
        let joint = for_each_target(self.target.read(&self.model)?, |it| self.rounds.cut(it))?;
        let joint = self.cut_off.apply(joint)?;
        let first = &joint.models()[0];
        let quantiles = self.quantiles.of(first)?;
        if self.proba {
            if first.schema().classes().is_none() {
                return Err(usage!("--proba does not apply: this model predicts numbers"));
            }
            crate::report::model::note_class_weights(first);
        }

        // The columns of text come first.
        let (mut header, mut of_numbers) = (Vec::new(), Vec::new());
        let (mut texts, mut first_texts) = (Vec::new(), Vec::new());
        for model in joint.models() {
            let labels = model.schema().classes().map_or(&[][..], |classes| classes.labels());
            let own = if labels.is_empty() { &mut of_numbers } else { &mut header };
            own.extend(model.quantiles().is_empty().then(|| heading(&joint, model, "prediction")));
            let shares = labels.iter().filter(|_| self.proba).map(|label| format!("p({label})"));
            let bounds = quantiles.iter().map(|quantile| format!("q({quantile})"));
            of_numbers.extend(shares.chain(bounds).map(|name| heading(&joint, model, name)));
            first_texts.push(texts.len() as u32);
            texts.extend(labels.iter().map(ToString::to_string));
        }
        header.append(&mut of_numbers);

        let Self { table, reading, csv: flags, .. } = &self;
        let stream = Stream { model: first, table, reading, flags, header, texts };
        stream.write(&output, |rows| {
            let mut each = match quantiles {
                [] if self.proba => with_probabilities(&joint, rows),
                [] => plain(&joint, rows),
                _ => joint.models().iter().map(|it| with_quantiles(it, rows, quantiles)).collect(),
            }?;
            for (answers, first_text) in each.iter_mut().zip(&first_texts) {
                answers.codes.iter_mut().for_each(|code| *code += first_text);
            }
            Ok(Answers::beside(rows.rows(), each))
        })
    }
}

fn plain(joint: &Joint, rows: &Table) -> dt_core::Result<Vec<Answers>> {
    let answers = |it: Target| Answers { codes: it.codes().into(), numbers: it.amounts().into() };
    Ok(joint.predict(rows)?.into_iter().map(answers).collect())
}

fn with_probabilities(joint: &Joint, rows: &Table) -> dt_core::Result<Vec<Answers>> {
    let answers = |(model, shares): (&Model, _)| {
        let numbers = Vec::from_iter(shares);
        let shares = numbers.chunks(model.schema().class_count());
        Answers { codes: shares.map(|it| model.decision().class(it) as u32).collect(), numbers }
    };
    Ok(joint.models().iter().zip(joint.predict_proba(rows)?).map(answers).collect())
}

fn with_quantiles(model: &Model, rows: &Table, quantiles: &[f64]) -> dt_core::Result<Answers> {
    let bounds = model.predict_quantiles(rows, quantiles)?;
    if !model.quantiles().is_empty() {
        return Ok(Answers { codes: Vec::new(), numbers: bounds.into_iter().collect() });
    }
    let (means, mut numbers) = (model.predict(rows)?, Vec::new());
    for (mean, bounds) in means.numbers().iter().zip(bounds.outer_iter()) {
        numbers.extend(std::iter::once(mean).chain(bounds));
    }
    Ok(Answers { codes: Vec::new(), numbers })
}
