//! How good predictions are, beside the score of always guessing the same answer.
//!
//! ```
//! use dt_core::metrics::{Evaluator, Metric};
//! use dt_core::{Classes, Target};
//!
//! let truth = Target::from_labels(["no", "no", "no", "yes"])?;
//! let probabilities = [0.9, 0.1, 0.8, 0.2, 0.6, 0.4, 0.3, 0.7];
//! let mut evaluator = Evaluator::classification(Classes::new(["no", "yes"])?);
//! evaluator.add(&truth, &probabilities, None)?;
//!
//! let evaluation = evaluator.finish()?;
//! assert_eq!(evaluation.accuracy(), Some(1.0));
//! assert_eq!(evaluation.baseline(Metric::Accuracy), Some(0.75));
//! # Ok::<(), dt_core::Error>(())
//! ```

mod classification;
mod confusion;
mod evaluation;
mod evaluator;
mod metric;
mod regression;

pub use confusion::Confusion;
pub use evaluation::Evaluation;
pub use evaluator::Evaluator;
pub use metric::Metric;

use crate::criterion::TIE_MARGIN;
use evaluation::Scored;
use regression::Outcome;

/// The first of the weights or probabilities that are tied, up to rounding, for the highest.
#[doc(hidden)]
#[inline]
pub fn first_highest(mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let highest = weights.clone().reduce(f64::max)?;
    weights.position(|weight| weight >= highest * (1.0 - TIE_MARGIN))
}

/// One row's [Brier score](Metric::Brier), from the sum of its squared probabilities and the
/// probability of its own class.
#[doc(hidden)]
#[inline]
pub fn brier(squares: f64, own: f64, classes: usize) -> f64 {
    let distance = (squares - 2.0 * own + 1.0).max(0.0);
    if classes == 2 { distance / 2.0 } else { distance }
}
