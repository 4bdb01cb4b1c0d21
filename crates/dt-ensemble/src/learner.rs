use std::ops::Range;

use dt_core::{Error, Result, Task, limits};
use dt_tree::{MaxFeatures, Pruning, TreeLearner};

use crate::Bootstrap;
use crate::sampling::{Purpose, SampleSize, Sampler, Sampling};

/// Grows a forest. By default it is a random forest of 100 trees, with an out-of-bag score.
///
/// Settings are checked when it is [fitted](Self::fit). Tree `i` depends only on the data, the
/// settings, the seed and `i`, and never on the number of threads.
#[derive(Clone, Debug)]
#[must_use]
pub struct ForestLearner {
    tree: TreeLearner,
    pub(crate) trees: usize,
    shard: Option<Range<usize>>,
    bootstrap: Option<Bootstrap>,
    size: SampleSize,
    pub(crate) scores_out_of_bag: bool,
    pub(crate) permutes: bool,
    pub(crate) keeps_targets: bool,
    pub(crate) balances_draws: bool,
}

impl Default for ForestLearner {
    /// A random forest of CART trees.
    fn default() -> Self {
        Self::new(TreeLearner::cart())
    }
}

impl ForestLearner {
    /// A forest of the trees that `tree` grows, with two differences from a single tree. Unless
    /// `tree` says otherwise they are not pruned, and each node searches √p of the p columns for
    /// classes and p/3 for numbers.
    pub fn new(tree: TreeLearner) -> Self {
        Self {
            tree,
            trees: 100,
            shard: None,
            bootstrap: None,
            size: SampleSize::Fraction(1.0),
            scores_out_of_bag: true,
            permutes: false,
            keeps_targets: false,
            balances_draws: false,
        }
    }

    /// The number of trees.
    pub fn trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// Decides every draw. By default it is the tree learner's.
    pub fn seed(self, seed: u64) -> Self {
        Self { tree: self.tree.seed(seed), ..self }
    }

    /// How many columns each node searches. All of them is plain bagging.
    pub fn max_features(self, max_features: impl Into<MaxFeatures>) -> Self {
        Self { tree: self.tree.max_features(max_features), ..self }
    }

    /// Extremely randomised trees: one random split is tried in each searched column, and there
    /// is no bootstrap unless one is named.
    pub fn extra_trees(self, extra_trees: bool) -> Self {
        Self { tree: self.tree.random_thresholds(extra_trees), ..self }
    }

    /// How each tree's rows are drawn.
    pub fn bootstrap(self, bootstrap: Bootstrap) -> Self {
        Self { bootstrap: Some(bootstrap), ..self }
    }

    /// Each tree draws this share of the rows that it otherwise would, and at least one.
    pub fn sample_fraction(self, fraction: f64) -> Self {
        Self { size: SampleSize::Fraction(fraction), ..self }
    }

    /// Each tree draws this many rows. It replaces a [fraction](Self::sample_fraction).
    pub fn sample_rows(self, rows: usize) -> Self {
        Self { size: SampleSize::Rows(rows), ..self }
    }

    /// Whether the record gets an out-of-bag score, where the draws leave rows out and those are
    /// no counts, and have no groups or times. It does by default; without it, fitting is a little faster.
    pub fn oob_score(self, oob_score: bool) -> Self {
        Self { scores_out_of_bag: oob_score, ..self }
    }

    /// Whether to measure the forest's
    /// [out-of-bag importances](dt_model::Model::oob_importances): the accuracy or R² that
    /// each tree loses on the rows that it did not draw when a column is shuffled among them. If
    /// the trees' [score](TreeLearner::score) is the Brier score, it is the rise in that.
    pub fn oob_importance(self, oob_importance: bool) -> Self {
        Self { permutes: oob_importance, ..self }
    }

    /// Whether each tree of numbers keeps the targets of the rows that it drew, so that the forest
    /// can [predict quantiles](dt_model::Model::predict_quantiles).
    pub fn keep_targets(self, keep_targets: bool) -> Self {
        Self { keeps_targets: keep_targets, ..self }
    }

    /// Grows only this range of the [trees](Self::trees), to be [merged](crate::merge) with the
    /// others later.
    pub fn shard(self, trees: Range<usize>) -> Self {
        Self { shard: Some(trees), ..self }
    }

    /// The numbers of the trees to grow.
    pub(crate) fn range(&self) -> Result<Range<usize>> {
        if self.trees == 0 {
            return Err(Error::setting("trees", "must be at least 1"));
        }
        Error::check_limit("trees", self.trees, limits::TREES)?;
        let range = self.shard.clone().unwrap_or(0..self.trees);
        if range.is_empty() || range.end > self.trees {
            let problem = format!("must be some of the {} trees, but is {range:?}", self.trees);
            return Err(Error::setting("shard", problem));
        }
        Ok(range)
    }

    pub(crate) fn sampling(&self) -> Sampling {
        let usual =
            if self.tree.has_random_thresholds() { Bootstrap::None } else { Bootstrap::Plain };
        let bootstrap = self.bootstrap.unwrap_or(usual);
        Sampling { bootstrap, size: self.size, seed: self.tree.chosen_seed() }
    }
}

/// What a tuner needs to know of a learner.
#[doc(hidden)]
impl ForestLearner {
    pub fn tree(&self) -> &TreeLearner {
        &self.tree
    }

    pub fn map_tree(self, change: impl FnOnce(TreeLearner) -> TreeLearner) -> Self {
        Self { tree: change(self.tree), ..self }
    }

    /// The same trees, without the work that changes no prediction.
    pub fn bare(self) -> Self {
        self.oob_score(false).oob_importance(false).keep_targets(false)
    }

    pub fn tree_count(&self) -> usize {
        self.trees
    }

    /// As [`TreeLearner::gives`]. Extra trees are also settled by what needs the bootstrap, which
    /// they would turn off.
    pub fn gives(&self, setting: &str) -> bool {
        let is_part = matches!(self.size, SampleSize::Fraction(..=1.0));
        let needs_bootstrap = self.bootstrap.is_none() && (self.permutes || !is_part);
        self.tree.gives(setting) || setting == "random_thresholds" && needs_bootstrap
    }

    /// The tree learner, with a forest's defaults for what it leaves open.
    pub fn tree_learner(&self, task: Task) -> TreeLearner {
        let columns = match task {
            Task::Classification => MaxFeatures::Sqrt,
            Task::Regression => MaxFeatures::Third,
        };
        let takes_draws = self.sampling().bootstrap != Bootstrap::None;
        self.tree.clone().with_defaults(columns, Pruning::None).taking_draws(takes_draws)
    }
}

/// What scikit-learn's forests offer besides.
#[doc(hidden)]
impl ForestLearner {
    /// Whether each tree weighs the rows that it drew so that its classes count equally.
    pub fn balance_draws(self, balances_draws: bool) -> Self {
        Self { balances_draws, ..self }
    }

    /// For each tree, the weights that it draws from rows of these `weights`.
    pub fn draws<'a>(
        &self,
        weights: &'a [f64],
    ) -> Result<impl Iterator<Item = Vec<f64>> + use<'a>> {
        let sampler = Sampler::new(self.sampling(), &[], weights)?;
        Ok(self.range()?.map(move |tree| sampler.draw(tree).into_owned()))
    }

    /// The seed with which a single tree grows as this one of the forest, given its draw.
    pub fn seed_of_tree(&self, tree: usize) -> u64 {
        self.sampling().seed_of(tree, Purpose::Growth)
    }
}
