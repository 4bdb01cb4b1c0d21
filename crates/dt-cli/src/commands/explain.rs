use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use dt_core::Table;
use dt_explain::internal::scale;
use dt_explain::{Shap, explain_row};
use dt_model::{Label, Metric, Model};
use serde_json::json;

use crate::failure::{Result, usage};
use crate::flags::{ReadingFlags, WeightFlag, refuse_any, score};
use crate::output::Output;
use crate::report::csv::{Answers, CsvFlags, Stream};
use crate::report::numbers::{counted, fixed};
use crate::report::{self, Report, evaluation, importances};
use crate::{console, input, progress};

const REPEATS: usize = 5;
/// With this share of the rows in one class, few predictions change when a column is shuffled.
const DOMINANT_CLASS: f64 = 0.9;

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  dt explain loans.dt applicants.csv --row 7
  dt explain loans.dt applicants.csv --shap --class bad --keep id -o reasons.csv
  dt explain loans.dt next-quarter.csv --importance")]
pub(crate) struct Explain {
    /// A model that `dt train` saved
    model: PathBuf,

    /// The rows to explain: CSV, xlsx or Parquet, or - for standard input
    table: PathBuf,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    question: Question,

    /// The class whose probability or score --shap divides [default: the last]
    #[arg(long, help_heading = "SHAP values")]
    class: Option<String>,

    #[command(flatten)]
    shuffling: Shuffling,

    #[command(flatten)]
    csv: CsvFlags,

    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(Debug, Args)]
#[group(multiple = false)]
#[command(next_help_heading = "What to explain (one of)")]
struct Question {
    /// The prediction for this row, in words; the first below the header is 1 [default: 1]
    #[arg(long, value_name = "N")]
    row: Option<NonZeroUsize>,

    /// Each column's part in each row's prediction, as CSV; with `base` they add up to it, or in a
    /// boosted model to its score
    #[arg(long)]
    shap: bool,

    /// The number of the node where each row ends, in each tree, as CSV
    #[arg(long)]
    leaves: bool,

    /// How far the score falls when each column is shuffled; the table needs the target
    #[arg(long)]
    importance: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Importance")]
struct Shuffling {
    /// How often each column is shuffled
    #[arg(long, value_name = "N", default_value_t = REPEATS)]
    repeats: usize,

    /// Decides the shuffles
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The score for classes; brier also sees changes in a rare class [default: accuracy]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = score())]
    score: Option<Metric>,

    #[command(flatten)]
    weight: WeightFlag,

    /// Print one JSON object in place of the chart
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub(crate) fn run(self) -> Result<()> {
        self.refuse_other_flags()?;
        let Question { shap, leaves, importance, .. } = self.question;
        let open = if shap || leaves { Output::csv } else { Output::new };
        let output = open(self.output.as_deref(), &[&self.model, &self.table])?;
        // The process ends next, which frees a large forest faster than dropping it would.
        let model = ManuallyDrop::new(input::model(&self.model)?);
        match () {
            () if shap => self.shap(&model, &output),
            () if leaves => self.leaves(&model, &output),
            () if importance => output.write(self.importance(&model)?),
            () => output.write(self.row(&model)?),
        }
    }

    fn refuse_other_flags(&self) -> Result<()> {
        let Self { question, shuffling, csv, .. } = self;
        refuse_any(&[("--class", self.class.is_some() && !question.shap)], "is only for --shap")?;
        if !question.shap && !question.leaves {
            let flags = [("--keep", !csv.keep.is_empty()), ("--raw", csv.raw)];
            refuse_any(&flags, "is only for --shap and --leaves")?;
        }
        let flags = [
            ("--repeats", shuffling.repeats != REPEATS),
            ("--seed", shuffling.seed != 0),
            ("--score", shuffling.score.is_some()),
            ("--weight", shuffling.weight.column.is_some()),
            ("--json", shuffling.json),
        ];
        if question.importance { Ok(()) } else { refuse_any(&flags, "is only for --importance") }
    }

    fn row(&self, model: &Model) -> Result<String> {
        if self.question.row.is_none() {
            console::note("this is the first row; see also --row, --shap and --importance");
        }
        let number = self.question.row.map_or(1, NonZeroUsize::get);
        let mut blocks = self.reading.blocks(&self.table, model, &[])?;
        let mut passed = 0;
        while let Some(block) = blocks.next().transpose()? {
            if number <= passed + block.table().rows() {
                input::tell(&blocks.notes());
                return Ok(explain_row(model, block.table(), number - 1 - passed)?);
            }
            passed += block.table().rows();
        }
        Err(usage!("--row is {number}, but the table has {}", counted(passed, "row", "rows")))
    }

    fn stream<'a>(&'a self, model: &'a Model, header: Vec<String>) -> Stream<'a> {
        let Self { table, reading, csv: flags, .. } = self;
        Stream { model, table, reading, flags, header, texts: Vec::new() }
    }

    fn shap(&self, model: &Model, output: &Output) -> Result<()> {
        let class = self.class(model)?;
        self.note_scale(model, class);
        let shap = Shap::new(model).class(class);
        report::model::note_class_weights(model);
        let names = model.schema().fields().iter().map(|field| field.name());
        let header = names.chain(["base"]).map(String::from).collect();
        self.stream(model, header).write(output, |rows| {
            let found =
                progress::watch("Explaining", |observer| shap.values_observed(rows, observer))?;
            let mut numbers = Vec::new();
            for row in found.values().outer_iter() {
                numbers.extend(row.iter().chain(found.base()));
            }
            Ok(Answers { codes: Vec::new(), numbers })
        })
    }

    fn class(&self, model: &Model) -> Result<Option<usize>> {
        match (model.schema().classes(), &self.class) {
            (None, None) => Ok(None),
            (None, Some(_)) => Err(usage!("--class does not apply: this model predicts numbers")),
            (Some(classes), Some(name)) => {
                classes.find(&Label::from(name)).map(Some).map_err(|_| {
                    usage!(
                        "--class is {name:?}, but the classes are {}",
                        report::list(classes.labels())
                    )
                })
            }
            (Some(classes), None) => Ok(Some(classes.labels().len() - 1)),
        }
    }

    /// Says what the SHAP values divide, unless the user has said it.
    fn note_scale(&self, model: &Model, class: Option<usize>) {
        let classes = model.schema().classes().filter(|_| self.class.is_none());
        let unnamed = classes.zip(class).map(|(all, class)| format!("p({})", all.labels()[class]));
        let hint = if unnamed.is_some() { "; --class picks another class" } else { "" };
        if let Some(whole) = scale(model.into(), class).map(|it| format!("the {it}")).or(unnamed) {
            console::note(format!("these are parts of {whole}{hint}"));
        }
    }

    fn leaves(&self, model: &Model, output: &Output) -> Result<()> {
        let header = match model {
            Model::Tree(_) => vec!["leaf".into()],
            _ => (1..=model.trees().len()).map(|tree| format!("leaf({tree})")).collect(),
        };
        self.stream(model, header).write(output, |rows: &Table| {
            let trees = model.apply(rows)?;
            let ends = (0..rows.rows()).flat_map(|row| trees.iter().map(move |ends| ends[row]));
            Ok(Answers { codes: Vec::new(), numbers: ends.map(|id| id.index() as f64).collect() })
        })
    }

    fn importance(&self, model: &Model) -> Result<String> {
        let Shuffling { repeats, seed, score, ref weight, json } = self.shuffling;
        let data = self.reading.unseen_rows(&self.table, model, weight)?;
        let scores = model.evaluate(&data)?;
        let metric = score.unwrap_or(scores.metric());
        let falls = progress::watch("Shuffling", |observer| {
            model.permutation_importances_by(metric, &data, repeats, seed, observer)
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
