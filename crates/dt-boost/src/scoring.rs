//! What held-back rows are scored by in place of the loss.

use std::fmt;
use std::sync::Arc;

use dt_core::metrics::{Evaluator, Metric};
use dt_core::{Dataset, Error, Result};

/// The metrics that can stop a fit, by the names of the setting.
pub(crate) const METRICS: [(&str, Metric); 9] = [
    ("accuracy", Metric::Accuracy),
    ("balanced-accuracy", Metric::BalancedAccuracy),
    ("auc", Metric::Auc),
    ("average-precision", Metric::AveragePrecision),
    ("brier", Metric::Brier),
    ("log-loss", Metric::LogLoss),
    ("r2", Metric::R2),
    ("rmse", Metric::RootMeanSquaredError),
    ("mae", Metric::MeanAbsoluteError),
];

type Scoring = dyn Fn(&Dataset, &[f64]) -> Result<Option<f64>> + Send + Sync;

/// From rows and their numbers or probabilities to a score that is the better the lower. Some rows have none,
/// such as an AUC where all are of one class.
#[derive(Clone)]
pub struct Scorer(pub Arc<Scoring>);

impl Scorer {
    /// That of the setting `metric`, unless it names the loss.
    pub(crate) fn named(name: &str) -> Result<Option<Self>> {
        let Some(&(_, metric)) = METRICS.iter().find(|it| it.0 == name) else {
            let refusal = || Error::setting("metric", format!("cannot be the {name}"));
            return (name == "loss").then_some(None).ok_or_else(refusal);
        };
        Ok(Some(Self(Arc::new(move |data, answers| {
            let classes = data.schema().classes().cloned();
            let mut evaluator =
                classes.map_or_else(Evaluator::regression, Evaluator::classification);
            evaluator.add(data.target(), answers, data.weights())?;
            Ok(evaluator.finish()?.get(metric).map(|it| if metric.is_loss() { it } else { -it }))
        }))))
    }
}

impl fmt::Debug for Scorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scorer")
    }
}
