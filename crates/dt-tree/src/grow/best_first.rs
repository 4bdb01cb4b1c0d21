//! Grows a tree up to a number of leaves, always splitting the leaf that gains most.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use dt_core::criterion::TIE_MARGIN;
use dt_core::{Condition, Result};
use dt_model::{ClassTotal, Nodes, NodesBuilder, Value};

use super::{Bud, Grower, Tools};

/// A node that has been examined.
struct Grown {
    weight: f64,
    impurity: f64,
    number: f64,
    classes: Vec<ClassTotal>,
    /// Its best split, and the buds that this makes, the first one last.
    split: Option<(Condition, Vec<Bud>)>,
    /// Empty unless the split was made.
    children: Range<usize>,
}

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
    let (mut tools, mut queue, mut nodes) = (Tools::default(), Queue::default(), Vec::new());
    let (mut buds, mut leaves) = (vec![root], 1);
    loop {
        while let Some(bud) = buds.pop() {
            let place = bud.place;
            let split = grower.examine(bud, &mut tools)?.map(|split| {
                queue.push(grower.stopping.weighted(split.gain, &tools.node), nodes.len());
                let mut children = Vec::new();
                (grower.divide(place, split, &mut tools, &mut children), children)
            });
            let classes = if let Value::Classes(classes) = tools.value() {
                classes.to_vec()
            } else {
                Vec::new()
            };
            let (weight, impurity, number) =
                (tools.node.weight(), tools.node.impurity(), tools.node.value());
            nodes.push(Grown { weight, impurity, number, classes, split, children: 0..0 });
        }
        let Some(next) = queue.pop() else { return build(nodes) };
        let first = nodes.len();
        let node = &mut nodes[next];
        if let Some((_, children)) =
            node.split.as_mut().filter(|split| leaves + split.1.len() - 1 <= most_leaves)
        {
            leaves += children.len() - 1;
            node.children = first..first + children.len();
            buds = std::mem::take(children);
        }
    }
}

fn build(mut nodes: Vec<Grown>) -> Result<Nodes> {
    let (mut tree, mut pending) = (NodesBuilder::with_capacity(nodes.len()), vec![0]);
    while let Some(next) = pending.pop() {
        let node = &mut nodes[next];
        let condition =
            node.split.take().filter(|_| !node.children.is_empty()).map(|split| split.0);
        let value = if node.classes.is_empty() {
            Value::Number(node.number)
        } else {
            Value::Classes(&node.classes)
        };
        tree.push(condition, node.weight, Some(node.impurity), value);
        pending.extend(node.children.clone().rev());
    }
    tree.finish()
}
