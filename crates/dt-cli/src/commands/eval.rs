use std::path::PathBuf;

use clap::Args;

use crate::failure::Result;
use crate::flags::{ReadingFlags, RoundsFlag, WeightFlag};
use crate::report::numbers::counted;
use crate::report::{self, Report, evaluation, list};
use crate::{console, input};

#[derive(Debug, Args)]
#[command(after_help = "\
Each score stands beside the best that one answer for every row could reach.

Example:
  dt eval loans.dt next-quarter.csv")]
pub(crate) struct Eval {
    /// A model that `dt train` saved
    model: PathBuf,

    /// Rows that the model did not see, with its target column
    table: PathBuf,

    #[command(flatten)]
    weight: WeightFlag,

    #[command(flatten)]
    rounds: RoundsFlag,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Eval {
    pub(crate) fn run(self) -> Result<()> {
        let model = self.rounds.cut(input::model(&self.model)?)?;
        let data = self.reading.unseen_rows(&self.table, &model, &self.weight)?;
        let scores = model.evaluate(&data)?;
        let labels = scores.confusion().map_or(&[][..], |confusion| confusion.labels());
        if let new @ [_, ..] = &labels[model.schema().class_count()..] {
            console::warning(format!(
                "labels that the model never saw count as mistakes: {}",
                list(new)
            ));
        }
        if self.json {
            return report::print_json(&evaluation::json(&scores));
        }
        let mut report = Report::default();
        let rows = counted(scores.rows(), "row", "rows");
        report.lines([format!("Scored {} on {rows}", model.schema().target_name())]);
        evaluation::add(&mut report, &scores);
        report.print()
    }
}
