//! The part of a tree that is shown, walked in reading order.

use crate::{Model, Node, Tree};

use super::region::Region;
use super::{counted, notes_on_shares};

/// A node, and how it is reached.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub node: Node<'a>,
    pub depth: usize,
    /// The parent, and which of its branches leads here.
    pub from: Option<(Node<'a>, usize)>,
    /// How many places were visited before the parent.
    pub parent_position: Option<usize>,
}

/// The deepest cut that leaves at most `ends` nodes without children, but never a lone root.
pub fn depth_with_at_most(ends: usize, tree: &Tree) -> usize {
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
pub struct Outline<'a> {
    pub tree: &'a Tree,
    /// The class whose share is shown in place of each node's prediction.
    pub followed: Option<usize>,
    /// The same tree for each target after the first.
    further: &'a [Model],
    max_depth: usize,
    /// For each node, the leaves at or below it.
    leaves: Vec<usize>,
    /// The root's branches that are shown, in rising order.
    first_branches: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub fn new(tree: &'a Tree, max_depth: usize) -> Self {
        let mut leaves = vec![1; tree.nodes().count()];
        for node in tree.nodes().iter().rev().filter(|node| !node.is_leaf()) {
            leaves[node.id().index()] = node.children().map(|c| leaves[c.id().index()]).sum();
        }
        let first_branches = (0..tree.root().children().len()).collect();
        Self { tree, followed: None, further: &[], max_depth, leaves, first_branches }
    }

    pub fn with_further(self, further: &'a [Model]) -> Self {
        Self { further, ..self }
    }

    pub fn following(self, followed: Option<usize>) -> Self {
        Self { followed, ..self }
    }

    /// The same part of the tree, for each target after the first.
    pub fn further(&self) -> impl Iterator<Item = Self> {
        self.further.iter().filter_map(Model::as_tree).map(|tree| Self::new(tree, self.max_depth))
    }

    /// Cut at the depth that leaves at most `ends`. The root's children are shown even if they are
    /// more, but then only the heaviest, up to `branches`.
    pub fn fitted(tree: &'a Tree, ends: usize, branches: usize) -> Self {
        let mut outline = Self::new(tree, depth_with_at_most(ends, tree));
        let weight = |branch: usize| tree.root().child(branch).weight();
        outline.first_branches.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
        outline.first_branches.truncate(branches);
        outline.first_branches.sort_unstable();
        outline
    }

    /// Visits each node that is shown, followed by its subtrees, with the rows that reach it.
    pub fn walk(&self, mut visit: impl FnMut(Place<'a>, &Region)) {
        let mut region = Region::new(self.tree);
        let mut pending =
            vec![Place { node: self.tree.root(), depth: 0, from: None, parent_position: None }];
        let mut position = 0;
        while let Some(place) = pending.pop() {
            if let Some((parent, branch)) = place.from
                && let Some(condition) = parent.condition()
            {
                region.return_to(place.depth - 1);
                region.enter(&condition, branch);
            }
            visit(place, &region);
            if !self.is_end(place) {
                let is_shown = |(branch, _): &(usize, Node<'_>)| {
                    place.depth > 0 || self.first_branches.binary_search(branch).is_ok()
                };
                let below = place.node.children().enumerate().rev().filter(is_shown);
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

    /// Whether a place is shown without children.
    pub fn is_end(&self, place: Place<'_>) -> bool {
        place.depth == self.max_depth || place.node.is_leaf()
    }

    /// The number of leaves that the cut hides below a place, if it hides any.
    pub fn hidden_leaves(&self, place: Place<'_>) -> Option<usize> {
        let is_cut = place.depth == self.max_depth && !place.node.is_leaf();
        is_cut.then(|| self.leaves[place.node.id().index()])
    }

    /// What a reader must know of the whole: how classes are decided, and what is left out.
    pub fn notes(&self) -> Vec<String> {
        let (shown, all) = (self.first_branches.len(), self.tree.root().children().len());
        let narrowed = (shown < all)
            .then(|| format!("Shows the largest {shown} of the root's {all} branches."));
        let (shown, depth) = (self.max_depth, self.tree.depth());
        let leaves = counted(self.leaves[0], "leaf", "leaves");
        let cut = (shown < depth).then(|| {
            format!("Cut at depth {shown}; the whole tree has {leaves} and depth {depth}.")
        });
        notes_on_shares(self.tree).into_iter().chain(narrowed).chain(cut).collect()
    }
}
