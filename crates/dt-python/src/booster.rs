//! Settings from Python as a boosting learner.

use dt_boost::loss::{Quantile, Tweedie};
use dt_boost::{AnyLoss, BoostLearner, Rounds};
use pyo3::prelude::*;

use crate::error::Result;
use crate::learner::{Builder, class_weights};
use crate::model::Model;
use crate::pool;
use crate::training::{ClassLabel, Training};

/// `dt_trees._boost_settings.BoostSettings`. `None` leaves a setting to the learner.
#[derive(FromPyObject)]
struct BoostSettings {
    loss: String,
    loss_parameter: Option<f64>,
    rounds: Option<usize>,
    validation_fraction: Option<f64>,
    learning_rate: Option<f64>,
    l2: Option<f64>,
    max_leaves: Option<usize>,
    max_depth: Option<usize>,
    min_samples_leaf: Option<usize>,
    max_features: Option<usize>,
    sample_fraction: Option<f64>,
    random_thresholds: Option<bool>,
    max_bins: Option<usize>,
    is_exact: bool,
    level_charge: Option<f64>,
    increasing: Vec<String>,
    decreasing: Vec<String>,
    balanced: bool,
    class_weights: Option<Vec<(ClassLabel, f64)>>,
    seed: u64,
}

impl Builder for BoostLearner {}

impl BoostSettings {
    fn learner(&self) -> Result<BoostLearner> {
        let weights = class_weights(self.class_weights.as_deref(), self.balanced);
        Ok(BoostLearner::new()
            .loss(self.loss()?)
            .rounds(self.rounds.map_or(Rounds::Auto, Rounds::Count))
            .increasing(&self.increasing)
            .decreasing(&self.decreasing)
            .seed(self.seed)
            .given(self.learning_rate, BoostLearner::learning_rate)
            .given(self.l2, BoostLearner::l2)
            .given(self.max_leaves, BoostLearner::max_leaves)
            .given(self.max_depth, BoostLearner::max_depth)
            .given(self.min_samples_leaf, BoostLearner::min_samples_leaf)
            .given(self.max_features, BoostLearner::max_features)
            .given(self.sample_fraction, BoostLearner::sample_fraction)
            .given(self.random_thresholds, BoostLearner::random_thresholds)
            .given(self.max_bins, BoostLearner::max_bins)
            .given(self.is_exact.then_some(None), BoostLearner::max_bins)
            .given(self.level_charge, BoostLearner::level_charge)
            .given(weights, BoostLearner::class_weight))
    }

    fn loss(&self) -> Result<AnyLoss> {
        Ok(match (self.loss.as_str(), self.loss_parameter) {
            ("quantile", Some(level)) => Quantile::new(level)?.into(),
            ("tweedie", Some(power)) => Tweedie::new(power)?.into(),
            (name, _) => name.parse()?,
        })
    }
}

/// Runs the rounds of boosting.
#[pyclass(frozen, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Booster {
    learner: BoostLearner,
    /// The share of the training rows that become validation rows, and the seed that picks them.
    split: Option<(f64, u64)>,
}

#[pymethods]
impl Booster {
    #[new]
    fn new(settings: BoostSettings) -> Result<Self> {
        let split = settings.validation_fraction.map(|share| (share, settings.seed));
        Ok(Self { learner: settings.learner()?, split })
    }

    /// A new model, or the `earlier` one with more rounds.
    fn fit(
        &self,
        py: Python<'_>,
        training: Training<'_>,
        validation: Option<Training<'_>>,
        earlier: Option<&Model>,
        threads: usize,
        report: Py<PyAny>,
    ) -> Result<Model> {
        let dataset = training.dataset(earlier)?;
        let validation = validation.as_ref().map(|it| it.dataset(earlier)).transpose()?;
        let earlier = earlier.map(Model::as_boosted).transpose()?;
        pool::run_reporting(py, threads, Some(&report), |observer| {
            let (data, validation) = match self.split {
                Some((share, seed)) => {
                    dataset()?.split(share, seed).map(|(data, held)| (data, Some(held)))?
                }
                None => (dataset()?, validation.map(|dataset| dataset()).transpose()?),
            };
            let learner = self.learner.clone().given(validation, BoostLearner::validation);
            let model = match earlier {
                Some(earlier) => learner.add_rounds_observed(earlier, &data, observer)?,
                None => learner.fit_observed(&data, observer)?,
            };
            Ok(Model(model.into()))
        })
    }
}
