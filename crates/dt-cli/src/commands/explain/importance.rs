//! `--importance`: how far a score falls when each column is shuffled.

use clap::Args;
use dt_model::{Dataset, Metric, Model};
use serde_json::json;

use crate::failure::Result;
use crate::flags::score;
use crate::report::numbers::{counted, fixed};
use crate::report::{self, Report, evaluation, importances};
use crate::{console, progress};

const REPEATS: usize = 5;
/// With this share of the rows in one class, few predictions change when a column is shuffled.
const DOMINANT_CLASS: f64 = 0.9;

#[derive(Debug, Args)]
#[command(next_help_heading = "Importance")]
pub(super) struct Shuffling {
    /// How often each column is shuffled
    #[arg(long, value_name = "N", default_value_t = REPEATS)]
    repeats: usize,

    /// Decides the shuffles
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The score for classes; brier also sees changes in a rare class [default: accuracy]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = score())]
    score: Option<Metric>,
}

impl Shuffling {
    /// Each flag, and whether it is set to something other than its default.
    pub(super) fn given(&self) -> [(&str, bool); 3] {
        [
            ("--repeats", self.repeats != REPEATS),
            ("--seed", self.seed != 0),
            ("--score", self.score.is_some()),
        ]
    }

    pub(super) fn report(&self, model: &Model, data: &Dataset, json: bool) -> Result<String> {
        let &Self { repeats, seed, score } = self;
        let scores = model.evaluate(data)?;
        let metric = score.unwrap_or(scores.metric());
        let falls = progress::watch("Shuffling", |observer| {
            model.permutation_importances_by(metric, data, repeats, seed, observer)
        })?;
        if score.is_none() && scores.baseline(Metric::Accuracy) > Some(DOMINANT_CLASS) {
            console::note("one class has most rows, so --score brier sees more than the accuracy");
        }
        let score = scores.get(metric).unwrap_or(f64::NAN);
        if json {
            let mut object = json!({ "rows": scores.rows(), "importances": importances::json(model.schema(), &falls) });
            object[evaluation::key(metric)] = score.into();
            return Ok(report::json_text(&object));
        }
        let mut report = Report::default();
        let rows = counted(scores.rows(), "row", "rows");
        report.lines([format!(
            "The {metric} on {rows} is {}. With one column shuffled:",
            fixed(score)
        )]);
        importances::add(
            &mut report,
            &format!("{} in {metric}", if metric.is_loss() { "rise" } else { "fall" }),
            model.schema(),
            &falls,
            usize::MAX,
        );
        Ok(report.into_text())
    }
}
