//! One threshold drawn between a column's extremes, as extra trees do.

use dt_core::Condition;

use crate::context::Context;
use crate::scan::{Scan, Scratch};
use crate::search::Workspace;
use crate::standings::{Shape, Turn};
use crate::table::SparseColumn;

/// The key of a gap. Values up to the threshold have 0, and the others 1.
const GAP_KEY: u32 = 2;

/// Tells whether the column is not constant.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let (Workspace { scans, judge, standings, values, .. }, column) = (work, turn.column());
    let drawn = match context.chooser.sparse(context.search.table.column(column)) {
        Some(sparse) => of_sparse(context, column, sparse, scans),
        None => of_dense(context, column, values.room(context.node.size()), scans),
    };
    let Some((drawn, scan)) = drawn else { return false };
    if let Some(cut) = judge.best_cut(context, turn, scan, standings.to_beat()) {
        let threshold =
            if cut.spot.step as usize == scan.known() { f64::INFINITY } else { drawn + 0.0 };
        let condition = Condition::Threshold {
            column,
            threshold,
            missing: cut.side_of_gaps(&context.search.rules),
        };
        standings
            .enter(context, turn, cut.score, 0.0, || Shape::Given(condition, cut.weights.into()));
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
    context.search.table.gather_values(column, context.node.members(), keys, values);
    let (mut low, mut high, mut has_gaps) = (f64::INFINITY, f64::NEG_INFINITY, false);
    for &value in values.iter() {
        (low, high) =
            (if value < low { value } else { low }, if value > high { value } else { high });
        has_gaps |= value.is_nan();
    }
    if low > high || (low == high && !has_gaps) {
        return None;
    }
    let drawn = draw(context, column, low, high);
    for (key, value) in keys.iter_mut().zip(values) {
        *key = if value.is_nan() { GAP_KEY } else { u32::from(*value > drawn) };
    }
    Some((drawn, scans.by_keys(context, GAP_KEY)))
}

#[inline(never)]
fn of_sparse<'a>(
    context: &Context<'_>,
    column: usize,
    sparse: &SparseColumn,
    scans: &'a mut Scratch,
) -> Option<(f64, Scan<'a>)> {
    scans.sparse.find(context.node, (column, sparse));
    let (ranks, value) = (&scans.sparse.ranks, |&rank: &u32| sparse.values[rank as usize]);
    let drawn = draw(context, column, value(ranks.first()?), value(ranks.last()?));
    let above = ranks.partition_point(|rank| value(rank) <= drawn);
    let sides = scans.sparse.by_step(context, GAP_KEY as usize, |it| usize::from(it >= above));
    Some((drawn, Scan::Histogram(sides))).filter(|(_, scan)| !scan.is_constant())
}
