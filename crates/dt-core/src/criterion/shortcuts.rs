/// Promises that let the search skip work. They never change the result if they are true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Shortcuts {
    #[doc(hidden)]
    pub concave: bool,
    #[doc(hidden)]
    pub highest_wins: bool,
    #[doc(hidden)]
    pub last_lane_cancels: bool,
}

impl Shortcuts {
    /// No promises.
    pub const NONE: Self = Self { concave: false, highest_wins: false, last_lane_cancels: false };

    /// Weight × impurity is concave in the sums, the score is its decrease, and the impurity of
    /// real rows is never negative. A split that leaves no impurity then ends the search.
    pub const fn concave(self) -> Self {
        Self { concave: true, ..self }
    }

    /// [`choose`](super::SplitCriterion::choose) is the default, so a column that cannot beat the
    /// best so far need not be searched to the end.
    pub const fn highest_wins(self) -> Self {
        Self { highest_wins: true, ..self }
    }

    /// Weight × impurity is linear in the last lane, as the variance is in the sum of squares.
    /// That lane cancels out of every score, so the search passes 0 for it. It has no effect
    /// on [`Classes`](super::Statistic::Classes) or [`Prefixes`](super::Statistic::Prefixes).
    pub const fn last_lane_cancels(self) -> Self {
        Self { last_lane_cancels: true, ..self }
    }
}

/// An impurity that depends on the classes only through a sum of one term for each.
///
/// A row then changes one term, so a node of many classes costs no more than one of few.
pub trait ClassTerms: Sync {
    /// The term of a class that has this weight. It must be 0 for a weight of 0.
    fn term(&self, weight: f64) -> f64;

    /// The impurity of rows that have this total weight, and this sum of terms.
    fn impurity(&self, weight: f64, terms: f64) -> f64;
}
