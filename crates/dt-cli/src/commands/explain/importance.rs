//! `--importance`: how far a score falls when each column is shuffled.

use clap::Args;
use dt_model::{Dataset, Joint, Metric, Model};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::flags::score;
use crate::report::csv::heading;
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

    /// `rows` reads the table for one of the targets.
    pub(super) fn report<'a>(
        &self,
        joint: &'a Joint,
        rows: impl Fn(&'a Model) -> Result<Dataset>,
        json: bool,
    ) -> Result<String> {
        let (mut objects, mut report) = (Vec::new(), Report::default());
        for model in joint.models() {
            objects.push(self.shuffle((joint, model), &rows(model)?, &mut report)?);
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
        let metric = score.unwrap_or(scores.metric());
        let falls = progress::watch("Shuffling", |observer| {
            model.permutation_importances_by(metric, data, repeats, seed, observer)
        })?;
        if score.is_none() && scores.baseline(Metric::Accuracy) > Some(DOMINANT_CLASS) {
            console::note("one class has most rows, so --score brier sees more than the accuracy");
        }
        let score = scores.get(metric).unwrap_or(f64::NAN);
        let rows = counted(scores.rows(), "row", "rows");
        let line = format!("The {metric} on {rows} is {}. With one column shuffled:", fixed(score));
        report.lines([heading(joint, model, line)]);
        let change = format!("{} in {metric}", if metric.is_loss() { "rise" } else { "fall" });
        importances::add(report, &change, model.schema(), &falls, usize::MAX);

        let mut object = json!({
            "target": model.schema().target_name(),
            "rows": scores.rows(),
            "importances": importances::json(model.schema(), &falls),
        });
        object[evaluation::key(metric)] = score.into();
        Ok(object)
    }
}
