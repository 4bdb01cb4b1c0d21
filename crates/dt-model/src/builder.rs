use std::iter::repeat_n;

use dt_core::{Condition, Error, Missing, Result};

use crate::nodes::Step;
use crate::{Node, NodeId, Nodes, Value};

/// Makes [`Nodes`] from a list in which each node is followed by its subtrees, first to last.
///
/// The conditions say how many children follow, so no list can describe a cycle, a shared child
/// or a dead node. [`Tree::new`](crate::Tree::new) checks the rest against a schema.
#[derive(Clone, Debug)]
pub struct NodesBuilder {
    nodes: Nodes,
    /// The places that wait for a node, the next one last.
    pending: Vec<u32>,
    impurities: usize,
    numbers: usize,
    fault: Option<&'static str>,
}

impl Default for NodesBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl NodesBuilder {
    /// A builder that waits for the root.
    pub fn new() -> Self {
        let nodes = Nodes {
            steps: vec![Step::default()],
            conditions: Vec::new(),
            weights: vec![0.0],
            impurities: Vec::new(),
            numbers: Vec::new(),
            ranges: Vec::new(),
            class_totals: Vec::new(),
            vectors: Vec::new(),
        };
        Self { nodes, pending: vec![0], impurities: 0, numbers: 0, fault: None }
    }

    /// The same, with room for this many nodes.
    #[doc(hidden)]
    pub fn with_capacity(nodes: usize) -> Self {
        let mut builder = Self::new();
        builder.nodes.steps.reserve(nodes);
        builder.nodes.weights.reserve(nodes);
        builder
    }

    /// Adds the next node: a leaf unless it has a `condition`. Faults are reported by
    /// [`finish`](Self::finish).
    #[inline(always)]
    pub fn push(
        &mut self,
        condition: Option<Condition>,
        weight: f64,
        impurity: Option<f64>,
        value: Value<'_>,
    ) -> NodeId {
        let Some(id) = self.pending.pop() else {
            self.fault = Some("there are nodes that no branch leads to");
            return NodeId(0);
        };
        let at = id as usize;
        self.nodes.weights[at] = weight;
        if let Some(impurity) = impurity {
            set(&mut self.nodes.impurities, at, impurity);
            self.impurities += 1;
        }
        let answer = self.set_value(at, value);
        self.nodes.steps[at] = match condition {
            Some(condition) => self.branch(condition),
            None => Step { number: answer, test: 0, child: 0 },
        };
        NodeId(id)
    }

    /// Changes the threshold of a node that was added with one.
    #[inline]
    #[doc(hidden)]
    pub fn set_threshold(&mut self, node: NodeId, threshold: f64) {
        self.nodes.steps[node.index()].number = threshold;
    }

    /// Adds a copy of a node of another tree, as a leaf unless `with_condition`.
    #[inline]
    #[doc(hidden)]
    pub fn push_copy(&mut self, node: Node<'_>, with_condition: bool) -> NodeId {
        let condition = node.condition().filter(|_| with_condition).map(|test| test.into_owned());
        self.push(condition, node.weight(), node.impurity(), node.value())
    }

    /// Adds a whole tree as the next node. It must have all its impurities and values, and no
    /// vectors.
    #[doc(hidden)]
    pub fn push_tree(&mut self, mut tree: Nodes) {
        let root = tree.root();
        let at = self.push(None, root.weight(), root.impurity(), root.value()).index();
        let (nodes, count) = (&mut self.nodes, tree.count() - 1);
        let (first, conditions, totals) =
            (nodes.steps.len(), nodes.conditions.len(), nodes.class_totals.len());
        for step in tree.steps.iter_mut() {
            step.child =
                if step.child == 0 { 0 } else { step.child.wrapping_add(first as u32 - 1) };
            if step.test & Step::NOT_THRESHOLD != 0 {
                step.number += conditions as f64;
            }
        }
        tree.ranges
            .as_flattened_mut()
            .iter_mut()
            .for_each(|end| *end = end.wrapping_add(totals as u32));
        nodes.steps[at] = tree.steps[0];
        nodes.conditions.append(&mut tree.conditions);
        nodes.class_totals.append(&mut tree.class_totals);
        append(&mut nodes.steps, first, &tree.steps);
        append(&mut nodes.weights, first, &tree.weights);
        append(&mut nodes.ranges, first, &tree.ranges);
        self.impurities += append(&mut nodes.impurities, first, &tree.impurities);
        self.numbers += append(&mut nodes.numbers, first, &tree.numbers);
        self.narrow((first + count).max(self.nodes.class_totals.len()));
    }

    /// Stores a value, and returns it as a leaf's [`Step::number`].
    #[inline(always)]
    fn set_value(&mut self, at: usize, value: Value<'_>) -> f64 {
        match value {
            Value::Number(number) => {
                // They are kept only if every node has one, which in a forest the root has not.
                if at == 0 || !self.nodes.numbers.is_empty() {
                    set(&mut self.nodes.numbers, at, number);
                }
                self.numbers += 1;
                number
            }
            Value::Classes(classes) => {
                self.set_range(at, self.nodes.class_totals.len(), classes.len());
                classes.iter().for_each(|&it| self.nodes.class_totals.push(it));
                if let [only] = classes { f64::from(only.class) } else { Step::MIXED }
            }
            Value::Numbers(numbers) => {
                self.set_range(at, self.nodes.vectors.len(), numbers.len());
                self.nodes.vectors.extend_from_slice(numbers);
                Step::MIXED
            }
            Value::Dropped => f64::NAN,
        }
    }

    #[inline(always)]
    fn set_range(&mut self, at: usize, start: usize, length: usize) {
        let range = [start, start + length].map(|end| self.narrow(end));
        set(&mut self.nodes.ranges, at, range);
    }

    #[inline(always)]
    fn branch(&mut self, condition: Condition) -> Step {
        let first = self.nodes.steps.len();
        let end = first + condition.branches();
        let children = self.narrow(first)..self.narrow(end);
        self.nodes.steps.extend(repeat_n(Step::default(), end - first));
        self.nodes.weights.extend(repeat_n(0.0, end - first));
        self.pending.extend((first..end).rev().map(|child| child as u32));

        // A column too large to pack is also beyond any schema, which will refuse it.
        let column = condition.column().min(Step::COLUMN as usize) as u32;
        let (number, flag) = match condition {
            Condition::Threshold { threshold, missing, .. } => match missing {
                Missing::Left => (threshold, Step::MISSING_LEFT),
                Missing::Right => (threshold, 0),
                Missing::Both => (threshold, Step::MISSING_BOTH),
            },
            other => {
                let is_subset = matches!(other, Condition::Subset { .. });
                self.nodes.conditions.push(other);
                let flag = if is_subset { Step::NOT_THRESHOLD } else { Step::FANS_OUT };
                ((self.nodes.conditions.len() - 1) as f64, flag)
            }
        };
        Step { number, test: column | flag, child: children.start }
    }

    #[inline]
    fn narrow(&mut self, position: usize) -> u32 {
        u32::try_from(position).unwrap_or_else(|_| {
            self.fault = Some("the tree is too large");
            0
        })
    }

    /// The finished nodes.
    ///
    /// # Errors
    /// If a branch has no node or a node no branch, classes and numbers are mixed, or only
    /// some nodes have an impurity.
    pub fn finish(self) -> Result<Nodes> {
        let Self { mut nodes, pending, impurities, numbers, fault } = self;
        let count = nodes.count();
        let kinds = [numbers, nodes.class_totals.len(), nodes.vectors.len()];
        let is_mixed = kinds.iter().filter(|&&count| count > 0).count() > 1;
        let faults = [
            (!pending.is_empty(), "there are branches that lead to no node"),
            (is_mixed, "nodes hold both classes and numbers, or one number and several"),
            (impurities != 0 && impurities != count, "only some nodes have an impurity"),
        ];
        if let Some(fault) = fault.or(faults.iter().find(|fault| fault.0).map(|fault| fault.1)) {
            return Err(Error::InvalidModel(fault.into()));
        }
        nodes.impurities.truncate(count);
        if numbers == count {
            nodes.numbers.truncate(count);
        } else {
            nodes.numbers = Vec::new();
        }
        nodes.ranges.resize(if kinds[1] + kinds[2] > 0 { count } else { 0 }, [0, 0]);
        Ok(nodes)
    }
}

/// Puts what a tree has for each node but its root from `first` on, and returns how many that is.
fn append<T: Clone + Default>(list: &mut Vec<T>, first: usize, own: &[T]) -> usize {
    let [_, below @ ..] = own else { return 0 };
    list.resize(first, T::default());
    list.extend_from_slice(below);
    below.len()
}

/// Stores `value`, growing the list in large steps.
#[inline]
fn set<T: Clone + Default>(list: &mut Vec<T>, at: usize, value: T) {
    if at >= list.len() {
        list.resize(at + 64, T::default());
    }
    list[at] = value;
}
