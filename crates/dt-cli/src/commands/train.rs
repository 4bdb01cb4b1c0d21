use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use dt_core::Dataset;
use dt_model::{Boosted, Evaluation, Model, Score, ScoreSource};

use crate::failure::{Result, usage};
use crate::flags::{BoostFlags, Learner, LearnerFlags, ReadingFlags, warn_of_twins};
use crate::output::ModelOutput;
use crate::report::numbers::{counted, significant};
use crate::report::{self, Report, columns, curve, evaluation, importances, model};
use crate::{console, input, progress};

#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Without --prune, a cart tree is pruned by cost-complexity with α chosen by cross-validation
(from 100 rows on), and a c45 tree by error-based pruning. Forests and id3 trees are not pruned.

Examples:
  dt train loans.csv --target repaid -o loans.dt
  dt train loans.xlsx --ignore id,name --max-depth 4 --test-fraction 0.25
  dt train loans.csv --trees 200 --class-weight balanced -o forest.dt
  dt train loans.csv --boost --increasing income -o boosted.dt
  dt train loans.csv --add-to boosted.dt --rounds 50 -o longer.dt"
)]
pub(crate) struct Train {
    /// The rows to learn from: CSV, xlsx or Parquet, or - for standard input
    table: PathBuf,

    /// Save the model: as JSON if the name ends in .json, else in binary
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,

    /// Hold this share of the rows back, and score the model on them
    #[arg(long, value_name = "X")]
    test_fraction: Option<f64>,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    settings: LearnerFlags,

    /// Cost-complexity: the folds that choose α [default: 10]
    #[arg(long, value_name = "N", help_heading = crate::flags::PruningFlags::HEADING)]
    folds: Option<usize>,

    /// Also measure each column's importance by shuffling it in the out-of-bag rows
    #[arg(long, help_heading = "Forest")]
    oob_importance: bool,

    /// Grow only the Ith of N parts of the trees, from 1, for `dt merge`
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Forest")]
    shard: Option<Shard>,

    /// Add --rounds to this boosted model, with its columns and, where no flag is given, its
    /// settings; implies --boost
    #[arg(long, value_name = "MODEL", help_heading = BoostFlags::HEADING)]
    add_to: Option<PathBuf>,

    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(Clone, Copy, Debug)]
struct Shard {
    number: usize,
    of: usize,
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let parse = |(number, of): (&str, &str)| {
        Some(Shard { number: number.parse().ok()?, of: of.parse().ok()? })
    };
    let shard = text.split_once('/').and_then(parse);
    shard.filter(|it| (1..=it.of).contains(&it.number)).ok_or("expected I/N, with I from 1 to N")
}

impl Shard {
    fn range(self, trees: usize) -> Result<Range<usize>> {
        if self.of > trees {
            return Err(usage!("--shard cannot divide {trees} trees into {} parts", self.of));
        }
        let edge = |part: usize| part.saturating_mul(trees) / self.of;
        Ok(edge(self.number - 1)..edge(self.number))
    }
}

impl Train {
    pub(crate) fn run(mut self) -> Result<()> {
        self.settings.boost.boost |= self.add_to.is_some();
        let tables = self.settings.tables(&self.table);
        let output =
            self.output.as_ref().map(|path| ModelOutput::new(path, &tables)).transpose()?;
        let own = [("--oob-importance", self.oob_importance), ("--shard", self.shard.is_some())];
        self.settings.boost.exclude(&own)?;
        self.settings.boost.exclude(&[("--folds", self.folds.is_some())])?;
        self.settings.forest.require_trees(&own)?;

        let earlier = self.add_to.as_deref().map(boosted_model).transpose()?;
        let all = self.settings.training(&self.table, &self.reading, earlier.as_ref())?;
        let (mut data, mut test) = (all.clone(), None);
        if let Some(fraction) = self.test_fraction.filter(|&fraction| fraction != 0.0) {
            let (training, held_back) =
                data.split(fraction, self.settings.seed(earlier.as_ref())?)?;
            (data, test) = (training, Some(held_back));
            if earlier
                .as_ref()
                .is_some_and(|it| it.record().fingerprint != Some(data.fingerprint()))
            {
                console::warning(
                    "the earlier rounds learned from other rows; any test rows among them flatter the model",
                );
            }
        }
        let learner = self.learner(&data, earlier)?;
        let (model, fit_time) = progress::watch("Training", |observer| {
            let start = Instant::now();
            learner.fit(&data, observer).map(|model| (model, start.elapsed()))
        })?;
        let tested = test.map(|rows| model.evaluate(&rows)).transpose()?;
        let model = tested.iter().try_fold(model, with_test_score)?;
        if has_held_rows_back(&model) {
            warn_of_twins(&all);
        }

        if let Some(output) = &output {
            output.save(&model)?;
        }
        if self.json {
            let mut object = model::json(&model);
            object["fit_seconds"] = fit_time.as_secs_f64().into();
            object["test"] = tested.as_ref().map(evaluation::json).into();
            return report::print_json(&object);
        }
        describe(&model, &data, tested.as_ref()).print()?;
        console::note(
            output.map_or("the model was not saved; -o model.dt saves it".into(), |output| {
                format!("saved the model as {output}")
            }),
        );
        Ok(())
    }

    fn learner(&self, data: &Dataset, earlier: Option<Boosted>) -> Result<Learner> {
        let learner = self.settings.learner(data, self.folds, &self.reading, earlier)?;
        let (Learner::Forest(forest), Some(trees)) = (&learner, self.settings.forest.trees) else {
            return Ok(learner);
        };
        let forest = forest.clone().oob_importance(self.oob_importance);
        Ok(Learner::Forest(match self.shard {
            Some(shard) => forest.shard(shard.range(trees)?),
            None => forest,
        }))
    }
}

fn boosted_model(path: &Path) -> Result<Boosted> {
    match input::model(path)? {
        Model::Boosted(boosted) => Ok(boosted),
        other => Err(usage!(
            "--add-to takes a boosted model, and {} is {}",
            path.display(),
            model::noun(&other)
        )),
    }
}

/// Whether some of the table's own rows have scored the model or chosen its size.
fn has_held_rows_back(model: &Model) -> bool {
    let record = model.record();
    let setting = |name: &str| record.settings.get(name).map(String::as_str);
    !record.scores.is_empty()
        || setting("validation") == Some("held back")
        || setting("held_back").is_some_and(|rows| rows != "validation")
}

fn with_test_score(model: Model, tested: &Evaluation) -> dt_core::Result<Model> {
    let mut record = model.record().clone();
    record.scores.push(Score::new(
        ScoreSource::Test,
        tested.metric(),
        tested.score(),
        tested.rows() as u64,
    ));
    model.with_record(record)
}

fn describe(model: &Model, data: &Dataset, tested: Option<&Evaluation>) -> Report {
    /// Enough to see what matters most, on one screen.
    const COLUMNS: usize = 10;

    let (schema, record) = (model.schema(), model.record());
    let mut report = Report::default();
    let rows = counted(record.rows as usize, "row", "rows");
    let target = format!("Learned {} from {rows}", model::target(schema));
    report.lines(std::iter::once(target).chain(columns::describe(data)));

    match (model, model.oob_importances()) {
        (Model::Tree(tree), _) => report.text(&(model::top_of(tree) + columns::way_of_gaps(tree))),
        (_, Some(shuffled)) => {
            importances::add(&mut report, importances::OUT_OF_BAG, schema, &shuffled, COLUMNS)
        }
        _ => {
            let shares = model.importances();
            importances::add(&mut report, importances::IMPURITY, schema, &shares, COLUMNS);
            report.text("This favours columns with many values; `dt explain --importance` on new rows does not.");
        }
    }
    curve::add(&mut report, model);

    let mut size = format!("Grew {}", model::size(model));
    if let (Some(alpha), Some(full)) = (record.alpha, record.pruning.first())
        && full.leaves as usize > model.leaves()
    {
        size += &format!(", pruned from {} leaves at α = {}", full.leaves, significant(alpha));
    }
    let mut scores = model::scores(model, tested);
    if scores.is_empty() {
        let lacking = if record.curve.is_empty() { "score on unseen rows" } else { "test score" };
        scores.push(format!("No {lacking}: --test-fraction or `dt cv` gives one"));
    }
    report.lines(std::iter::once(size).chain(scores));
    report
}
