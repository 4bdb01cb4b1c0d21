use std::ops::Range;

use dt_core::{Dataset, Error, Result, Task, limits};
use dt_tree::internal::{Axis, Settings};
use dt_tree::{Algorithm, MaxFeatures, TreeLearner};
use serde::{Deserialize, Serialize};

use crate::Bootstrap;
use crate::sampling::{Purpose, SampleSize, Sampler, Sampling};

const USUAL_TREES: usize = 100;

/// Grows a forest. By default it is a random forest of 100 trees, with an out-of-bag score.
///
/// Settings are checked when it is [fitted](Self::fit). Tree `i` depends only on the data, the
/// settings, the seed and `i`, and never on the number of threads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct ForestLearner {
    /// Its settings are also the forest's.
    #[doc(hidden)]
    pub tree: TreeLearner,
    shard: Option<Range<usize>>,
    pub(crate) oob_score: bool,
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
        let tree = tree.with(|it| it.trees = it.trees.or(Some(USUAL_TREES)));
        Self { tree, shard: None, oob_score: true }
    }

    /// The number of trees.
    pub fn trees(self, trees: usize) -> Self {
        self.with(|it| it.trees = Some(trees))
    }

    /// Decides every draw. By default it is the tree learner's.
    pub fn seed(self, seed: u64) -> Self {
        Self { tree: self.tree.seed(seed), ..self }
    }

    /// How many columns each node searches. All of them is plain bagging.
    pub fn max_features(self, max_features: impl Into<MaxFeatures>) -> Self {
        Self { tree: self.tree.max_features(max_features), ..self }
    }

    /// As [`TreeLearner::calendar`].
    pub fn calendar(self, calendar: bool) -> Self {
        Self { tree: self.tree.calendar(calendar), ..self }
    }

    /// Extremely randomised trees: one random split is tried in each searched column, and there
    /// is no bootstrap unless one is named.
    pub fn extra_trees(self, extra_trees: bool) -> Self {
        Self { tree: self.tree.random_thresholds(extra_trees), ..self }
    }

    /// How each tree's rows are drawn.
    pub fn bootstrap(self, bootstrap: Bootstrap) -> Self {
        self.with(|it| it.bootstrap = Some(bootstrap))
    }

    /// Each tree draws this share of the rows that it otherwise would, and at least one.
    pub fn sample_fraction(self, fraction: f64) -> Self {
        self.with(|it| (it.sample_fraction, it.sample_rows) = (Some(fraction), None))
    }

    /// Each tree draws this many rows. It replaces a [fraction](Self::sample_fraction).
    pub fn sample_rows(self, rows: usize) -> Self {
        self.with(|it| (it.sample_fraction, it.sample_rows) = (None, Some(rows)))
    }

    /// Whether the record gets an out-of-bag score, where the draws leave rows out and those are
    /// no counts, and have no groups or times. It does by default; without it, fitting is a little faster.
    pub fn oob_score(self, oob_score: bool) -> Self {
        Self { oob_score, ..self }
    }

    /// Whether to measure the forest's
    /// [out-of-bag importances](dt_model::Model::oob_importances): the accuracy or R² that
    /// each tree loses on the rows that it did not draw when a column is shuffled among them. If
    /// the trees' [score](TreeLearner::score) is the Brier score, it is the rise in that.
    pub fn oob_importance(self, oob_importance: bool) -> Self {
        self.with(|it| it.oob_importance = oob_importance)
    }

    /// Whether each tree of numbers keeps the targets of the rows that it drew, so that the forest
    /// can [predict quantiles](dt_model::Model::predict_quantiles).
    pub fn keep_targets(self, keep_targets: bool) -> Self {
        self.with(|it| it.keep_targets = keep_targets)
    }

    /// Grows only this range of the [trees](Self::trees), to be [merged](crate::merge) with the
    /// others later.
    pub fn shard(self, trees: Range<usize>) -> Self {
        Self { shard: Some(trees), ..self }
    }

    /// The numbers of the trees to grow.
    pub(crate) fn range(&self) -> Result<Range<usize>> {
        let trees = self.tree_count();
        Error::check_limit("trees", trees, limits::TREES)?;
        let range = self.shard.clone().unwrap_or(0..trees);
        if range.is_empty() || range.end > trees {
            let problem = format!("must be some of the {trees} trees, but is {range:?}");
            return Err(Error::setting("shard", problem));
        }
        Ok(range)
    }

    pub(crate) fn sampling(&self) -> Sampling {
        let it = &self.tree.settings;
        let share = SampleSize::Fraction(it.sample_fraction.unwrap_or(1.0));
        Sampling {
            bootstrap: it.draws(),
            size: it.sample_rows.map_or(share, SampleSize::Rows),
            seed: it.seed,
        }
    }

    fn with(self, change: impl FnOnce(&mut Settings)) -> Self {
        Self { tree: self.tree.with(change), ..self }
    }
}

#[doc(hidden)]
impl ForestLearner {
    /// The same trees, without the work that changes no prediction.
    pub fn bare(self) -> Self {
        self.oob_score(false).oob_importance(false).keep_targets(false)
    }

    pub fn tree_count(&self) -> usize {
        self.tree.settings.trees.unwrap_or(USUAL_TREES)
    }

    fn columns(&self, task: Task) -> MaxFeatures {
        let usual = if task == Task::Regression { MaxFeatures::Third } else { MaxFeatures::Sqrt };
        self.tree.settings.max_features.unwrap_or(usual)
    }

    /// The tree learner, with a forest's defaults for what it leaves open.
    pub fn tree_learner(&self, task: Task) -> TreeLearner {
        self.clone().trees(self.tree_count()).max_features(self.columns(task)).tree
    }

    /// What the usual search tries.
    pub fn search_space(&self, data: &Dataset) -> Result<Vec<Axis>> {
        let (it, columns) = (&self.tree.settings, data.schema().width());
        // Extra trees would turn off the bootstrap, which these need.
        let is_part = matches!(self.sampling().size, SampleSize::Fraction(..=1.0));
        let needs_bootstrap = it.bootstrap.is_none() && (it.oob_importance || !is_part);
        let may_be_random = it.algorithm == Algorithm::Cart && !needs_bootstrap;
        let usual = self.columns(data.task()).of(columns)?;
        let more = Some((2 * usual).min(columns)).filter(|&more| more > usual);
        Ok(it.open([
            ("random_thresholds", Vec::from_iter(may_be_random.then(|| true.to_string()))),
            ("max_features", Vec::from_iter(more.map(|more| more.to_string()))),
            ("min_samples_leaf", vec!["5".into()]),
        ]))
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
