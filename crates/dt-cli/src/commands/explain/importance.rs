//! `--importance`: how much worse a score gets when each column is shuffled.

use clap::{Args, ValueEnum};
use dt_model::{Dataset, Joint, Metric, Model};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::progress;
use crate::report::csv::heading;
use crate::report::numbers::counted;
use crate::report::{self, Report, evaluation, importances};

const REPEATS: usize = 5;

#[derive(Debug, Args)]
#[command(next_help_heading = "Importance")]
pub(super) struct Shuffling {
    /// How often each column is shuffled
    #[arg(long, value_name = "N", default_value_t = REPEATS)]
    repeats: usize,

    /// The seed of the shuffles
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The score of --importance [default: accuracy; brier if one class has over 90% of the rows or
    /// the model does not beat always guessing; in regression the model's own loss, or r2]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    score: Option<Score>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Score {
    Accuracy,
    Brier,
    R2,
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

    /// `each` has the rows of each target.
    pub(super) fn report(&self, joint: &Joint, each: &[Dataset], json: bool) -> Result<String> {
        let (mut objects, mut report) = (Vec::new(), Report::default());
        for (model, data) in joint.models().iter().zip(each) {
            objects.push(self.shuffle((joint, model), data, &mut report)?);
        }
        Ok(if json { report::json_text(&report::by_target(objects)) } else { report.into_text() })
    }

    /// Adds one target to the `report`, and returns its object.
    fn shuffle(
        &self,
        (joint, model): (&Joint, &Model),
        data: &Dataset,
        report: &mut Report,
    ) -> Result<Value> {
        let &Self { repeats, seed, score } = self;
        let scores = model.evaluate(data)?;
        let metric = match score {
            Some(Score::Accuracy) => Metric::Accuracy,
            Some(Score::Brier) => Metric::Brier,
            Some(Score::R2) => Metric::R2,
            None => scores.importance_metric(),
        };
        let falls = progress::watch("Shuffling", |observer| {
            model.permutation_importances_by(metric, data.observed(observer), repeats, seed)
        })?;
        let score = scores.get(metric).unwrap_or(f64::NAN);
        let rows = counted(scores.rows(), "row", "rows");
        let shown = evaluation::value(metric, score);
        let line = format!("The {metric} on {rows} is {shown}. With one column shuffled:");
        report.lines([heading(joint, model, line)]);
        let change = format!("{} in {metric}", if metric.is_loss() { "rise" } else { "fall" });
        importances::add(report, &change, model.schema(), &falls, usize::MAX);

        let mut object = json!({
            "target": model.schema().target_name(),
            "rows": scores.rows(),
            "metric": evaluation::key(metric),
            "importances": importances::json(model.schema(), &falls),
        });
        object[evaluation::key(scores.metric())] = scores.score().into();
        object[evaluation::key(metric)] = score.into();
        Ok(object)
    }
}
