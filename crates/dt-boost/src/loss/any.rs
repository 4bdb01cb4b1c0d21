use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use dt_core::{Dataset, Error, Result};
use dt_split::internal::with_vectors;

use super::{AbsoluteError, Gamma, Huber, LogLoss, Loss, Poisson, Quantile, SquaredError, Tweedie};

/// Any [`Loss`], with the loop over the rows compiled for it and its type erased.
///
/// Make one with `.into()`, or parse the name of a built-in: `log-loss`, `squared-error`,
/// `absolute-error`, `huber`, `quantile`, `poisson`, `gamma` or `tweedie`.
#[derive(Clone)]
pub struct AnyLoss(Arc<dyn OverRows>);

trait OverRows: Loss {
    fn suited_to(&self, data: &Dataset) -> Result<Option<AnyLoss>>;
    fn derive(&self, targets: &[f64], weights: &[f64], gradients: &mut [f64], hessians: &mut [f64]);
}

impl<L: Loss> OverRows for L {
    fn suited_to(&self, data: &Dataset) -> Result<Option<AnyLoss>> {
        Ok(self.for_rows(data)?.map(AnyLoss::from))
    }

    fn derive(
        &self,
        targets: &[f64],
        weights: &[f64],
        gradients: &mut [f64],
        hessians: &mut [f64],
    ) {
        with_vectors(
            #[inline(always)]
            || {
                for (((gradient, hessian), &target), &weight) in
                    gradients.iter_mut().zip(hessians).zip(targets).zip(weights)
                {
                    let own = self.derivatives(target, *gradient);
                    (*gradient, *hessian) =
                        if weight > 0.0 { (weight * own[0], weight * own[1]) } else { (0.0, 0.0) };
                }
            },
        );
    }
}

impl AnyLoss {
    pub(crate) fn suited_to(self, data: &Dataset) -> Result<Self> {
        Ok(self.0.suited_to(data)?.unwrap_or(self))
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

    pub(crate) fn error(&self, problem: impl fmt::Display) -> Error {
        Error::Unsuitable(format!("loss {}: {problem}", self.name()))
    }
}

impl<L: Loss> From<L> for AnyLoss {
    fn from(loss: L) -> Self {
        Self(Arc::new(loss))
    }
}

impl Deref for AnyLoss {
    type Target = dyn Loss;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl FromStr for AnyLoss {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known: [Self; 8] = [
            LogLoss.into(),
            SquaredError.into(),
            AbsoluteError.into(),
            Huber::default().into(),
            Quantile::default().into(),
            Poisson.into(),
            Gamma.into(),
            Tweedie::default().into(),
        ];
        known.iter().find(|loss| loss.name() == name).cloned().ok_or_else(|| {
            let names = known.each_ref().map(|loss| loss.name()).join(", ");
            Error::setting("loss", format!("must be one of {names}, not {name:?}"))
        })
    }
}

impl fmt::Debug for AnyLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyLoss").field(&self.name()).finish()
    }
}
