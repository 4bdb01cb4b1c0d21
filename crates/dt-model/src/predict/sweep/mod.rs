//! The layout for small trees of numbers, such as boosting grows. Every node is tested for every
//! row of a tile, which takes a few instructions for 32 rows, and so less than a descent.
//!
//! The leaves are numbered from left to right, and each row keeps the first that it can still reach.
//! A node concerns the rows that are at its own first leaf. It moves those that go right on to the
//! first leaf of its right child, and parents are tested before their children.

mod planes;

use dt_core::Observer;

use super::machine::with_vectors;
use super::source::Source;
use crate::{Model, Nodes};
use planes::{Planes, Test};

/// The rows that are tested together.
const TILE: usize = 256;
/// With more leaves, a descent is quicker.
const MOST_LEAVES: usize = 128;

struct Fork {
    test: Test,
    /// The number of its first leaf, and how many its left child has.
    first: u8,
    on_the_left: u8,
}

pub(super) struct Sweep {
    planes: Planes,
    /// Tree after tree. Each has a leaf more than it has forks.
    forks: Vec<Fork>,
    fork_counts: Vec<u8>,
    /// These end in zeros, so that any byte is a place after a tree's first.
    leaves: Vec<f64>,
}

impl Sweep {
    /// Whole tiles, and enough of them to pay for their room.
    pub(super) const BLOCK_ROWS: usize = 4 * TILE;

    /// `None` unless all the trees are small, hold numbers, and send each row down one branch.
    pub(super) fn new(model: &Model) -> Option<Self> {
        let suits = |nodes: &Nodes| nodes.count() < 2 * MOST_LEAVES && nodes.ranges.is_empty();
        let mut planes = model.trees().iter().all(suits).then(|| Planes::new(model))?;
        let (mut forks, mut fork_counts, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
        for nodes in model.trees() {
            let (mut below, start) = (vec![1; nodes.count()], leaves.len());
            for node in nodes.iter().rev().filter(|node| !node.is_leaf()) {
                below[node.id().index()] = node.children().map(|it| below[it.id().index()]).sum();
            }
            for (node, _) in nodes.walk() {
                match node.condition() {
                    None => leaves.push(node.number()?),
                    Some(condition) => forks.push(Fork {
                        test: planes.test(model, &condition)?,
                        first: (leaves.len() - start) as u8,
                        on_the_left: below[node.child(0).id().index()],
                    }),
                }
            }
            fork_counts.push(below[0] - 1);
        }
        leaves.extend([0.0; 256]);
        Some(Self { planes, forks, fork_counts, leaves })
    }

    /// As [`Kernel::add_answers`](super::kernel::Kernel::add_answers), to sums that are 0.
    pub(super) fn add_answers(
        &self,
        model: &Model,
        source: &Source<'_>,
        first: usize,
        sums: &mut [f64],
        observer: &dyn Observer,
    ) {
        let (width, mut planes) = (model.width, vec![[0; TILE]; self.planes.count()]);
        let mut scores = vec![[0.0; TILE]; model.combination().start.len().max(1)];
        for (first, sums) in (first..).step_by(TILE).zip(sums.chunks_mut(TILE * width)) {
            if observer.is_cancelled() {
                return;
            }
            let rows = sums.len() / width;
            with_vectors(
                #[inline(always)]
                || {
                    self.planes.fill(source, first, rows, &mut planes);
                    self.score(model, &planes, rows, &mut scores);
                },
            );
            for (row, sums) in sums.chunks_mut(width).enumerate() {
                sums.iter_mut()
                    .zip(&mut scores)
                    .for_each(|(sum, it)| *sum = std::mem::take(&mut it[row]));
            }
        }
    }

    /// Adds each tree's leaves for a tile to its score.
    #[inline(always)]
    fn score(&self, model: &Model, planes: &[[i8; TILE]], rows: usize, scores: &mut [[f64; TILE]]) {
        let (mut first_fork, combination) = (0, model.combination());
        for (tree, &count) in self.fork_counts.iter().enumerate() {
            let mut ends = [0_u8; TILE];
            for &Fork { test, first, on_the_left } in &self.forks[first_fork..][..count.into()] {
                for (end, &byte) in ends.iter_mut().zip(&planes[test.plane as usize]) {
                    let moves = (*end == first) & (byte & test.mask > test.limit);
                    *end = end.wrapping_add(if moves { on_the_left } else { 0 });
                }
            }
            let leaves = &self.leaves[first_fork + tree..][..256];
            for (score, &end) in scores[combination.score_of(tree)][..rows].iter_mut().zip(&ends) {
                *score += leaves[usize::from(end)];
            }
            first_fork += usize::from(count);
        }
    }
}
