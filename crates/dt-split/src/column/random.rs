//! One threshold drawn between a column's extremes, as extra trees do.

use dt_core::Condition;

use super::context::{Context, Workspace};
use crate::best::{Shape, Turn, Winner};
use crate::kernels::entry;
use crate::rules::ScanKind;
use crate::scan::{Scan, Scratch};
use crate::table::SparseColumn;

/// The key of a missing value. Values up to the threshold have 0, and the others 1.
const MISSING_KEY: u32 = 2;

/// Tells whether the column is not constant. The threshold is forgotten, since few columns win.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let Workspace { scans, best, values, .. } = work;
    let (goal, column) = (&context.goal, turn.column());
    let sides = match context.plan.sparse(context.table.column(column)) {
        Some(sparse) => of_sparse(context, column, sparse, scans),
        None => of_dense(context, column, values.room(goal.node.size()), scans),
    };
    sides.is_some_and(|scan| best.offer_scan(goal, turn, scan))
}

/// Draws the threshold again, if such a split has won.
pub(crate) fn settle(context: &Context<'_>, winner: Winner, work: &mut Workspace) {
    let Workspace { scans, best, values, .. } = work;
    let shape = best.shape_of(winner);
    let Shape::Cut(found) = *shape else { return };
    let (node, column) = (context.goal.node, found.cut.turn.column());
    let ([low, high], is_last) = match context.plan.sparse(context.table.column(column)) {
        Some(sparse) => {
            scans.sparse.find(node, (column, sparse));
            (extremes_of_sparse(sparse, &scans.sparse.ranks), found.cut.step == MISSING_KEY)
        }
        None => {
            let (ends, _) = extremes(context, column, values.room(node.size()), scans);
            let is_last = match context.plan.scan_of(MISSING_KEY) {
                ScanKind::List => entry::is_missing(found.cut.mark),
                ScanKind::Histogram => found.cut.step == MISSING_KEY,
            };
            (ends, is_last)
        }
    };
    let threshold = if is_last { f64::INFINITY } else { draw(context, column, low, high) + 0.0 };
    let missing = found.missing(context.goal.limits.is_fractional);
    *shape = Shape::Given(Condition::Threshold { column, threshold, missing }, Vec::new());
}

fn draw(context: &Context<'_>, column: usize, low: f64, high: f64) -> f64 {
    let share = context.random(column).unit();
    let drawn = low * (1.0 - share) + high * share;
    if (low..high).contains(&drawn) { drawn } else { low }
}

/// Writes the members' `values`. Returns the least and the greatest, and whether any is missing.
#[inline(always)]
fn extremes(
    context: &Context<'_>,
    column: usize,
    values: &mut [f64],
    scans: &mut Scratch,
) -> ([f64; 2], bool) {
    let keys = scans.keys.room(values.len());
    context.table.gather_values(column, context.goal.node.members(), keys, values);
    let (mut low, mut high, mut has_missing) = (f64::INFINITY, f64::NEG_INFINITY, false);
    for &value in values.iter() {
        (low, high) =
            (if value < low { value } else { low }, if value > high { value } else { high });
        has_missing |= value.is_nan();
    }
    ([low, high], has_missing)
}

/// The same among some rising `ranks`, of which there is one.
fn extremes_of_sparse(sparse: &SparseColumn, ranks: &[u32]) -> [f64; 2] {
    [ranks[0], ranks[ranks.len() - 1]].map(|rank| sparse.values[rank as usize])
}

/// The scan of the threshold's sides, unless the column is plainly constant.
#[inline(always)]
fn of_dense<'a>(
    context: &Context<'_>,
    column: usize,
    values: &mut [f64],
    scans: &'a mut Scratch,
) -> Option<Scan<'a>> {
    let ([low, high], has_missing) = extremes(context, column, values, scans);
    if low > high || (low == high && !has_missing) {
        return None;
    }
    let drawn = draw(context, column, low, high);
    for (key, value) in scans.keys.iter_mut().zip(values) {
        *key = if value.is_nan() { MISSING_KEY } else { u32::from(*value > drawn) };
    }
    Some(scans.by_keys(context.goal.node, &context.plan, MISSING_KEY))
}

#[inline(never)]
fn of_sparse<'a>(
    context: &Context<'_>,
    column: usize,
    sparse: &SparseColumn,
    scans: &'a mut Scratch,
) -> Option<Scan<'a>> {
    let (node, plan) = (context.goal.node, &context.plan);
    scans.sparse.find(node, (column, sparse)).then_some(())?;
    let above = match &scans.sparse.ranks[..] {
        [] => return None,
        // Any threshold has the same sides.
        [_] | [_, _] => 1,
        ranks => {
            let [low, high] = extremes_of_sparse(sparse, ranks);
            let drawn = draw(context, column, low, high);
            ranks.partition_point(|&rank| sparse.values[rank as usize] <= drawn)
        }
    };
    let side = |place| usize::from(place >= above);
    Some(Scan::Histogram(scans.sparse.by_step(node, plan, MISSING_KEY as usize, side)))
}
