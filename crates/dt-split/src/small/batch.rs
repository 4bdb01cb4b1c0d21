//! The cuts of several columns of a small node, which are scored together.

use std::ops::Range;

use dt_core::criterion::Choice;

use super::lists::List;
use super::node::{Addend, MOST_LANES, SmallNode};
use crate::kernels::score::{self, Cuts};
use crate::kernels::sets::{self, Set};
use crate::node::Limits;
use crate::objective::Objective;

/// The most rows of all a batch's columns. Missing values give a row two cuts.
pub(super) const MOST_STEPS: usize = 256;
const ROOM: usize = 2 * MOST_STEPS;
/// The runs lie a little further apart, so that they do not share their places in the cache.
const STRIDE: usize = ROOM + 8;

/// A column of a batch: the index of its list, the node's steps in that, and the end of its cuts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drawn {
    pub(super) list: u32,
    pub(super) steps: Set,
    pub(super) end: u32,
}

/// A cut that has been scored, with the weights on its left, on its right and going both ways.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finalist {
    /// The index of its list, and the positions on its left.
    pub(super) list: usize,
    pub(super) left: Set,
    pub(super) score: f64,
    pub(super) weights: [f64; 3],
}

/// Its cuts are in the order that breaks ties.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Batch {
    /// As in [`Cuts`].
    lefts: [[f64; STRIDE]; 1 + MOST_LANES],
    scores: [f64; ROOM],
    /// The positions on each one's left.
    sets: [Set; ROOM],
}

impl Default for Batch {
    fn default() -> Self {
        Self { lefts: [[0.0; _]; _], scores: [0.0; _], sets: [0; _] }
    }
}

impl Batch {
    /// Writes a column's cuts from `start` on, and returns their end. The node has these `steps` of
    /// its list.
    #[inline(always)]
    pub(super) fn walk<const LANES: usize>(
        &mut self,
        node: &SmallNode,
        list: &List,
        mut steps: Set,
        start: usize,
    ) -> usize {
        let (cuts, mut step) = (list.cuts_among(steps), sets::lowest(steps));
        let (mut left, mut set, mut end) = (Addend::default(), 0, start);
        for _ in 1..node.summary.size {
            let position = list.position(step);
            left.add::<LANES>(&node.addends[position]);
            set |= 1 << position;
            // It is written over unless a cut follows, so no branch depends on the values.
            self.write::<LANES>(end, &left, set);
            steps &= steps.wrapping_sub(1);
            step = sets::lowest(steps);
            end += (cuts >> step & 1) as usize;
        }
        match list.missing & node.set {
            0 => end,
            missing => self.try_on_the_left(node, missing, start..end),
        }
    }

    #[inline(always)]
    fn write<const LANES: usize>(&mut self, place: usize, left: &Addend, set: Set) {
        let place = place % ROOM;
        (self.lefts[0][place], self.sets[place]) = (left.weight, set);
        (0..LANES).for_each(|lane| self.lefts[1 + lane][place] = left.lanes[lane]);
    }

    /// Follows each cut with the same one that has the `missing` values on its left, but for the
    /// last, which has only those on its right.
    #[inline(never)]
    fn try_on_the_left(&mut self, node: &SmallNode, missing: Set, cuts: Range<usize>) -> usize {
        let mut joining = Addend::default();
        sets::items(missing).for_each(|at| joining.add::<MOST_LANES>(&node.addends[at]));
        let sums = std::iter::once(joining.weight).chain(joining.lanes).take(1 + node.lanes);
        let moves = cuts.clone().rev().map(|from| (from, 2 * from - cuts.start));
        for (run, sum) in self.lefts.iter_mut().zip(sums) {
            moves
                .clone()
                .for_each(|(from, to)| (run[to], run[to + 1]) = (run[from], run[from] + sum));
        }
        for (from, to) in moves {
            (self.sets[to], self.sets[to + 1]) = (self.sets[from], self.sets[from] | missing);
        }
        cuts.end + cuts.len() - 1
    }

    /// Scores the first few cuts. One that is not legal gets negative infinity.
    #[inline(always)]
    pub(super) fn score(
        &mut self,
        objective: &Objective<'_>,
        (node, limits): (&SmallNode, &Limits<'_>),
        count: usize,
    ) {
        let (whole, lefts, spare) =
            (node.whole(), self.lefts.as_flattened(), &mut [0.0; 2 * MOST_LANES]);
        let cuts = Cuts { whole, impurity: node.impurity, lefts, stride: STRIDE, spare };
        let scores = &mut self.scores[..count];
        objective.criterion.0.scores(cuts, scores);
        if let Some(legal) = &limits.rows {
            for (score, left) in scores.iter_mut().zip(&self.sets) {
                let is_legal = legal.contains(&(left.count_ones() as usize));
                *score = std::hint::select_unpredictable(is_legal, *score, f64::NEG_INFINITY);
            }
        }
        let least = limits.of_side(0.0);
        if least > 0.0 {
            for (score, &left) in scores.iter_mut().zip(&self.lefts[0]) {
                let is_legal = (left >= least) & (whole.weight() - left >= least);
                *score = if is_legal { *score } else { f64::NEG_INFINITY };
            }
        }
    }

    /// The highest score of some cuts, and whether any is NaN.
    #[inline(always)]
    pub(super) fn highest(&self, cuts: Range<usize>) -> (f64, bool) {
        score::highest(&self.scores[cuts])
    }

    /// The winner among the cuts of some `columns` from `start` on, given their `highest` score.
    #[inline(always)]
    pub(super) fn best(
        &self,
        node: &SmallNode,
        (columns, start): (&[Drawn], usize),
        (highest, margin): (f64, f64),
    ) -> Option<Finalist> {
        let Choice { index, score, .. } =
            Choice::first_tied(self.scores[start..].iter().copied(), highest, margin)?;
        let place = (start + index) % ROOM;
        let list =
            columns[columns.iter().filter(|it| it.end as usize <= place).count()].list as usize;
        let weights = [self.lefts[0][place], node.total.weight - self.lefts[0][place], 0.0];
        Some(Finalist { list, left: self.sets[place], score, weights })
    }
}
