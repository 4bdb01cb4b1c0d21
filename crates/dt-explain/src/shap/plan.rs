//! What is worked out about a tree once, for all rows.

use std::collections::HashSet;
use std::ops::Range;

use dt_model::{Node, Nodes};

#[derive(Debug)]
pub(super) struct Plan<'a> {
    pub(super) nodes: &'a Nodes,
    pub(super) depth: usize,
    /// The most distinct columns that one path tests.
    pub(super) most_columns: usize,
    /// The classes or scores that are explained; `0..1` for a number.
    outputs: Range<usize>,
    /// Which of them a predicted number adds to, from 0.
    own_output: usize,
    /// For each node, whether anything at or below it adds to those outputs.
    matters: Vec<bool>,
    /// Taken off each predicted number. That changes no Shapley value, and keeps the digits of
    /// a target that varies little around a large mean.
    centre: f64,
}

impl<'a> Plan<'a> {
    pub(super) fn new(nodes: &'a Nodes, outputs: Range<usize>, own_output: usize) -> Self {
        let (depth, most_columns) = longest_paths(nodes);
        let matters = vec![false; nodes.count()];
        let mut plan =
            Self { nodes, depth, most_columns, outputs, own_output, matters, centre: 0.0 };
        for node in nodes.iter().rev() {
            plan.matters[node.id().index()] =
                plan.answer(node).next().is_some() || node.children().any(|it| plan.matters(it));
        }
        let mut mean = 0.0;
        blind_walk(nodes, |leaf, share| mean += share * leaf.number().unwrap_or(0.0));
        Self { centre: mean, ..plan }
    }

    #[inline]
    pub(super) fn matters(&self, node: Node<'_>) -> bool {
        self.matters[node.id().index()]
    }

    /// What a row that ends at a node adds to the outputs, which are numbered from 0.
    #[inline]
    pub(super) fn answer(&self, node: Node<'a>) -> impl Iterator<Item = (usize, f64)> {
        let wanted = node.class_totals().iter().filter_map(move |entry| {
            let class = Some(entry.class as usize).filter(|class| self.outputs.contains(class))?;
            Some((class - self.outputs.start, entry.weight / node.weight()))
        });
        wanted.chain(node.number().map(|number| (self.own_output, number - self.centre)))
    }

    /// Adds what the tree predicts when no column is known.
    pub(super) fn add_base(&self, base: &mut [f64]) {
        base[self.own_output] += self.centre;
        blind_walk(self.nodes, |leaf, share| {
            self.answer(leaf).for_each(|(output, value)| base[output] += share * value);
        });
    }
}

/// Visits each leaf with the share that it gets of a row that goes down every branch.
fn blind_walk<'a>(nodes: &'a Nodes, mut visit: impl FnMut(Node<'a>, f64)) {
    let mut pending = vec![(nodes.root(), 1.0)];
    while let Some((node, share)) = pending.pop() {
        if node.is_leaf() {
            visit(node, share);
        }
        pending.extend(node.shares().map(|(child, part)| (child, share * part)));
    }
}

/// The most tests, and the most distinct columns, on any path.
fn longest_paths(nodes: &Nodes) -> (usize, usize) {
    let (mut deepest, mut most_columns) = (0, 0);
    let mut tested = HashSet::new();
    // For each ancestor, its column if it was the first to test it.
    let mut firsts: Vec<Option<usize>> = Vec::new();
    for (node, depth) in nodes.walk() {
        let Some(condition) = node.condition() else { continue };
        for column in firsts.drain(depth..).flatten() {
            tested.remove(&column);
        }
        firsts.push(Some(condition.column()).filter(|&column| tested.insert(column)));
        (deepest, most_columns) = (deepest.max(depth + 1), most_columns.max(tested.len()));
    }
    (deepest, most_columns)
}
