use dt_core::metrics::Metric;
use dt_split::{Algorithm, Criterion};

use crate::directions::Directions;
use crate::{ClassWeights, Dataset, MaxFeatures, Pruning};

/// The settings of a tree. They all combine, and are checked at [`fit`](Self::fit).
///
/// | preset | criterion | categorical columns | missing values | pruning |
/// | --- | --- | --- | --- | --- |
/// | [`cart`](Self::cart) | Gini, squared error | two subsets | the better side | none |
/// | [`id3`](Self::id3) | entropy | a branch per level | every branch, in part | none |
/// | [`c45`](Self::c45) | gain ratio | a branch per level | every branch, in part | error-based |
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TreeLearner {
    pub(crate) algorithm: Algorithm,
    pub(crate) criterion: Option<Criterion>,
    pub(crate) max_depth: Option<usize>,
    pub(crate) max_leaves: Option<usize>,
    pub(crate) min_samples_split: Option<usize>,
    pub(crate) min_samples_leaf: Option<usize>,
    pub(crate) min_weight_fraction_leaf: Option<f64>,
    pub(crate) min_gain: Option<f64>,
    pub(crate) min_impurity_decrease: Option<f64>,
    pub(crate) level_charge: Option<f64>,
    pub(crate) multi_interval: bool,
    pub(crate) max_features: Option<MaxFeatures>,
    pub(crate) random_thresholds: bool,
    pub(crate) directions: Directions,
    pub(crate) class_weights: Option<ClassWeights>,
    pub(crate) pruning: Option<Pruning>,
    pub(crate) shrink: Option<f64>,
    pub(crate) score: Option<Metric>,
    pub(crate) seed: u64,
    /// Whether its trees get counts of draws in place of the weights.
    pub(crate) takes_draws: bool,
}

impl TreeLearner {
    /// The preset of an algorithm.
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, ..Self::default() }
    }

    /// CART, for classes and numbers.
    pub fn cart() -> Self {
        Self::new(Algorithm::Cart)
    }

    /// ID3, for classes.
    pub fn id3() -> Self {
        Self::new(Algorithm::Id3)
    }

    /// C4.5 release 8, for classes.
    pub fn c45() -> Self {
        Self::new(Algorithm::C45)
    }

    /// What scores the splits: a built-in from [`criterion`](crate::criterion), or your own.
    pub fn criterion(self, criterion: impl Into<Criterion>) -> Self {
        Self { criterion: Some(criterion.into()), ..self }
    }

    /// The greatest depth of a leaf; the root is at 0.
    pub fn max_depth(self, depth: usize) -> Self {
        Self { max_depth: Some(depth), ..self }
    }

    /// The most leaves. The tree then grows best-first, by weighted decrease in impurity, and
    /// passes over a split that would exceed the limit.
    pub fn max_leaves(self, leaves: usize) -> Self {
        Self { max_leaves: Some(leaves), ..self }
    }

    /// The least that a node must have to be split: rows in CART, weight in ID3 and C4.5.
    pub fn min_samples_split(self, least: usize) -> Self {
        Self { min_samples_split: Some(least), ..self }
    }

    /// Rules out splits with less than this in a branch: rows in CART, and weight in ID3. In
    /// C4.5 it is the weight that two branches must have, 2 by default.
    pub fn min_samples_leaf(self, least: usize) -> Self {
        Self { min_samples_leaf: Some(least), ..self }
    }

    /// Rules out splits with less than this share of the total weight in a branch; at most 0.5.
    pub fn min_weight_fraction_leaf(self, share: f64) -> Self {
        Self { min_weight_fraction_leaf: Some(share), ..self }
    }

    /// The least score, on the node's own rows, for which a split is made.
    pub fn min_gain(self, gain: f64) -> Self {
        Self { min_gain: Some(gain), ..self }
    }

    /// The least decrease in impurity, times the node's share of the total weight, for which a
    /// split is made.
    pub fn min_impurity_decrease(self, decrease: f64) -> Self {
        Self { min_impurity_decrease: Some(decrease), ..self }
    }

    /// What CART charges a subset of a column of more than 64 levels, as a multiple of the gain
    /// that chance would give it. The default is 1.25, and 0 charges nothing.
    pub fn level_charge(self, factor: f64) -> Self {
        Self { level_charge: Some(factor), ..self }
    }

    /// Lets ID3 and C4.5 cut a numeric column into up to eight intervals in one node.
    pub fn multi_interval(self, multi_interval: bool) -> Self {
        Self { multi_interval, ..self }
    }

    /// How many columns each node draws and searches. A single tree searches all by default.
    pub fn max_features(self, columns: impl Into<MaxFeatures>) -> Self {
        Self { max_features: Some(columns.into()), ..self }
    }

    /// Tries one random threshold or subset per column in place of the best, as extra trees do.
    pub fn random_thresholds(self, random_thresholds: bool) -> Self {
        Self { random_thresholds, ..self }
    }

    /// The columns that the prediction may only rise with, for any row: the number, or the
    /// probability of the second of two classes. It needs CART, and for numbers squared or
    /// absolute error.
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

    /// How the grown tree is pruned. By default C4.5 is pruned error-based, and the others not
    /// at all; [`Pruning::recommended`] gives a better default for CART.
    pub fn prune(self, pruning: Pruning) -> Self {
        Self { pruning: Some(pruning), ..self }
    }

    /// Pulls each node's prediction toward its ancestors'. The step from a node of n rows to its
    /// children is scaled by n / (n + `strength`), so 0, the default, changes nothing.
    pub fn shrink(self, strength: f64) -> Self {
        Self { shrink: Some(strength), ..self }
    }

    /// How classes are scored on rows that a tree did not see: by [`Metric::Brier`] or
    /// [`Metric::Accuracy`]. Unless one is named, the Brier score chooses α, and a forest's
    /// out-of-bag importances are in accuracy.
    pub fn score(self, metric: Metric) -> Self {
        Self { score: Some(metric), ..self }
    }

    /// Seeds every draw: columns, thresholds, folds and held-back rows. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

/// What a forest and a tuner need to know of a learner.
#[doc(hidden)]
impl TreeLearner {
    /// Fills in these settings where none was named.
    pub fn with_defaults(mut self, columns: MaxFeatures, pruning: Pruning) -> Self {
        self.max_features.get_or_insert(columns);
        self.pruning.get_or_insert(pruning);
        self
    }

    pub fn taking_draws(self, takes_draws: bool) -> Self {
        Self { takes_draws, ..self }
    }

    /// Whether a setting that a tuner might change was named.
    pub fn gives(&self, setting: &str) -> bool {
        match setting {
            "criterion" => self.criterion.is_some(),
            "max_features" => self.max_features.is_some(),
            "min_samples_leaf" => self.min_samples_leaf.is_some(),
            "prune" => self.pruning.is_some(),
            "random_thresholds" => self.random_thresholds,
            "shrink" => self.shrink.is_some(),
            _ => true,
        }
    }

    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    pub fn searched_columns(&self) -> Option<MaxFeatures> {
        self.max_features
    }

    pub fn has_random_thresholds(&self) -> bool {
        self.random_thresholds
    }

    pub fn validation_rows(&self) -> Option<&Dataset> {
        match &self.pruning {
            Some(Pruning::ReducedError { validation }) => validation.as_ref(),
            _ => None,
        }
    }

    pub fn chosen_score(&self) -> Option<Metric> {
        self.score
    }

    pub fn chosen_seed(&self) -> u64 {
        self.seed
    }
}
