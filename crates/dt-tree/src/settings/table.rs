//! The table of settings. A row gives a setting's help, name, type, default, and the learners that
//! take it. Its flag, check, place in a model's record and use in `dt tune --try` follow from that.

use strum::VariantNames;

use super::about::Group::{Boosting, Draws, Forest, General, Growth, Pruning};
use super::about::{ALL, BOOSTING, ENSEMBLES, FOREST, TREE, TREES};
use super::about::{About, FROM_1, FROM_2, POSITIVE, Range, SHARE};
use super::choices::{AlphaRule, Bins, Bootstrap, MaxFeatures, Pruner, Rounds, Thresholds};
use super::{List, Setting, Value};
use crate::{Algorithm, Alpha, ClassWeights, Cost, Metric};

const CRITERIA: &[&str] =
    &["gini", "entropy", "gain-ratio", "squared-error", "absolute-error", "poisson"];
const LOSSES: &[&str] = &[
    "log-loss",
    "squared-error",
    "absolute-error",
    "huber",
    "quantile",
    "poisson",
    "gamma",
    "tweedie",
];

const METRICS: &[&str] = &[
    "loss",
    "accuracy",
    "balanced-accuracy",
    "auc",
    "average-precision",
    "brier",
    "log-loss",
    "r2",
    "rmse",
    "mae",
];

/// How many recipes boosting has.
pub const MOST_RECIPES: usize = 16;
const RECIPES: Range = Range(1.0, MOST_RECIPES as f64, "from 1 to 16");
/// Larger trees take long to look ahead in, and gain little by it.
pub const MOST_LOOKAHEAD_DEPTH: usize = 6;
/// More would be slower than a search of all.
pub const MOST_THRESHOLDS: usize = 16;
const THRESHOLDS: Range = Range(1.0, MOST_THRESHOLDS as f64, "from 1 to 16");

/// Makes a field and a row of [`Setting::ALL`] from each line.
macro_rules! settings {
    ($($(#[doc = $help:literal])+ $name:ident: $type:ty = $default:expr, $about:expr;)*) => {
        /// The settings of any learner. Those that it does not take must stay at their defaults.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Settings {
            $($(#[doc = $help])+ pub $name: $type,)*
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Setting {
            /// Every setting, in the order of the help.
            pub const ALL: &[Self] = &[$(Self {
                name: stringify!($name),
                help: concat!($($help),+).trim_ascii(),
                about: $about,
                get: |all| all.$name.words(),
                set: |all, words| Value::read(words).map(|value| all.$name = value),
            }),*];
        }
    };
}

settings! {
    /// The tree algorithm
    algorithm: Algorithm = Algorithm::Cart, About::name(&["cart", "id3", "c45"], Growth, TREES);

    /// The split criterion
    criterion: Option<String> = None, About::name(CRITERIA, Growth, TREES)
        .usually("gini or squared-error for cart, entropy for id3, gain-ratio for c45");

    /// Let id3 and c45 cut a numeric column into up to 8 intervals at one node
    multi_interval: bool = false, About::switch(Growth, TREES);

    /// The maximum depth; the root has depth 0
    max_depth: Option<usize> = None, About::count(Growth, ALL).in_boosting(FROM_1);

    /// The maximum number of leaves; the best splits are made first
    max_leaves: Option<usize> = None, About::count(Growth, ALL).within(FROM_1).in_boosting(FROM_2)
        .usually("31 in plain boosting");

    /// Grow a cart tree of up to depth 6 or 64 leaves as a whole, in place of one best split at a time
    lookahead: bool = false, About::switch(Growth, TREE);

    /// The minimum number of rows in a node that is split
    min_samples_split: Option<usize> = None, About::count(Growth, TREES).within(FROM_2);

    /// The minimum number of rows in a leaf
    min_samples_leaf: Option<usize> = None, About::count(Growth, ALL).within(FROM_1)
        .usually("1 for cart, 2 for c45; in plain boosting √rows / 3, from 1 to 20");

    /// The minimum share of the total weight in a leaf
    min_weight_fraction_leaf: Option<f64> = None, About::number(Growth, TREES)
        .within(Range(0.0, 0.5, "from 0 to 0.5"));

    /// The minimum score of a split, the ε of textbooks
    min_gain: Option<f64> = None, About::number(Growth, TREES);

    /// The minimum of a split's score times its node's share of the total weight
    min_impurity_decrease: Option<f64> = None, About::number(Growth, TREES);

    /// The penalty on a column of over 64 categories, as a multiple of what chance would gain
    level_charge: Option<f64> = None, About::number(Growth, ALL).usually("1.25");

    /// Hierarchical shrinkage: a split of this many rows has half its effect on the prediction
    shrink: Option<f64> = None, About::number(Growth, ALL).usually("0").idle_at("0");

    /// Monotonic constraint: the prediction, or the second class's probability, may only rise with
    /// these columns
    increasing: Vec<String> = Vec::new(), About::list("A,B", Growth, ALL).never_tried();

    /// Monotonic constraint: the prediction may only fall with these columns
    decreasing: Vec<String> = Vec::new(), About::list("A,B", Growth, ALL).never_tried();

    /// Calendar parts: also test each date's weekday, month, day of the month and time of day
    calendar: bool = true, About::switch(Growth, ALL).never_tried();

    /// The pruning method
    prune: Option<Pruner> = None, About::name(Pruner::VARIANTS, Pruning, TREES).idle_at("none")
        .usually("cost-complexity for a cart tree of 100 rows or more, error-based for a c45 tree");

    /// Cost-complexity: the price of a leaf. When training, `cv` chooses it by cross-validation, and
    /// `cv-1se` takes the smallest tree within a standard error of the best
    alpha: Option<AlphaRule> = None, About::number(Pruning, TREES).or(&["cv", "cv-1se"]).usually("cv");

    /// Cost-complexity: what the cost of a tree measures
    cost: Option<Cost> = None, About::name(&["impurity", "error"], Pruning, TREES).usually("impurity");

    /// Cost-complexity: the number of folds that choose α
    folds: Option<usize> = None, About::count(Pruning, TREES).usually("10").for_kept_models();

    /// Error-based: a lower confidence prunes more
    confidence: Option<f64> = None, About::number(Pruning, TREES).usually("0.25");

    /// Grow a random forest of this many trees, such as 100
    trees: Option<usize> = None, About::count(Forest, FOREST).within(FROM_1);

    /// How each tree samples its rows
    bootstrap: Option<Bootstrap> = None, About::name(Bootstrap::VARIANTS, Forest, FOREST)
        .usually("plain; none for extra trees").idle_at("none").idle_in_a_tree_at("plain");

    /// The number of rows that each tree draws, in place of a share
    sample_rows: Option<usize> = None, About::count(Forest, FOREST).without_flag();

    /// Weigh the rows that each tree has drawn so that its classes count equally
    balance_draws: bool = false, About::switch(Forest, FOREST).without_flag();

    /// Also measure permutation importances on the out-of-bag rows
    oob_importance: bool = false, About::switch(Forest, FOREST).for_kept_models();

    /// Keep the targets in a regression forest's leaves, so that it can predict quantiles
    keep_targets: bool = false, About::switch(Forest, FOREST).for_kept_models();

    /// The number of columns that each node draws; `all` is plain bagging
    max_features: Option<MaxFeatures> = None, About::count(Draws, ALL).or(&["sqrt", "third", "all"])
        .usually("sqrt in a classification forest, all in boosted regression, else third").idle_at("all");

    /// Try one random split in each drawn column, instead of searching for the best
    random_thresholds: bool = false, About::switch(Draws, ALL).with_flag("extra-trees");

    /// The share of the rows that each tree draws
    sample_fraction: Option<f64> = None, About::number(Draws, ENSEMBLES).within(POSITIVE)
        .in_boosting(SHARE).usually("1").idle_at("1");

    /// The loss to minimise; all but log-loss imply regression
    loss: Option<String> = None, About::name(LOSSES, Boosting, BOOSTING).never_tried()
        .usually("log-loss for classes, squared-error for numbers");

    /// The number that goes with the loss: a quantile, Tweedie's power or Huber's δ
    loss_parameter: Option<f64> = None, About::number(Boosting, BOOSTING).without_flag();

    /// The quantile to predict, between 0 and 1, or several that never cross; implies the quantile loss
    quantile: Vec<f64> = Vec::new(), About::list("X,Y", Boosting, BOOSTING).never_tried();

    /// The Tweedie power, between 1 and 2; implies the tweedie loss
    tweedie_power: Option<f64> = None, About::number(Boosting, BOOSTING).never_tried().usually("1.5");

    /// A column that is added to the raw score, and not learned from; predictions need it too
    offset: Option<String> = None, About::column(Boosting, BOOSTING).never_tried();

    /// The same for the logarithm of a column, such as the years insured; implies the poisson loss
    exposure: Option<String> = None, About::column(Boosting, BOOSTING).never_tried();

    /// Interaction constraint: columns that may meet on a path; repeat it for each group. Any other
    /// column acts alone. `pairs` lets any two meet
    interactions: Vec<List> = Vec::new(), About::lists("A,B|none|pairs", Boosting, BOOSTING).never_tried()
        .usually("all");

    /// A text column and then its categories from the lowest, so that it is split in that order and can
    /// be monotonic; repeat it for each column
    order: Vec<List> = Vec::new(), About::lists("COLUMN,A,B", Boosting, BOOSTING).never_tried();

    /// The number of rounds; `auto` chooses it by early stopping
    rounds: Rounds = Rounds::Auto, About::count(Boosting, BOOSTING).or(&["auto"]).within(FROM_1);

    /// Early stopping: the most rounds that are tried; makes the fit plain unless recipes are asked for
    max_rounds: Option<usize> = None, About::count(Boosting, BOOSTING).within(FROM_1).never_tried()
        .usually("500 / learning rate");

    /// Early stopping: the rounds without progress that end it
    patience: Option<usize> = None, About::count(Boosting, BOOSTING).within(FROM_1).never_tried()
        .usually("3 / learning rate");

    /// Early stopping: the least change that is progress
    tolerance: Option<f64> = None, About::number(Boosting, BOOSTING).never_tried()
        .usually("0 with a patience, else a small share of the loss");

    /// Early stopping: what the held-back rows are scored by
    metric: Option<String> = None, About::name(METRICS, Boosting, BOOSTING).never_tried().usually("loss");

    /// How many recipes race under early stopping; they fill in what no flag sets, and the best are
    /// blended. 1 is a plain fit
    recipes: Option<usize> = None, About::count(Boosting, BOOSTING).within(RECIPES)
        .usually("5, or 2 from 500,000 rows");

    /// Let recipes use the target statistics and counts of text columns
    statistics: bool = true, About::switch(Boosting, BOOSTING).never_tried();

    /// Let recipes use crosses: arithmetic on pairs of numeric columns, and statistics of pairs of
    /// text columns
    crosses: bool = true, About::switch(Boosting, BOOSTING).never_tried();

    /// One tree a round for all classes in a plain fit too, in place of one for each
    vector_leaves: bool = false, About::switch(Boosting, BOOSTING);

    /// The number of random splits to try in each drawn column; `all` searches for the best
    thresholds: Option<Thresholds> = None, About::count(Boosting, BOOSTING).or(&["all"])
        .within(THRESHOLDS).usually("all").idle_at("all");

    /// The factor on each tree's values; a lower one needs more rounds, and often scores better
    learning_rate: Option<f64> = None, About::number(Boosting, BOOSTING).within(POSITIVE)
        .usually("0.1");

    /// The L2 regularisation of leaf values, measured in rows
    l2: Option<f64> = None, About::number(Boosting, BOOSTING).usually("1");

    /// The maximum bins per numeric column; more, or `none` for exact thresholds, is much slower
    max_bins: Option<Bins> = None, About::count(Boosting, BOOSTING).or(&["none"]).within(FROM_2)
        .usually("255").idle_at("none");

    /// Make the classes count equally, or weight them as in bad=5; unnamed classes weigh 1
    class_weight: Option<ClassWeights> = None, About::list("balanced|CLASS=WEIGHT,…", General, ALL)
        .never_tried();

    /// The classification score on held-back rows
    score: Option<Metric> = None, About::name(&["brier", "accuracy"], General, TREES).never_tried()
        .usually("brier to choose α, accuracy for out-of-bag importances");

    /// The seed of every random draw
    seed: u64 = 0, About::count(General, ALL).never_tried();
}

/// Enough above 1 that a column of noise seldom gets through by luck.
const USUAL_LEVEL_CHARGE: f64 = 1.25;

impl Settings {
    /// The `level_charge` that applies.
    pub fn charge(&self) -> f64 {
        self.level_charge.unwrap_or(USUAL_LEVEL_CHARGE)
    }

    /// Whether boosting has a race of recipes, unless its rounds are added to a model.
    pub fn races(&self) -> bool {
        self.rounds == Rounds::Auto && self.recipes.map_or(self.max_rounds.is_none(), |it| it > 1)
    }

    /// Whether no path has more than two tests.
    pub fn has_small_trees(&self) -> bool {
        self.max_depth.is_some_and(|it| it < 3) || self.max_leaves.is_some_and(|it| it < 4)
    }

    pub(crate) fn fold_count(&self) -> usize {
        self.folds.unwrap_or(Alpha::DEFAULT_FOLDS)
    }
}
