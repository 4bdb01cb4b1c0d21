mod effect;
mod importance;
mod pairs;

use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use dt_core::Table;
use dt_explain::internal::scale;
use dt_explain::{Shap, explain_row};
use dt_model::{Input, Joint, Model};

use crate::failure::{Result, usage};
use crate::flags::{
    ReadingFlags, TargetFlag, WeightFlag, class_named, one_target, refuse_any, with_shared_trees,
};
use crate::output::Output;
use crate::report::csv::{Answers, CsvFlags, Stream, heading};
use crate::report::{self, numbers::counted};
use crate::{console, input, progress};
use importance::Shuffling;

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  dt explain loans.dt applicants.csv --row 7
  dt explain loans.dt applicants.csv --shap --class bad --keep id -o reasons.csv
  dt explain loans.dt next-quarter.csv --importance
  dt explain loans.dt applicants.csv --pairs
  dt explain loans.dt applicants.csv --effect age -o age.svg")]
pub(crate) struct Explain {
    /// A model file of dt, LightGBM, XGBoost or CatBoost
    model: PathBuf,

    /// The rows to explain: CSV, xlsx, Parquet or svmlight, or - for standard input
    table: PathBuf,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The class that --shap, --pairs or --effect is about [default: the last for --shap, else all]
    #[arg(long)]
    class: Option<String>,

    /// The maximum number of values that --effect tries [default: 20]
    #[arg(long, value_name = "N")]
    points: Option<usize>,

    #[command(flatten)]
    target: TargetFlag,

    #[command(flatten)]
    weight: WeightFlag,

    /// For --importance, --pairs and --effect, print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    question: Question,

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
    /// Explain this row's prediction in words, counting rows of data from 1 [default: 1]
    #[arg(long, value_name = "N")]
    row: Option<NonZeroUsize>,

    /// Write SHAP values as CSV; with `base` they add up to the prediction, or boosting's raw score
    #[arg(long)]
    shap: bool,

    /// The pairs of columns that interact most, by the mean size of their SHAP interaction values
    #[arg(long)]
    pairs: bool,

    /// Write the node where each row ends in each tree as CSV, numbered as in a JSON model
    #[arg(long)]
    leaves: bool,

    /// Permutation importance: how much the score worsens when each column is shuffled
    #[arg(long)]
    importance: bool,

    /// Partial dependence on this column, as a table, or with -o FILE.svg as a chart
    #[arg(long, value_name = "COLUMN")]
    effect: Option<String>,
}

impl Explain {
    pub(crate) fn run(self) -> Result<()> {
        self.refuse_other_flags()?;
        let Question { shap, leaves, importance, .. } = self.question;
        let open = if shap || leaves { Output::csv } else { Output::new };
        let output = open(self.output.as_deref(), &[&self.model, &self.table])?;
        // The process ends next, which frees a large forest faster than dropping it would.
        let joint = ManuallyDrop::new(self.target.read(&self.model)?);
        match &self.question.effect {
            Some(column) => self.effect(one_target(&joint, "--effect")?, column, &output),
            _ if shap => self.shap(&joint, &output),
            _ if self.question.pairs => output.write(self.pairs(one_target(&joint, "--pairs")?)?),
            _ if leaves => self.leaves(with_shared_trees(&joint, "--leaves")?, &output),
            _ if importance => {
                let rows = self.reading.unseen_rows(&self.table, joint.models(), &self.weight)?;
                output.write(self.shuffling.report(&joint, &rows.each, self.json)?)
            }
            _ => output.write(self.row(&joint)?),
        }
    }

    fn refuse_other_flags(&self) -> Result<()> {
        let Question { shap, pairs, leaves, importance, ref effect, .. } = self.question;
        let only_for = |is_asked: bool, questions: &str, flags: &[(&str, bool)]| {
            if is_asked { Ok(()) } else { refuse_any(flags, &format!("is only for {questions}")) }
        };
        let (effect, csv) = (effect.is_some(), &self.csv);
        only_for(
            shap || pairs || effect,
            "--shap, --pairs and --effect",
            &[("--class", self.class.is_some())],
        )?;
        only_for(
            shap || leaves,
            "--shap and --leaves",
            &[("--keep", !csv.keep.is_empty()), ("--raw", csv.raw)],
        )?;
        only_for(importance, "--importance", &self.shuffling.given())?;
        only_for(effect, "--effect", &[("--points", self.points.is_some())])?;
        only_for(
            importance || pairs || effect,
            "--importance, --pairs and --effect",
            &[("--json", self.json)],
        )?;
        only_for(
            importance || effect,
            "--importance and --effect",
            &[("--weight", self.weight.column.is_some())],
        )
    }

    fn row(&self, joint: &Joint) -> Result<String> {
        if self.question.row.is_none() {
            console::note(
                "this is the first row; see also --row, --shap, --importance and --effect",
            );
        }
        let number = self.question.row.map_or(1, NonZeroUsize::get);
        let mut blocks = self.reading.blocks(&self.table, &joint.models()[0], &[])?;
        let mut passed = 0;
        while let Some(block) = blocks.next().transpose()? {
            if number <= passed + block.table().rows() {
                input::tell(&blocks.notes());
                let explain = |model| explain_row(model, block.table(), number - 1 - passed);
                return Ok(joint
                    .models()
                    .iter()
                    .map(explain)
                    .collect::<dt_core::Result<Vec<_>>>()?
                    .join("\n"));
            }
            passed += block.table().rows();
        }
        Err(usage!("--row is {number}, but the table has {}", counted(passed, "row", "rows")))
    }

    fn stream<'a>(&'a self, model: &'a Model, header: Vec<String>) -> Stream<'a> {
        let Self { table, reading, csv: flags, .. } = self;
        Stream { model, table, reading, flags, header, texts: Vec::new() }
    }

    fn shap(&self, joint: &Joint, output: &Output) -> Result<()> {
        let (mut header, mut each) = (Vec::new(), Vec::new());
        for model in joint.models() {
            let class = class_named(model, self.class.as_deref())?;
            let class = class.or(model.schema().class_count().checked_sub(1));
            self.note_scale(model, class);
            report::model::note_class_weights(model);
            let names = || model.schema().fields().iter().map(|field| field.name()).chain(["base"]);
            for (place, level) in model.quantiles().iter().enumerate() {
                each.push(Shap::new(model).class(place));
                header.extend(names().map(|name| format!("q({level}): {name}")));
            }
            if model.quantiles().is_empty() {
                each.push(Shap::new(model).class(class));
                header.extend(names().map(|name| heading(joint, model, name)));
            }
        }
        self.stream(&joint.models()[0], header).write(output, |rows| {
            let of_target = |shap: &Shap<'_>| {
                let found = progress::watch("Explaining", |it| shap.values(&rows.observed(it)))?;
                let mut numbers = Vec::new();
                for row in found.values().outer_iter() {
                    numbers.extend(row.iter().chain(found.base()));
                }
                Ok(Answers { codes: Vec::new(), numbers })
            };
            Ok(Answers::beside(
                rows.rows(),
                each.iter().map(of_target).collect::<dt_core::Result<_>>()?,
            ))
        })
    }

    /// Says what the SHAP values divide, unless the user has said it.
    fn note_scale(&self, model: &Model, class: Option<usize>) {
        let classes = model.schema().classes().filter(|_| self.class.is_none());
        let unnamed = classes.zip(class).map(|(all, class)| format!("p({})", all.labels()[class]));
        let hint = if unnamed.is_some() { "; --class picks another class" } else { "" };
        if let Some(whole) = scale(model, class).map(|it| format!("the {it}")).or(unnamed) {
            console::note(format!("these are parts of {whole}{hint}"));
        }
    }

    fn leaves(&self, model: &Model, output: &Output) -> Result<()> {
        let header = match model.as_tree() {
            Some(_) => vec!["leaf".into()],
            None => (1..=model.trees().len()).map(|tree| format!("leaf({tree})")).collect(),
        };
        self.stream(model, header).write(output, |rows: &Table| {
            let trees = model.apply(rows)?;
            let ends = (0..rows.rows()).flat_map(|row| trees.iter().map(move |ends| ends[row]));
            Ok(Answers { codes: Vec::new(), numbers: ends.map(|id| id.index() as f64).collect() })
        })
    }
}
