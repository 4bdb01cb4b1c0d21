use std::path::PathBuf;

use clap::Args;
use dt_core::internal::Part;
use dt_core::metrics::Evaluator;
use dt_core::{Dataset, Observer, measures};
use dt_model::{Boosted, Evaluation, ModelRef};
use dt_tune::Learner;
use serde_json::json;

use crate::failure::Result;
use crate::flags::{LearnerFlags, ReadingFlags, warn_of_twins};
use crate::progress;
use crate::report::numbers::{counted, fixed};
use crate::report::{self, Report, evaluation, model};

#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Each fold is predicted by a model that was trained, and pruned, on the other folds alone.

Examples:
  dt cv loans.csv --target repaid
  dt cv loans.csv --target repaid --trees 100 --folds 5
  dt cv loans.csv --target repaid --boost
  dt cv snapshots.csv --target repaid --group loan_id"
)]
pub(crate) struct Cv {
    /// The rows to learn from: CSV, xlsx or Parquet, or - for standard input
    table: PathBuf,

    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = dt_tree::Alpha::DEFAULT_FOLDS)]
    folds: usize,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    settings: LearnerFlags,

    #[command(flatten)]
    reading: ReadingFlags,
}

struct Fold {
    evaluation: Evaluation,
    leaves: usize,
    rounds: Option<usize>,
}

impl Cv {
    pub(crate) fn run(self) -> Result<()> {
        self.settings.check()?;
        let data = self.settings.training(&self.table, &self.reading, None)?;
        let learner = match self.settings.learner(&data, None, &self.reading, None)? {
            Learner::Forest(forest) => Learner::Forest(forest.oob_score(false)),
            other => other,
        };
        let seed = self.settings.seed(None)?;
        let (pooled, folds) = progress::watch("Cross-validating", |observer| {
            self.score(&learner, &data, seed, observer)
        })?;
        warn_of_twins(&data);
        let scores: Vec<f64> = folds.iter().map(|fold| fold.evaluation.score()).collect();
        let standard_error = (measures::variance(&scores) / (scores.len() - 1) as f64).sqrt();

        if self.json {
            let fold = |Fold { evaluation, leaves, rounds }: &Fold| {
                let mut fold = json!({ "rows": evaluation.rows(), "score": evaluation.score(), "leaves": leaves });
                rounds.iter().for_each(|&rounds| fold["rounds"] = rounds.into());
                fold
            };
            let mut object = evaluation::json(&pooled);
            object["standard_error"] = standard_error.into();
            object["folds"] = folds.iter().map(fold).collect();
            return report::print_json(&object);
        }
        let mut report = Report::default();
        let rows = counted(pooled.rows(), "row", "rows");
        let headline = pooled.metric();
        let [lowest, highest] =
            [f64::min, f64::max].map(|pick| fixed(scores.iter().copied().fold(f64::NAN, pick)));
        let mean = |name: &str, total: usize| {
            format!("  {name}: {:.1} on average", total as f64 / folds.len() as f64)
        };
        let rounds = folds.iter().map(|fold| fold.rounds).sum::<Option<usize>>();
        let by = data.held_back_by().map(|(kind, column)| format!(" by {kind} ({column})"));
        let lines = [
            Some(format!(
                "Cross-validated {} on {rows} in {}{}",
                model::target(data.schema()),
                counted(folds.len(), "fold", "folds"),
                by.unwrap_or_default()
            )),
            (folds.len() > 1).then(|| {
                let error = fixed(standard_error);
                format!("  {headline} by fold: {lowest} to {highest}, standard error {error}")
            }),
            Some(mean("leaves", folds.iter().map(|fold| fold.leaves).sum())),
            rounds.map(|total| mean("rounds", total)),
        ];
        report.lines(lines.into_iter().flatten());
        evaluation::add(&mut report, &pooled);
        report.print()
    }

    /// The scores of all the held-out rows together, and of each fold.
    fn score(
        &self,
        learner: &Learner,
        data: &Dataset,
        seed: u64,
        observer: &dyn Observer,
    ) -> dt_core::Result<(Evaluation, Vec<Fold>)> {
        let (mut pooled, mut folds) = (None::<Evaluator>, Vec::new());
        let pairs = data.folds(self.folds, seed)?;
        let of = pairs.len();
        for pair in pairs {
            let (training, test) = pair?;
            let part = Part { observer, index: folds.len(), of };
            let mut model = learner.fit_observed(&training, &part)?;
            if self.settings.calibrate {
                model = learner.calibrate(model, &training)?;
            }
            let model = ModelRef::from(&model);
            model.evaluate_into(&test, pooled.get_or_insert(model.evaluator()?))?;
            let rounds = model.as_boosted().map(Boosted::rounds);
            folds.push(Fold { evaluation: model.evaluate(&test)?, leaves: model.leaves(), rounds });
        }
        Ok((pooled.ok_or(dt_core::Error::NoRows)?.finish()?, folds))
    }
}
