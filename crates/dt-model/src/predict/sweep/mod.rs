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
use crate::{Model, Node, Nodes};
use planes::{Planes, Test};

/// The rows that are tested together.
const TILE: usize = 256;
/// A byte numbers them. With many more, a descent would be quicker anyway.
const MOST_LEAVES: usize = 256;
/// Vector leaves are cut into *bands* of this many numbers, each of which one instruction adds.
/// A leaf of one number is a band by itself.
const BAND: usize = 4;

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
    /// Whether any test needs its mask.
    has_subsets: bool,
    /// By tree, band and leaf. They end in zeros, so that any byte is a place after a tree's first.
    leaves: Vec<f64>,
}

impl Sweep {
    /// Whole tiles, and enough of them to pay for their room.
    pub(super) const BLOCK_ROWS: usize = 4 * TILE;

    /// `None` unless all the trees are small, hold numbers, and send each row down one branch.
    pub(super) fn new(model: &Model) -> Option<Self> {
        let scores = model.scores_per_tree();
        let suits = |nodes: &Nodes| {
            nodes.count() < 2 * MOST_LEAVES && (nodes.ranges.is_empty() || scores > 1)
        };
        let mut planes = model.trees().iter().all(suits).then(|| Planes::new(model))?;
        let (mut forks, mut fork_counts, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
        for nodes in model.trees() {
            let (mut below, mut ends) = (vec![1_u16; nodes.count()], Vec::new());
            for node in nodes.iter().rev().filter(|node| !node.is_leaf()) {
                below[node.id().index()] = node.children().map(|it| below[it.id().index()]).sum();
            }
            for (node, _) in nodes.walk() {
                match node.condition() {
                    None => ends.push(node),
                    Some(condition) => forks.push(Fork {
                        test: planes.test(model, &condition)?,
                        first: ends.len() as u8,
                        on_the_left: below[node.child(0).id().index()] as u8,
                    }),
                }
            }
            fork_counts.push((below[0] - 1) as u8);
            if scores == 1 {
                leaves.extend(ends.iter().filter_map(Node::number));
                continue;
            }
            for first in (0..scores).step_by(BAND) {
                for end in &ends {
                    leaves.extend(end.vector()[first..].iter().chain(&[0.0; BAND]).take(BAND));
                }
            }
        }
        leaves.extend([0.0; 256 * BAND]);
        let has_subsets = forks.iter().any(|fork| fork.test.mask != -1);
        Some(Self { planes, forks, fork_counts, has_subsets, leaves })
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
        match model.scores_per_tree() {
            1 => self.add_bands::<1>(model, source, first, sums, observer),
            _ => self.add_bands::<BAND>(model, source, first, sums, observer),
        }
    }

    /// The same, for bands of `N` numbers.
    fn add_bands<const N: usize>(
        &self,
        model: &Model,
        source: &Source<'_>,
        first: usize,
        sums: &mut [f64],
        observer: &dyn Observer,
    ) {
        let (width, mut planes) = (model.width, vec![[0; TILE]; self.planes.count()]);
        let mut scores = vec![[[0.0; N]; TILE]; model.start.len().max(1).div_ceil(N)];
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
                for (score, sum) in sums.iter_mut().enumerate().take(N * scores.len()) {
                    *sum = std::mem::take(&mut scores[score / N][row][score % N]);
                }
            }
        }
    }

    /// Adds each tree's leaves for a tile to its scores.
    #[inline(always)]
    fn score<const N: usize>(
        &self,
        model: &Model,
        planes: &[[i8; TILE]],
        rows: usize,
        scores: &mut [[[f64; N]; TILE]],
    ) {
        let (mut first_fork, combination) = (0, model.combination());
        let (mut rest, bands) =
            (self.leaves.as_chunks::<N>().0, model.scores_per_tree().div_ceil(N));
        for (tree, &count) in self.fork_counts.iter().enumerate() {
            let forks = &self.forks[first_fork..][..count.into()];
            let ends = if self.has_subsets {
                ends::<true>(forks, planes)
            } else {
                ends::<false>(forks, planes)
            };
            for scores in &mut scores[combination.score_of(tree)..][..bands] {
                let leaves = &rest[..256];
                for (band, &end) in scores[..rows].iter_mut().zip(&ends) {
                    let (sums, leaf) = (*band, leaves[usize::from(end)]);
                    *band = std::array::from_fn(|at| sums[at] + leaf[at]);
                }
                rest = &rest[usize::from(count) + 1..];
            }
            first_fork += usize::from(count);
        }
    }
}

/// The leaf of each row of a tile in one tree.
#[inline(always)]
fn ends<const MASKS: bool>(forks: &[Fork], planes: &[[i8; TILE]]) -> [u8; TILE] {
    let mut ends = [0_u8; TILE];
    for &Fork { test, first, on_the_left } in forks {
        for (end, &byte) in ends.iter_mut().zip(&planes[test.plane as usize]) {
            let moves =
                (*end == first) & (if MASKS { byte & test.mask } else { byte } > test.limit);
            *end = end.wrapping_add(if moves { on_the_left } else { 0 });
        }
    }
    ends
}
