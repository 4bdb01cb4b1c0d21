//! Grows a tree up to a number of leaves, always splitting the leaf that gains most.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use dt_core::Result;
use dt_core::internal::TIE_MARGIN;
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

pub(super) fn grow(grower: &Grower<'_>, root: Bud, most_leaves: usize) -> Result<Nodes> {
    let (mut tools, mut queue) = (Tools::default(), Queue::default());
    // Each node that was examined; and its best split with the buds that this makes, the first last.
    let (mut parts, mut splits) = (Vec::new(), Vec::new());
    let (mut buds, mut leaves) = (vec![root], 1);
    loop {
        while let Some(bud) = buds.pop() {
            let place = bud.place;
            splits.push(grower.examine(bud, &mut tools)?.map(|split| {
                queue.push(grower.stopping.weighted(split.gain, &tools.node), parts.len());
                let mut children = Vec::new();
                (grower.divide(place, split, &mut tools, &mut children), children)
            }));
            parts.push(Part::leaf(&mut tools));
        }
        let Some(next) = queue.pop() else { return sketch::build(parts) };
        if let Some((condition, children)) =
            splits[next].take_if(|split| leaves + split.1.len() - 1 <= most_leaves)
        {
            leaves += children.len() - 1;
            parts[next].split(condition, splits.len()..splits.len() + children.len());
            buds = children;
        }
    }
}
