//! Passes on to the finals only the cuts whose ceiling reaches the bar. A ceiling is never below
//! its cut's score, so this changes no tree.

use std::ops::Range;

use super::{Finals, Spot, boxes};
use crate::buffer::Buffer;
use crate::context::Context;
use crate::kernels::ceiling::{self, Eight, UNIT, bits};
use crate::kernels::isa::Isa;
use crate::kernels::walk::{self, Classes, Points};
use crate::node::{Form, Node, Pair, subtract};
use crate::scan::{Scan, entry};

/// The steps that can wait: enough to pay for a call, and few enough to stay in cache.
pub(super) const MOST_POINTS: usize = 512;
/// How far below the bar a ceiling must be, as a share of it: twice what all the `f32`s round off.
const NARROWING: f64 = 2e-6;
/// And as a share of the node's impurity. A score is a few dozen operations on numbers of that
/// size, so this is 10⁵ times its rounding.
const SAFETY: f64 = 1e-9;
/// An impurity of classes is made of shares, so its rounding does not shrink below that of this one.
const PUREST: f64 = 1e-4;

#[derive(Debug)]
pub(super) struct Screen {
    /// The steps that wait, and for each walk its first point and first cut.
    points: [Pair; MOST_POINTS],
    marks: [u32; MOST_POINTS + 8],
    ceilings: [Eight; MOST_POINTS / 8],
    count: usize,
    walks: Vec<(usize, Spot)>,
    /// A cell that moves from one finalist to the next, and one to work in.
    cursor: Buffer<i64>,
    between: Buffer<i64>,
    spare: Buffer<f64>,
    /// The number of legal cuts, where C4.5 charges for them.
    pub(super) legal_cuts: usize,
}

impl Default for Screen {
    fn default() -> Self {
        let (points, marks, ceilings) = ([[0; 2]; _], [0; _], [[0; 8]; _]);
        let (cursor, between, spare) = Default::default();
        Self {
            points,
            marks,
            ceilings,
            count: 0,
            walks: Vec::new(),
            cursor,
            between,
            spare,
            legal_cuts: 0,
        }
    }
}

impl Screen {
    /// Room for as many of the `cuts` as fit.
    #[inline(always)]
    fn walk(&mut self, cuts: &mut Range<usize>, spot: Spot) -> (Range<usize>, Points<'_>) {
        let steps = cuts.start..cuts.end.min(cuts.start + MOST_POINTS - self.count);
        let room = self.count..self.count + steps.len();
        self.walks.push((self.count, spot.at(steps.start, 0)));
        (self.count, cuts.start) = (room.end, steps.end);
        (steps, (&mut self.points[room.clone()], &mut self.marks[room]))
    }

    /// Takes in cuts whose cells are pairs, from the one with `left` on its left. Their points are
    /// their cells, so they can wait for those of other scans.
    #[inline(always)]
    pub(super) fn pairs(
        &mut self,
        context: &Context<'_>,
        finals: &mut Finals,
        scan: Scan<'_>,
        mut cuts: Range<usize>,
        mut left: Pair,
        spot: Spot,
    ) {
        left[0] += UNIT - 1;
        loop {
            let (steps, out) = self.walk(&mut cuts, spot);
            left = match scan {
                Scan::List(entries) => {
                    walk::list_of_pairs(&entries[steps], &context.node.addends, left, out)
                }
                Scan::Histogram(it) => walk::histogram_of_pairs(
                    it.cells(steps.clone()).as_chunks().0,
                    steps.start as u32,
                    left,
                    out,
                ),
            };
            if cuts.is_empty() {
                return;
            }
            self.settle_pairs(context, finals);
        }
    }

    pub(super) fn settle_pairs(&mut self, context: &Context<'_>, finals: &mut Finals) {
        if self.count > 0 {
            self.settle(context, finals, |finals, spot, left| finals.push(context, spot, &left));
        }
    }

    /// Takes in cuts with longer cells. A finalist's is summed from the scan.
    pub(super) fn cells(
        &mut self,
        context: &Context<'_>,
        finals: &mut Finals,
        scan: Scan<'_>,
        mut cuts: Range<usize>,
        left: &mut [i64],
        spot: Spot,
    ) {
        let (node, mut cursor) = (context.node, std::mem::take(&mut self.cursor));
        let (mut between, mut spare) =
            (std::mem::take(&mut self.between), std::mem::take(&mut self.spare));
        while !cuts.is_empty() {
            let (mut at, classes) = (cuts.start, &finals.scope.classes);
            cursor.room(left.len()).copy_from_slice(left);
            match (scan, self.walk(&mut cuts, spot)) {
                (_, (steps, out)) if node.layout.form == Form::Lanes => {
                    of_lanes(node, (scan, steps), classes, left, (out, &mut spare));
                }
                (Scan::Histogram(it), (steps, out)) => {
                    walk::histogram_of_classes(
                        Isa::chosen(),
                        it.cells(steps),
                        at as u32,
                        classes,
                        left,
                        out,
                    );
                }
                (Scan::List(entries), (steps, out)) => {
                    walk::list_of_classes(&entries[steps], &node.addends, classes, left, out);
                }
            }
            self.settle(context, finals, |finals, spot, _| {
                let step = spot.step as usize;
                if step < at {
                    scan.add(node, step..at, between.zeros(cursor.len()));
                    subtract(&mut cursor, &between);
                } else {
                    scan.add(node, at..step, &mut cursor);
                }
                at = step;
                finals.push(context, spot, &cursor);
            });
        }
        (self.cursor, self.between, self.spare) = (cursor, between, spare);
    }

    /// Has `pass` enter each waiting cut that could reach the bar. The highest go first, as their
    /// scores mostly raise the bar above all the rest.
    #[inline(always)]
    fn settle(
        &mut self,
        context: &Context<'_>,
        finals: &mut Finals,
        mut pass: impl FnMut(&mut Finals, Spot, Pair),
    ) {
        let count = std::mem::take(&mut self.count);
        self.marks[count..][..8].fill(0);
        let (isa, gauge, ceilings) =
            (Isa::chosen(), &finals.scope.gauge, &mut self.ceilings[..count.div_ceil(8)]);
        let points = (self.points.as_chunks().0, self.marks.as_chunks().0);
        let mut highest = match context.node.layout.slots {
            3.. => ceiling::of_points::<true>(isa, points, gauge, ceilings),
            _ => ceiling::of_points::<false>(isa, points, gauge, ceilings),
        };
        let left = |point: usize| ceiling::cell_of(self.points[point]);
        if context.search.charges_thresholds {
            let is_legal =
                |&point: &usize| finals.scope.is_legal(self.marks[point], left(point)[0]);
            self.legal_cuts += (0..count).filter(is_legal).count();
        }
        if finals.scope.by_boxes {
            let (all, mut end) = (ceilings.as_flattened_mut(), count);
            for &(first, _) in self.walks.iter().rev() {
                boxes::bound(context, finals, &self.points[first..end], &mut all[first..end]);
                end = first;
            }
            highest = all.iter().copied().fold(-1, i32::max);
        }
        let least = if context.search.classes > 0 { PUREST } else { 0.0 };
        let safety = SAFETY * context.node.impurity().abs().max(least);
        let needed = |it: &Finals| {
            bits((it.leaders.bar() - safety) * (1.0 - NARROWING) * it.scope.per_score)
        };
        let near_highest =
            bits(f64::from(f32::from_bits(highest as u32)) * (1.0 - 8.0 * NARROWING));
        let mut range =
            needed(finals).max(if finals.scope.per_score > 0.0 { near_highest } else { 0 })
                ..highest + 1;
        while !range.is_empty() {
            let mut walk = 0;
            for (block, ceilings) in ceilings.chunks(8).enumerate() {
                let mut marked = ceiling::reaching(isa, ceilings, range.start);
                if range.end <= highest {
                    marked &= !ceiling::reaching(isa, ceilings, range.end);
                }
                while marked != 0 {
                    let point = 64 * block + marked.trailing_zeros() as usize;
                    marked &= marked - 1;
                    while self.walks.get(walk + 1).is_some_and(|next| next.0 <= point) {
                        walk += 1;
                    }
                    let (first, spot) = self.walks[walk];
                    pass(finals, spot.at(point - first, self.marks[point]), left(point));
                }
            }
            finals.score(context);
            range = needed(finals)..range.start;
        }
        self.walks.clear();
    }
}

/// Walks some steps of a scan whose cells have several lanes.
fn of_lanes(
    node: &Node,
    (scan, steps): (Scan<'_>, Range<usize>),
    lanes: &Classes,
    left: &mut [i64],
    ((points, marks), spare): (Points<'_>, &mut Buffer<f64>),
) {
    match scan {
        Scan::List(entries) => {
            marks.copy_from_slice(&entries[steps]);
            let addends = |slot: usize| {
                let (ticks, stride) = node.slot(slot);
                marks.iter().map(move |&it| ticks[entry::position(it) * stride])
            };
            walk::of_lanes(addends, lanes, left, (points, spare));
        }
        Scan::Histogram(histogram) => {
            let cells = histogram.cells(steps.clone()).chunks_exact(left.len());
            for ((mark, cell), rank) in marks.iter_mut().zip(cells.clone()).zip(steps) {
                *mark = rank as u32 | (entry::NEW * u32::from(cell[0] != 0));
            }
            let addends = |slot: usize| cells.clone().map(move |cell| cell[slot]);
            walk::of_lanes(addends, lanes, left, (points, spare));
        }
    }
}
