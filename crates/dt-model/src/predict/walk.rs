//! The plain walk of one row down one tree, by [`Condition::route`](dt_core::Condition::route).

use std::borrow::Cow;

use dt_core::internal;
use dt_core::{BoundTable, Condition, Result, Route};

use super::machine::prefetch;
use crate::nodes::Step;
use crate::{ClassTotal, Model, Node, NodeId, Nodes};
use dt_core::internal::first_highest;

impl<'a> Node<'a> {
    /// Calls `visit` with each node at or below this one that a row reaches by some `route`, the share
    /// of the row that does, and whether it ends there.
    #[inline]
    #[doc(hidden)]
    pub fn trace(self, route: impl Fn(Self) -> Route, mut visit: impl FnMut(Self, f64, bool)) {
        let mut pending = Vec::new();
        let mut next = Some((self, 1.0));
        while let Some((node, share)) = next {
            next = match route(node) {
                Route::Branch(branch) => {
                    visit(node, share, false);
                    Some((node.child(branch), share))
                }
                Route::All => {
                    visit(node, share, false);
                    pending.extend(node.shares().rev().map(|(child, part)| (child, share * part)));
                    pending.pop()
                }
                Route::Stop => {
                    visit(node, share, true);
                    pending.pop()
                }
            };
        }
    }

    /// The same for the nodes where it ends, of a row whose value in a column `value_of` gives.
    #[inline]
    #[doc(hidden)]
    pub fn descend(self, value_of: impl Fn(usize) -> f64, mut visit: impl FnMut(Self, f64)) {
        let visit = |node, share, ends: bool| _ = ends.then(|| visit(node, share));
        self.trace(|node| node.route(&value_of), visit);
    }

    /// Each child with its share of the children's weight: how a missing value is divided.
    #[inline]
    #[doc(hidden)]
    pub fn shares(self) -> impl DoubleEndedIterator<Item = (Node<'a>, f64)> {
        let total: f64 = self.children().map(|child| child.weight()).sum();
        self.children().map(move |child| (child, child.weight() / total))
    }

    /// The child that a row goes to, the heaviest if it goes to all; `None` if it ends here.
    #[inline]
    pub fn follow(self, value_of: impl FnOnce(usize) -> f64) -> Option<Node<'a>> {
        match self.route(value_of) {
            Route::Branch(branch) => Some(branch),
            Route::All => first_highest(self.children().map(|child| child.weight())),
            Route::Stop => None,
        }
        .map(|branch| self.child(branch))
    }

    /// The node that it comes to last.
    #[inline]
    pub(super) fn end(mut self, value_of: impl Fn(usize) -> f64) -> Node<'a> {
        while let Some(child) = self.follow(&value_of) {
            self = child;
        }
        self
    }
}

impl Nodes {
    /// The node where one row ends, by the heaviest branch wherever it goes down several.
    #[doc(hidden)]
    pub fn end_of(&self, table: &BoundTable, row: usize) -> NodeId {
        self.end(|column| table.value(row, column))
    }

    /// The same, for a row whose value in a column `value_of` gives.
    #[doc(hidden)]
    pub fn end(&self, value_of: impl Fn(usize) -> f64) -> NodeId {
        self.root().end(value_of).id()
    }

    /// Adds this tree's answer for a row to `sums`: a probability per class, or its numbers.
    #[doc(hidden)]
    #[inline]
    pub fn add_answer(&self, value_of: impl Fn(usize) -> f64, sums: &mut [f64]) {
        // The branches of a long chain, as in a tree of a sparse table, are easy to predict.
        let mut at = 0;
        while let Step { child: first @ 1.., test: ..Step::NOT_THRESHOLD, number } = self.steps[at]
        {
            match value_of(self.steps[at].column()) {
                value if value <= number => at = first as usize,
                value if value > number => at = first as usize + 1,
                _ => break,
            }
        }
        self.add_answer_from(at, value_of, sums);
    }

    /// Asks for a node's classes or numbers, which will soon be read. The node need not exist.
    pub(super) fn fetch_value(&self, at: usize) {
        fn fetch<T>(all: &[T], [start, end]: [u32; 2]) {
            let lines = (start as usize..all.len().min(end as usize)).step_by(64 / size_of::<T>());
            lines.for_each(|item| prefetch(all, item));
        }
        let range = self.ranges.get(at).copied().unwrap_or_default();
        fetch(&self.vectors, range);
        fetch(&self.class_totals, range);
    }

    /// As [`add_answer`](Self::add_answer), for a row that has come whole as far as node `at`.
    #[inline(always)]
    pub(super) fn add_answer_from(
        &self,
        at: usize,
        value_of: impl Fn(usize) -> f64,
        sums: &mut [f64],
    ) {
        let step = &self.steps[at];
        if step.child == 0 && self.ranges.is_empty() {
            sums[0] += step.number;
        } else if step.child == 0 && step.number != Step::MIXED {
            sums[step.number as usize] += 1.0;
        } else if step.child == 0 && !self.vectors.is_empty() {
            let numbers = Node::new(self, at).vector();
            sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        } else {
            add_mixture(Node::new(self, at), value_of, sums);
        }
    }
}

#[inline(never)]
fn add_mixture(start: Node<'_>, value_of: impl Fn(usize) -> f64, sums: &mut [f64]) {
    start.descend(value_of, |node, share| {
        if let Some(number) = node.number() {
            sums[0] += share * number;
        }
        sums.iter_mut().zip(node.vector()).for_each(|(sum, number)| *sum += share * number);
        let whole = node.weight();
        for &ClassTotal { class, weight } in node.class_totals() {
            // Of many targets most have one class in a leaf, which needs no division.
            if weight == whole {
                sums[class as usize] += share;
            } else {
                sums[class as usize] += share * (weight / whole);
            }
        }
    });
}

impl Model {
    /// The mean answer of a tree or forest over the training rows, had they all these values in the
    /// columns that `value_of` knows. Other tests divide the row by training weight.
    #[doc(hidden)]
    pub fn mean_given(&self, value_of: impl Fn(usize) -> Option<f64>) -> f64 {
        let route = |test: Cow<'_, Condition>| {
            let (schema, column) = (self.schema(), test.column());
            let is_known = schema.sources(column).all(|source| value_of(source).is_some());
            let value = schema.value(column, |source| value_of(source).unwrap_or(f64::NAN));
            if is_known { test.route(value) } else { Route::All }
        };
        let (route, mut sum) = (|node: Node<'_>| node.condition().map_or(Route::Stop, route), 0.0);
        for nodes in self.trees() {
            nodes.root().trace(route, |node, share, ends| {
                sum += share * node.number().filter(|_| ends).unwrap_or(0.0);
            });
        }
        sum / self.trees().len() as f64
    }
}

pub(crate) fn ends(nodes: &Nodes, table: &BoundTable) -> Result<Vec<NodeId>> {
    let mut ends = internal::reserved(&[(table.rows(), "rows")])?;
    ends.extend((0..table.rows()).map(|row| nodes.end_of(table, row)));
    Ok(ends)
}
