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
mod evaluator;
mod headline;
mod metric;
mod regression;

pub use confusion::Confusion;
pub use evaluator::Evaluator;
#[doc(hidden)]
pub use headline::{Outcome, headline};
pub use metric::Metric;

use crate::criterion::TIE_MARGIN;

/// The scores of a model on some rows, each row counted by its weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    rows: usize,
    /// The headline comes first.
    scores: Vec<Scored>,
    confusion: Option<Confusion>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Scored {
    metric: Metric,
    value: f64,
    baseline: f64,
}

impl Scored {
    fn new(metric: Metric, value: f64, baseline: f64) -> Self {
        Self { metric, value, baseline }
    }
}

impl Evaluation {
    /// The number of rows that had any weight.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The headline metric: the accuracy for classes, and R² for numbers.
    pub fn metric(&self) -> Metric {
        self.scores[0].metric
    }

    /// The value of the headline [`metric`](Self::metric).
    pub fn score(&self) -> f64 {
        self.scores[0].value
    }

    /// The accuracy, unless the target is numeric.
    pub fn accuracy(&self) -> Option<f64> {
        self.get(Metric::Accuracy)
    }

    /// R², if the target is numeric.
    pub fn r2(&self) -> Option<f64> {
        self.get(Metric::R2)
    }

    /// The metrics that apply to these rows, the headline first.
    pub fn metrics(&self) -> impl ExactSizeIterator<Item = Metric> {
        self.scores.iter().map(|scored| scored.metric)
    }

    /// The value of a metric, if it applies.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        self.find(metric).map(|scored| scored.value)
    }

    /// The best value of a metric that one answer for all these rows can reach. That answer is
    /// the commonest class for accuracy, the median for the absolute error, and so on.
    pub fn baseline(&self, metric: Metric) -> Option<f64> {
        self.find(metric).map(|scored| scored.baseline)
    }

    /// Which classes were taken for which, unless the target is numeric.
    pub fn confusion(&self) -> Option<&Confusion> {
        self.confusion.as_ref()
    }

    fn find(&self, metric: Metric) -> Option<&Scored> {
        self.scores.iter().find(|scored| scored.metric == metric)
    }
}

/// The first of the weights or probabilities that are tied, up to rounding, for the highest.
#[doc(hidden)]
#[inline]
pub fn first_highest(mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let highest = weights.clone().reduce(f64::max)?;
    weights.position(|weight| weight >= highest * (1.0 - TIE_MARGIN))
}
