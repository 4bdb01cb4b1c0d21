//! The top of a tree whose nodes are not grown in the tree's own order.

use std::ops::Range;

use dt_core::{Condition, Result};
use dt_model::{ClassTotal, Nodes, NodesBuilder};
use dt_split::internal::Node;

use super::{Tools, value};

pub(super) enum Part {
    Node { summary: Summary, condition: Option<Condition>, children: Range<usize> },
    Subtree(Nodes),
}

pub(super) struct Summary {
    weight: f64,
    impurity: f64,
    number: f64,
    classes: Vec<ClassTotal>,
}

impl Part {
    /// The node that was last examined, as a leaf.
    pub(super) fn leaf(tools: &mut Tools) -> Self {
        let classes = tools.classes().to_vec();
        let Node { weight, impurity, value: number, .. } = tools.node;
        let summary = Summary { weight, impurity, number, classes };
        Self::Node { summary, condition: None, children: 0..0 }
    }

    /// Makes a leaf the parent of some other parts.
    pub(super) fn split(&mut self, test: Condition, parts: Range<usize>) {
        if let Self::Node { condition, children, .. } = self {
            (*condition, *children) = (Some(test), parts);
        }
    }
}

/// The tree whose root is the first part.
pub(super) fn build(parts: Vec<Part>) -> Result<Nodes> {
    let size = |part: &Part| if let Part::Subtree(nodes) = part { nodes.count() } else { 1 };
    let (mut tree, mut pending) =
        (NodesBuilder::with_capacity(parts.iter().map(size).sum()), vec![0]);
    let mut parts: Vec<_> = parts.into_iter().map(Some).collect();
    while let Some(part) = pending.pop().and_then(|next| parts[next].take()) {
        match part {
            Part::Subtree(nodes) => tree.push_tree(nodes),
            Part::Node { summary, condition, children } => {
                let Summary { weight, impurity, number, classes } = summary;
                tree.push(condition, weight, Some(impurity), value(number, &classes));
                pending.extend(children.rev());
            }
        }
    }
    tree.finish()
}
