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

mod any;
mod batch;
mod deviances;
mod distances;
mod names;
mod stand_in;

pub use any::AnyLoss;
pub use batch::{Batch, BatchLoss};
pub use deviances::{Gamma, LogLoss, Poisson, Tweedie};
pub use distances::{AbsoluteError, Huber, Quantile, SquaredError};
pub use dt_core::criterion::Row;

use dt_core::Dataset;
use dt_model::Link;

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

fn name_of<T: ?Sized>() -> &'static str {
    let path = std::any::type_name::<T>();
    let path = path.split('<').next().unwrap_or(path);
    path.rsplit("::").next().unwrap_or(path)
}
