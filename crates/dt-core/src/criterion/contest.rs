//! The choice among the columns' best splits.

/// One column's best split, as [`choose`](super::SplitCriterion::choose) sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The split's score.
    pub score: f64,
    /// The weight of each branch, and then of the rows that go down all of them.
    pub weights: &'a [f64],
    /// The column's categories as a share of the training rows; 0 for a numeric column.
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
        Choice::highest(self.candidates.iter().map(|candidate| candidate.score), self.margin)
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

    /// The first of the scores that are within `margin` of the highest.
    #[doc(hidden)]
    #[inline]
    pub fn highest(scores: impl Iterator<Item = f64> + Clone, margin: f64) -> Option<Self> {
        Self::first_tied(scores.clone(), scores.reduce(f64::max)?, margin)
    }

    /// The same, where the `highest` is known.
    #[doc(hidden)]
    #[inline]
    pub fn first_tied(
        scores: impl Iterator<Item = f64>,
        highest: f64,
        margin: f64,
    ) -> Option<Self> {
        let (index, score) = scores.enumerate().find(|(_, score)| *score >= highest - margin)?;
        Some(Self { index, score })
    }
}
