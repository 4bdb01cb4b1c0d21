//! What boosting minimises.
//!
//! A model adds its trees up to a *score*, and a [`Link`] turns that into its *prediction*. A loss
//! supplies only the mathematics of one row. The built-in losses use this same trait. One that compares
//! rows is a [`BatchLoss`].
//!
//! ```
//! use dt_boost::Loss;
//!
//! /// Squared error, where predicting too little costs three times as much.
//! struct Cautious;
//!
//! impl Loss for Cautious {
//!     fn value(&self, target: f64, prediction: f64) -> f64 {
//!         let [gradient, _] = self.derivatives(target, prediction);
//!         gradient * (prediction - target) / 2.0
//!     }
//!
//!     fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
//!         let cost = if prediction < target { 3.0 } else { 1.0 };
//!         [cost * (prediction - target), cost]
//!     }
//! }
//!
//! assert_eq!(Cautious.value(10.0, 8.0), 6.0);
//! ```

mod batch;
mod deviances;
mod distances;
mod names;
mod stand_in;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

pub use batch::{Batch, BatchLoss};
pub use deviances::{Gamma, LogLoss, Poisson, Tweedie};
pub use distances::{AbsoluteError, Huber, Quantile, SquaredError};
pub use dt_core::criterion::Row;
pub(crate) use names::by_name;

use dt_core::internal::name_of;
use dt_core::{Dataset, Error};
use dt_model::Link;
use dt_split::internal::vectorised;

/// The loss of one row. See the [module](self) for an example.
///
/// Under [`Link::Logistic`] it is for classes. A prediction is then the probability of one class,
/// and the target is 1 for a row of that class and else 0. More than two classes get
/// [`Link::Softmax`], and a row's value is that of its own class.
pub trait Loss: Send + Sync + 'static {
    /// The loss itself, which is what held-back rows are scored by.
    fn value(&self, target: f64, prediction: f64) -> f64;

    /// Its first and second derivative with respect to the score: the gradient and the hessian.
    /// The hessian may not be negative. Where it would be 0, return 1 and supply [`leaf`](Self::leaf).
    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2];

    /// From a score to a prediction. By default they are the same.
    fn link(&self) -> Link {
        Link::Identity
    }

    /// The name in models and errors. By default, that of the type.
    fn name(&self) -> &str {
        name_of::<Self>()
    }

    /// A number that the model's record keeps beside the name, such as a quantile.
    fn parameter(&self) -> Option<f64> {
        None
    }

    /// A loss that is suited to the rows of one fit, to be used in place of this one. This is where
    /// to read their [side columns](Dataset::with_side_column), by [`Row::index`].
    ///
    /// # Errors
    /// If the rows lack what it needs.
    fn for_rows(&self, _data: &Dataset) -> dt_core::Result<Option<Self>>
    where
        Self: Sized,
    {
        Ok(None)
    }

    /// Checks the training rows of a numeric target. It may return a loss that is suited to
    /// them, which is then used in place of this one.
    ///
    /// # Errors
    /// A message that says what is unsuitable, and why.
    fn prepare(&self, _rows: &[Row]) -> Result<Option<AnyLoss>, String> {
        Ok(None)
    }

    /// The prediction that a model of a numeric target starts from. By default, the mean.
    fn start(&self, rows: &mut [Row]) -> f64 {
        dt_core::internal::mean_target(rows.iter().copied())
    }

    /// What a leaf adds to its rows' scores, before the learning rate. Their targets here are
    /// what the scores so far leave of them, so the link must be the identity. The default, `None`
    /// for any rows, takes −G / (H + λ).
    fn leaf(&self, _rows: &mut [Row]) -> Option<f64> {
        None
    }
}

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

    /// That of a model with so many `classes`.
    pub(crate) fn link_for(&self, classes: usize) -> Link {
        match classes {
            0 => self.link(),
            1 | 2 => Link::Logistic,
            _ => Link::Softmax,
        }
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
