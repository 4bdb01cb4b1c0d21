//! Fits by the settings that Python gives.

use std::iter::repeat_n;

use dt_boost::BoostLearner;
use dt_core::Dataset;
use dt_core::internal::reserved;
use dt_ensemble::ForestLearner;
use dt_ensemble::internal::extend;
use dt_model::Joint;
use dt_tree::TreeLearner;
use dt_tree::internal::Settings;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::Result;
use crate::hooks::{Calls, Following, Hooks};
use crate::model::Model;
use crate::numbering::rows_in_nodes;
use crate::training::Training;
use crate::{cluster, pool, settings};

type RowsInNodes = Py<PyArray1<isize>>;

#[derive(FromPyObject)]
enum Size {
    Rows(usize),
    Fraction(f64),
}

/// The settings of a tree, a forest or boosting, and the `shard` of a forest's trees to grow.
#[pyclass(frozen, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Learner {
    settings: Settings,
    shard: Option<(usize, usize)>,
}

#[pymethods]
impl Learner {
    #[new]
    #[pyo3(signature = (settings, shard = None))]
    fn new(settings: &Bound<'_, PyDict>, shard: Option<(usize, usize)>) -> Result<Self> {
        Ok(Self { settings: settings::read(settings)?, shard })
    }

    /// A new boosted model, or the `earlier` one with more rounds. The validation rows are given, or
    /// are a share of the training rows. The `work` has so many threads, and is reported to a function.
    fn fit_boosted(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        validation: (Option<Training<'_>>, Option<f64>),
        earlier: Option<&Model>,
        hooks: Hooks,
        work: (usize, Py<PyAny>),
    ) -> Result<Model> {
        let (rows, share) = (training.view(earlier)?, validation.1);
        let validation = validation.0.as_ref().map(|it| it.view(earlier)).transpose()?;
        let earlier = earlier.map(Model::as_boosted).transpose()?;
        let ((threads, report), calls) = (work, Calls::new(hooks));
        let fitted = pool::run_reporting(py, threads, Some(&report), |observer| {
            let (data, validation) = match share {
                Some(share) => rows
                    .dataset()?
                    .split(share, self.settings.seed)
                    .map(|it| (Some(it.0), Some(it.1)))?,
                None => (None, validation.map(|it| it.dataset()).transpose()?),
            };
            let learner = calls.equip(BoostLearner::of(self.settings.clone(), validation));
            let following = &Following { observer, calls: &calls };
            if data.is_none() && earlier.is_none() && !calls.has_cluster() && rows.has_batches() {
                return Ok(Model::of(learner.fit_source(&rows, following)?));
            }
            let data = data.map_or_else(|| rows.dataset(), Ok)?;
            let data = data.observed(following);
            Ok(Model::of(match earlier {
                Some(earlier) => learner.add_rounds(earlier, data),
                None if calls.has_cluster() => {
                    learner.fit_away(data, &cluster::census_of(&calls)?, &calls)
                }
                None => learner.fit(data),
            }?))
        });
        calls.finish(py)?;
        fitted
    }

    /// Refuses the settings of boosting that do not work on a cluster.
    fn check_for_workers(&self) -> Result<()> {
        Ok(BoostLearner::of(self.settings.clone(), None).check_for_workers()?)
    }

    /// A weighted tree comes with the number of rows in each node.
    fn fit_tree(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        threads: usize,
    ) -> Result<(Model, Option<RowsInNodes>)> {
        let rows = training.view(None)?;
        let (joint, counts) = pool::run(py, threads, |observer| {
            let data = rows.dataset()?;
            let joint = self.tree().fit_joint(data.observed(observer))?;
            let counts = rows_in_nodes(&joint.models()[0], &data)?;
            Ok((joint, counts))
        })?;
        let counts = counts.map(|it| it.into_pyarray(py).unbind());
        Ok((Model(joint), counts))
    }

    /// A new forest, or the `earlier` one with this shard after its trees.
    #[pyo3(signature = (training, threads, report = None, earlier = None))]
    fn fit_forest(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        threads: usize,
        report: Option<Py<PyAny>>,
        earlier: Option<&Model>,
    ) -> Result<Model> {
        let (learner, rows) = (self.forest(), training.view(earlier)?);
        pool::run_reporting(py, threads, report.as_ref(), |observer| {
            let fit = |data: Dataset| learner.fit_joint(data.observed(observer)).map(Model);
            let Some(earlier) = earlier else { return Ok(fit(rows.dataset()?)?) };
            let later = fit(in_terms_of(earlier, rows.dataset()?)?)?;
            Model::combined([earlier, &later].into_iter(), extend)
        })
    }

    /// The forest with its out-of-bag scores on record, and each target's predictions behind them.
    fn out_of_bag<'py>(
        &self,
        py: Python<'py>,
        model: &Model,
        training: Training<'_>,
        threads: usize,
    ) -> Result<(Model, Vec<Bound<'py, PyArray2<f64>>>)> {
        let (learner, rows) = (self.forest(), training.view(Some(model))?);
        let (models, trees) = (model.0.models(), model.0.whole().trees());
        let (joint, each) = pool::run(py, threads, |_| {
            let each = learner.out_of_bag_of_each(models, trees, &rows.dataset()?)?;
            let scored = models.iter().zip(&each).map(|(model, out_of_bag)| {
                let mut record = model.record().clone();
                record.scores = out_of_bag.scores().into();
                model.clone().with_record(record)
            });
            Ok((Joint::new(scored.collect::<dt_core::Result<_>>()?)?, each))
        })?;
        Ok((
            Model(joint),
            each.into_iter().map(|it| it.into_predictions().into_pyarray(py)).collect(),
        ))
    }

    /// For each tree of a `shard`, the rows that its bootstrap draws from those of these weights.
    #[staticmethod]
    fn draws<'py>(
        py: Python<'py>,
        seed: u64,
        size: Size,
        shard: (usize, usize),
        weights: PyReadonlyArray1<'_, f64>,
    ) -> Result<Vec<Bound<'py, PyArray1<i32>>>> {
        let forest = ForestLearner::default().seed(seed).trees(shard.1).shard(shard.0..shard.1);
        let (forest, each) = match size {
            Size::Rows(rows) => (forest.sample_rows(rows), rows),
            Size::Fraction(share) => (forest.sample_fraction(share), weights.as_array().len()),
        };
        let rows = |times: Vec<f64>| {
            let mut rows = reserved(&[(times.iter().sum::<f64>() as usize, "drawn rows")])?;
            (0..).zip(times).for_each(|(row, times)| rows.extend(repeat_n(row, times as usize)));
            Ok(rows.into_pyarray(py))
        };
        let weights = weights.as_array().to_vec();
        reserved::<i32>(&[(shard.1 - shard.0, "trees"), (each, "drawn rows")])?;
        forest.draws(&weights)?.map(rows).collect()
    }

    /// The weight that counts as one row among these.
    #[staticmethod]
    fn unit_weight(weights: PyReadonlyArray1<'_, f64>) -> f64 {
        dt_core::internal::unit_of(&weights.as_array().to_vec())
    }

    #[staticmethod]
    fn balancing(totals: Vec<f64>) -> Vec<f64> {
        dt_tree::ClassWeights::balancing(&totals)
    }

    #[staticmethod]
    fn seed_of_tree(seed: u64, tree: usize) -> u64 {
        ForestLearner::default().seed(seed).seed_of_tree(tree)
    }
}

impl Learner {
    fn tree(&self) -> TreeLearner {
        TreeLearner::of(self.settings.clone(), None)
    }

    fn forest(&self) -> ForestLearner {
        let forest = ForestLearner::new(self.tree()).oob_score(false);
        self.shard.into_iter().fold(forest, |forest, (first, end)| forest.shard(first..end))
    }
}

/// The rows under the columns and classes of an `earlier` model, with the categories of both.
fn in_terms_of(earlier: &Model, data: Dataset) -> dt_core::Result<Dataset> {
    let parts = data.by_target()?.into_iter().zip(earlier.0.models());
    let mut parts = parts.map(|(part, model)| part.with_schema(&model.widened_schema(&part)?));
    let Some(first) = parts.next() else { return Ok(data) };
    parts.try_fold(first?, |all, part| {
        part.and_then(|part| all.and_target(part.schema().target_name(), part.target().clone()))
    })
}
