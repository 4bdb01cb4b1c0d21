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
mod entropy;
mod gain_ratio;
mod gini;
mod poisson;
mod squared_error;
mod statistic;
mod sums;

pub use absolute_error::AbsoluteError;
pub use entropy::Entropy;
pub use gain_ratio::GainRatio;
pub use gini::Gini;
pub use poisson::Poisson;
pub use squared_error::SquaredError;
pub use statistic::{PrefixStatistic, Row, RowStatistic, Statistic};
#[doc(hidden)]
pub use sums::COUNT_LIMIT;
pub use sums::Sums;

/// Scores this close, as a share of the node's impurity, are tied. Without a margin, rounding
/// would choose among splits that are equally good.
#[doc(hidden)]
pub const TIE_MARGIN: f64 = 1e-12;

/// The slack in C4.5's comparisons of weights and gains: fractions do not add up exactly.
#[doc(hidden)]
pub const C45_SLACK: f64 = 1e-6;

/// Scores the splits of a node. See the [module](self) for an example.
pub trait SplitCriterion: Send + Sync + 'static {
    /// What the search adds up.
    fn statistic(&self) -> Statistic<'_>;

    /// The impurity of rows with these sums, per unit of weight.
    fn impurity(&self, sums: Sums<'_>) -> f64;

    /// The name in models and errors. By default, that of the type.
    fn name(&self) -> &str {
        let path = std::any::type_name::<Self>();
        let path = path.split('<').next().unwrap_or(path);
        path.rsplit("::").next().unwrap_or(path)
    }

    /// What the search may assume in order to skip work. By default, nothing.
    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE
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

    /// Whether scores are in bits, so that C4.5 can charge a threshold for its description.
    fn is_in_bits(&self) -> bool {
        false
    }
}

/// Promises that let the search skip work. They never change the result if they are true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Shortcuts {
    #[doc(hidden)]
    pub concave: bool,
    #[doc(hidden)]
    pub highest_wins: bool,
    #[doc(hidden)]
    pub last_lane_cancels: bool,
}

impl Shortcuts {
    /// No promises: every cut is scored.
    pub const NONE: Self = Self { concave: false, highest_wins: false, last_lane_cancels: false };

    /// Weight × impurity is concave in the sums, and the score is its decrease. The search
    /// then bounds whole ranges of cuts by the corners of a box around their sums, and sorts
    /// only the promising ones. A corner may be a statistic that no rows could have, such as a
    /// negative variance: do not clamp it.
    pub const fn concave(self) -> Self {
        Self { concave: true, ..self }
    }

    /// [`SplitCriterion::choose`] is the default, so a column that cannot beat the best so far
    /// need not be searched to the end.
    pub const fn highest_wins(self) -> Self {
        Self { highest_wins: true, ..self }
    }

    /// Weight × impurity is linear in the last lane, as the variance is in the sum of squares.
    /// That lane cancels out of every score, so the search passes 0 for it. It has no effect
    /// on [`Statistic::Classes`] or [`Statistic::Prefixes`].
    pub const fn last_lane_cancels(self) -> Self {
        Self { last_lane_cancels: true, ..self }
    }
}

/// A node's rows, divided among branches.
#[derive(Clone, Copy, Debug)]
pub struct Partition<'a> {
    node: Sums<'a>,
    impurity: f64,
    branches: &'a [Sums<'a>],
}

impl<'a> Partition<'a> {
    /// A node with this `impurity`, and its branches.
    #[inline(always)]
    pub fn new(node: Sums<'a>, impurity: f64, branches: &'a [Sums<'a>]) -> Self {
        Self { node, impurity, branches }
    }

    /// The sums of all the rows.
    #[inline(always)]
    pub fn node(&self) -> Sums<'a> {
        self.node
    }

    /// The sums of each branch.
    #[inline(always)]
    pub fn branches(&self) -> &'a [Sums<'a>] {
        self.branches
    }

    /// The node's impurity less the weighted mean of its branches'.
    #[inline(always)]
    pub fn decrease(&self, impurity: impl Fn(Sums<'a>) -> f64) -> f64 {
        let mut remaining = -0.0;
        for &branch in self.branches {
            remaining += branch.weight() * impurity(branch);
        }
        // The reciprocal is the same for every cut of a node, so it leaves the search's loop.
        self.impurity - remaining * self.node.weight().recip()
    }
}

/// One column's best split, as [`SplitCriterion::choose`] sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The split's score.
    pub score: f64,
    /// The weight of each branch, and then of the rows that go down all of them.
    pub weights: &'a [f64],
    /// The column's levels as a share of the training rows; 0 for a numeric column.
    pub levels_per_row: f64,
}

impl<'a> Candidate<'a> {
    #[doc(hidden)]
    pub fn new(score: f64, weights: &'a [f64], levels_per_row: f64) -> Self {
        Self { score, weights, levels_per_row }
    }
}

/// The best split of each column at one node, in the order that breaks ties.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contest<'a> {
    /// One for each column that can split the node.
    pub candidates: &'a [Candidate<'a>],
    /// Scores this close together are tied.
    pub margin: f64,
    /// The lowest [`Candidate::levels_per_row`] of any column in the table.
    pub least_levels_per_row: f64,
}

impl<'a> Contest<'a> {
    #[doc(hidden)]
    pub fn new(candidates: &'a [Candidate<'a>], margin: f64, least_levels_per_row: f64) -> Self {
        Self { candidates, margin, least_levels_per_row }
    }

    /// The first of the candidates that are tied for the highest score.
    pub fn highest(&self) -> Option<Choice> {
        let scores = self.candidates.iter().map(|candidate| candidate.score);
        let highest = scores.clone().reduce(f64::max)?;
        let (index, score) =
            scores.enumerate().find(|(_, score)| *score >= highest - self.margin)?;
        Some(Choice::new(index, score))
    }
}

/// The winner of a [`Contest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// Its position among the candidates.
    pub index: usize,
    /// The score that it won by, which a learner's `min_gain` is compared with.
    pub score: f64,
}

impl Choice {
    /// The candidate at `index` wins with `score`.
    pub fn new(index: usize, score: f64) -> Self {
        Self { index, score }
    }
}
