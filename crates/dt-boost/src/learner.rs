use std::fmt;
use std::str::FromStr;

use dt_core::{Dataset, Error, Result};
use dt_tree::internal::{Directions, USUAL_LEVEL_CHARGE};
use dt_tree::{ClassWeights, MaxFeatures};

use crate::AnyLoss;

/// How many rounds are run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounds {
    /// As many as lower the loss on held-back rows: the [validation](BoostLearner::validation)
    /// rows, or else five folds of a small table or a tenth of a large one. In the last two cases
    /// all rows are then fitted.
    #[default]
    Auto,
    /// This many.
    Count(usize),
}

impl From<usize> for Rounds {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl fmt::Display for Rounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.pad("auto"),
            Self::Count(count) => count.fmt(f),
        }
    }
}

impl FromStr for Rounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = |_| Error::setting("rounds", format!("must be a count or auto, not {text:?}"));
        if text == "auto" { Ok(Self::Auto) } else { text.parse().map(Self::Count).map_err(wrong) }
    }
}

/// The settings of boosting. They all combine, and are checked at [`fit`](Self::fit).
#[derive(Clone, Debug)]
#[must_use]
pub struct BoostLearner {
    pub(crate) loss: Option<AnyLoss>,
    pub(crate) rounds: Rounds,
    pub(crate) validation: Option<Dataset>,
    pub(crate) learning_rate: f64,
    pub(crate) l2: f64,
    pub(crate) max_leaves: Option<usize>,
    pub(crate) max_depth: Option<usize>,
    pub(crate) min_samples_leaf: Option<usize>,
    pub(crate) max_features: MaxFeatures,
    pub(crate) sample_fraction: f64,
    pub(crate) random_thresholds: bool,
    pub(crate) max_bins: Option<usize>,
    pub(crate) level_charge: f64,
    pub(crate) directions: Directions,
    pub(crate) class_weights: Option<ClassWeights>,
    pub(crate) seed: u64,
}

impl Default for BoostLearner {
    fn default() -> Self {
        Self {
            loss: None,
            rounds: Rounds::Auto,
            validation: None,
            learning_rate: 0.1,
            l2: 1.0,
            max_leaves: None,
            max_depth: None,
            min_samples_leaf: None,
            max_features: MaxFeatures::Third,
            sample_fraction: 1.0,
            random_thresholds: false,
            max_bins: Some(255),
            level_charge: USUAL_LEVEL_CHARGE,
            directions: Directions::default(),
            class_weights: None,
            seed: 0,
        }
    }
}

impl BoostLearner {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// What is minimised: a built-in from [`loss`](crate::loss), or your own. By default it is the
    /// log loss for classes, and the squared error for numbers.
    pub fn loss(self, loss: impl Into<AnyLoss>) -> Self {
        Self { loss: Some(loss.into()), ..self }
    }

    /// The number of rounds. Each has one tree, or with more than two classes one for each.
    pub fn rounds(self, rounds: impl Into<Rounds>) -> Self {
        Self { rounds: rounds.into(), ..self }
    }

    /// Rows that are not trained on. The model keeps its loss on them after each round, and
    /// [`Rounds::Auto`] goes by that.
    pub fn validation(self, rows: Dataset) -> Self {
        Self { validation: Some(rows), ..self }
    }

    /// What each tree's values are multiplied by. The default is 0.1. A lower rate needs more
    /// rounds, and often does a little better.
    pub fn learning_rate(self, rate: f64) -> Self {
        Self { learning_rate: rate, ..self }
    }

    /// The λ in a leaf's value, −G / (H + λ), in rows of the usual weight. The default is 1.
    pub fn l2(self, l2: f64) -> Self {
        Self { l2, ..self }
    }

    /// The most leaves of a tree. The default is 31.
    pub fn max_leaves(self, leaves: usize) -> Self {
        Self { max_leaves: Some(leaves), ..self }
    }

    /// The greatest depth of a leaf; the root is at 0.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: Some(depth), ..self }
    }

    /// The fewest rows in a leaf. The default is a third of the square root of the training rows,
    /// from 1 to 20.
    pub fn min_samples_leaf(self, rows: usize) -> Self {
        Self { min_samples_leaf: Some(rows), ..self }
    }

    /// How many columns each node draws and searches. The default is a third.
    pub fn max_features(self, columns: impl Into<MaxFeatures>) -> Self {
        Self { max_features: columns.into(), ..self }
    }

    /// The share of the rows that each round draws, without replacement. The default is 1.
    pub fn sample_fraction(self, share: f64) -> Self {
        Self { sample_fraction: share, ..self }
    }

    /// Tries one random threshold or subset per column in place of the best, as extra trees do.
    pub fn random_thresholds(self, random_thresholds: bool) -> Self {
        Self { random_thresholds, ..self }
    }

    /// The most bins of a numeric column. The default is 255, and more are much slower. A column
    /// with no more values is exact, and `None` makes every column so.
    pub fn max_bins(self, bins: impl Into<Option<usize>>) -> Self {
        Self { max_bins: bins.into(), ..self }
    }

    /// As [`TreeLearner::level_charge`](dt_tree::TreeLearner::level_charge).
    pub fn level_charge(self, factor: f64) -> Self {
        Self { level_charge: factor, ..self }
    }

    /// The columns that the prediction may only rise with, for any row: the number, or the
    /// probability of the second of two classes.
    pub fn increasing(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.directions.increasing = columns.into_iter().map(Into::into).collect();
        self
    }

    /// The columns that it may only fall with.
    pub fn decreasing(mut self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.directions.decreasing = columns.into_iter().map(Into::into).collect();
        self
    }

    /// Multiplies each row's weight by a factor for its class.
    pub fn class_weight(self, weights: ClassWeights) -> Self {
        Self { class_weights: Some(weights), ..self }
    }

    /// Seeds every draw: columns, thresholds, rows and folds. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// What a tuner needs to know of a learner.
#[doc(hidden)]
impl BoostLearner {
    /// Whether a setting that a tuner might change was named.
    pub fn gives(&self, setting: &str) -> bool {
        match setting {
            "max_leaves" => self.max_leaves.is_some(),
            "random_thresholds" => self.random_thresholds,
            _ => true,
        }
    }

    pub fn chosen_seed(&self) -> u64 {
        self.seed
    }

    /// Lets these rows choose the rounds, if nothing else does.
    pub fn stopping_by(self, rows: &Dataset) -> Self {
        let is_open = self.rounds == Rounds::Auto && self.validation.is_none();
        if is_open { self.validation(rows.clone()) } else { self }
    }
}
