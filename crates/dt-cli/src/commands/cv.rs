use std::path::PathBuf;

use clap::Args;
use dt_core::metrics::Evaluator;
use dt_core::{Dataset, Observed, internal, measures};
use dt_model::{Boosted, Evaluation, Metric};
use dt_tune::Learner;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::flags::settings::SCORING;
use crate::flags::{LearnerFlags, ReadingFlags, Tables, warn_of_twins};
use crate::progress;
use crate::report::numbers::counted;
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
    /// The rows to learn from: CSV, xlsx, Parquet or svmlight, or - for standard input. Several files, or a folder, are one table
    #[arg(required = true)]
    table: Vec<PathBuf>,

    /// The number of folds
    #[arg(long, value_name = "N", default_value_t = dt_tree::Alpha::DEFAULT_FOLDS)]
    folds: usize,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    learner: LearnerFlags<SCORING>,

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
        let settings = self.learner.settings(None)?;
        self.learner.check(&settings)?;
        let Tables { data, validation, .. } =
            self.learner.read((&self.table, &self.reading), None, false)?;
        let folds = data.fold_all_rows(self.folds, settings.seed)?;
        let learner = self.learner.learner(settings, &data, validation.as_ref())?;
        let each = progress::watch("Cross-validating", |it| {
            self.score(&learner, data.observed(it), &folds)
        })?;
        warn_of_twins(&data);

        let each = data.by_target()?.into_iter().zip(each);
        if self.json {
            return report::print_json(&report::by_target(each.map(|(data, it)| it.json(&data))));
        }
        let mut report = Report::default();
        each.for_each(|(data, scored)| scored.add_to(&mut report, &data));
        report.print()
    }

    /// For each target, its scores.
    fn score(
        &self,
        learner: &Learner,
        data: Observed<'_>,
        folds: &[internal::Fold],
    ) -> dt_core::Result<Vec<Scored>> {
        let mut each = Vec::from_iter(data.data.targets().map(|_| (None::<Evaluator>, Vec::new())));
        learner.fit_folds(data, folds, |joint, training, test| {
            let parts = joint.into_models().into_iter().zip(test.by_target()?);
            for ((pooled, folds), (mut model, test)) in each.iter_mut().zip(parts) {
                if self.learner.calibrate {
                    model = learner.calibrate(model, training)?;
                }
                let model = &model;
                model.evaluate_into(&test, pooled.get_or_insert(model.evaluator()?))?;
                let rounds = model.as_boosted().map(Boosted::rounds);
                folds.push(Fold {
                    evaluation: model.evaluate(&test)?,
                    leaves: model.leaves(),
                    rounds,
                });
            }
            Ok(())
        })?;
        let scored = |(pooled, folds): (Option<Evaluator>, _)| {
            Ok(Scored { pooled: pooled.ok_or(dt_core::Error::NoRows)?.finish()?, folds })
        };
        each.into_iter().map(scored).collect()
    }
}

/// The scores of one target: on all the held-out rows together, and in each fold.
struct Scored {
    pooled: Evaluation,
    folds: Vec<Fold>,
}

impl Scored {
    /// The score of each fold that has it, and the standard error of their mean.
    fn by_fold(&self, metric: Metric) -> (Vec<f64>, f64) {
        let scores = Vec::from_iter(self.folds.iter().filter_map(|it| it.evaluation.get(metric)));
        let standard_error = (measures::variance(&scores) / (scores.len() - 1) as f64).sqrt();
        (scores, standard_error)
    }

    /// How a score varies among the folds, if there are several.
    fn spread(&self, metric: Metric) -> Option<String> {
        let (scores, error) = self.by_fold(metric);
        let pick = |pick| scores.iter().copied().fold(f64::NAN, pick);
        let [lowest, highest] = [f64::min, f64::max].map(pick);
        let [lowest, highest, error] =
            [lowest, highest, error].map(|it| evaluation::value(metric, it));
        (scores.len() > 1)
            .then(|| format!("  {metric} by fold: {lowest} to {highest}, standard error {error}"))
    }

    fn json(&self, data: &Dataset) -> Value {
        let fold = |Fold { evaluation, leaves, rounds }: &Fold| {
            let mut fold =
                json!({ "rows": evaluation.rows(), "score": evaluation.score(), "leaves": leaves });
            rounds.iter().for_each(|&rounds| fold["rounds"] = rounds.into());
            fold
        };
        let mut object = evaluation::json(&self.pooled);
        object["target"] = data.schema().target_name().into();
        object["standard_error"] = self.by_fold(self.pooled.metric()).1.into();
        object["folds"] = self.folds.iter().map(fold).collect();
        object
    }

    fn add_to(&self, report: &mut Report, data: &Dataset) {
        let Self { pooled, folds } = self;
        let rows = counted(pooled.rows(), "row", "rows");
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
            self.spread(pooled.metric()),
            pooled.own_metric().and_then(|metric| self.spread(metric)),
            Some(mean("leaves", folds.iter().map(|fold| fold.leaves).sum())),
            rounds.map(|total| mean("rounds", total)),
        ];
        report.lines(lines.into_iter().flatten());
        evaluation::add(report, pooled);
    }
}
