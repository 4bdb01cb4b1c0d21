//! What one walk finds out about a tree, before any row goes through it.

use std::ops::Range;

use dt_core::Condition;
use dt_model::{Node, NodeId, Nodes};

use super::account::Account;

/// A tree, and what of it is explained.
pub(super) struct Term<'a> {
    pub(super) nodes: &'a Nodes,
    /// The classes or scores; `0..1` for a number.
    pub(super) outputs: Range<usize>,
    /// Which of them a predicted number adds to, from 0.
    pub(super) own_output: usize,
}

impl<'a> Term<'a> {
    /// What a row that ends at a node adds to the outputs, which are numbered from 0. `centre` is
    /// taken off a number.
    #[inline]
    pub(super) fn answer(&self, node: Node<'a>, centre: f64, mut add: impl FnMut(usize, f64)) {
        if let Some(number) = node.number() {
            return add(self.own_output, number - centre);
        }
        for entry in node.class_totals() {
            if self.outputs.contains(&(entry.class as usize)) {
                add(entry.class as usize - self.outputs.start, entry.weight / node.weight());
            }
        }
    }
}

/// A way on from a node. Stopping at it counts as a branch that no training weight took.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) parent: NodeId,
    /// The child, or the parent again for a stop.
    pub(super) end: NodeId,
    /// Which of the parent's branches it is.
    pub(super) number: u32,
    /// The parent's.
    pub(super) depth: u32,
    pub(super) share: f64,
}

#[derive(Default)]
pub(super) struct Plan {
    /// Those that lead to some of the outputs, each followed by those below it.
    pub(super) branches: Vec<Branch>,
    /// The most distinct columns that one path tests.
    pub(super) most_columns: usize,
    /// Taken off each predicted number. That changes no Shapley value, and keeps the digits of
    /// a target that varies little around a large mean.
    pub(super) centre: f64,
    /// Each with the share that it gets of a row that goes down every branch.
    leaves: Vec<(NodeId, f64)>,
    path: Path,
}

impl Plan {
    /// Becomes the plan of another tree.
    pub(super) fn make(&mut self, term: &Term<'_>) {
        self.branches.clear();
        self.leaves.clear();
        // Counting also brings the nodes into the cache in order, which the walk would do at random.
        self.leaves.reserve(term.nodes.leaves());
        (self.most_columns, self.centre) = (0, 0.0);
        let (mut node, mut depth, mut reach) = (term.nodes.root(), 0, 1.0);
        let mut pending = Vec::new();
        loop {
            if let Some(condition) = node.condition() {
                let columns = self.path.enter(depth as usize, condition.column());
                self.most_columns = self.most_columns.max(columns);
                let parent = node.id();
                if let Condition::Multiway { .. } = *condition {
                    self.branches.push(Branch {
                        parent,
                        end: parent,
                        number: 0,
                        depth,
                        share: 0.0,
                    });
                }
                for (number, (child, share)) in (0..).zip(node.shares()) {
                    pending.push((Branch { parent, end: child.id(), number, depth, share }, reach));
                }
            } else {
                self.leaves.push((node.id(), reach));
                self.centre += reach * node.number().unwrap_or(0.0);
            }
            let Some((branch, above)) = pending.pop() else { break };
            self.branches.push(branch);
            (node, depth, reach) =
                (term.nodes.node(branch.end), branch.depth + 1, above * branch.share);
        }
        // The last leaf tells what all hold, and every number matters.
        if node.number().is_none() {
            let matters = mattering(term);
            self.branches.retain(|branch| matters[branch.end.index()]);
        }
    }

    /// Adds what the tree predicts when no column is known.
    pub(super) fn add_base(&self, term: &Term<'_>, account: &mut impl Account) {
        account.credit_base(term.own_output, self.centre);
        for &(leaf, reach) in &self.leaves {
            let add = |output, value| account.credit_base(output, reach * value);
            term.answer(term.nodes.node(leaf), self.centre, add);
        }
    }
}

/// For each node, whether anything at or below it adds to the outputs.
fn mattering(term: &Term<'_>) -> Vec<bool> {
    let mut matters = vec![false; term.nodes.count()];
    for node in term.nodes.iter().rev() {
        let mut adds = node.children().any(|child| matters[child.id().index()]);
        term.answer(node, 0.0, |_, _| adds = true);
        matters[node.id().index()] = adds;
    }
    matters
}

/// The tests above a node, in a walk that takes each subtree whole.
#[derive(Default)]
struct Path {
    /// Each one's column, and how many distinct columns there are down to it.
    tests: Vec<(usize, usize)>,
    /// For a column that is on the path, the depth of its first test. Other entries are stale.
    first_test: Vec<usize>,
}

impl Path {
    /// Goes on from `depth` with a test of `column`, and returns the number of distinct columns.
    #[inline]
    fn enter(&mut self, depth: usize, column: usize) -> usize {
        self.tests.truncate(depth);
        if column >= self.first_test.len() {
            self.first_test.resize(column + 1, 0);
        }
        let first = &mut self.first_test[column];
        let is_new = self.tests.get(*first).is_none_or(|test| test.0 != column);
        *first = if is_new { depth } else { *first };
        let columns = self.tests.last().map_or(0, |test| test.1) + usize::from(is_new);
        self.tests.push((column, columns));
        columns
    }
}
