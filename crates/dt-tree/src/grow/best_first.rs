//! Grows a tree up to a number of leaves, always splitting the leaf that gains most.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use dt_core::internal::TIE_MARGIN;
use dt_core::{Condition, Result};
use dt_model::Nodes;

use super::sketch::{self, Part};
use super::{Bud, Grower, Plan, Tools};

/// The leaves that could be split, by their weighted gain and then their age. The bits of a gain,
/// which is not negative, are in the same order as its value.
#[derive(Default)]
struct Queue(BTreeSet<(u64, Reverse<usize>)>);

impl Queue {
    fn push(&mut self, gain: f64, node: usize) {
        self.0.insert(((gain.max(0.0) + 0.0).to_bits(), Reverse(node)));
    }

    /// Takes the oldest of the leaves that are tied for the highest gain.
    fn pop(&mut self) -> Option<usize> {
        let highest = *self.0.last()?;
        let least = (f64::from_bits(highest.0) * (1.0 - TIE_MARGIN)).to_bits();
        // Only the oldest of each distinct gain can win.
        let next_lower = |&(gain, _): &(u64, _)| {
            self.0.range(..(gain, Reverse(usize::MAX))).next_back().copied()
        };
        let tied =
            std::iter::successors(Some(highest), next_lower).take_while(|entry| entry.0 >= least);
        let oldest = tied.max_by_key(|entry| entry.1)?;
        self.0.remove(&oldest);
        Some(oldest.1.0)
    }
}

/// A tree that grows. Its nodes are numbered as they are made, from the root's 0.
#[doc(hidden)]
pub trait Growth {
    /// Looks at the next node. Returns the gain of its best split, and the number of branches.
    fn examine(&mut self, node: usize) -> Result<Option<(f64, usize)>>;

    /// Makes that split. If the tree is then `full`, no split of its children will be made.
    fn split(&mut self, node: usize, is_full: bool);
}

#[doc(hidden)]
pub fn best_first(tree: &mut impl Growth, most_leaves: usize) -> Result<()> {
    let (mut queue, mut branches, mut nodes, mut leaves) = (Queue::default(), Vec::new(), 1, 1);
    loop {
        for node in branches.len()..nodes {
            let split = tree.examine(node)?;
            split.into_iter().for_each(|(gain, _)| queue.push(gain, node));
            branches.push(split.map_or(0, |split| split.1));
        }
        let Some(next) = queue.pop().filter(|_| leaves < most_leaves) else { return Ok(()) };
        if leaves + branches[next] - 1 <= most_leaves {
            (leaves, nodes) = (leaves + branches[next] - 1, nodes + branches[next]);
            tree.split(next, leaves == most_leaves);
        }
    }
}

/// A tree, and the sum of its splits' scores, each times its node's share of the weight.
#[derive(Clone)]
pub(super) struct Grown {
    pub(super) nodes: Nodes,
    pub(super) score: f64,
}

struct Exact<'a> {
    grower: &'a Grower<'a>,
    tools: &'a mut Tools,
    /// The nodes that are yet to be examined, the next one last.
    buds: Vec<(Bud, &'a Plan)>,
    /// Each node that was, and its best split.
    parts: Vec<Part>,
    splits: Vec<Option<Split<'a>>>,
    score: f64,
    is_full: bool,
}

struct Split<'a> {
    condition: Condition,
    score: f64,
    children: Vec<(Bud, &'a Plan)>,
}

impl Growth for Exact<'_> {
    fn examine(&mut self, _: usize) -> Result<Option<(f64, usize)>> {
        let (Some((bud, plan)), grower, tools) = (self.buds.pop(), self.grower, &mut *self.tools)
        else {
            return Ok(None);
        };
        let (path, mut children) = (bud.path, Vec::new());
        let winner = match plan {
            _ if self.is_full => tools.node.load(&grower.search.objective, bud.rows).map(|()| None),
            Plan::Split(given, _) => grower.examine_given(bud, given, tools),
            Plan::Greedy => grower.examine(bud, tools),
        }?;
        self.parts.push(Part::leaf(tools));
        self.splits.push(None);
        let Some(winner) = winner else { return Ok(None) };
        let [gain, score] =
            [winner.gain, winner.score].map(|it| grower.stopping.weighted(it, tools.node.weight));
        let condition = grower.divide(path, winner, tools, &mut children);
        let branches = children.len();
        let children =
            children.into_iter().zip((0..branches).rev().map(|at| plan.child(at))).collect();
        self.splits[self.parts.len() - 1] = Some(Split { condition, score, children });
        Ok(Some((if matches!(plan, Plan::Greedy) { gain } else { f64::MAX }, branches)))
    }

    fn split(&mut self, node: usize, is_full: bool) {
        if let Some(Split { condition, score, children }) = self.splits[node].take() {
            let first = self.splits.len();
            self.parts[node].split(condition, first..first + children.len());
            (self.buds, self.score, self.is_full) = (children, self.score + score, is_full);
        }
    }
}

/// The splits of the root's plan are made before any others.
pub(super) fn grow(
    grower: &Grower<'_>,
    root: (Bud, &Plan),
    most_leaves: usize,
    tools: &mut Tools,
) -> Result<Grown> {
    let (buds, parts, splits) = (vec![root], Vec::new(), Vec::new());
    let mut tree =
        Exact { grower, tools, buds, parts, splits, score: 0.0, is_full: most_leaves == 1 };
    best_first(&mut tree, most_leaves)?;
    Ok(Grown { nodes: sketch::build(tree.parts)?, score: tree.score })
}
