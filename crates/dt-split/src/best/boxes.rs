//! Upper bounds for a criterion that promises only to be concave.
//!
//! The cells of some neighbouring cuts lie in a box. The score is convex in the cell, so none of
//! them beats all four of its corners.

use super::goal::Goal;
use super::scope::{MOST_SCORED, Scope};
use crate::kernels::{Pair, bound};
use crate::node::Form;

/// Fewer cuts than this are scored as soon as the corners of their box.
const FEWEST_CUTS: usize = 8;
const MOST_BOXES: usize = MOST_SCORED / 4;

/// Replaces the `bounds` of one scan's legal `points`. A smaller box is tighter, and a larger one
/// shares its corners among more cuts.
pub(super) fn tighten(goal: &Goal<'_>, scope: &mut Scope, points: &[Pair], bounds: &mut [i32]) {
    if points.len() < 2 * FEWEST_CUTS {
        return replace(bounds, f64::INFINITY);
    }
    let size = (points.len() / MOST_BOXES / 2).max(FEWEST_CUTS);
    // The box is in the weights of the two classes, so that no corner has a negative one.
    let second = -i64::from(goal.node.layout.form == Form::TwoClasses);
    let batches = points.chunks(size * MOST_BOXES).zip(bounds.chunks_mut(size * MOST_BOXES));
    for (points, bounds) in batches {
        let mut are_splits = [false; MOST_BOXES];
        for (number, points) in points.chunks(size).enumerate() {
            let ends = [points[0], points[points.len() - 1]].map(bound::cell_of);
            are_splits[number] = ends.iter().all(|end| scope.admits(end[0]));
            let (firsts, mut lanes) =
                (ends.map(|[all, lane]| all - (lane & second)), ends.map(|it| it[1]));
            // A weight only rises along a scan, but another lane can fall.
            if second == 0 {
                let widen = |[low, high]: Pair, it: &Pair| [low.min(it[1]), high.max(it[1])];
                lanes = points.iter().fold([lanes[0]; 2], widen);
            }
            for corner in 0..4 {
                let (first, lane) = (firsts[corner / 2], lanes[corner % 2]);
                let cell = [first + (lane & second), lane];
                scope.write(goal.node, 4 * number + corner, &cell);
            }
        }
        scope.score(goal, 4 * points.len().div_ceil(size));
        let boxes = scope.scores.chunks(4).zip(are_splits).zip(bounds.chunks_mut(size));
        for ((corners, are_splits), bounds) in boxes {
            // A corner with an empty side, or with sums that the criterion rejects, bounds nothing.
            let is_bound = are_splits && corners.iter().all(|score| score.is_finite());
            let highest = corners.iter().copied().fold(0.0, f64::max);
            replace(bounds, if is_bound { highest * scope.per_score } else { f64::INFINITY });
        }
    }
}

fn replace(bounds: &mut [i32], bound: f64) {
    let bound = bound::bits(bound);
    bounds.iter_mut().for_each(|it| *it = if *it < 0 { *it } else { bound });
}
