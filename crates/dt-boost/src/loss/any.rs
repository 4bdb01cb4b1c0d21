//! A loss of any type.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use dt_core::{Dataset, Error};
use dt_split::internal::vectorised;

use super::{BatchLoss, Loss};

/// Any [`Loss`], with the loop over the rows compiled for it and its type erased.
///
/// Make one with `.into()`, or parse the name of a built-in: `log-loss`, `squared-error`,
/// `absolute-error`, `huber`, `quantile`, `poisson`, `gamma` or `tweedie`.
#[derive(Clone)]
pub struct AnyLoss(Arc<dyn OverRows>, Option<Arc<dyn BatchLoss>>);

trait OverRows: Loss {
    fn suited_to(&self, data: &Dataset) -> dt_core::Result<Option<AnyLoss>>;
    fn derive(&self, targets: &[f64], weights: &[f64], gradients: &mut [f64], hessians: &mut [f64]);
    fn score(&self, targets: &[f64], predictions: &mut [f64]);
}

impl<L: Loss> OverRows for L {
    fn suited_to(&self, data: &Dataset) -> dt_core::Result<Option<AnyLoss>> {
        Ok(self.for_rows(data)?.map(AnyLoss::from))
    }

    fn derive(
        &self,
        targets: &[f64],
        weights: &[f64],
        gradients: &mut [f64],
        hessians: &mut [f64],
    ) {
        vectorised! {
            let rows = gradients.iter_mut().zip(hessians).zip(targets).zip(weights);
            for (((gradient, hessian), &target), &weight) in rows {
                let own = self.derivatives(target, *gradient);
                (*gradient, *hessian) =
                    if weight > 0.0 { (weight * own[0], weight * own[1]) } else { (0.0, 0.0) };
            }
        }
    }

    fn score(&self, targets: &[f64], predictions: &mut [f64]) {
        predictions.iter_mut().zip(targets).for_each(|(it, &target)| *it = self.value(target, *it));
    }
}

impl AnyLoss {
    pub(crate) fn suited_to(self, data: &Dataset) -> dt_core::Result<Self> {
        Ok(Self(self.0.suited_to(data)?.map_or(self.0, |it| it.0), self.1))
    }

    /// A batch loss, and the one that stands in for it.
    pub(super) fn standing_in(stand_in: impl Loss, loss: impl BatchLoss) -> Self {
        Self(Arc::new(stand_in), Some(Arc::new(loss)))
    }

    /// The loss that gives the derivatives and the value in place of this one.
    pub(crate) fn batch(&self) -> Option<&dyn BatchLoss> {
        self.1.as_deref()
    }

    /// Writes each row's derivatives times its weight. The `gradients` hold its prediction before.
    pub(crate) fn derive(
        &self,
        targets: &[f64],
        weights: &[f64],
        gradients: &mut [f64],
        hessians: &mut [f64],
    ) {
        self.0.derive(targets, weights, gradients, hessians);
    }

    /// Turns each row's prediction into its loss.
    pub(crate) fn score(&self, targets: &[f64], predictions: &mut [f64]) {
        self.0.score(targets, predictions);
    }

    pub(crate) fn error(&self, problem: impl fmt::Display) -> Error {
        Error::Unsuitable(format!("loss {}: {problem}", self.name()))
    }
}

impl<L: Loss> From<L> for AnyLoss {
    fn from(loss: L) -> Self {
        Self(Arc::new(loss), None)
    }
}

impl Deref for AnyLoss {
    type Target = dyn Loss;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl fmt::Debug for AnyLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyLoss").field(&self.name()).finish()
    }
}
