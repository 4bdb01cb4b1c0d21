//! One threshold drawn between a column's extremes, as extra trees do.

use dt_core::Condition;

use crate::context::Context;
use crate::search::Workspace;
use crate::standings::{Shape, Turn};

/// The key of a gap. Values up to the threshold have 0, and the others 1.
const GAP_KEY: u32 = 2;

/// Tells whether the column is not constant.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let (Workspace { scans, judge, standings, values, .. }, column) = (work, turn.column());
    let (members, keys) = (context.node.members(), scans.keys.room(context.node.size()));
    let values = values.room(members.len());
    context.search.table.gather_values(column, members, keys, values);
    let (mut low, mut high, mut has_gaps) = (f64::INFINITY, f64::NEG_INFINITY, false);
    for &value in values.iter() {
        (low, high) =
            (if value < low { value } else { low }, if value > high { value } else { high });
        has_gaps |= value.is_nan();
    }
    if low > high || (low == high && !has_gaps) {
        return false;
    }
    let share = context.random(column).unit();
    let drawn = low * (1.0 - share) + high * share;
    let drawn = if (low..high).contains(&drawn) { drawn } else { low };
    for (key, value) in keys.iter_mut().zip(values) {
        *key = if value.is_nan() { GAP_KEY } else { u32::from(*value > drawn) };
    }

    let scan = scans.by_keys(context, GAP_KEY);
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
