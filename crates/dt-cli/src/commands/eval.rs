use std::path::PathBuf;

use clap::{Args, ValueEnum};
use dt_core::metrics::Evaluator;
use dt_explain::EvaluationReport;
use dt_explain::internal::{Grid, caveat_on_targets, decision};
use dt_model::{Coverage, Dataset, Evaluation, Model};
use serde_json::Value;

use crate::console;
use crate::failure::{Failure, Result};
use crate::flags::{
    QuantilesFlag, ReadingFlags, RoundsFlag, TargetFlag, ThresholdFlag, WeightFlag, class_named,
    for_each_target, one_target,
};
use crate::output::Output;
use crate::report::numbers::counted;
use crate::report::{self, Report, evaluation};

#[derive(Debug, Args)]
#[command(after_help = "\
Each score stands beside the best that one answer for every row could reach.

Examples:
  dt eval loans.dt next-quarter.csv
  dt eval loans.dt next-quarter.csv --class bad --threshold 0.2 -o report.html
  dt eval prices.dt sold.csv --quantiles 0.05,0.95")]
pub(crate) struct Eval {
    /// A model file of dt, LightGBM, XGBoost or CatBoost
    model: PathBuf,

    /// Rows that the model did not see, with its target column
    table: PathBuf,

    /// The file to write: .html for a page with charts, .json or .txt [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The positive class, for AUC, average precision, KS, the curves and --threshold
    /// [default: the second of two]
    #[arg(long)]
    class: Option<String>,

    #[command(flatten)]
    target: TargetFlag,

    #[command(flatten)]
    threshold: ThresholdFlag,

    #[command(flatten)]
    quantiles: QuantilesFlag,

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "htm")]
    Html,
    Json,
    Txt,
}

impl Eval {
    pub(crate) fn run(self) -> Result<()> {
        let output = Output::new(self.output.as_deref(), &[&self.model, &self.table])?;
        let format = output.format_or_json(self.json.then_some(Format::Json))?;
        let joint = for_each_target(self.target.read(&self.model)?, |it| self.rounds.cut(it))?;
        let joint = self.threshold.apply(joint, self.class.as_deref())?;
        let format = format.unwrap_or(Format::Txt);
        let paged = (format == Format::Html).then(|| one_target(&joint, "the page")).transpose()?;
        let quantiles = self.quantiles.of(&joint.models()[0])?;
        let rows = self.reading.unseen_rows(&self.table, joint.models(), &self.weight)?;
        let class = |model| class_named(model, self.class.as_deref());
        if let Some(model) = paged {
            let page = EvaluationReport::new(model).class(class(model)?).quantiles(quantiles);
            let (scores, html) = page.scores_and_html(&rows.each[0], &rows.caveats)?;
            return self.check(model, &scores).and_then(|()| output.write(html));
        }
        let (mut objects, mut texts) = (Vec::new(), Vec::new());
        for (model, data) in joint.models().iter().zip(&rows.each) {
            let scores = evaluate(model, data, class(model)?)?;
            self.check(model, &scores)?;
            let coverage = (!quantiles.is_empty()).then(|| model.coverage(data, quantiles));
            match (format, coverage.transpose()?) {
                (Format::Json, coverage) => objects.push(json(model, &scores, coverage.as_ref())),
                (_, coverage) => texts.push(text(model, &scores, coverage.as_ref())),
            }
        }
        output.write(if format == Format::Json {
            report::json_text(&report::by_target(objects))
        } else {
            texts.join("\n")
        })
    }

    /// Tells of rows that do not suit the flags or the model.
    fn check(&self, model: &Model, scores: &Evaluation) -> Result<()> {
        if let (Some(name), None) = (&self.class, scores.positive_class()) {
            return Err(Failure::Failed(format!(
                "--class needs some rows of {name:?} and some of another of the model's classes"
            )));
        }
        caveat_on_targets(model, scores).into_iter().for_each(console::warning);
        Ok(())
    }
}

fn evaluate(model: &Model, data: &Dataset, class: Option<usize>) -> dt_core::Result<Evaluation> {
    let mut evaluator =
        class.into_iter().try_fold(model.evaluator()?, Evaluator::with_positive_class)?;
    model.evaluate_into(data, &mut evaluator)?;
    evaluator.finish()
}

fn json(model: &Model, scores: &Evaluation, coverage: Option<&Coverage>) -> Value {
    let mut object = evaluation::json(scores);
    object["target"] = model.schema().target_name().into();
    coverage.into_iter().for_each(|it| evaluation::add_coverage(&mut object, it));
    object
}

fn text(model: &Model, scores: &Evaluation, coverage: Option<&Coverage>) -> String {
    let mut report = Report::default();
    let rows = counted(scores.rows(), "row", "rows");
    let heading = format!("Scored {} on {rows}", model.schema().target_name());
    report.lines(std::iter::once(heading).chain(decision(model)));
    evaluation::add(&mut report, scores);
    coverage.into_iter().for_each(|it| evaluation::add_grid(&mut report, Grid::coverage(it)));
    report.into_text()
}
