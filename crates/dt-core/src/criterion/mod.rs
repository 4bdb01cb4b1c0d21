//! What makes one split better than another.
//!
//! A criterion supplies only the mathematics. It names a [`Statistic`], a few numbers that the
//! search adds up over rows, and says how impure such [`Sums`] are. The search owns the
//! candidates, missing values, limits and ties. The built-in criteria use this same trait.
//!
//! ```
//! use dt_core::criterion::{SplitCriterion, Statistic, Sums};
//!
//! /// The share of rows that the commonest class gets wrong.
//! struct ErrorRate;
//!
//! impl SplitCriterion for ErrorRate {
//!     fn statistic(&self) -> Statistic<'_> {
//!         Statistic::Classes
//!     }
//!
//!     fn impurity(&self, sums: Sums<'_>) -> f64 {
//!         1.0 - sums.shares().fold(0.0, f64::max)
//!     }
//! }
//!
//! assert_eq!(ErrorRate.impurity(Sums::new(4.0, &[3.0, 1.0])), 0.25);
//! ```

mod absolute_error;
mod contest;
mod entropy;
mod gain_ratio;
mod gini;
mod logarithm;
mod partition;
pub(crate) mod poisson;
mod shortcuts;
mod squared_error;
pub(crate) mod statistic;
pub(crate) mod sums;

pub use absolute_error::AbsoluteError;
pub use contest::{Candidate, Choice, Contest};
pub use entropy::Entropy;
pub use gain_ratio::GainRatio;
pub use gini::Gini;
pub use partition::Partition;
pub use poisson::Poisson;
pub use shortcuts::{ClassTerms, Shortcuts};
pub use squared_error::SquaredError;
pub use statistic::{PrefixStatistic, Row, RowStatistic, Statistic};
pub use sums::Sums;

use crate::Dataset;

/// Scores the splits of a node. See the [module](self) for an example.
pub trait SplitCriterion: Send + Sync + 'static {
    /// What the search adds up.
    fn statistic(&self) -> Statistic<'_>;

    /// The impurity of rows with these sums, per unit of weight.
    fn impurity(&self, sums: Sums<'_>) -> f64;

    /// The name in models and errors. By default, that of the type.
    fn name(&self) -> &str {
        crate::names::name_of::<Self>()
    }

    /// A criterion that is suited to the rows of one fit, to be used in place of this one. This is
    /// where to read their [side columns](Dataset::with_side_column), by [`Row::index`].
    ///
    /// # Errors
    /// If the rows lack what it needs.
    fn for_rows(&self, _data: &Dataset) -> crate::Result<Option<Self>>
    where
        Self: Sized,
    {
        Ok(None)
    }

    /// What the search may assume in order to skip work. By default, nothing.
    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE
    }

    /// A promise that lets the search pass over most cuts without scoring them: no split of this
    /// `node` scores more than the variance that it explains in each lane, times this factor for
    /// the lane, added up. A class's lane is 1 for its own rows and 0 for the others.
    ///
    /// It is 1 for [`Gini`], and for the first lane of [`SquaredError`]. The closer the bound,
    /// the fewer cuts are scored. By default there is none.
    fn gain_per_variance(&self, _node: Sums<'_>, _lane: usize) -> Option<f64> {
        None
    }

    /// The impurity as a sum over the classes, if it is one and the score is its decrease.
    fn class_terms(&self) -> Option<&dyn ClassTerms> {
        None
    }

    /// The score of a whole split; higher is better. By default, the decrease in impurity.
    ///
    /// Negative infinity rules the split out. NaN ends training with an error.
    #[inline(always)]
    fn score(&self, split: Partition<'_>) -> f64 {
        split.decrease(|branch| self.impurity(branch))
    }

    /// Chooses among the columns' best splits, or returns `None` to make a leaf. By default,
    /// the first of those tied for the highest score.
    fn choose(&self, contest: Contest<'_>) -> Option<Choice> {
        contest.highest()
    }

    /// Checks a numeric target before training.
    ///
    /// # Errors
    /// A message that says which value is unsuitable, and why.
    fn check_targets(&self, _targets: &[f64]) -> Result<(), String> {
        Ok(())
    }

    /// What a regression node of these rows predicts. The default, `None`, is their mean.
    ///
    /// Under [`Statistic::Prefixes`] the rows are sorted by target.
    fn leaf_value(&self, _rows: &mut dyn Iterator<Item = Row>) -> Option<f64> {
        None
    }

    /// Whether [`leaf_value`](Self::leaf_value) is a median, so that cross-validation compares
    /// trees by their absolute error, and not by the squared one.
    fn predicts_medians(&self) -> bool {
        false
    }

    /// Whether scores are in bits, so that C4.5 can charge a threshold for its description.
    fn is_in_bits(&self) -> bool {
        false
    }
}
