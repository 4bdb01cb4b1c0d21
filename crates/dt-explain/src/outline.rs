//! The part of a tree that is shown, walked in reading order.

use dt_model::{Node, Tree};

use crate::region::Region;
use crate::words::counted;

/// A node, and how it is reached.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) depth: usize,
    /// The parent, and which of its branches leads here.
    pub(crate) from: Option<(Node<'a>, usize)>,
    /// How many places were visited before the parent.
    pub(crate) parent_position: Option<usize>,
}

/// Visits each node down to `max_depth`, followed by its subtrees, with the rows that reach it.
pub(crate) fn walk<'a>(
    tree: &'a Tree,
    max_depth: usize,
    mut visit: impl FnMut(Place<'a>, &Region),
) {
    let mut region = Region::new(tree);
    let mut pending =
        vec![Place { node: tree.root(), depth: 0, from: None, parent_position: None }];
    let mut position = 0;
    while let Some(place) = pending.pop() {
        if let Some((parent, branch)) = place.from
            && let Some(condition) = parent.condition()
        {
            region.return_to(place.depth - 1);
            region.enter(&condition, branch);
        }
        visit(place, &region);
        if place.depth < max_depth {
            let below = place.node.children().enumerate().rev();
            pending.extend(below.map(|(branch, node)| Place {
                node,
                depth: place.depth + 1,
                from: Some((place.node, branch)),
                parent_position: Some(position),
            }));
        }
        position += 1;
    }
}

/// The deepest cut that leaves at most `ends` nodes without children, but never a lone root.
pub(crate) fn depth_with_at_most(ends: usize, tree: &Tree) -> usize {
    // What showing the children of each depth adds to the ends.
    let mut added: Vec<usize> = Vec::new();
    for (node, depth) in tree.nodes().walk() {
        added.resize(added.len().max(depth + 1), 0);
        added[depth] += node.children().len().saturating_sub(1);
    }
    let mut shown = 1;
    let fits = |more: &&usize| {
        shown += **more;
        shown <= ends
    };
    added.iter().take_while(fits).count().max(1)
}

/// A tree down to some depth.
#[derive(Debug)]
pub(crate) struct Outline<'a> {
    pub(crate) tree: &'a Tree,
    max_depth: usize,
    /// For each node, the leaves at or below it.
    leaves: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub(crate) fn new(tree: &'a Tree, max_depth: usize) -> Self {
        let mut leaves = vec![1; tree.nodes().count()];
        for node in tree.nodes().iter().rev().filter(|node| !node.is_leaf()) {
            leaves[node.id().index()] = node.children().map(|c| leaves[c.id().index()]).sum();
        }
        Self { tree, max_depth, leaves }
    }

    pub(crate) fn walk(&self, visit: impl FnMut(Place<'a>, &Region)) {
        walk(self.tree, self.max_depth, visit);
    }

    /// The number of leaves that the cut hides below a place, if it hides any.
    pub(crate) fn hidden_leaves(&self, place: Place<'_>) -> Option<usize> {
        let is_cut = place.depth == self.max_depth && !place.node.is_leaf();
        is_cut.then(|| self.leaves[place.node.id().index()])
    }

    /// A sentence that owns up to the cut, if anything was cut.
    pub(crate) fn cut_note(&self) -> Option<String> {
        let (shown, depth) = (self.max_depth, self.tree.depth());
        let leaves = counted(self.leaves[0], "leaf", "leaves");
        (shown < depth).then(|| {
            format!("Cut at depth {shown}; the whole tree has {leaves} and depth {depth}.")
        })
    }
}
