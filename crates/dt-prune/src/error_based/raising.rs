//! The choice, at each node, among a leaf, the subtree as it is, and its heaviest child.
//!
//! The child already holds its own rows, so trying it sends down only its siblings'. The nodes
//! that they reach are copied and the rest are shared: a trial that loses is simply dropped, and
//! after one that wins only the copies are pruned again. Most lose by far, and are given up at the
//! first few leaves.

use std::collections::BTreeMap;

use dt_core::internal::C45_SLACK;
use dt_core::{Condition, Error, Result};
use dt_model::{ClassTotal, Nodes};

use super::divide::{Branch, Part, divide, join_fractions};
use super::draft::{Draft, DraftNode};
use super::estimate::{Estimator, is_about_as_good, is_far_worse};

/// What is left to do, for the node at this position.
enum Task {
    Lend(usize, Branch),
    Prune(usize),
    Clear(usize),
}

/// A node that a trial has yet to copy.
struct Copying {
    /// The place for the copy.
    at: usize,
    original: usize,
    rows: Branch,
    /// Whether these are all of its rows, or only those to add to the original's.
    complete: bool,
    /// Whether a node above holds them, since it shares some.
    lent: bool,
}

impl Draft<'_> {
    /// Fails if it is to `verify` that the rows are those that grew the tree, and they are not.
    pub(super) fn prune(mut self, estimator: Estimator, verify: bool) -> Result<Nodes> {
        let mut sums = ClassSums(vec![0.0; self.rows.classes]);
        let mut tasks = vec![Task::Prune(0)];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Lend(at, rows) => self.place(at, rows.into_parts()),
                Task::Clear(at) => self.clear(at),
                Task::Prune(at) if self.nodes[at].settled => {}
                Task::Prune(at) => {
                    tasks.push(task);
                    if self.queue_children(at, &mut tasks) {
                        continue;
                    }
                    if verify && !self.nodes[at].refilled && !self.holds_its_training_rows(at) {
                        let problem = "raising subtrees needs the rows and weights that the tree \
                                       was trained on, and these are different";
                        return Err(Error::Unsuitable(problem.into()));
                    }
                    self.decide(at, estimator, &mut sums);
                }
            }
        }
        self.finish()
    }

    /// Queues the children that are not settled, and tells whether there were any.
    fn queue_children(&self, at: usize, tasks: &mut Vec<Task>) -> bool {
        let DraftNode { condition: Some(condition), below, parts, shares_rows, .. } =
            &self.nodes[at]
        else {
            return false;
        };
        if below.iter().all(|&child| self.nodes[child].settled) {
            return false;
        }
        if *shares_rows {
            let branches = divide(condition, self.values(condition), parts).branches;
            for (&child, rows) in below.iter().zip(branches) {
                tasks.extend([Task::Clear(child), Task::Prune(child), Task::Lend(child, rows)]);
            }
        } else {
            tasks.extend(below.iter().map(|&child| Task::Prune(child)));
        }
        true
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
            return self.settle(at, leaf);
        }
        let subtree = self.estimate_below(at);

        let (heaviest, trial) = (self.heaviest_child(at, estimator.unit), self.nodes.len());
        let raised = if self.nodes[heaviest].condition.is_some() {
            let siblings = node.below.iter().copied().filter(|&child| child != heaviest);
            let complete = node.shares_rows;
            let mut rows = self.gather(if complete { vec![at] } else { siblings.collect() });
            join_fractions(&mut rows);
            // Where missing values are shared out, new rows can also take weight from a leaf.
            let bar =
                if self.has_gaps || !estimator.only_rises() { f64::INFINITY } else { subtree };
            let (at, rows) = (self.reserve(), rows.into());
            let top = Copying { at, original: heaviest, rows, complete, lent: false };
            self.copy(top, bar, estimator, sums)
        } else {
            leaf
        };

        if is_about_as_good(leaf, subtree) && is_about_as_good(leaf, raised) {
            self.nodes[at].condition = None;
            self.settle(at, leaf);
        } else if is_about_as_good(raised, subtree) && trial < self.nodes.len() {
            self.nodes[at] = std::mem::take(&mut self.nodes[trial]);
            return;
        } else {
            self.settle(at, subtree);
        }
        self.nodes.truncate(trial);
    }

    /// The last, on a tie.
    fn heaviest_child(&self, at: usize, unit: f64) -> usize {
        let heavier = |best: usize, child: usize| {
            let wins = self.nodes[child].weight > self.nodes[best].weight - C45_SLACK * unit;
            if wins { child } else { best }
        };
        self.nodes[at].below.iter().copied().reduce(heavier).unwrap_or(at)
    }

    fn estimate_below(&self, at: usize) -> f64 {
        self.nodes[at].below.iter().map(|&child| self.nodes[child].estimate).sum()
    }

    /// Appends the subtree at `top` as it would be with its new rows, parents before children, and
    /// returns its estimate. Stops with infinity once the leaves so far put that far above `bar`.
    fn copy(&mut self, top: Copying, bar: f64, estimator: Estimator, sums: &mut ClassSums) -> f64 {
        let (first, mut so_far) = (top.at, self.nodes[top.original].estimate);
        let mut pending = vec![top];
        while let Some(Copying { at, original, rows, mut complete, lent }) = pending.pop() {
            let mut parts = rows.into_parts();
            let Some(mut condition) = self.nodes[original].condition.clone() else {
                let mut leaf = self.leaf(parts, Some(original).filter(|_| !complete), sums);
                leaf.estimate = estimator.errors(leaf.weight, &leaf.classes);
                so_far += leaf.estimate - self.nodes[original].estimate;
                if is_far_worse(so_far, bar) {
                    return f64::INFINITY;
                }
                if lent {
                    leaf.parts = Vec::new();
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

            for (child, rows) in below.iter_mut().zip(division.branches) {
                if !rows.is_empty() {
                    let (at, lent) = (self.reserve(), lent || division.shared);
                    let original = std::mem::replace(child, at);
                    pending.push(Copying { at, original, rows, complete, lent });
                }
            }
            let copy = &mut self.nodes[at];
            (copy.condition, copy.below) = (Some(condition), below);
            copy.shares_rows = division.shared;
            copy.parts = if division.shared && !lent { parts } else { Vec::new() };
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
