use dt_core::Task;
use dt_core::metrics::Metric;
use dt_split::{Algorithm, Criterion};
use serde::{Deserialize, Serialize, Serializer};

use crate::settings::{Axis, Settings};
use crate::{ClassWeights, Dataset, MaxFeatures, Pruning};

/// The settings of a tree. They all combine, and are checked at [`fit`](Self::fit).
///
/// | preset | criterion | categorical columns | missing values | pruning |
/// | --- | --- | --- | --- | --- |
/// | [`cart`](Self::cart) | Gini, squared error | two subsets | the better side | none |
/// | [`id3`](Self::id3) | entropy | a branch per category | every branch, in part | none |
/// | [`c45`](Self::c45) | gain ratio | a branch per category | every branch, in part | error-based |
///
/// With serde it is a map of its settings. One with a custom criterion or validation rows is refused.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Settings")]
#[must_use]
pub struct TreeLearner {
    #[doc(hidden)]
    pub settings: Settings,
    /// The criterion that the settings name, if it came as a value.
    pub(crate) criterion: Option<Criterion>,
    /// The rows of reduced-error pruning.
    #[doc(hidden)]
    pub validation: Option<Dataset>,
}

impl TreeLearner {
    /// The preset of an algorithm.
    pub fn new(algorithm: Algorithm) -> Self {
        Self::default().with(|it| it.algorithm = algorithm)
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
        let criterion = criterion.into();
        let named = self.with(|it| it.criterion = Some(criterion.name().into()));
        Self { criterion: Some(criterion), ..named }
    }

    /// The greatest depth of a leaf; the root is at 0.
    pub fn max_depth(self, depth: usize) -> Self {
        self.with(|it| it.max_depth = Some(depth))
    }

    /// The most leaves. The tree then grows best-first, by weighted decrease in impurity, and
    /// passes over a split that would exceed the limit.
    pub fn max_leaves(self, leaves: usize) -> Self {
        self.with(|it| it.max_leaves = Some(leaves))
    }

    /// Grows a CART tree as a whole, for a [depth](Self::max_depth) of up to 6 or up to 64
    /// [leaves](Self::max_leaves). A split is chosen by the tree that it leads to, so the tree leaves no
    /// more impurity than the greedy one, and mostly less. The criterion's score must be the decrease in
    /// its impurity.
    pub fn lookahead(self, lookahead: bool) -> Self {
        self.with(|it| it.lookahead = lookahead)
    }

    /// The least that a node must have to be split: rows in CART, weight in ID3 and C4.5.
    pub fn min_samples_split(self, least: usize) -> Self {
        self.with(|it| it.min_samples_split = Some(least))
    }

    /// Rules out splits with less than this in a branch: rows in CART, and weight in ID3. In
    /// C4.5 it is the weight that two branches must have, 2 by default.
    pub fn min_samples_leaf(self, least: usize) -> Self {
        self.with(|it| it.min_samples_leaf = Some(least))
    }

    /// Rules out splits with less than this share of the total weight in a branch; at most 0.5.
    pub fn min_weight_fraction_leaf(self, share: f64) -> Self {
        self.with(|it| it.min_weight_fraction_leaf = Some(share))
    }

    /// The least score, on the node's own rows, for which a split is made.
    pub fn min_gain(self, gain: f64) -> Self {
        self.with(|it| it.min_gain = Some(gain))
    }

    /// The least decrease in impurity, times the node's share of the total weight, for which a
    /// split is made.
    pub fn min_impurity_decrease(self, decrease: f64) -> Self {
        self.with(|it| it.min_impurity_decrease = Some(decrease))
    }

    /// Whether to test each date's weekday, month, day of the month and time of day too, as is the
    /// default.
    pub fn calendar(self, calendar: bool) -> Self {
        self.with(|it| it.calendar = calendar)
    }

    /// CART's penalty on a subset of a column of more than 64 categories, as a multiple of the gain
    /// that chance would give it. The default is 1.25, and 0 charges nothing.
    pub fn level_charge(self, factor: f64) -> Self {
        self.with(|it| it.level_charge = Some(factor))
    }

    /// Lets ID3 and C4.5 cut a numeric column into up to eight intervals in one node.
    pub fn multi_interval(self, multi_interval: bool) -> Self {
        self.with(|it| it.multi_interval = multi_interval)
    }

    /// How many columns each node draws and searches. A single tree searches all by default.
    pub fn max_features(self, columns: impl Into<MaxFeatures>) -> Self {
        self.with(|it| it.max_features = Some(columns.into()))
    }

    /// Tries one random threshold or subset per column in place of the best, as extra trees do.
    pub fn random_thresholds(self, random_thresholds: bool) -> Self {
        self.with(|it| it.random_thresholds = random_thresholds)
    }

    /// A monotonic constraint: the predicted number, or the probability of the second of two
    /// classes, never falls as these columns rise. It needs CART, and in regression the squared or
    /// absolute error.
    pub fn increasing(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(|it| it.increasing = columns.into_iter().map(Into::into).collect())
    }

    /// A monotonic constraint: the prediction never rises as these columns do.
    pub fn decreasing(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(|it| it.decreasing = columns.into_iter().map(Into::into).collect())
    }

    /// Multiplies each row's weight by a factor for its class.
    pub fn class_weight(self, weights: ClassWeights) -> Self {
        self.with(|it| it.class_weight = Some(weights))
    }

    /// How the grown tree is pruned. By default C4.5 is pruned error-based, and the others not
    /// at all; [`Pruning::recommended`] gives a better default for CART.
    pub fn prune(mut self, pruning: Pruning) -> Self {
        self.validation = pruning.into_settings(&mut self.settings);
        self
    }

    /// Pulls each node's prediction toward its ancestors'. The step from a node of n rows to its
    /// children is scaled by n / (n + `strength`), so 0, the default, changes nothing.
    pub fn shrink(self, strength: f64) -> Self {
        self.with(|it| it.shrink = Some(strength))
    }

    /// How classes are scored on rows that a tree did not see: by [`Metric::Brier`] or
    /// [`Metric::Accuracy`]. Unless one is named, the Brier score chooses α, and a forest's
    /// out-of-bag importances are in accuracy.
    pub fn score(self, metric: Metric) -> Self {
        self.with(|it| it.score = Some(metric))
    }

    /// Seeds every draw: columns, thresholds, folds and held-back rows. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.seed = seed)
    }
}

#[doc(hidden)]
impl TreeLearner {
    pub fn of(settings: Settings, validation: Option<Dataset>) -> Self {
        Self { settings, validation, criterion: None }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// What the usual search tries.
    pub fn search_space(&self, task: Task) -> Vec<Axis> {
        let axis = |name, values: &[&str]| (name, values.iter().map(|&it| it.into()).collect());
        let is_cart = self.settings.algorithm == Algorithm::Cart;
        let is_impurity = self
            .criterion
            .as_ref()
            .is_none_or(|it| it.shortcuts().concave && it.shortcuts().highest_wins);
        let may_look_ahead = is_impurity && self.settings.obstacle_to_lookahead().is_none();
        let mut axes = match task {
            Task::Classification => vec![
                axis("criterion", if is_cart { &["entropy"] } else { &[] }),
                axis("shrink", &["3", "10", "30"]),
                axis("min_samples_leaf", &["5"]),
            ],
            Task::Regression => {
                vec![
                    axis("shrink", &["10", "30", "100", "300"]),
                    axis("min_samples_leaf", &["5", "20"]),
                ]
            }
        };
        axes.extend(may_look_ahead.then(|| axis("lookahead", &["true"])));
        self.settings.open(axes)
    }
}

#[doc(hidden)]
impl From<Settings> for TreeLearner {
    fn from(settings: Settings) -> Self {
        Self::of(settings, None)
    }
}

impl Serialize for TreeLearner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.settings.serialize_learner(self.validation.as_ref(), serializer)
    }
}
