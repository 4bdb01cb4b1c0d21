//! How many rows are held back to judge a race. Each fold costs a run of every recipe.

use dt_core::Result;

use crate::large::Holding;
use crate::problem::Problem;
use crate::training::Training;

/// A fold holds back one in so many rows; from the last number of rows on, one in twice as many.
const FOLDS: usize = 5;
const LARGE: usize = 50_000;
/// The rows that it takes to stop early (times half the classes), to correct a quantile, and (times the square of their
/// number) to choose among the recipes.
const STOPPING_ROWS: usize = 600;
const CORRECTING_ROWS: usize = 2000;
const CHOOSING_ROWS: usize = 16;
/// Those must be of so many groups, and so many must have another target than the median: that of a
/// class which most rows have, or the 0 of most amounts.
pub(crate) const LEAST_VARIETY: usize = 40;

/// Folds until they hold back enough for so many `recipes`, or else the validation rows.
pub(crate) fn enough<'a>(problem: &'a Problem<'a>, recipes: usize) -> Result<Vec<Training<'a>>> {
    if problem.validation.is_some() {
        return Ok(vec![Training::of_all(problem)?]);
    }
    if problem.large.is_some() {
        let (holding, fold) = Holding::new(&problem.data, problem.rows, problem.settings.seed);
        return Ok(vec![Training { holding: Some(holding), ..Training::of_fold(problem, &fold)? }]);
    }
    let (data, rows) = (&problem.data, problem.data.rows_with_weight());
    let count = if rows.len() < LARGE { FOLDS.min(rows.len()) } else { 2 * FOLDS };
    let mut targets = Vec::from_iter(rows.iter().map(|&row| problem.targets[row]));
    let median = *targets.select_nth_unstable_by(rows.len() / 2, f64::total_cmp).1;
    let least = if problem.refits_leaves { CORRECTING_ROWS } else { STOPPING_ROWS };
    let least = least * problem.start.len().max(2) / 2;
    let least = least.max(CHOOSING_ROWS * recipes * recipes);

    let (mut taken, mut held, mut groups, mut unusual) = (Vec::new(), 0, 0, 0);
    // Of folds by time, the last are most like the final fit.
    for fold in data.fold_rows(&rows, count, problem.settings.seed)?.iter().rev().take(FOLDS) {
        taken.push(Training::of_fold(problem, fold)?);
        held += fold.test().len();
        groups += data.groups_of(fold.test()).map_or(fold.test().len(), |groups| groups.len());
        unusual += fold.test().iter().filter(|&&row| problem.targets[row] != median).count();
        if held >= least && groups.min(unusual) >= LEAST_VARIETY {
            break;
        }
    }
    Ok(taken)
}
