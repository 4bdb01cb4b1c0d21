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

pub(crate) mod brier;
mod classification;
mod confusion;
mod evaluation;
mod evaluator;
mod metric;
pub(crate) mod own_loss;
pub(crate) mod ranking;
pub(crate) mod regression;

pub use confusion::Confusion;
pub use evaluation::Evaluation;
pub use evaluator::Evaluator;
pub use metric::Metric;

use evaluation::Scored;
use own_loss::OwnLoss;
use ranking::{Ranking, Tie};
use regression::Outcome;
