//! One threshold drawn between a column's extremes, as extra trees do.

use dt_core::Condition;

use super::context::{Context, Workspace};
use crate::best::{Shape, Turn};
use crate::scan::{Scan, Scratch};
use crate::table::SparseColumn;

/// The key of a missing value. Values up to the threshold have 0, and the others 1.
const MISSING_KEY: u32 = 2;

/// Tells whether the column is not constant.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let Workspace { scans, best, values, .. } = work;
    let (goal, column) = (&context.goal, turn.column());
    let drawn = match context.plan.sparse(context.table.column(column)) {
        Some(sparse) => of_sparse(context, column, sparse, scans),
        None => of_dense(context, column, values.room(goal.node.size()), scans),
    };
    let (Some((drawn, scan)), to_beat) = (drawn, best.score(goal)) else { return false };
    if let Some(found) = best.best_cut(goal, turn, scan, to_beat) {
        let is_last = found.cut.step as usize == scan.known();
        let threshold = if is_last { f64::INFINITY } else { drawn + 0.0 };
        let missing = found.missing(goal.limits.is_fractional);
        let condition = Condition::Threshold { column, threshold, missing };
        best.offer_split(goal, turn, found.score, || Shape::Given(condition, found.weights.into()));
    }
    true
}

fn draw(context: &Context<'_>, column: usize, low: f64, high: f64) -> f64 {
    let share = context.random(column).unit();
    let drawn = low * (1.0 - share) + high * share;
    if (low..high).contains(&drawn) { drawn } else { low }
}

/// The threshold and the scan of its sides, unless the column is constant.
#[inline(always)]
fn of_dense<'a>(
    context: &Context<'_>,
    column: usize,
    values: &mut [f64],
    scans: &'a mut Scratch,
) -> Option<(f64, Scan<'a>)> {
    let keys = scans.keys.room(values.len());
    context.table.gather_values(column, context.goal.node.members(), keys, values);
    let (mut low, mut high, mut has_missing) = (f64::INFINITY, f64::NEG_INFINITY, false);
    for &value in values.iter() {
        (low, high) =
            (if value < low { value } else { low }, if value > high { value } else { high });
        has_missing |= value.is_nan();
    }
    if low > high || (low == high && !has_missing) {
        return None;
    }
    let drawn = draw(context, column, low, high);
    for (key, value) in keys.iter_mut().zip(values) {
        *key = if value.is_nan() { MISSING_KEY } else { u32::from(*value > drawn) };
    }
    Some((drawn, scans.by_keys(context.goal.node, &context.plan, MISSING_KEY)))
}

#[inline(never)]
fn of_sparse<'a>(
    context: &Context<'_>,
    column: usize,
    sparse: &SparseColumn,
    scans: &'a mut Scratch,
) -> Option<(f64, Scan<'a>)> {
    let (node, plan) = (context.goal.node, &context.plan);
    scans.sparse.find(node, (column, sparse));
    let (ranks, value) = (&scans.sparse.ranks, |&rank: &u32| sparse.values[rank as usize]);
    let drawn = draw(context, column, value(ranks.first()?), value(ranks.last()?));
    let above = ranks.partition_point(|rank| value(rank) <= drawn);
    let sides =
        scans.sparse.by_step(node, plan, MISSING_KEY as usize, |it| usize::from(it >= above));
    Some((drawn, Scan::Histogram(sides))).filter(|(_, scan)| !scan.is_constant())
}
