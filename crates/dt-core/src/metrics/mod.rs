//! How good predictions are, beside the score of always guessing the same answer.

pub(crate) mod brier;
mod classification;
mod confusion;
mod evaluation;
pub(crate) mod evaluator;
mod metric;
pub(crate) mod own_loss;
pub(crate) mod ranking;
pub(crate) mod regression;

pub use confusion::Confusion;
pub use evaluation::Evaluation;
pub use metric::Metric;

use evaluation::Scored;
use own_loss::OwnLoss;
use ranking::{Ranking, Tie};
use regression::Outcome;
