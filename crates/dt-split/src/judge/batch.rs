//! Cuts that wait to be scored, as the cells on their left.

use std::ops::Range;

use super::{Leaders, Scope, Tag};
use crate::buffer::Buffer;
use crate::context::Context;
use crate::kernels::isa::vectorised;
use crate::kernels::score::{Cells, Scores};
use crate::kernels::{Room, each, with_width};
use crate::node::Node;
use crate::scan::{List, Scan};

/// The most cuts and sums at a time: enough to pay for a call, few enough to stay in cache.
const MOST_CUTS: usize = 256;
const MOST_SUMS: usize = 2048;

#[derive(Debug)]
pub(super) struct Batch {
    pub(super) scope: Scope,
    pub(super) leaders: Leaders,
    /// Slot after slot, [`capacity`] apart.
    sums: Buffer<f64>,
    count: usize,
    tags: Box<[Tag; MOST_CUTS]>,
    scores: Box<[f64; MOST_CUTS]>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            scope: Scope::default(),
            leaders: Leaders::default(),
            sums: Buffer::default(),
            count: 0,
            tags: Box::new([Tag::default(); MOST_CUTS]),
            scores: Box::new([0.0; MOST_CUTS]),
        }
    }
}

/// The cuts that fit, which is a power of two.
#[inline(always)]
fn capacity(slots: usize) -> usize {
    (MOST_SUMS >> slots.next_power_of_two().ilog2()).clamp(8, MOST_CUTS)
}

impl Batch {
    #[inline]
    pub(super) fn reset(&mut self, slots: usize) {
        self.sums.room(slots * capacity(slots));
        self.count = 0;
    }

    #[inline]
    pub(super) fn waiting(&self) -> usize {
        self.count
    }

    /// Adds one cut.
    pub(super) fn push(&mut self, context: &Context<'_>, left: &[f64], tag: Tag) {
        let capacity = capacity(left.len());
        if self.count == capacity {
            self.score(context);
        }
        for (slot, &sum) in left.iter().enumerate() {
            self.sums[slot * capacity + self.count] = sum;
        }
        self.tags[self.count] = tag;
        self.count += 1;
    }

    /// Adds the cuts that follow some steps. `start` is the cell before them.
    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        context: &Context<'_>,
        scan: &Scan<'_>,
        steps: Range<usize>,
        start: &[f64],
        tag: Tag,
    ) {
        with_width!(start.len(), |zeros| self.extend_in(zeros, context, scan, steps, start, tag));
    }

    #[inline(never)]
    fn extend_in(
        &mut self,
        mut cell: impl Room,
        context: &Context<'_>,
        scan: &Scan<'_>,
        mut steps: Range<usize>,
        start: &[f64],
        tag: Tag,
    ) {
        cell.as_mut().copy_from_slice(start);
        let capacity = capacity(cell.as_ref().len());
        loop {
            let part = steps.start..steps.end.min(steps.start + capacity - self.count);
            steps.start = part.end;
            cell = self.add(cell, context.node, scan, part, tag);
            if steps.is_empty() {
                return;
            }
            if self.count > capacity / 2 {
                self.score(context);
            }
        }
    }

    /// As [`extend`](Self::extend), for all of a list that has no gaps and [fits](Self::fits).
    /// Tells whether it has a cut.
    #[inline(always)]
    pub(super) fn add_list(&mut self, context: &Context<'_>, entries: &[u32], tag: Tag) -> bool {
        with_width!(context.node.layout.slots, |zeros| self
            .add_list_in(zeros, context, entries, tag))
    }

    #[inline(never)]
    fn add_list_in(
        &mut self,
        zeros: impl Room,
        context: &Context<'_>,
        entries: &[u32],
        tag: Tag,
    ) -> bool {
        if self.count + entries.len() > capacity(zeros.as_ref().len()) {
            self.score(context);
        }
        let before = self.count;
        self.add(
            zeros,
            context.node,
            &Scan::List(List::without_gaps(entries)),
            0..entries.len() - 1,
            tag,
        );
        self.count > before
    }

    /// Whether all the cuts of a list of a node fit at once.
    #[inline]
    pub(super) fn fits(node: &Node) -> bool {
        node.size() <= capacity(node.layout.slots)
    }

    /// Adds the cuts of some steps, for which there is room, and returns the cell after them.
    #[inline(always)]
    fn add<Cell: Room>(
        &mut self,
        start: Cell,
        node: &Node,
        scan: &Scan<'_>,
        steps: Range<usize>,
        tag: Tag,
    ) -> Cell {
        let (slots, mut tag) = (start.as_ref().len(), tag.at(steps.start));
        let capacity = capacity(slots);
        let (sums, tags, mut count) =
            (&mut self.sums[..slots * capacity], &mut *self.tags, self.count);
        let end = scan.walk(
            node,
            steps,
            start,
            #[inline(always)]
            |cell, is_cut| {
                // The cell is written after every step, and only a cut moves on. That saves a branch,
                // unless cells are long.
                if slots <= 4 || is_cut {
                    let cut = count % capacity;
                    (0..slots).for_each(|slot| sums[slot * capacity + cut] = cell.as_ref()[slot]);
                    tags[cut] = tag;
                }
                (count, tag) = (count + usize::from(is_cut), tag.at(1));
            },
        );
        self.count = count;
        end
    }

    /// Scores the waiting cuts, and hands those that matter to the leaders.
    pub(super) fn score(&mut self, context: &Context<'_>) {
        let (count, node, layout) =
            (std::mem::take(&mut self.count), context.node, &context.node.layout);
        if count == 0 {
            return;
        }
        let (sums, stride, scores) =
            (&self.sums[..], capacity(layout.slots), &mut self.scores[..count]);
        let (Scope { total, impurity, least, .. }, leaders) = (&self.scope, &mut self.leaders);
        let kernel = Scores { total, impurity: *impurity, least: *least };
        context.criterion.0.scores(&kernel, &Cells { node, sums, stride }, scores);
        if layout.counts_rows {
            let slot = layout.slots - 1;
            for (score, &rows) in scores.iter_mut().zip(&sums[slot * stride..]) {
                *score = if least.admits_rows(rows, total[slot] - rows) {
                    *score
                } else {
                    f64::NEG_INFINITY
                };
            }
        }

        // Only the few fours that hold a cut that matters are looked into.
        let (fours, rest) = self.scores.as_chunks_mut::<4>().0.split_at_mut(count / 4);
        let mut fours = fours.len();
        if let Some(last) = rest.first_mut().filter(|_| count % 4 > 0) {
            *last = each(|lane| if lane < count % 4 { last[lane] } else { f64::NEG_INFINITY });
            fours += 1;
        }
        let scores = &self.scores.as_chunks::<4>().0[..fours];
        let mut marked = vectorised! {
            leaders.raise(highest(scores));
            let bar = leaders.bar();
            let reaches = |scores: &[f64; 4]| scores.iter().fold(false, |any, &it| any | (it >= bar));
            scores.iter().rev().fold(0u64, |marked, scores| marked << 1 | u64::from(reaches(scores)))
        };
        let bar = leaders.bar();
        while marked != 0 {
            let four = marked.trailing_zeros() as usize;
            marked &= marked - 1;
            for (cut, &score) in (4 * four..).zip(&scores[four]).filter(|it| *it.1 >= bar) {
                let weights = (0..layout.weight_slots()).map(|slot| sums[slot * stride + cut]);
                leaders.offer(self.tags[cut], score, || weights.fold(0.0, |sum, it| sum + it));
            }
        }
    }
}

/// The highest of some scores, or NaN if any is.
#[inline(always)]
fn highest(scores: &[[f64; 4]]) -> f64 {
    let higher = |a: f64, b: f64| if a > b { a } else { b };
    let (mut highest, mut nan) = ([f64::NEG_INFINITY; 4], [0u64; 4]);
    for scores in scores {
        highest = each(|lane| higher(scores[lane], highest[lane]));
        nan = each(|lane| nan[lane] | if scores[lane].is_nan() { u64::MAX } else { 0 });
    }
    if nan == [0; 4] {
        higher(higher(highest[0], highest[1]), higher(highest[2], highest[3]))
    } else {
        f64::NAN
    }
}
