//! Grows a tree up to a number of leaves, always splitting the leaf that gains most.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use dt_core::internal::TIE_MARGIN;
use dt_core::{Condition, Result};
use dt_model::Nodes;

use super::sketch::{self, Part};
use super::{Bud, Grower, Tools};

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

struct Exact<'a> {
    grower: &'a Grower<'a>,
    tools: Tools,
    /// The nodes that are yet to be examined, the next one last.
    buds: Vec<Bud>,
    /// Each node that was, and its best split with the buds that this makes.
    parts: Vec<Part>,
    splits: Vec<Option<(Condition, Vec<Bud>)>>,
}

impl Growth for Exact<'_> {
    fn examine(&mut self, _: usize) -> Result<Option<(f64, usize)>> {
        let (Some(bud), grower, tools) = (self.buds.pop(), self.grower, &mut self.tools) else {
            return Ok(None);
        };
        let (path, mut children) = (bud.path, Vec::new());
        let winner = grower.examine(bud, tools)?;
        let gain = winner.map(|winner| grower.stopping.weighted(winner.gain, tools.node.weight));
        let condition = winner.map(|winner| grower.divide(path, winner, tools, &mut children));
        self.parts.push(Part::leaf(tools));
        let branches = children.len();
        self.splits.push(condition.map(|condition| (condition, children)));
        Ok(gain.map(|gain| (gain, branches)))
    }

    fn split(&mut self, node: usize, _: bool) {
        if let Some((condition, children)) = self.splits[node].take() {
            self.parts[node]
                .split(condition, self.splits.len()..self.splits.len() + children.len());
            self.buds = children;
        }
    }
}

pub(super) fn grow(grower: &Grower<'_>, root: Bud, most_leaves: usize) -> Result<Nodes> {
    let mut tree = Exact {
        grower,
        tools: Tools::default(),
        buds: vec![root],
        parts: Vec::new(),
        splits: Vec::new(),
    };
    best_first(&mut tree, most_leaves)?;
    sketch::build(tree.parts)
}
