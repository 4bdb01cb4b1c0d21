//! Settings from Python as a tree or forest learner.

use dt_ensemble::{Bootstrap, ForestLearner};
use dt_tree::{Alpha, ClassWeights, Cost, Criterion, Metric, Pruning, TreeLearner};
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::pool;
use crate::training::{ClassLabel, Training};

/// `dt_trees._settings.TreeSettings`. `None` leaves a setting to the algorithm.
#[derive(FromPyObject)]
struct TreeSettings {
    algorithm: String,
    criterion: Option<String>,
    max_depth: Option<usize>,
    max_leaves: Option<usize>,
    min_samples_split: Option<usize>,
    min_samples_leaf: Option<usize>,
    min_weight_fraction_leaf: Option<f64>,
    min_impurity_decrease: Option<f64>,
    level_charge: Option<f64>,
    max_features: Option<usize>,
    random_thresholds: bool,
    increasing: Vec<String>,
    decreasing: Vec<String>,
    balanced: bool,
    class_weights: Option<Vec<(ClassLabel, f64)>>,
    pruning: Option<String>,
    alpha: Option<f64>,
    shrink: f64,
    scores_by_accuracy: bool,
    seed: u64,
}

/// `dt_trees._settings.ForestSettings`.
#[derive(FromPyObject)]
struct ForestSettings {
    trees: usize,
    bootstrap: bool,
    sample_rows: Option<usize>,
    keep_targets: bool,
}

pub(crate) trait Builder: Sized {
    /// Calls a builder's method if there is a value for it.
    fn given<T>(self, value: Option<T>, method: fn(Self, T) -> Self) -> Self {
        value.into_iter().fold(self, method)
    }
}

impl Builder for TreeLearner {}
impl Builder for ForestLearner {}

pub(crate) fn class_weights(
    given: Option<&[(ClassLabel, f64)]>,
    balanced: bool,
) -> Option<ClassWeights> {
    match given {
        Some(given) => Some(ClassWeights::given(given.iter().map(|(label, by)| (label, *by)))),
        None => balanced.then_some(ClassWeights::Balanced),
    }
}

impl TreeSettings {
    fn learner(&self) -> Result<TreeLearner> {
        let criterion = self.criterion.as_deref().map(str::parse::<Criterion>).transpose()?;
        let weights = class_weights(self.class_weights.as_deref(), self.balanced);
        Ok(TreeLearner::new(self.algorithm.parse()?)
            .random_thresholds(self.random_thresholds)
            .increasing(&self.increasing)
            .decreasing(&self.decreasing)
            .shrink(self.shrink)
            .seed(self.seed)
            .given(criterion, TreeLearner::criterion)
            .given(self.max_depth, TreeLearner::max_depth)
            .given(self.max_leaves, TreeLearner::max_leaves)
            .given(self.max_features, TreeLearner::max_features)
            .given(self.min_samples_split, TreeLearner::min_samples_split)
            .given(self.min_samples_leaf, TreeLearner::min_samples_leaf)
            .given(self.min_weight_fraction_leaf, TreeLearner::min_weight_fraction_leaf)
            .given(self.min_impurity_decrease, TreeLearner::min_impurity_decrease)
            .given(self.level_charge, TreeLearner::level_charge)
            .given(self.scores_by_accuracy.then_some(Metric::Accuracy), TreeLearner::score)
            .given(weights, TreeLearner::class_weight)
            .given(self.pruning()?, TreeLearner::prune))
    }

    fn pruning(&self) -> Result<Option<Pruning>> {
        let Some(name) = &self.pruning else { return Ok(None) };
        Ok(Some(match name.as_str() {
            "none" => Pruning::None,
            "cost-complexity" => {
                self.alpha.map_or_else(Pruning::cross_validated, Pruning::cost_complexity)
            }
            "cost-complexity-1se" => {
                let alpha = Alpha::OneStandardError { folds: Alpha::DEFAULT_FOLDS };
                Pruning::CostComplexity { alpha, cost: Cost::Impurity }
            }
            "reduced-error" => Pruning::reduced_error(),
            "error-based" => Pruning::error_based(),
            _ => return Err(PyValueError::new_err(format!("there is no pruner {name:?}")).into()),
        }))
    }
}

/// Grows a tree, or a forest if it has a forest's settings.
#[pyclass(frozen, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Learner {
    tree: TreeLearner,
    forest: Option<ForestLearner>,
}

#[pymethods]
impl Learner {
    #[new]
    #[pyo3(signature = (tree, forest = None, shard = None))]
    fn new(
        tree: TreeSettings,
        forest: Option<ForestSettings>,
        shard: Option<(usize, usize)>,
    ) -> Result<Self> {
        let tree = tree.learner()?;
        let forest =
            forest.map(|ForestSettings { trees, bootstrap, sample_rows, keep_targets }| {
                let (first, end) = shard.unwrap_or((0, trees));
                ForestLearner::new(tree.clone())
                    .trees(trees)
                    .shard(first..end)
                    .bootstrap(if bootstrap { Bootstrap::Plain } else { Bootstrap::None })
                    .oob_score(false)
                    .keep_targets(keep_targets)
                    .given(sample_rows, ForestLearner::sample_rows)
            });
        Ok(Self { tree, forest })
    }

    #[pyo3(signature = (training, threads, report = None))]
    fn fit(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        threads: usize,
        report: Option<Py<PyAny>>,
    ) -> Result<Model> {
        let dataset = training.dataset()?;
        pool::run_reporting(py, threads, report.as_ref(), |observer| {
            let data = dataset()?;
            Ok(Model(match &self.forest {
                Some(forest) => forest.fit_observed(&data, observer)?.into(),
                None => self.tree.fit_observed(&data, observer)?.into(),
            }))
        })
    }

    /// The forest with its out-of-bag score on record, and the predictions behind that score.
    fn out_of_bag<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        training: Training<'_>,
        threads: usize,
    ) -> Result<(Model, Bound<'py, PyArray2<f64>>)> {
        let learner = self.forest.as_ref().ok_or_else(|| Model::is_not("a forest"))?;
        let dataset = training.dataset()?;
        let (model, predictions) = pool::run(py, threads, |_| {
            let out_of_bag = learner.out_of_bag(model.as_forest()?, &dataset()?)?;
            let mut record = model.0.record().clone();
            record.scores.extend(out_of_bag.scores());
            Ok((model.0.clone().with_record(record)?, out_of_bag.into_predictions()))
        })?;
        Ok((Model(model), predictions.into_pyarray(py)))
    }
}
