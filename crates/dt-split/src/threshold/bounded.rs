//! Coarse bins, of which only those that could hold the best cut are sorted.
//!
//! As a cut moves through a bin, its two sums stay inside a box. Where weight × impurity is
//! concave the score is convex, so nothing inside the box beats all of its corners.

use dt_core::criterion::Statistic;

use super::{Scratch, clear};
use crate::kernels::isa::{Isa, vectorised};
use crate::kernels::score::Cuts;
use crate::kernels::select::{self, BinSet, MOST_BINS};
use crate::keys::{GAP, Keys};
use crate::radix;
use crate::scan::{Scan, highest, running_sums};
use crate::search::Context;

/// How far below the best cut a bound must be, as a share of the node's impurity. It is well
/// over the rounding of a score.
const SAFETY: f64 = 1e-9;

/// The weight, the lane, the number of rows, and the lane's negative part.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Wide([i64; 4]);

#[derive(Debug, Default)]
pub(super) struct Boxes {
    /// What each row adds under a statistic with a signed lane, and the sum in each bin.
    rows: Vec<Wide>,
    sums: Vec<Wide>,
    /// Whether `rows` are those of the node.
    pub(super) is_current: bool,
    /// The sums left of each bin's upper edge, slot after slot.
    edges: Vec<i64>,
    corners: Vec<i64>,
    scores: Vec<f64>,
    bounds: Vec<f64>,
}

pub(super) fn applies(at: &Context<'_>) -> bool {
    let lanes = at.node.lanes();
    at.shortcuts.concave
        && lanes.slots - usize::from(lanes.counts_rows) == 2
        && !matches!(at.criterion.statistic(), Statistic::Prefixes(_))
}

/// The most bins for a node. More bins cost more bounds; fewer leave more rows to sort.
fn most_bins(rows: usize) -> usize {
    ((rows as f64).sqrt() as usize * 4).min(rows / 6).clamp(2, MOST_BINS - 1)
}

/// A column with no more ranks than this is cheaper as a plain histogram.
pub(super) fn break_even(rows: usize) -> usize {
    (4 * most_bins(rows)).max(rows / 4)
}

pub(super) fn scan(
    at: &Context<'_>,
    keys: &Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut Scratch,
) {
    let slots = at.node.lanes().slots;
    let shift = keys.span().div_ceil(most_bins(at.node.len())).next_power_of_two().ilog2();
    let bins = ((keys.span() - 1) >> shift) + 1;
    fill(at, keys, shift, bins, scratch);
    let Scratch { cells, boxes, items, spare, runs, positions, .. } = scratch;
    let (known, gaps) = cells[..(bins + 1) * slots].split_at(bins * slots);
    scan.begin(at, keys.has_gaps.then_some(gaps), floor);
    scan.skip_some();

    let safety = SAFETY * at.node.impurity().abs();
    let stride = boxes.bound(at, known, scan);
    if highest(&boxes.bounds) < scan.bar() - safety {
        return;
    }
    // The edges are real cuts, and the best of them is the bar for opening a bin.
    let last_key =
        |bin: usize| (keys.low as usize + ((bin + 1) << shift) - 1).min(keys.high as usize) as u32;
    scan.feed(at, known, last_key);
    let bar = scan.bar() - safety;
    let open = vectorised!(BinSet::of(&boxes.bounds[..bins], |bound| bound >= bar));
    let positions = positions.room(keys.keys.len());
    let count = select::positions(Isa::chosen(), &scratch.bins, &open, positions);
    items.clear();
    items.extend(
        positions[..count].iter().map(|&at| radix::item(keys.keys[at as usize], at as usize)),
    );
    radix::sort(items, spare, keys.low, keys.high);
    // Each stretch of open bins starts from the edge below it.
    let bin_of = |item: u64| ((radix::key(item) - keys.low) >> shift) as usize;
    for stretch in items.chunk_by(|&a, &b| bin_of(b) <= bin_of(a) + 1) {
        let below = bin_of(stretch[0]).checked_sub(1);
        for (slot, sum) in scan.running.iter_mut().enumerate() {
            *sum = below.map_or(0, |bin| boxes.edges[slot * stride + bin]);
        }
        runs.feed(at, stretch, scan);
    }
}

/// Adds the rows into `bins` cells, and one for the gaps.
fn fill(at: &Context<'_>, keys: &Keys, shift: u32, bins: usize, scratch: &mut Scratch) {
    let (lanes, low) = (at.node.lanes(), keys.low);
    let bin_of_row = scratch.bins.room(keys.keys.len());
    vectorised! {
        for (bin, &key) in bin_of_row.iter_mut().zip(keys.keys.iter()) {
            *bin = if key == GAP { bins as u32 } else { (key - low) >> shift };
        }
    }
    let (cells, slots) = (&mut scratch.cells, lanes.slots);
    clear(cells, (bins + 1) * slots);
    if lanes.class_slots > 0 {
        return at.node.add_rows(cells, bin_of_row.iter().map(|&bin| [bin as usize]));
    }
    // A lane that can fall also needs its falls added up. With them a row is one vector.
    let Boxes { rows, sums, is_current, .. } = &mut scratch.boxes;
    if !std::mem::replace(is_current, true) {
        rows.clear();
        rows.extend(
            lanes.dense.chunks_exact(slots).map(|row| Wide([row[0], row[1], 1, row[1].min(0)])),
        );
    }
    sums.clear();
    sums.resize(bins + 1, Wide([0; 4]));
    let sums = &mut sums[..];
    vectorised! {
        for (&bin, &Wide(row)) in bin_of_row.iter().zip(&*rows) {
            let Wide(sum) = sums[bin as usize];
            sums[bin as usize] = Wide([sum[0] + row[0], sum[1] + row[1], sum[2] + row[2], sum[3] + row[3]]);
        }
    }
    for (cell, Wide(sum)) in cells.chunks_exact_mut(slots).zip(sums) {
        (cell[0], cell[1], cell[slots - 1]) = (sum[0], sum[1], sum[slots - 1]);
    }
}

impl Boxes {
    /// Bounds the score in each bin, and returns the stride of `edges`.
    fn bound(&mut self, at: &Context<'_>, cells: &[i64], scan: &mut Scan) -> usize {
        let lanes = at.node.lanes();
        let bins = cells.len() / lanes.slots;
        let stride = bins.next_multiple_of(4);
        self.edges.resize(stride * lanes.slots, 0);
        running_sums(cells, &mut scan.running, &mut self.edges, stride);
        scan.running.fill(0);

        let is_classes = lanes.class_slots > 0;
        let count = self.place_corners(is_classes, bins, stride);
        self.scores.resize(count * stride, 0.0);
        self.bounds.clear();
        self.bounds.resize(stride, f64::NEG_INFINITY);
        for &side in scan.sides() {
            // No limit applies to a corner: it bounds the legal cuts inside its box.
            let cuts = Cuts {
                least_weight: f64::NEG_INFINITY,
                ..scan.cuts(at, &self.corners, count * stride, side)
            };
            at.criterion.0.score_cuts(&cuts, &mut self.scores);
            if is_classes {
                bound_by_lower_edges(&cuts, &mut self.scores, &mut self.bounds);
            }
            let (bounds, scores) = (&mut self.bounds[..], &self.scores[..]);
            vectorised!(scores.chunks_exact(stride).for_each(|scores| raise(bounds, scores)));
        }
        self.bounds[bins..].fill(f64::NEG_INFINITY);
        stride
    }

    /// Writes the corners of every box, a run of `stride` for each kind, and counts the kinds.
    fn place_corners(&mut self, is_classes: bool, bins: usize, stride: usize) -> usize {
        let count = if is_classes { 3 } else { 4 };
        self.corners.resize(2 * count * stride, 0);
        let (firsts, seconds) = self.corners.split_at_mut(count * stride);
        let (first, second) = (&self.edges[..stride], &self.edges[stride..2 * stride]);
        let lower = |edges: &[i64], out: &mut [i64]| {
            out[0] = 0;
            out[1..stride].copy_from_slice(&edges[..stride - 1]);
        };
        lower(first, firsts);
        firsts[stride..2 * stride].copy_from_slice(first);
        if is_classes {
            // All of one class first; all of the other first; and the upper edge.
            seconds[..stride].copy_from_slice(second);
            lower(second, &mut seconds[stride..]);
            firsts[2 * stride..].copy_from_slice(first);
            seconds[2 * stride..].copy_from_slice(second);
        } else {
            // Each end of the weight, with the lane at its lowest and at its highest.
            firsts.copy_within(..2 * stride, 2 * stride);
            lower(second, seconds);
            seconds[2 * stride..3 * stride].copy_from_slice(second);
            for (bin, Wide([.., fall])) in self.sums[..bins].iter().enumerate() {
                seconds[bin] += fall;
                seconds[2 * stride + bin] -= fall;
            }
            seconds.copy_within(..stride, stride);
            seconds.copy_within(2 * stride..3 * stride, 3 * stride);
        }
        count
    }
}

/// A class box's fourth corner is the upper edge of the bin below. A corner with nothing on
/// one side is no split, and gains 0.
fn bound_by_lower_edges(cuts: &Cuts<'_>, scores: &mut [f64], bounds: &mut [f64]) {
    let (offset, all) = (cuts.offset[0] + cuts.offset[1], cuts.total[0] + cuts.total[1]);
    let (firsts, seconds) = cuts.left.split_at(cuts.stride);
    vectorised! {
        for ((score, first), second) in scores.iter_mut().zip(firsts).zip(seconds) {
            let left = first + second + offset;
            *score = if (left == 0) | (left == all) { 0.0 } else { *score };
        }
        let upper_edges = &scores[2 * bounds.len()..];
        raise(&mut bounds[1..], upper_edges);
    }
    // Below the first bin there are only the missing rows, if they go left. That is the cut
    // after the last bin with its sides swapped, and is not scored here.
    bounds[0] = if offset == 0 { bounds[0].max(0.0) } else { f64::INFINITY };
}

/// Raises each bound to its score. A score that is not finite bounds nothing.
#[inline(always)]
fn raise(bounds: &mut [f64], scores: &[f64]) {
    for (bound, &score) in bounds.iter_mut().zip(scores) {
        let score = if score.abs() < f64::INFINITY { score } else { f64::INFINITY };
        *bound = if score > *bound { score } else { *bound };
    }
}
