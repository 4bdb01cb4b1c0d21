//! Screens a scan in blocks of steps, and opens only those that could hold the best cut.
//!
//! A side's *cost* is its weight × impurity, and a score is the decrease in cost. Where the cost
//! is concave, either of two facts bounds all the cuts of a block:
//!
//! - With two slots, the cell on the left stays inside a box. The score is convex, so nothing
//!   inside beats all four corners.
//! - With more classes, rows never lower a side's cost. So no cut beats the "cut" that omits the
//!   block from both sides.
//!
//! Both are computed from exact cells, so their only error is the rounding of one score.

use std::ops::Range;

use super::{Batch, Tag};
use crate::buffer::Buffer;
use crate::context::Context;
use crate::kernels::isa::vectorised;
use crate::kernels::score::{Cells, Costs};
use crate::kernels::{each, with_width};
use crate::node::{Node, add};
use crate::scan::{Histogram, Scan, Technique};

/// How far below the bar a bound must be, as a share of the node's impurity. A score is a few
/// dozen operations on numbers of that size, so this is 10⁵ times its rounding.
const SAFETY: f64 = 1e-9;
/// With fewer steps, most blocks would be opened anyway.
const FEWEST_STEPS_FOR_BOXES: usize = 128;
const FEWEST_STEPS_FOR_OMISSIONS: usize = 32;
/// The shortest block.
const LEAST_LENGTH: usize = 4;
/// The corners of a box.
const CORNERS: usize = 4;
/// If more blocks than this could hold the best cut, the likeliest is scored first.
const FEW_BLOCKS: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Bounds {
    steps: Range<usize>,
    /// The steps in a block, and the number of blocks.
    length: usize,
    blocks: usize,
    /// The sum of the steps before each block and after the last, slot after slot.
    edges: Buffer<f64>,
    /// The corners of all boxes, slot after slot; empty if blocks are omitted instead.
    corners: Buffer<f64>,
    cell: Buffer<f64>,
    costs: [Buffer<f64>; 2],
    /// For each block, the least that a cut in it can cost.
    least_costs: Buffer<f64>,
}

impl Bounds {
    /// Whether bounds hold, and are worth their work on this many steps.
    #[inline(always)]
    pub(super) fn apply(context: &Context<'_>, steps: usize) -> bool {
        let layout = &context.node.layout;
        steps
            >= if layout.is_sparse() { FEWEST_STEPS_FOR_OMISSIONS } else { FEWEST_STEPS_FOR_BOXES }
            && context.shortcuts.concave
            && (layout.summed_slots() == 2 || layout.is_sparse())
    }

    /// Sums up the blocks of some steps.
    pub(super) fn measure(
        &mut self,
        context: &Context<'_>,
        scan: &Scan<'_>,
        steps: Range<usize>,
    ) -> Technique {
        let (node, layout) = (context.node, &context.node.layout);
        // Longer blocks are fewer to bound, and looser. Chance moves a sum by the root of its rows.
        // Omitting is looser than a box, and without a rival column more blocks are in the running.
        let looseness =
            2 * u32::from(layout.is_sparse()) + 3 * u32::from(!context.shortcuts.highest_wins);
        self.length =
            LEAST_LENGTH.max(1 << ((steps.len().ilog2() + 1).saturating_sub(looseness) / 2));
        self.blocks = (steps.len() + self.length - 1) >> self.length.ilog2();
        self.steps = steps;
        self.edges.room(layout.slots * (self.blocks + 1));
        match (layout.is_sparse(), layout.slots, layout.class_slots) {
            (true, ..) => self.measure_edges(node, scan),
            (_, 2, 0) => self.measure_boxes::<2, true>(node, scan),
            (_, 2, _) => self.measure_boxes::<2, false>(node, scan),
            _ => self.measure_boxes::<3, true>(node, scan),
        }
        if layout.is_sparse() { Technique::Omissions } else { Technique::Boxes }
    }

    #[inline(always)]
    fn steps_of(&self, blocks: Range<usize>) -> Range<usize> {
        let edge = |block: usize| self.steps.end.min(self.steps.start + block * self.length);
        edge(blocks.start)..edge(blocks.end)
    }

    /// The first slot is a weight, which only rises. The second is one too, unless it `FALLS`.
    fn measure_boxes<const SLOTS: usize, const FALLS: bool>(
        &mut self,
        node: &Node,
        scan: &Scan<'_>,
    ) {
        let (blocks, length, Range { start: first, end }) =
            (self.blocks, self.length, self.steps.clone());
        let corners = self.corners.room(2 * CORNERS * blocks).as_chunks_mut::<CORNERS>().0;
        let ((weights, lanes), edges) = (corners.split_at_mut(blocks), &mut self.edges[..]);
        vectorised! {
            let (mut edge, scan, blocks, length, first, end) = ([0.0; SLOTS], *scan, blocks, length, first, end);
            for (block, (weights, lanes)) in weights.iter_mut().zip(lanes).enumerate() {
                (0..SLOTS).for_each(|slot| edges[slot * (blocks + 1) + block] = edge[slot]);
                let steps = first + block * length..end.min(first + (block + 1) * length);
                // How far the second slot falls below the edge, and rises above it.
                let mut reach = [0.0; 2];
                let sum = scan.walk(node, steps, [0.0; SLOTS], #[inline(always)] |sum, _| {
                    let now = each::<_, 2>(|way| sum[1] * [-1.0, 1.0][way]);
                    reach = each(|way| if reach[way] > now[way] { reach[way] } else { now[way] });
                });
                let [fall, rise] = if FALLS { reach } else { [0.0, sum[1]] };
                *weights = [edge[0], edge[0], edge[0] + sum[0], edge[0] + sum[0]];
                *lanes = [edge[1] - fall, edge[1] + rise, edge[1] - fall, edge[1] + rise];
                add(&mut edge, &sum);
            }
        }
    }

    fn measure_edges(&mut self, node: &Node, scan: &Scan<'_>) {
        self.corners.room(0);
        let (slots, stride) = (node.layout.slots, self.blocks + 1);
        // The first cell stays empty, for the edge before the first block.
        let (cells, edges) = (self.cell.filled(slots * stride, 0.0), &mut self.edges[..]);
        scan.coarsen(node, self.steps.clone(), self.length.ilog2(), &mut cells[slots..]);
        let (blocks, mut edge) = (Histogram::of_cells(cells, slots), 0);
        with_width!(slots, |zeros| {
            blocks.walk(node, 0..stride, zeros, |cell, _| {
                cell.iter().enumerate().for_each(|(slot, &sum)| edges[slot * stride + edge] = sum);
                edge += 1;
            });
        });
    }

    /// Finds each block's least cost, where the cell `start` is on the left of every cut.
    fn bound(&mut self, context: &Context<'_>, total: &[f64], start: &[f64]) {
        let (sums, stride) = match self.corners.len() {
            0 => (&self.edges[..], self.blocks + 1),
            _ => (&self.corners[..], CORNERS * self.blocks),
        };
        let rest = self.cell.room(start.len());
        rest.iter_mut()
            .zip(total.iter().zip(start))
            .for_each(|(rest, (all, start))| *rest = all - start);
        let (cells, [left, right]) = (Cells { node: context.node, sums, stride }, &mut self.costs);
        context.criterion.0.costs(&Costs { base: start, sign: 1.0 }, &cells, left.room(stride));
        context.criterion.0.costs(&Costs { base: rest, sign: -1.0 }, &cells, right.room(stride));

        let (least, left, right) = (self.least_costs.room(self.blocks), &left[..], &right[..]);
        // A cost that is not finite bounds nothing.
        let sum = |left: f64, right: f64| {
            if (left + right).abs() < f64::INFINITY { left + right } else { f64::NEG_INFINITY }
        };
        let lower = |a: f64, b: f64| if a < b { a } else { b };
        if self.corners.is_empty() {
            least
                .iter_mut()
                .zip(left.iter().zip(&right[1..]))
                .for_each(|(least, (&a, &b))| *least = sum(a, b));
        } else {
            let boxes = left.as_chunks::<CORNERS>().0.iter().zip(right.as_chunks::<CORNERS>().0);
            vectorised! {
                for (least, (left, right)) in least.iter_mut().zip(boxes) {
                    let costs = each::<_, CORNERS>(|corner| sum(left[corner], right[corner]));
                    *least = lower(lower(costs[0], costs[1]), lower(costs[2], costs[3]));
                }
            }
        }
    }

    /// Adds the cuts of the blocks that could reach the bar to the batch.
    pub(super) fn sweep(
        &mut self,
        context: &Context<'_>,
        batch: &mut Batch,
        scan: &Scan<'_>,
        start: &[f64],
        tag: Tag,
    ) {
        self.bound(context, &batch.scope.total, start);
        let safety = SAFETY * context.node.impurity().abs();
        let most_cost =
            |it: &Batch| (it.scope.impurity - it.leaders.bar() + safety) * it.scope.weight;
        let mut left = std::mem::take(&mut self.cell);
        let mut open = |blocks: Range<usize>, batch: &mut Batch| {
            for (slot, (left, start)) in left.iter_mut().zip(start).enumerate() {
                *left = start + self.edges[slot * (self.blocks + 1) + blocks.start];
            }
            batch.extend(context, scan, self.steps_of(blocks), &left, tag);
        };

        let (costs, mut likeliest) = (&self.least_costs[..], usize::MAX);
        let are_many = |most: f64| costs.iter().filter(|&&cost| cost <= most).count() > FEW_BLOCKS;
        if are_many(most_cost(batch)) {
            let mut least = f64::INFINITY;
            for (block, &cost) in costs.iter().enumerate() {
                (least, likeliest) = if cost < least && cost.is_finite() {
                    (cost, block)
                } else {
                    (least, likeliest)
                };
            }
            if likeliest < costs.len() {
                open(likeliest..likeliest + 1, batch);
            }
            batch.score(context);
        }
        let mut block = 0;
        loop {
            let most = most_cost(batch);
            let is_open = |block: &usize| costs[*block] <= most && *block != likeliest;
            let Some(first) = (block..costs.len()).find(is_open) else { break };
            block = first + (first..costs.len()).take_while(is_open).count();
            open(first..block, batch);
        }
        self.cell = left;
    }
}
