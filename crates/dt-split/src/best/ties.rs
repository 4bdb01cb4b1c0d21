//! The rules by which one of a node's splits wins, for nodes of any size.

use dt_core::criterion::{Candidate, Choice, Contest, Shortcuts};
use dt_core::internal::{TIE_MARGIN, first_highest};
use dt_core::{Missing, Result};

use crate::objective::Objective;
use crate::table::RankedTable;

/// How close two scores are when they tie, in a node of this impurity.
#[inline(always)]
pub(crate) fn margin(impurity: f64) -> f64 {
    TIE_MARGIN * impurity.abs()
}

/// A score that is tied with 0 is 0.
#[inline(always)]
pub(crate) fn gain(score: f64, margin: f64) -> f64 {
    if score.abs() <= margin { 0.0 } else { score }
}

/// Whether a split leaves none of a node's impurity, so that a later one could at most tie with it.
#[inline(always)]
pub(crate) fn is_perfect(objective: &Objective<'_>, score: f64, impurity: f64) -> bool {
    let Shortcuts { concave, highest_wins, .. } = objective.shortcuts;
    concave && highest_wins && score >= impurity - margin(impurity) / 64.0
}

/// Where missing values go if a node had none: with most of its weight.
#[inline(always)]
pub(crate) fn heavier(weights: &[f64; 3]) -> Missing {
    let is_left = first_highest(weights[..2].iter().copied()) == Some(0);
    if is_left { Missing::Left } else { Missing::Right }
}

/// The criterion's choice among some splits, each a column with its score and its branches' weights.
#[inline(always)]
pub(crate) fn choose<'a>(
    objective: &Objective<'_>,
    table: &RankedTable,
    splits: impl ExactSizeIterator<Item = (usize, f64, &'a [f64])> + Clone,
    margin: f64,
) -> Result<Option<Choice>> {
    if objective.shortcuts.highest_wins || splits.len() == 0 {
        return Ok(Choice::highest(splits.map(|split| split.1), margin));
    }
    let all = Vec::from_iter(splits.map(|(column, score, weights)| {
        Candidate::new(score, weights, table.categories_per_row(column))
    }));
    match objective.criterion.choose(Contest::new(&all, margin, table.least_categories_per_row())) {
        Some(choice) if choice.index >= all.len() || choice.score.is_nan() => {
            Err(objective.criterion.error("its choice is no candidate, or its score is NaN"))
        }
        choice => Ok(choice),
    }
}
