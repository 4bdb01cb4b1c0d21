//! Settings from Python as a tree or forest learner.

use std::iter::repeat_n;

use dt_core::Dataset;
use dt_core::internal::reserved;
use dt_ensemble::internal::extend;
use dt_ensemble::{Bootstrap, ForestLearner};
use dt_tree::{Alpha, ClassWeights, Cost, Criterion, Metric, Pruning, TreeLearner};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::numbering::rows_in_nodes;
use crate::pool;
use crate::training::{ClassLabel, Training};

type RowsInNodes = Py<PyArray1<isize>>;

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
    balances_draws: bool,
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
        let forest = forest.map(
            |ForestSettings { trees, bootstrap, sample_rows, keep_targets, balances_draws }| {
                let (first, end) = shard.unwrap_or((0, trees));
                ForestLearner::new(tree.clone())
                    .trees(trees)
                    .shard(first..end)
                    .bootstrap(if bootstrap { Bootstrap::Plain } else { Bootstrap::None })
                    .oob_score(false)
                    .keep_targets(keep_targets)
                    .balance_draws(balances_draws)
                    .given(sample_rows, ForestLearner::sample_rows)
            },
        );
        Ok(Self { tree, forest })
    }

    /// The model of each target. A weighted tree comes with the number of rows in each node.
    fn fit_tree(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        threads: usize,
    ) -> Result<(Vec<Model>, Option<RowsInNodes>)> {
        let dataset = training.dataset(None)?;
        let (joint, counts) = pool::run(py, threads, |observer| {
            let data = dataset()?;
            let joint = self.tree.fit_joint_observed(&data, observer)?;
            let counts = rows_in_nodes(&joint.models()[0], &data)?;
            Ok((joint, counts))
        })?;
        let counts = counts.map(|it| it.into_pyarray(py).unbind());
        Ok((joint.into_models().into_iter().map(Model).collect(), counts))
    }

    /// The model of each target: a new forest, or the `earlier` one with this shard after its trees.
    #[pyo3(signature = (training, threads, report = None, earlier = Vec::new()))]
    fn fit_forest(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        threads: usize,
        report: Option<Py<PyAny>>,
        earlier: Vec<Py<Model>>,
    ) -> Result<Vec<Model>> {
        let (learner, dataset) = (self.forest()?, training.dataset(earlier.first().map(Py::get))?);
        pool::run_reporting(py, threads, report.as_ref(), |observer| {
            let earlier = Vec::from_iter(earlier.iter().map(Py::get));
            let later =
                learner.fit_joint_observed(&in_terms_of(&earlier, dataset()?)?, observer)?;
            let later = later.into_models().into_iter().map(Model);
            if earlier.is_empty() {
                return Ok(later.collect());
            }
            let whole = |(earlier, later): (&Model, Model)| {
                Ok(Model(extend(earlier.as_forest()?.clone(), later.as_forest()?.clone())?.into()))
            };
            earlier.into_iter().zip(later).map(whole).collect()
        })
    }

    /// For each target: its forest with the out-of-bag score on record, and the predictions behind that.
    fn out_of_bag<'py>(
        &self,
        py: Python<'py>,
        models: Vec<Py<Model>>,
        training: Training<'_>,
        threads: usize,
    ) -> Result<Vec<(Model, Bound<'py, PyArray2<f64>>)>> {
        let (learner, dataset) = (self.forest()?, training.dataset(models.first().map(Py::get))?);
        let each = pool::run(py, threads, |_| {
            let scored = |(model, data): (&Py<Model>, Dataset)| {
                let (model, forest) = (&model.get().0, model.get().as_forest()?);
                let out_of_bag = learner.out_of_bag(forest, &data)?;
                let mut record = model.record().clone();
                record.scores = out_of_bag.scores().into();
                Ok((Model(model.clone().with_record(record)?), out_of_bag.into_predictions()))
            };
            models.iter().zip(dataset()?.by_target()?).map(scored).collect::<Result<Vec<_>>>()
        })?;
        Ok(each.into_iter().map(|(model, answers)| (model, answers.into_pyarray(py))).collect())
    }

    /// For each tree of a `shard`, the rows that its bootstrap draws from those of these weights.
    #[staticmethod]
    fn draws<'py>(
        py: Python<'py>,
        seed: u64,
        sample_rows: Option<usize>,
        shard: (usize, usize),
        weights: PyReadonlyArray1<'_, f64>,
    ) -> Result<Vec<Bound<'py, PyArray1<i32>>>> {
        let forest = ForestLearner::default().seed(seed).trees(shard.1).shard(shard.0..shard.1);
        let forest = forest.given(sample_rows, ForestLearner::sample_rows);
        let rows = |times: Vec<f64>| {
            let mut rows = reserved(&[(times.iter().sum::<f64>() as usize, "drawn rows")])?;
            (0..).zip(times).for_each(|(row, times)| rows.extend(repeat_n(row, times as usize)));
            Ok(rows.into_pyarray(py))
        };
        let weights = weights.as_array().to_vec();
        let each = sample_rows.unwrap_or(weights.len());
        reserved::<i32>(&[(shard.1 - shard.0, "trees"), (each, "drawn rows")])?;
        forest.draws(&weights)?.map(rows).collect()
    }

    #[staticmethod]
    fn seed_of_tree(seed: u64, tree: usize) -> u64 {
        ForestLearner::default().seed(seed).seed_of_tree(tree)
    }
}

impl Learner {
    fn forest(&self) -> Result<&ForestLearner> {
        self.forest.as_ref().ok_or_else(|| Model::is_not("a forest"))
    }
}

/// The rows under the columns and classes of any `earlier` models, with the categories of both.
fn in_terms_of(earlier: &[&Model], data: Dataset) -> dt_core::Result<Dataset> {
    let parts = data.by_target()?.into_iter().zip(earlier);
    let mut parts = parts.map(|(part, model)| part.with_schema(&model.0.widened_schema(&part)?));
    let Some(first) = parts.next() else { return Ok(data) };
    parts.try_fold(first?, |all, part| {
        part.and_then(|part| all.and_target(part.schema().target_name(), part.target().clone()))
    })
}
