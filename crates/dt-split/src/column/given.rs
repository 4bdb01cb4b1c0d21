//! A threshold that the learner gives, to be scored and held to the limits like any other.

use dt_core::{Condition, Route};

use super::context::{Context, Workspace};
use crate::best::{Shape, Turn};

/// Above the keys of both sides, so that none counts as missing.
const NO_SIDE: u32 = 2;

/// Offers the split that `given` makes, with the threshold that the search itself would put there.
pub(super) fn search(
    context: &Context<'_>,
    turn: Turn,
    given: &Condition,
    work: &mut Workspace,
) -> bool {
    let (Context { goal, table, rules, plan, .. }, column) = (context, turn.column());
    let (keys, values) =
        (work.scans.keys.room(goal.node.size()), work.values.room(goal.node.size()));
    table.gather_values(column, goal.node.members(), keys, values);
    let (mut lower, mut upper, mut has_missing) = (f64::NAN, f64::NAN, false);
    for (key, &value) in keys.iter_mut().zip(&*values) {
        let is_left = given.route(value) == Route::Branch(0);
        let sides = if is_left { [value, f64::NAN] } else { [f64::NAN, value] };
        (lower, upper) = (lower.max(sides[0]), upper.min(sides[1]));
        (*key, has_missing) = ((!is_left).into(), has_missing | value.is_nan());
    }
    let scan = work.scans.by_keys(goal.node, plan, NO_SIDE);
    let found = work.best.best_cut(goal, turn, scan, f64::NEG_INFINITY).filter(|_| !lower.is_nan());
    let (Some(found), &Condition::Threshold { missing, .. }) = (found, given) else { return false };
    let missing = if has_missing { missing } else { found.missing(false) };
    let threshold = table.threshold(rules, column, lower, upper);
    let shape =
        || Shape::Given(Condition::Threshold { column, threshold, missing }, found.weights.into());
    work.best.offer_split(goal, turn, found.score, shape);
    true
}
