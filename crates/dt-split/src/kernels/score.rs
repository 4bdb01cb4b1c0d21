//! Scores many cuts in one loop. This is the only code that is generic over the criterion.

use dt_core::SplitCriterion;
use dt_core::criterion::{Partition, Statistic, Sums};

use super::isa::vectorised;
use crate::node::{Grid, Node};

/// The cuts to score, and the rows that they divide.
#[derive(Clone, Copy)]
pub(crate) struct Cuts<'a> {
    pub(crate) node: &'a Node,
    /// The sums left of each cut: a run of `stride` cuts for each slot.
    pub(crate) left: &'a [i64],
    pub(crate) stride: usize,
    /// Added to the left of every cut.
    pub(crate) offset: &'a [i64],
    /// The sums of both sides, and their impurity.
    pub(crate) total: &'a [i64],
    pub(crate) impurity: f64,
    /// A cut with less weight on a side scores negative infinity.
    pub(crate) least_weight: f64,
}

pub(crate) trait Scorer: SplitCriterion {
    fn score_cuts(&self, cuts: &Cuts<'_>, scores: &mut [f64]);
}

impl<C: SplitCriterion> Scorer for C {
    fn score_cuts(&self, cuts: &Cuts<'_>, scores: &mut [f64]) {
        // With the number of lanes fixed, the criterion's loops unroll and the loop over the
        // cuts vectorises.
        macro_rules! by_lanes {
            ($classes:literal: $($lanes:literal)*) => {
                match cuts.node.lanes().visible {
                    $($lanes => fixed::<C, $lanes, $classes>(self, cuts, scores),)*
                    _ => any::<C, $classes>(self, cuts, scores),
                }
            };
        }
        match self.statistic() {
            Statistic::Classes => by_lanes!(true: 2 3 4 5 6 7 8 10 12 16),
            Statistic::Moments => fixed::<C, 2, false>(self, cuts, scores),
            _ => by_lanes!(false: 1 2 3 4),
        }
    }
}

/// The number of class lanes to lay out for this many classes: one that has a kernel of its own.
pub(crate) fn class_lanes(classes: usize) -> usize {
    match classes {
        9..=12 => classes.next_multiple_of(2),
        13..=16 => 16,
        _ => classes,
    }
}

fn fixed<C: SplitCriterion, const LANES: usize, const CLASSES: bool>(
    criterion: &C,
    cuts: &Cuts<'_>,
    scores: &mut [f64],
) {
    vectorised! {
        if CLASSES && cuts.node.lanes().counts {
            score::<C, _, _, CLASSES>(criterion, cuts, scores, [0.0; LANES], [Grid::WHOLE; LANES], true);
        } else {
            score::<C, _, _, CLASSES>(criterion, cuts, scores, [0.0; LANES], [Grid::WHOLE; LANES], false);
        }
    }
}

fn any<C: SplitCriterion, const CLASSES: bool>(criterion: &C, cuts: &Cuts<'_>, scores: &mut [f64]) {
    let lanes = cuts.node.lanes();
    let (zeros, grids) = (vec![0.0; lanes.visible], vec![Grid::WHOLE; lanes.visible]);
    score::<C, _, _, CLASSES>(criterion, cuts, scores, zeros, grids, lanes.counts);
}

/// `zeros` and `grids` are room for one entry per lane: arrays or vectors.
#[inline(always)]
fn score<C, Lanes, Grids, const CLASSES: bool>(
    criterion: &C,
    cuts: &Cuts<'_>,
    scores: &mut [f64],
    zeros: Lanes,
    mut grids: Grids,
    counts: bool,
) where
    C: SplitCriterion,
    Lanes: AsMut<[f64]> + Clone,
    Grids: AsMut<[Grid]>,
{
    let &Cuts { node, left: sums, stride, offset, impurity, least_weight, .. } = cuts;
    let (mut total, mut left, mut right) = (zeros.clone(), zeros.clone(), zeros);
    let (total, left, right, grids) =
        (total.as_mut(), left.as_mut(), right.as_mut(), grids.as_mut());
    // Class weights make up the weight; other lanes follow a slot that holds it.
    let first = usize::from(!CLASSES);
    let stored = total.len() - usize::from(!CLASSES && criterion.shortcuts().last_lane_cancels);
    assert!(scores.len() <= stride && (first + stored) * stride <= sums.len());

    for lane in 0..stored {
        let grid = node.lanes().grids[first + lane];
        total[lane] = grid.decode(cuts.total[first + lane]);
        grids[lane] = grid.shifted(offset[first + lane]);
    }
    let weight = node.lanes().weight(cuts.total);
    let weight_grid = node.lanes().grids[0].shifted(offset[0]);
    let (classes, mean) = (node.lane_classes(), node.mean());
    let whole = Sums::new(weight, total).at_node(classes, mean, counts);

    for (cut, score) in scores.iter_mut().enumerate() {
        // SAFETY: `cut < stride` and `slot < first + stored`, so the assertion above covers it.
        let sum = |slot: usize| unsafe { *sums.get_unchecked(slot * stride + cut) };
        let mut left_weight = if CLASSES { -0.0 } else { weight_grid.decode(sum(0)) };
        for lane in 0..stored {
            left[lane] = grids[lane].decode(sum(first + lane));
            right[lane] = total[lane] - left[lane];
            if CLASSES {
                left_weight += left[lane];
            }
        }
        let right_weight = weight - left_weight;
        let branches = [
            Sums::new(left_weight, left).at_node(classes, mean, counts),
            Sums::new(right_weight, right).at_node(classes, mean, counts),
        ];
        *score = if (left_weight >= least_weight) & (right_weight >= least_weight) {
            criterion.score(Partition::new(whole, impurity, &branches))
        } else {
            f64::NEG_INFINITY
        };
    }
}
