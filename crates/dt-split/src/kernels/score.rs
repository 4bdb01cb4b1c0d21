//! Calls the criterion on many cells in one loop. This is the only code that is generic over it.

use dt_core::SplitCriterion;
use dt_core::criterion::{Partition, Statistic, Sums};

use super::isa::vectorised;
use super::{Room, with_width};
use crate::context::Least;
use crate::node::Node;

/// Cells of a node, slot after slot: a run of `stride` for each.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub(crate) node: &'a Node,
    pub(crate) sums: &'a [f64],
    pub(crate) stride: usize,
}

/// The score of cuts that have the cells on their left. One with too little weight on a side
/// scores negative infinity.
#[derive(Clone, Copy)]
pub(crate) struct Scores<'a> {
    /// The cell of both sides, and its impurity.
    pub(crate) total: &'a [f64],
    pub(crate) impurity: f64,
    pub(crate) least: Least,
}

/// Weight × impurity of `base` plus `sign` times each cell.
#[derive(Clone, Copy)]
pub(crate) struct Costs<'a> {
    pub(crate) base: &'a [f64],
    pub(crate) sign: f64,
}

pub(crate) trait Scorer: SplitCriterion {
    fn scores(&self, kernel: &Scores<'_>, cells: &Cells<'_>, out: &mut [f64]);
    fn costs(&self, kernel: &Costs<'_>, cells: &Cells<'_>, out: &mut [f64]);
}

impl<C: SplitCriterion> Scorer for C {
    fn scores(&self, kernel: &Scores<'_>, cells: &Cells<'_>, out: &mut [f64]) {
        by_lanes(self, kernel, cells, out);
    }

    fn costs(&self, kernel: &Costs<'_>, cells: &Cells<'_>, out: &mut [f64]) {
        by_lanes(self, kernel, cells, out);
    }
}

/// With the number of lanes fixed, the criterion's loops unroll and that over the cells vectorises.
#[inline(always)]
fn by_lanes(
    criterion: &impl SplitCriterion,
    kernel: &impl Kernel,
    cells: &Cells<'_>,
    out: &mut [f64],
) {
    let lanes = cells.node.layout.lanes;
    match criterion.statistic() {
        Statistic::Classes => {
            with_width!(lanes, |zeros| run::<_, true>(criterion, kernel, cells, zeros, out))
        }
        Statistic::Moments => run::<_, false>(criterion, kernel, cells, [0.0; 2], out),
        _ => {
            with_width!(lanes, [1 2 3 4], |zeros| run::<_, false>(criterion, kernel, cells, zeros, out))
        }
    }
}

#[inline(always)]
fn run<Lanes: Room, const CLASSES: bool>(
    criterion: &impl SplitCriterion,
    kernel: &impl Kernel,
    cells: &Cells<'_>,
    zeros: Lanes,
    out: &mut [f64],
) {
    vectorised! {
        let (classes, mean) = (cells.node.lane_classes(), cells.node.mean());
        let stored = zeros.as_ref().len() - usize::from(!CLASSES && criterion.shortcuts().last_lane_cancels);
        let reader = |counts| Reader::<_, CLASSES> { cells: *cells, zeros: zeros.clone(), stored, classes, mean, counts };
        if CLASSES && cells.node.counts {
            kernel.run(criterion, reader(true), out);
        } else {
            kernel.run(criterion, reader(false), out);
        }
    }
}

/// Turns cells into a criterion's sums.
struct Reader<'a, Lanes, const CLASSES: bool> {
    cells: Cells<'a>,
    zeros: Lanes,
    /// The lanes that have a slot.
    stored: usize,
    classes: &'a [u32],
    mean: f64,
    counts: bool,
}

impl<Lanes: Room, const CLASSES: bool> Reader<'_, Lanes, CLASSES> {
    /// Class weights make up the weight; other lanes follow a slot that holds it.
    const FIRST: usize = !CLASSES as usize;

    /// Writes the lanes of the cell whose slots `sum` gives, and returns its weight.
    #[inline(always)]
    fn read(&self, lanes: &mut Lanes, sum: impl Fn(usize) -> f64) -> f64 {
        let mut weight = if CLASSES { -0.0 } else { sum(0) };
        for lane in 0..self.stored {
            lanes.as_mut()[lane] = sum(Self::FIRST + lane);
            if CLASSES {
                weight += lanes.as_ref()[lane];
            }
        }
        weight
    }

    #[inline(always)]
    fn sums<'s>(&'s self, weight: f64, lanes: &'s Lanes) -> Sums<'s> {
        Sums::new(weight, lanes.as_ref()).at_node(self.classes, self.mean, self.counts)
    }

    /// Sets each of `out` to what `of` makes of a cell's weight and lanes.
    #[inline(always)]
    fn map(&self, out: &mut [f64], mut of: impl FnMut(f64, &Lanes) -> f64) {
        let (Cells { sums, stride, .. }, mut lanes) = (self.cells, self.zeros.clone());
        assert!(out.len() <= stride && (Self::FIRST + self.stored) * stride <= sums.len());
        for (cell, out) in out.iter_mut().enumerate() {
            // SAFETY: `cell < stride` and `slot < FIRST + stored`, which the assertion covers.
            let weight =
                self.read(&mut lanes, |slot| unsafe { *sums.get_unchecked(slot * stride + cell) });
            *out = of(weight, &lanes);
        }
    }
}

trait Kernel {
    fn run<Lanes: Room, const CLASSES: bool>(
        &self,
        criterion: &impl SplitCriterion,
        reader: Reader<'_, Lanes, CLASSES>,
        out: &mut [f64],
    );
}

impl Kernel for Scores<'_> {
    #[inline(always)]
    fn run<Lanes: Room, const CLASSES: bool>(
        &self,
        criterion: &impl SplitCriterion,
        reader: Reader<'_, Lanes, CLASSES>,
        out: &mut [f64],
    ) {
        let (Self { impurity, least, .. }, mut total) = (*self, reader.zeros.clone());
        let weight = reader.read(&mut total, |slot| self.total[slot]);
        let (whole, mut right) = (reader.sums(weight, &total), reader.zeros.clone());
        reader.map(
            out,
            #[inline(always)]
            |left_weight, left| {
                for lane in 0..reader.stored {
                    right.as_mut()[lane] = total.as_ref()[lane] - left.as_ref()[lane];
                }
                let sides =
                    [reader.sums(left_weight, left), reader.sums(weight - left_weight, &right)];
                if least.admits_weights(left_weight, weight - left_weight) {
                    criterion.score(Partition::new(whole, impurity, &sides))
                } else {
                    f64::NEG_INFINITY
                }
            },
        );
    }
}

impl Kernel for Costs<'_> {
    #[inline(always)]
    fn run<Lanes: Room, const CLASSES: bool>(
        &self,
        criterion: &impl SplitCriterion,
        reader: Reader<'_, Lanes, CLASSES>,
        out: &mut [f64],
    ) {
        let (mut base, mut side, sign) = (reader.zeros.clone(), reader.zeros.clone(), self.sign);
        let base_weight = reader.read(&mut base, |slot| self.base[slot]);
        reader.map(
            out,
            #[inline(always)]
            |weight, lanes| {
                for lane in 0..reader.stored {
                    side.as_mut()[lane] = base.as_ref()[lane] + sign * lanes.as_ref()[lane];
                }
                // No rows cost nothing. Under other statistics a corner may have lanes without weight.
                match base_weight + sign * weight {
                    weight if weight > 0.0 => {
                        weight * criterion.impurity(reader.sums(weight, &side))
                    }
                    _ if CLASSES => 0.0,
                    _ => f64::NAN,
                }
            },
        );
    }
}
