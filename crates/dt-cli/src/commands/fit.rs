//! What `dt train` and `dt tune` share: all that comes before and after the fit itself.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use clap::Args;
use dt_boost::BoostLearner;
use dt_boost::internal::Census;
use dt_core::{Dataset, Observed};
use dt_explain::TreeView;
use dt_explain::internal::{Grid, IMPURITY_CAVEAT, decision};
use dt_io::TableBatches;
use dt_model::{Boosted, Evaluation, Joint, Model, Score, ScoreSource};
use dt_tree::internal::Settings;
use dt_tune::Learner;
use serde_json::{Map, Value};

use crate::failure::{Failure, Result};
use crate::flags::settings::TRAINING;
use crate::flags::{LearnerFlags, ReadingFlags, Tables, warn_of_twins};
use crate::output::ModelOutput;
use crate::report::numbers::{counted, significant};
use crate::report::{self, Report, columns, curve, evaluation, importances, model};
use crate::{console, progress};

#[derive(Debug, Args)]
pub(super) struct FitFlags {
    /// The rows to learn from: CSV, xlsx, Parquet or svmlight, or - for standard input. Several files, or a folder, are one table
    #[arg(required = true)]
    table: Vec<PathBuf>,

    /// Save the model: as JSON if the name ends in .json, else in binary
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,

    /// Hold this share of the rows out of training, and score the model on them
    #[arg(long, value_name = "X")]
    pub(super) test_fraction: Option<f64>,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pub(super) learner: LearnerFlags<TRAINING>,

    #[command(flatten)]
    reading: ReadingFlags,
}

/// A table that has been read and divided, and waits for its model.
pub(super) struct Fit<'a> {
    flags: &'a FitFlags,
    output: Option<ModelOutput>,
    all: Dataset,
    training: Dataset,
    validation: Option<Dataset>,
    test: Option<Dataset>,
    /// Those of a table of which `all` is only a sample, and the missing values in each of its columns.
    batches: Option<TableBatches>,
    missing: Option<Vec<usize>>,
    time: Duration,
}

/// What a search adds to the model's object, and to the report.
pub(super) struct Searched {
    pub(super) keys: Map<String, Value>,
    pub(super) report: Report,
}

impl FitFlags {
    /// For one fit, which `may_stream` a large table.
    pub(super) fn start(&self, earlier: Option<&Boosted>, may_stream: bool) -> Result<Fit<'_>> {
        let tables = self.learner.tables(&self.table);
        let output =
            self.output.as_ref().map(|path| ModelOutput::new(path, &tables)).transpose()?;
        let fraction = self.test_fraction.filter(|&fraction| fraction != 0.0);
        let (table, may_stream) =
            ((&self.table[..], &self.reading), may_stream && fraction.is_none());
        let Tables { data: all, batches, validation } =
            self.learner.read(table, earlier, may_stream)?;
        let (mut training, mut test) = (all.clone(), None);
        if let Some(fraction) = fraction {
            let (kept, held_back) = all.split(fraction, self.learner.settings(earlier)?.seed)?;
            (training, test) = (kept, Some(held_back));
            if earlier.is_some_and(|it| !training.has_fingerprint(it.record().fingerprint)) {
                console::warning(
                    "the earlier rounds learned from other rows; any test rows among them flatter the model",
                );
            }
        }
        let (missing, time) = (None, Duration::ZERO);
        Ok(Fit { flags: self, output, all, training, validation, test, batches, missing, time })
    }
}

impl Fit<'_> {
    pub(super) fn learner(&self, settings: Settings) -> Result<Learner> {
        self.flags.learner.learner(settings, &self.training, self.validation.as_ref())
    }

    /// Times some work on the training rows, and shows its progress.
    pub(super) fn run<T>(
        &mut self,
        doing: &str,
        work: impl FnOnce(Observed<'_>) -> dt_core::Result<T>,
    ) -> Result<T> {
        Ok(progress::watch(doing, |observer| {
            let start = Instant::now();
            work(self.training.observed(observer)).inspect(|_| self.time += start.elapsed())
        })?)
    }

    /// Boosts the table, if that is read in batches.
    pub(super) fn stream(&mut self, learner: &BoostLearner) -> Result<Option<Boosted>> {
        let Some(batches) = &self.batches else { return Ok(None) };
        let (start, readings, census) =
            (Instant::now(), AtomicUsize::new(0), &Mutex::new(Census::default()));
        let read = || {
            let is_first = readings.fetch_add(1, Ordering::Relaxed) == 0;
            batches.read().inspect(move |batch| {
                if let (Ok(batch), Ok(mut census), true) = (batch, census.lock(), is_first) {
                    census.add(Census::of(batch));
                }
            })
        };
        let read = || read().map(|batch| batch.map_err(Failure::from));
        let model =
            progress::watch("Training", |observer| learner.fit_batches_observed(read, observer))?;
        (self.time, self.missing) =
            (start.elapsed(), census.lock().ok().map(|it| it.missing.clone()));
        Ok(Some(model))
    }

    /// Calibrates, tests, saves and describes the model that `learner` fitted.
    pub(super) fn finish(
        mut self,
        learner: &Learner,
        mut joint: Joint,
        searched: Option<Searched>,
    ) -> Result<()> {
        if self.flags.learner.calibrate {
            let model = joint.into_models().remove(0);
            joint = self.run("Calibrating", |data| learner.calibrate(model, data))?.into();
        }
        if let Some(column) = &self.flags.learner.columns.weight.column {
            let named = |model: Model| {
                let mut record = model.record().clone();
                record.settings.insert("weight".into(), column.clone());
                model.with_record(record)
            };
            joint = Joint::new(
                joint.into_models().into_iter().map(named).collect::<dt_core::Result<_>>()?,
            )?;
        }
        let (mut tested, mut coverage) = (Vec::new(), None);
        if let Some(rows) = &self.test {
            let first = &joint.models()[0];
            coverage = (!first.quantiles().is_empty())
                .then(|| first.coverage(rows, first.quantiles()))
                .transpose()?;
            tested = joint.evaluate(rows)?;
            let scored = joint.into_models().into_iter().zip(&tested).map(with_test_score);
            joint = Joint::new(scored.collect::<dt_core::Result<_>>()?)?;
        }
        if searched.is_some() || has_held_rows_back(&joint.models()[0]) {
            warn_of_twins(&self.all);
        }
        if let Some(output) = &self.output {
            output.save(&joint)?;
        }

        if self.flags.json {
            let mut object =
                report::by_target(joint.models().iter().enumerate().map(|(at, model)| {
                    let mut object = model::json(model);
                    object["test"] = tested.get(at).map(evaluation::json).into();
                    coverage
                        .iter()
                        .for_each(|it| evaluation::add_coverage(&mut object["test"], it));
                    object
                }));
            object["fit_seconds"] = self.time.as_secs_f64().into();
            searched
                .into_iter()
                .flat_map(|it| it.keys)
                .for_each(|(key, value)| object[key] = value);
            return report::print_json(&object);
        }
        let mut report =
            describe(&joint, columns::describe(&self.training, self.missing.as_deref()));
        coverage.iter().for_each(|it| evaluation::add_grid(&mut report, Grid::coverage(it)));
        searched.into_iter().for_each(|it| report.text(&it.report.into_text()));
        report.print()?;
        console::note(
            self.output.map_or("the model was not saved; -o model.dt saves it".into(), |output| {
                format!("saved the model as {output}")
            }),
        );
        Ok(())
    }
}

/// Whether some of the table's own rows have scored the model or chosen its size.
fn has_held_rows_back(model: &Model) -> bool {
    let record = model.record();
    let setting = |name: &str| record.settings.get(name).map(String::as_str);
    !record.scores.is_empty()
        || model.is_calibrated()
        || setting("validation") == Some("held back")
        || setting("held_back").is_some_and(|rows| rows != "validation")
}

fn with_test_score((model, tested): (Model, &Evaluation)) -> dt_core::Result<Model> {
    let mut record = model.record().clone();
    let metrics = std::iter::once(tested.metric()).chain(tested.own_metric());
    record.scores.extend(metrics.filter_map(|it| Score::of(ScoreSource::Test, tested, it)));
    model.with_record(record)
}

fn describe(joint: &Joint, of_columns: Vec<String>) -> Report {
    /// Enough to see what matters most, on one screen.
    const COLUMNS: usize = 10;

    let model = &joint.models()[0];
    let (schema, record) = (model.schema(), model.record());
    let mut report = Report::default();
    let rows = counted(record.rows as usize, "row", "rows");
    let target = format!("Learned {} from {rows}", model::targets(joint));
    report.lines(std::iter::once(target).chain(of_columns));

    match (model.as_tree().zip(TreeView::of_joint(joint).ok()), importances::out_of_bag(joint)) {
        (Some((tree, view)), _) => {
            report.text(&(model::top_of(tree, view) + columns::way_of_gaps(tree)))
        }
        (_, Some(shuffled)) => {
            importances::add(&mut report, importances::OUT_OF_BAG, schema, &shuffled, COLUMNS)
        }
        _ => {
            let shares = model.importances();
            importances::add(&mut report, importances::IMPURITY, schema, &shares, COLUMNS);
            report.text(IMPURITY_CAVEAT);
        }
    }
    curve::add(&mut report, model);

    let mut size = format!("Grew {}", model::size(model));
    if let (Some(alpha), Some(full)) = (record.alpha, record.pruning.first())
        && full.leaves as usize > model.leaves()
    {
        size += &format!(", pruned from {} leaves at α = {}", full.leaves, significant(alpha));
    }
    let mut scores = model::all_scores(joint);
    if scores.is_empty() {
        let lacking = if record.curve.is_empty() { "score on unseen rows" } else { "test score" };
        scores.push(format!("No {lacking}: --test-fraction or `dt cv` gives one"));
    }
    let blend = record.settings.get("blend").map(|blend| format!("Kept {blend}"));
    report.lines(blend.into_iter().chain([size]).chain(decision(model)).chain(scores));
    report
}
