use std::path::{Path, PathBuf};

use clap::Args;
use dt_boost::BoostLearner;
use dt_core::{Dataset, Task};
use dt_io::TableBatches;
use dt_model::{Boosted, Link};
use dt_tree::internal::{BOOSTING, Group, Setting, Settings, TREE};
use dt_tree::{Algorithm, ClassWeights, Pruning};
use dt_tune::Learner;

use super::holding::HoldingFlags;
use super::settings::{SettingFlags, changed, heading};
use super::{ColumnFlags, ReadingFlags};
use crate::console;
use crate::failure::{Failure, Result, flag, usage};

/// What `dt train`, `dt tune` and `dt cv` share.
#[derive(Debug, Args)]
pub(crate) struct LearnerFlags<const FOR: u8> {
    #[command(flatten)]
    pub(crate) columns: ColumnFlags,

    #[command(flatten)]
    holding: HoldingFlags,

    /// Fit a gradient-boosted model
    #[arg(long, help_heading = "Model")]
    pub(crate) boost: bool,

    /// Calibrate the probabilities on held-back rows, which also undoes class weights
    #[arg(long, help_heading = "Model")]
    pub(crate) calibrate: bool,

    #[command(flatten)]
    pub(crate) given: SettingFlags<FOR>,

    /// The rows for reduced-error pruning or early stopping [default: training rows are held back; a
    /// quarter for pruning]
    #[arg(long, value_name = "TABLE", help_heading = heading(Group::Pruning))]
    validation: Option<PathBuf>,
}

/// What a fit has read.
pub(crate) struct Tables {
    /// If there are `batches`, it is only a sample of them.
    pub(crate) data: Dataset,
    pub(crate) batches: Option<TableBatches>,
    pub(crate) validation: Option<Dataset>,
}

impl<const FOR: u8> LearnerFlags<FOR> {
    /// Every table that will be read, given those to train on.
    pub(crate) fn tables<'a>(&'a self, training: &'a [PathBuf]) -> Vec<&'a Path> {
        training.iter().map(PathBuf::as_path).chain(self.validation.as_deref()).collect()
    }

    /// The settings that the flags give, and otherwise those of the model that rounds are added to.
    pub(crate) fn settings(&self, earlier: Option<&Boosted>) -> Result<Settings> {
        let Some(model) = earlier else { return changed(Settings::default(), &self.given.0) };
        let recorded = Settings::recorded(model.record(), model.schema());
        if let (None, Some(name)) = (&recorded.loss, model.record().settings.get("loss")) {
            return Err(Failure::Failed(format!(
                "the model's loss, {name}, is not one that dt has"
            )));
        }
        // How the earlier rounds came to an end says nothing of how many are to be added.
        let (rounds, max_rounds, patience, tolerance, metric) = Default::default();
        changed(
            Settings { rounds, max_rounds, patience, tolerance, metric, ..recorded },
            &self.given.0,
        )
    }

    /// Refuses the settings that do not suit the kind of model, before any table is read.
    pub(crate) fn check(&self, settings: &Settings) -> Result<()> {
        if self.boost {
            return Ok(settings.check(BOOSTING)?);
        }
        // A value that is boosting's default still shows that boosting was meant.
        let is_boosting = |(name, text): &&(&str, String)| {
            let about = Setting::named(name).map(|it| &it.about);
            about.is_some_and(|it| it.group == Group::Boosting && it.idle != Some(text))
        };
        if let Some((name, _)) = self.given.0.iter().find(is_boosting) {
            return Err(usage!("{} is for boosting; add --boost", flag(name)));
        }
        // The library lets a single tree draw columns, but here that is more likely a forgotten flag.
        let draws = |it: &&Setting| it.about.group == Group::Draws && it.is_active(settings);
        if let (TREE, Some(setting)) = (settings.tree_or_forest(), Setting::ALL.iter().find(draws))
        {
            return Err(usage!(
                "{} is for a forest or boosting; add --trees or --boost",
                flag(setting.name)
            ));
        }
        settings.pruner(self.validation.is_some())?;
        Ok(settings.check(settings.tree_or_forest())?)
    }

    /// Takes the weight column from the `model` that rounds are added to, unless a flag names one; and
    /// if rows are `held_back`, the group or time column too.
    pub(crate) fn continue_from(&mut self, model: &Boosted, held_back: bool) -> Result<()> {
        let (weight, earlier) = (&mut self.columns.weight.column, &model.record().settings);
        *weight = weight.take().or(earlier.get("weight").cloned());
        if weight.is_none() && had_weights(model) {
            return Err(usage!(
                "the model was fitted to weighted rows; name their column in --weight"
            ));
        }
        if held_back {
            self.holding.continue_from(earlier);
        }
        Ok(())
    }

    /// Reads the table to train on, and any validation rows. For one fit of all its rows, it `may_stream`.
    pub(crate) fn read(
        &self,
        (paths, reading): (&[PathBuf], &ReadingFlags),
        earlier: Option<&Boosted>,
        may_stream: bool,
    ) -> Result<Tables> {
        let weight = self.columns.weight.roles();
        let (data, batches) = if let Some(model) = earlier {
            self.columns.require_those_of(model.schema())?;
            (
                reading.further_rows(
                    paths,
                    model.schema(),
                    &self.holding.add_to(weight.clone()),
                )?,
                None,
            )
        } else {
            let settings = self.settings(None)?;
            let offset = Vec::from_iter(settings.offset.iter().chain(&settings.exposure).cloned());
            let learner = BoostLearner::of(settings, None);
            let loss = learner.named_loss()?;
            let of_numbers = loss.filter(|it| matches!(it.link(), Link::Identity | Link::Exp));
            let roles = self.columns.roles(of_numbers.map(|_| Task::Regression)).numeric(offset);
            let roles = self.holding.add_to(roles);
            let can_stream = self.boost
                && !self.calibrate
                && roles.suit_batches()
                && learner.check_for_batches().is_ok();
            // A pipe cannot be read again.
            if may_stream && can_stream && paths.iter().all(|it| it.is_file() || it.is_dir()) {
                reading.training_or_batches(paths, &roles, |sample, rows| {
                    !learner.prefers_whole(sample, rows)
                })?
            } else {
                (reading.training(paths, &roles)?, None)
            }
        };
        if self.calibrate {
            Learner::check_calibration(&data)?;
        }
        let read = |path| reading.every_column(path, data.schema(), &weight);
        let validation = self.validation.as_deref().map(read).transpose()?;
        Ok(Tables { data, batches, validation })
    }

    /// The learner of these settings for `data`.
    pub(crate) fn learner(
        &self,
        settings: Settings,
        data: &Dataset,
        validation: Option<&Dataset>,
    ) -> Result<Learner> {
        if let Some(ClassWeights::Given(given)) = &settings.class_weight {
            for (label, _) in given {
                let found = data.targets().filter_map(|(_, it)| Some(it.classes()?.find(label)));
                found
                    .reduce(Result::or)
                    .transpose()
                    .map_err(|error| usage!("--class-weight: {error}"))?;
            }
        }
        let is_usual = !self.boost
            && settings.trees.is_none()
            && settings.pruner(validation.is_some())?.is_none();
        if is_usual
            && settings.algorithm == Algorithm::Cart
            && Pruning::recommended(Algorithm::Cart, data) == Pruning::None
        {
            // A search makes many learners.
            static SAID: std::sync::Once = std::sync::Once::new();
            SAID.call_once(|| {
                console::note("the rows are too few to choose α well, so the tree is not pruned")
            });
        }
        Ok(Learner::of(settings, self.boost, validation.cloned()).with_usual_pruning(data)?)
    }
}

/// Whether the rows of the last round had weights. A model from Rust or Python names no column, but its
/// trees then weigh another amount than their rows do.
fn had_weights(model: &Boosted) -> bool {
    let (record, fields) = (model.record(), model.schema().fields());
    let rows = record.rows as f64
        * Settings::recorded(record, model.schema()).sample_fraction.unwrap_or(1.0);
    let weight = model.trees().last().map_or(rows, |tree| tree.root().weight());
    // Added rounds weigh a row more for each column whose absent categories they leave alone.
    let guards = fields.iter().filter(|it| it.levels().is_some()).count() as f64;
    record.class_weights.is_none()
        && (record.unit_weight() != 1.0 || !(rows - 1.0..=rows + 1.0 + guards).contains(&weight))
}
