//! Ceilings for a criterion that promises only to be concave.
//!
//! The cells of some neighbouring cuts lie in a box. The score is convex in the cell, so none of
//! them beats all four of its corners.

use super::finals::{Finals, MOST_CUTS};
use crate::context::Context;
use crate::kernels::ceiling;
use crate::node::{Form, Pair};

/// Fewer cuts than this are scored as soon as the corners of their box.
const FEWEST_CUTS: usize = 8;
const MOST_BOXES: usize = MOST_CUTS / 4;

/// Replaces the `ceilings` of one scan's legal `points`. A smaller box is tighter, and a larger one
/// shares its corners among more cuts.
pub(super) fn bound(
    context: &Context<'_>,
    finals: &mut Finals,
    points: &[Pair],
    ceilings: &mut [i32],
) {
    if points.len() < 2 * FEWEST_CUTS {
        return replace(ceilings, f64::INFINITY);
    }
    let size = (points.len() / MOST_BOXES / 2).max(FEWEST_CUTS);
    // The box is in the weights of the two classes, so that no corner has a negative one.
    let second = -i64::from(context.node.layout.form == Form::TwoClasses);
    let batches = points.chunks(size * MOST_BOXES).zip(ceilings.chunks_mut(size * MOST_BOXES));
    for (points, ceilings) in batches {
        let mut are_splits = [false; MOST_BOXES];
        for (number, points) in points.chunks(size).enumerate() {
            let ends = [points[0], points[points.len() - 1]].map(ceiling::cell_of);
            are_splits[number] = ends.iter().all(|end| finals.scope.admits(end[0]));
            let (firsts, mut lanes) =
                (ends.map(|[all, lane]| all - (lane & second)), ends.map(|it| it[1]));
            // A weight only rises along a scan, but another lane can fall.
            if second == 0 {
                lanes = points
                    .iter()
                    .fold([lanes[0]; 2], |[low, high], it| [low.min(it[1]), high.max(it[1])]);
            }
            for corner in 0..4 {
                let (first, lane) = (firsts[corner / 2], lanes[corner % 2]);
                let cell = [first + (lane & second), lane];
                finals.write(context, 4 * number + corner, &cell);
            }
        }
        let per_score = finals.scope.per_score;
        let scores = finals.scores(context, 4 * points.len().div_ceil(size));
        let boxes = scores.chunks(4).zip(are_splits).zip(ceilings.chunks_mut(size));
        for ((corners, are_splits), ceilings) in boxes {
            // A corner with an empty side, or with sums that the criterion rejects, bounds nothing.
            let bounds = are_splits && corners.iter().all(|score| score.is_finite());
            let highest = corners.iter().copied().fold(0.0, f64::max);
            replace(ceilings, if bounds { highest * per_score } else { f64::INFINITY });
        }
    }
}

fn replace(ceilings: &mut [i32], bound: f64) {
    let bound = ceiling::bits(bound);
    ceilings.iter_mut().for_each(|it| *it = if *it < 0 { *it } else { bound });
}
