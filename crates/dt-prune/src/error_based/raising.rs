//! The choice, at each node, among a leaf, the subtree as it is, and its heaviest child.
//!
//! The child already holds its own rows, so trying it sends down only its siblings'. The nodes
//! that they reach are copied and the rest are shared: a trial that loses is simply dropped, and
//! after one that wins only the copies are pruned again. Most lose by far, and are given up at the
//! first few leaves.

use std::collections::BTreeMap;

use dt_core::Condition;
use dt_core::criterion::C45_SLACK;
use dt_model::ClassTotal;

use super::divide::{Part, divide, join_fractions};
use super::draft::{Draft, DraftNode};
use super::estimate::{Estimator, is_about_as_good, is_far_worse};

impl Draft<'_> {
    pub(super) fn prune(mut self, estimator: Estimator) -> Self {
        let mut sums = ClassSums(vec![0.0; self.rows.classes]);
        let mut pending = vec![0];
        while let Some(&at) = pending.last() {
            let (node, waiting) = (&self.nodes[at], pending.len());
            if node.condition.is_some() {
                pending.extend(node.below.iter().filter(|&&child| !self.nodes[child].settled));
            }
            if pending.len() == waiting {
                self.decide(at, estimator, &mut sums);
                pending.pop_if(|_| self.nodes[at].settled);
            }
        }
        self
    }

    /// Settles a node whose children are settled, or replaces it by a raised child.
    fn decide(&mut self, at: usize, estimator: Estimator, sums: &mut ClassSums) {
        if self.nodes[at].refilled && self.nodes[at].condition.is_some() {
            let below = self.nodes[at].below.iter();
            let classes = sums.of(below.flat_map(|&child| &self.nodes[child].classes).copied());
            self.nodes[at].set_classes(classes);
        }
        let node = &self.nodes[at];
        let leaf = estimator.errors(node.weight, &node.classes);
        if node.condition.is_none() {
            return self.nodes[at].settle(leaf);
        }
        let subtree = self.estimate_below(at);

        let (heaviest, trial) = (self.heaviest_child(at), self.nodes.len());
        let raised = if self.nodes[heaviest].condition.is_some() {
            let siblings = node.below.iter().copied().filter(|&child| child != heaviest);
            let extra = self.gather(siblings.collect());
            // Where missing values are shared out, new rows can also take weight from a leaf.
            let bar =
                if self.has_gaps || !estimator.only_rises() { f64::INFINITY } else { subtree };
            self.copy_with(heaviest, extra, bar, estimator, sums)
        } else {
            leaf
        };

        if is_about_as_good(leaf, subtree) && is_about_as_good(leaf, raised) {
            self.nodes[at].condition = None;
            self.nodes[at].settle(leaf);
        } else if is_about_as_good(raised, subtree) && trial < self.nodes.len() {
            self.nodes[at] = std::mem::take(&mut self.nodes[trial]);
            return;
        } else {
            self.nodes[at].settle(subtree);
        }
        self.nodes.truncate(trial);
    }

    /// The last, on a tie.
    fn heaviest_child(&self, at: usize) -> usize {
        let heavier = |best: usize, child: usize| {
            let wins = self.nodes[child].weight > self.nodes[best].weight - C45_SLACK;
            if wins { child } else { best }
        };
        self.nodes[at].below.iter().copied().reduce(heavier).unwrap_or(at)
    }

    fn estimate_below(&self, at: usize) -> f64 {
        self.nodes[at].below.iter().map(|&child| self.nodes[child].estimate).sum()
    }

    /// Appends the subtree at `top` as it would be with `extra` rows, parents before children, and
    /// returns its estimate. Stops with infinity once the leaves so far put that far above `bar`.
    fn copy_with(
        &mut self,
        top: usize,
        mut extra: Vec<Part>,
        bar: f64,
        estimator: Estimator,
        sums: &mut ClassSums,
    ) -> f64 {
        join_fractions(&mut extra);
        let (first, mut so_far) = (self.nodes.len(), self.nodes[top].estimate);
        // Each entry has a place for the copy, its original, and its rows: all of them if
        // `complete`, else those to add to the original's.
        let mut pending = vec![(self.reserve(), top, extra, false)];
        while let Some((at, original, mut parts, mut complete)) = pending.pop() {
            let Some(mut condition) = self.nodes[original].condition.clone() else {
                let mut leaf = self.leaf(parts, Some(original).filter(|_| !complete), sums);
                leaf.estimate = estimator.errors(leaf.weight, &leaf.classes);
                so_far += leaf.estimate - self.nodes[original].estimate;
                if is_far_worse(so_far, bar) {
                    return f64::INFINITY;
                }
                self.nodes[at] = leaf;
                continue;
            };
            let values = self.values(&condition);
            let mut division = divide(&condition, values, &parts);
            let mut below = self.nodes[original].below.clone();

            // New rows change the shares by which missing values go down.
            let shares_change = !complete && (division.shared || self.nodes[original].shares_rows);
            if shares_change {
                parts.extend(self.gather(vec![original]));
                join_fractions(&mut parts);
                complete = true;
            }
            if !division.stopped.is_empty() {
                let levels = division.stopped.iter().map(|part| values[part.row as usize] as u32);
                self.add_branches(&mut condition, &mut below, levels);
            }
            if shares_change || !division.stopped.is_empty() {
                division = divide(&condition, values, &parts);
            }

            for (child, mut parts) in below.iter_mut().zip(division.branches) {
                if !parts.is_empty() {
                    parts.shrink_to(2 * parts.len().max(64));
                    let copy = self.reserve();
                    pending.push((copy, std::mem::replace(child, copy), parts, complete));
                }
            }
            let copy = &mut self.nodes[at];
            (copy.condition, copy.below) = (Some(condition), below);
            copy.shares_rows = division.shared;
        }
        for at in (first..self.nodes.len()).rev() {
            if self.nodes[at].condition.is_some() {
                self.nodes[at].estimate = self.estimate_below(at);
            }
        }
        self.nodes[first].estimate
    }

    /// Appends an empty leaf.
    fn reserve(&mut self) -> usize {
        self.nodes.push(DraftNode { refilled: true, ..DraftNode::default() });
        self.nodes.len() - 1
    }

    /// A leaf of these rows, and of those that another leaf holds.
    fn leaf(&self, parts: Vec<Part>, other: Option<usize>, sums: &mut ClassSums) -> DraftNode {
        let held = other.iter().flat_map(|&other| &self.nodes[other].classes).copied();
        let classes = sums.of(held.chain(parts.iter().map(|part| ClassTotal {
            class: self.rows.targets[part.row as usize] as u32,
            weight: part.weight,
        })));
        let below = Vec::from_iter(other);
        let mut leaf = DraftNode { parts, below, refilled: true, ..DraftNode::default() };
        leaf.set_classes(classes);
        leaf
    }

    /// Gives a multiway node an empty leaf for each of the `new` levels.
    fn add_branches(
        &mut self,
        condition: &mut Condition,
        below: &mut Vec<usize>,
        new: impl Iterator<Item = u32>,
    ) {
        let Condition::Multiway { levels, .. } = condition else { return };
        let mut branches: BTreeMap<u32, usize> =
            levels.iter().copied().zip(below.iter().copied()).collect();
        for level in new {
            branches.entry(level).or_insert_with(|| self.reserve());
        }
        *levels = branches.keys().copied().collect();
        *below = branches.into_values().collect();
    }
}

impl DraftNode {
    fn set_classes(&mut self, classes: Vec<ClassTotal>) {
        self.weight = classes.iter().map(|class| class.weight).sum();
        self.classes = classes;
    }

    fn settle(&mut self, estimate: f64) {
        (self.estimate, self.settled) = (estimate, true);
    }
}

/// A sum for each class of the schema, all 0 between uses.
struct ClassSums(Vec<f64>);

impl ClassSums {
    /// Adds up positive weights by class, in time that does not depend on the absent classes.
    fn of(&mut self, amounts: impl Iterator<Item = ClassTotal>) -> Vec<ClassTotal> {
        let mut present = Vec::new();
        amounts.for_each(|amount| {
            let sum = &mut self.0[amount.class as usize];
            if *sum == 0.0 {
                present.push(amount);
            }
            *sum += amount.weight;
        });
        present.sort_unstable_by_key(|entry| entry.class);
        for entry in &mut present {
            entry.weight = std::mem::take(&mut self.0[entry.class as usize]);
        }
        present
    }
}
