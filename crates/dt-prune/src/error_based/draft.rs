//! A tree that can be rearranged, with each training row kept where it ends.
//!
//! A node that shares rows among its branches keeps all of its rows itself, and lends them to one
//! child at a time, while that is pruned. So memory does not grow with branches × missing values.

use std::collections::{BTreeSet, VecDeque};

use dt_core::criterion::{Row, Statistic, Sums};
use dt_core::internal::Values;
use dt_core::internal::class_impurity;
use dt_core::{Condition, Result, Route, SplitCriterion};
use dt_model::{ClassTotal, Nodes, NodesBuilder, Value};

use super::divide::{Branch, Part, divide, peel};
use crate::rows::Rows;

/// From this many thresholds in a row on one column, sorting the rows once costs less than
/// passing over them at each.
const LONG_RUN: u32 = 32;

/// How far a class's weight in a leaf may be from that of the rows that reach it, as a share of
/// the leaf's weight.
const WEIGHT_SLACK: f64 = 1e-6;

#[derive(Default)]
pub(super) struct DraftNode {
    /// `None` in a leaf.
    pub(super) condition: Option<Condition>,
    /// The children. A leaf lists the nodes that it replaced, which still hold rows for it.
    pub(super) below: Vec<usize>,
    /// The rows held here. Those held below belong to the node too.
    pub(super) parts: Vec<Part>,
    /// Whether some of the node's rows go down every branch, so that it holds them all.
    pub(super) shares_rows: bool,
    /// The length of the longest path from here of thresholds on one column.
    pub(super) run: u32,
    pub(super) weight: f64,
    pub(super) classes: Vec<ClassTotal>,
    /// The impurity from training, until the node's rows change.
    pub(super) impurity: Option<f64>,
    /// Whether raising has changed the node's rows.
    pub(super) refilled: bool,
    /// The estimated errors of the subtree.
    pub(super) estimate: f64,
    /// Whether the subtree is pruned as far as it will go with these rows.
    pub(super) settled: bool,
}

impl DraftNode {
    /// The nodes below that hold rows for this one.
    fn holders(&self) -> &[usize] {
        if self.shares_rows { &[] } else { &self.below }
    }
}

pub(super) struct Draft<'a> {
    /// The root is the first. Nodes that have been replaced stay in the list.
    pub(super) nodes: Vec<DraftNode>,
    pub(super) rows: &'a Rows,
    /// Whether a tested column has missing values.
    pub(super) has_gaps: bool,
    /// For the impurities of refilled nodes, unless the tree keeps none.
    criterion: Option<&'a dyn SplitCriterion>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        tree: &Nodes,
        rows: &'a Rows,
        weights: &[f64],
        criterion: &'a dyn SplitCriterion,
    ) -> Self {
        let nodes = tree.iter().map(|node| DraftNode {
            condition: node.condition().map(|condition| condition.into_owned()),
            below: node.children().map(|child| child.id().index()).collect(),
            weight: node.weight(),
            classes: node.class_totals().to_vec(),
            impurity: node.impurity(),
            ..DraftNode::default()
        });
        let criterion = tree.root().impurity().map(|_| criterion);
        let tested: BTreeSet<usize> =
            tree.iter().filter_map(|node| Some(node.condition()?.column())).collect();
        let mut columns = tested.into_iter().filter_map(|column| rows.table.kept(column));
        let has_gaps = columns.any(|values| values.stored().iter().any(|value| value.is_nan()));
        let mut draft = Self { nodes: nodes.collect(), rows, has_gaps, criterion };
        draft.measure_runs();
        let parts = weights.iter().zip(0..).map(|(&weight, row)| Part { row, weight });
        draft.place(0, parts.filter(|part| part.weight > 0.0).collect());
        draft
    }

    pub(super) fn values(&self, condition: &Condition) -> &'a Values {
        self.rows.table.kept(condition.column()).unwrap_or_default()
    }

    /// Takes the rows of a node to where they end or are shared.
    pub(super) fn place(&mut self, top: usize, parts: Vec<Part>) {
        let mut pending = vec![(top, parts)];
        while let Some((at, mut parts)) = pending.pop() {
            let Some(condition) = &self.nodes[at].condition else {
                parts.shrink_to_fit();
                self.nodes[at].parts = parts;
                continue;
            };
            let values = self.values(condition);
            if self.nodes[at].run >= LONG_RUN
                && !parts.iter().any(|part| values[part.row as usize].is_nan())
            {
                self.place_along_run(at, values, parts, &mut pending);
                continue;
            }
            let division = divide(condition, values, &parts);
            let node = &mut self.nodes[at];
            node.shares_rows = division.shared;
            node.parts = if division.shared { parts } else { division.stopped };
            if !division.shared {
                let lists = division.branches.into_iter().map(Branch::into_parts);
                pending.extend(node.below.iter().copied().zip(lists));
            }
        }
    }

    /// Drops the rows that a node was lent.
    pub(super) fn clear(&mut self, top: usize) {
        let mut pending = vec![top];
        while let Some(at) = pending.pop() {
            self.nodes[at].parts = Vec::new();
            pending.extend_from_slice(self.nodes[at].holders());
        }
    }

    fn measure_runs(&mut self) {
        for at in (0..self.nodes.len()).rev() {
            if let Some(column) = self.threshold_column(at) {
                let below = self.nodes[at].below.iter();
                let same = below.filter(|&&child| self.threshold_column(child) == Some(column));
                self.nodes[at].run =
                    1 + same.map(|&child| self.nodes[child].run).max().unwrap_or(0);
            }
        }
    }

    fn threshold_column(&self, at: usize) -> Option<usize> {
        match self.nodes[at].condition {
            Some(Condition::Threshold { column, .. }) => Some(column),
            _ => None,
        }
    }

    /// Follows most of the rows for as long as they meet thresholds on the same column.
    fn place_along_run(
        &self,
        mut at: usize,
        values: &Values,
        mut parts: Vec<Part>,
        pending: &mut Vec<(usize, Vec<Part>)>,
    ) {
        parts.sort_by(|a, b| values[a.row as usize].total_cmp(&values[b.row as usize]));
        let (column, mut sorted) = (self.threshold_column(at), VecDeque::from(parts));
        while self.threshold_column(at) == column
            && let DraftNode { condition: Some(condition), below, .. } = &self.nodes[at]
        {
            let (branch, few) = peel(condition, values, &mut sorted);
            pending.push((below[branch], few));
            at = below[1 - branch];
        }
        pending.push((at, sorted.into()));
    }

    /// Whether a node that is as it was grown holds the rows that it was grown from: none of its
    /// own if it has children, and else those that make up its classes.
    pub(super) fn holds_its_training_rows(&self, at: usize) -> bool {
        let node = &self.nodes[at];
        if let Some(condition) = &node.condition {
            let values = self.values(condition);
            return node
                .parts
                .iter()
                .all(|it| condition.route(values[it.row as usize]) != Route::Stop);
        }
        let mut lacking = node.classes.clone();
        for part in &node.parts {
            let target = self.rows.targets[part.row as usize];
            match lacking.binary_search_by(|own| f64::from(own.class).total_cmp(&target)) {
                Ok(class) => lacking[class].weight -= part.weight,
                Err(_) if part.weight > WEIGHT_SLACK * node.weight => return false,
                Err(_) => {}
            }
        }
        lacking.iter().all(|class| class.weight.abs() <= WEIGHT_SLACK * node.weight)
    }

    /// The rows of these nodes. A row that was shared out comes in several fractions.
    pub(super) fn gather(&self, mut pending: Vec<usize>) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some(at) = pending.pop() {
            parts.extend_from_slice(&self.nodes[at].parts);
            pending.extend_from_slice(self.nodes[at].holders());
        }
        parts
    }

    /// Marks a subtree as pruned as far as it will go, with these estimated errors.
    pub(super) fn settle(&mut self, at: usize, estimate: f64) {
        let refill = || self.criterion.map(|criterion| self.impurity(at, criterion));
        let impurity = self.nodes[at].impurity.or_else(refill);
        let node = &mut self.nodes[at];
        (node.impurity, node.estimate, node.settled) = (impurity, estimate, true);
    }

    pub(super) fn finish(self) -> Result<Nodes> {
        let mut builder = NodesBuilder::new();
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            let node = &self.nodes[at];
            let value = Value::Classes(&node.classes);
            builder.push(node.condition.clone(), node.weight, node.impurity, value);
            if node.condition.is_some() {
                pending.extend(node.below.iter().rev());
            }
        }
        builder.finish()
    }

    fn impurity(&self, at: usize, criterion: &dyn SplitCriterion) -> f64 {
        let node = &self.nodes[at];
        let Statistic::Rows(statistic) = criterion.statistic() else {
            let (classes, lanes): (Vec<u32>, Vec<f64>) =
                node.classes.iter().map(|class| (class.class, class.weight)).unzip();
            let sums = Sums::new(node.weight, &lanes);
            return class_impurity(criterion, sums, &classes, self.rows.classes);
        };
        let (mut sums, mut lanes) = (vec![0.0; statistic.lanes()], vec![0.0; statistic.lanes()]);
        for Part { row, weight } in self.gather(vec![at]) {
            lanes.fill(0.0);
            let row = Row::new(row as usize, weight, self.rows.targets[row as usize]);
            statistic.row(row, 0.0, &mut lanes);
            sums.iter_mut().zip(&lanes).for_each(|(sum, lane)| *sum += lane);
        }
        criterion.impurity(Sums::new(node.weight, &sums))
    }
}
