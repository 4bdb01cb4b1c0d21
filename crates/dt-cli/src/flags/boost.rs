use std::collections::BTreeMap;
use std::num::ParseIntError;
use std::str::FromStr;

use clap::Args;
use dt_boost::loss::{Huber, Quantile, Tweedie};
use dt_boost::{AnyLoss, BoostLearner, Rounds};
use dt_core::{Schema, Task};
use dt_model::{Boosted, Link};
use dt_tree::ClassWeights;

use super::{LearnerFlags, items, one_of, refuse_any};
use crate::failure::{Failure, Result, usage};

const LOSSES: [&str; 8] = [
    "log-loss",
    "squared-error",
    "absolute-error",
    "huber",
    "quantile",
    "poisson",
    "gamma",
    "tweedie",
];

#[derive(Debug, Args)]
#[command(next_help_heading = Self::HEADING)]
pub(crate) struct BoostFlags {
    /// Add up many small trees, each fitted to what those before it got wrong
    #[arg(long)]
    pub(crate) boost: bool,

    /// What is minimised; any but log-loss makes the target a number [default: by the task]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<AnyLoss>(LOSSES))]
    loss: Option<AnyLoss>,

    /// The share of the targets that lie below the prediction; implies --loss quantile
    #[arg(long, value_name = "X")]
    quantile: Option<f64>,

    /// A power between poisson's 1 and gamma's 2; implies --loss tweedie
    #[arg(long, value_name = "X", conflicts_with = "quantile")]
    tweedie_power: Option<f64>,

    /// The number of rounds; `auto` takes as many as lower the loss on held-back rows, or on those
    /// of --validation
    #[arg(long, value_name = "N|auto", value_parser = rounds)]
    rounds: Option<Rounds>,

    /// What each tree's values are multiplied by; a lower rate needs more rounds
    #[arg(long, value_name = "X")]
    learning_rate: Option<f64>,

    /// How strongly a leaf's value is drawn towards 0
    #[arg(long, value_name = "X")]
    l2: Option<f64>,

    /// The most bins of a numeric column; `none` tries every threshold
    #[arg(long, value_name = "N|none", value_parser = bins)]
    max_bins: Option<Bins>,
}

fn rounds(text: &str) -> Result<Rounds, &'static str> {
    text.parse().map_err(|_| "expected a whole number, or auto")
}

#[derive(Clone, Copy, Debug)]
struct Bins(Option<usize>);

impl FromStr for Bins {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        (text != "none").then(|| text.parse()).transpose().map(Self)
    }
}

fn bins(text: &str) -> Result<Bins, &'static str> {
    text.parse().map_err(|_| "expected a whole number, or none")
}

impl BoostFlags {
    pub(crate) const HEADING: &str = "Boosting";

    /// Refuses these flags without `--boost`.
    pub(super) fn refuse_own(&self) -> Result<()> {
        let flags = [
            ("--loss", self.loss.is_some()),
            ("--quantile", self.quantile.is_some()),
            ("--tweedie-power", self.tweedie_power.is_some()),
            ("--rounds", self.rounds.is_some()),
            ("--learning-rate", self.learning_rate.is_some()),
            ("--l2", self.l2.is_some()),
            ("--max-bins", matches!(self.max_bins, Some(Bins(Some(_))))),
        ];
        refuse_any(&flags, "is for boosting; add --boost")
    }

    /// Refuses the `(flag, is set)` pairs with `--boost`.
    pub(crate) fn exclude(&self, flags: &[(&str, bool)]) -> Result<()> {
        if self.boost { refuse_any(flags, "does not go with --boost") } else { Ok(()) }
    }

    /// The task that the loss implies, if it is one for numbers.
    pub(super) fn task(&self) -> Result<Option<Task>> {
        let is_for_numbers = |loss: &AnyLoss| matches!(loss.link(), Link::Identity | Link::Exp);
        Ok(self.loss()?.filter(is_for_numbers).map(|_| Task::Regression))
    }

    /// The loss that the flags name or imply.
    fn loss(&self) -> Result<Option<AnyLoss>> {
        let (flag, own): (_, AnyLoss) = match (self.quantile, self.tweedie_power) {
            (Some(level), _) => ("--quantile", Quantile::new(level)?.into()),
            (_, Some(power)) => ("--tweedie-power", Tweedie::new(power)?.into()),
            _ => return Ok(self.loss.clone()),
        };
        match self.loss.as_ref().filter(|named| named.name() != own.name()) {
            Some(named) => Err(usage!("{flag} does not go with --loss {}", named.name())),
            None => Ok(Some(own)),
        }
    }

    /// As [`loss`](Self::loss), where what the flags leave open is as it was `earlier`.
    fn loss_after(&self, earlier: Recorded<'_>) -> Result<Option<AnyLoss>> {
        let (given, name) = (self.loss()?, earlier.get::<String>("loss")?);
        let has_parameter = self.quantile.or(self.tweedie_power).is_some();
        let is_same = |name: &String| given.as_ref().is_none_or(|it| it.name() == name);
        let Some(name) = name.filter(|name| is_same(name) && !has_parameter) else {
            return Ok(given);
        };
        Ok(Some(match (&*name, earlier.get("loss_parameter")?) {
            ("quantile", Some(level)) => Quantile::new(level)?.into(),
            ("tweedie", Some(power)) => Tweedie::new(power)?.into(),
            ("huber", Some(delta)) => Huber::new(delta)?.into(),
            _ => name.parse().map_err(|_| {
                Failure::Failed(format!("the model's loss, {name}, is not one that dt has"))
            })?,
        }))
    }
}

/// The settings of the model that rounds are added to, if there is one.
#[derive(Clone, Copy)]
pub(super) struct Recorded<'a>(pub(super) Option<&'a Boosted>);

impl<'a> Recorded<'a> {
    fn settings(self) -> Option<&'a BTreeMap<String, String>> {
        self.0.map(|model| &model.record().settings)
    }

    pub(super) fn get<T: FromStr>(self, name: &str) -> Result<Option<T>> {
        let Some(text) = self.settings().and_then(|all| all.get(name)) else { return Ok(None) };
        let unknown = |_| Failure::Failed(format!("the model's {name} cannot be {text:?}"));
        text.parse().map(Some).map_err(unknown)
    }

    /// What a flag `given`, or else the recorded setting.
    pub(super) fn or<T: FromStr>(self, given: Option<T>, name: &str) -> Result<Option<T>> {
        given.map_or_else(|| self.get(name), |given| Ok(Some(given)))
    }

    /// Whether the rows of the last round had weights. A model from Rust or Python names no column,
    /// but its trees then weigh another amount than their rows do.
    pub(super) fn had_weights(self) -> Result<bool> {
        let Some(model) = self.0.filter(|it| it.record().class_weights.is_none()) else {
            return Ok(false);
        };
        let rows = model.record().rows as f64 * self.get("sample_fraction")?.unwrap_or(1.0);
        let weight = model.trees().last().map_or(rows, |tree| tree.root().weight());
        // Added rounds weigh a row more for each column whose absent categories they leave alone.
        let text = model.schema().fields().iter().filter(|it| it.levels().is_some()).count();
        Ok(model.record().unit_weight() != 1.0
            || !(rows - 1.0..=rows + 1.0 + text as f64).contains(&weight))
    }

    fn class_weights(self) -> Option<ClassWeights> {
        let (record, classes) = (self.0?.record(), self.0?.schema().classes()?);
        let weights = record.class_weights.clone()?;
        Some(match record.settings.get("class_weight").map(String::as_str) {
            Some("balanced") => ClassWeights::Balanced,
            _ => ClassWeights::Given(classes.labels().iter().cloned().zip(weights).collect()),
        })
    }

    /// The columns of a direction. It would not hold of the earlier rounds, so none can be added.
    fn direction<'g>(
        self,
        name: &str,
        given: impl Iterator<Item = &'g str>,
    ) -> Result<Vec<String>> {
        let mut given = given.map(String::from);
        let Some(model) = self.0 else { return Ok(given.collect()) };
        let own = columns(&self.get::<String>(name)?.unwrap_or_default(), model.schema());
        let find = |column: &String| model.schema().find(column);
        match given.find(|column| own.iter().all(|own| find(own) != find(column))) {
            Some(column) => {
                Err(usage!("--{name} names {column:?}, but the model's rounds do not keep to that"))
            }
            None => Ok(own),
        }
    }
}

/// The columns in a list with commas, which their names may hold too.
fn columns(list: &str, schema: &Schema) -> Vec<String> {
    let (mut rest, mut found) = (list, Vec::new());
    while !rest.is_empty() {
        let mut ends = std::iter::once(rest.len()).chain(rest.rmatch_indices(',').map(|it| it.0));
        let end = ends.find(|&end| schema.find(&rest[..end]).is_some()).unwrap_or(rest.len());
        found.push(rest[..end].to_owned());
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    found
}

impl LearnerFlags {
    /// Boosting with the settings that the flags give, and otherwise with the `earlier` ones.
    pub(super) fn booster(&self, earlier: Recorded<'_>) -> Result<BoostLearner> {
        fn set<T>(
            learner: BoostLearner,
            value: Option<T>,
            method: impl Fn(BoostLearner, T) -> BoostLearner,
        ) -> BoostLearner {
            value.into_iter().fold(learner, method)
        }
        type B = BoostLearner;

        let Self { boost, growth, forest, .. } = self;
        let mut it = B::new()
            .increasing(earlier.direction("increasing", items(&growth.increasing))?)
            .decreasing(earlier.direction("decreasing", items(&growth.decreasing))?);
        if earlier.0.is_some() {
            // A record leaves these out when they do nothing.
            it = it.sample_fraction(1.0).random_thresholds(false);
        }
        it = set(it, boost.loss_after(earlier)?, B::loss);
        it = set(it, boost.rounds, B::rounds);
        it = set(it, earlier.or(boost.learning_rate, "learning_rate")?, B::learning_rate);
        it = set(it, earlier.or(boost.l2, "l2")?, B::l2);
        it = set(it, earlier.or(boost.max_bins, "max_bins")?.map(|bins| bins.0), B::max_bins);
        it = set(it, earlier.or(growth.max_leaves, "max_leaves")?, B::max_leaves);
        it = set(it, earlier.or(growth.max_depth, "max_depth")?, B::max_depth);
        it = set(it, earlier.or(growth.min_samples_leaf, "min_samples_leaf")?, B::min_samples_leaf);
        it = set(it, earlier.or(growth.level_charge, "level_charge")?, B::level_charge);
        it = set(it, earlier.or(forest.max_features, "max_features")?, B::max_features);
        it = set(it, earlier.or(forest.sample_fraction, "sample_fraction")?, B::sample_fraction);
        let extra_trees = forest.extra_trees.then_some(true);
        it = set(it, earlier.or(extra_trees, "random_thresholds")?, B::random_thresholds);
        it = set(it, earlier.or(self.seed, "seed")?, B::seed);
        Ok(set(it, self.class_weight.clone().or_else(|| earlier.class_weights()), B::class_weight))
    }
}
