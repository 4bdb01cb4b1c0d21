//! A tree that can be rearranged, with each training row kept where it ends.

use std::collections::{BTreeSet, VecDeque};

use dt_core::criterion::{Row, Statistic, Sums};
use dt_core::{Condition, Result, SplitCriterion};
use dt_model::{ClassTotal, Nodes, NodesBuilder, Value};

use super::divide::{Part, divide, peel};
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
    /// Whether some of the node's rows go down every branch.
    pub(super) shares_rows: bool,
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

pub(super) struct Draft<'a> {
    /// The root is the first. Nodes that have been replaced stay in the list.
    pub(super) nodes: Vec<DraftNode>,
    pub(super) rows: &'a Rows,
    /// Whether a tested column has missing values.
    pub(super) has_gaps: bool,
    keeps_impurities: bool,
}

impl<'a> Draft<'a> {
    pub(super) fn new(tree: &Nodes, rows: &'a Rows, weights: &[f64]) -> Self {
        let nodes = tree.iter().map(|node| DraftNode {
            condition: node.condition().map(|condition| condition.into_owned()),
            below: node.children().map(|child| child.id().index()).collect(),
            weight: node.weight(),
            classes: node.class_totals().to_vec(),
            impurity: node.impurity(),
            ..DraftNode::default()
        });
        let keeps_impurities = tree.root().impurity().is_some();
        let tested: BTreeSet<usize> =
            tree.iter().filter_map(|node| Some(node.condition()?.column())).collect();
        let mut columns = tested.into_iter().filter_map(|column| rows.table.column(column));
        let has_gaps = columns.any(|values| values.iter().any(|value| value.is_nan()));
        let mut draft = Self { nodes: nodes.collect(), rows, has_gaps, keeps_impurities };
        let parts = weights.iter().zip(0..).map(|(&weight, row)| Part { row, weight });
        draft.place(parts.filter(|part| part.weight > 0.0).collect());
        draft
    }

    pub(super) fn values(&self, condition: &Condition) -> &'a [f64] {
        self.rows.table.column(condition.column()).unwrap_or_default()
    }

    /// Takes the rows from the root to where they end.
    fn place(&mut self, parts: Vec<Part>) {
        let runs = self.threshold_runs();
        let mut pending = vec![(0, parts)];
        while let Some((at, mut parts)) = pending.pop() {
            let Some(condition) = &self.nodes[at].condition else {
                parts.shrink_to_fit();
                self.nodes[at].parts = parts;
                continue;
            };
            let values = self.values(condition);
            if runs[at] >= LONG_RUN && !parts.iter().any(|part| values[part.row as usize].is_nan())
            {
                self.place_along_run(at, values, parts, &mut pending);
                continue;
            }
            let division = divide(condition, values, &parts);
            let node = &mut self.nodes[at];
            (node.shares_rows, node.parts) = (division.shared, division.stopped);
            for (&child, mut parts) in node.below.iter().zip(division.branches) {
                // A waiting list with room for its parent's rows would make a chain quadratic.
                parts.shrink_to(2 * parts.len());
                pending.push((child, parts));
            }
        }
    }

    /// For each node, the length of the longest path from it of thresholds on one column.
    fn threshold_runs(&self) -> Vec<u32> {
        let mut runs = vec![0; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            if let Some(column) = self.threshold_column(at) {
                let same = node.below.iter().filter(|&&c| self.threshold_column(c) == Some(column));
                runs[at] = 1 + same.map(|&child| runs[child]).max().unwrap_or(0);
            }
        }
        runs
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
        values: &[f64],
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

    /// Whether the rows that were placed make up each leaf's classes, and none is left over.
    pub(super) fn holds_its_training_rows(&self) -> bool {
        self.nodes.iter().all(|node| {
            if node.condition.is_some() {
                return node.parts.is_empty();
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
        })
    }

    /// The rows of these nodes. A row that was shared out comes in several fractions.
    pub(super) fn gather(&self, mut pending: Vec<usize>) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some(at) = pending.pop() {
            parts.extend_from_slice(&self.nodes[at].parts);
            pending.extend_from_slice(&self.nodes[at].below);
        }
        parts
    }

    pub(super) fn finish(self, criterion: &dyn SplitCriterion) -> Result<Nodes> {
        let mut builder = NodesBuilder::new();
        let mut pending = vec![0];
        while let Some(at) = pending.pop() {
            let node = &self.nodes[at];
            let refill = || self.keeps_impurities.then(|| self.impurity(at, criterion));
            let impurity = node.impurity.or_else(refill);
            let value = Value::Classes(&node.classes);
            builder.push(node.condition.clone(), node.weight, impurity, value);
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
            return criterion
                .impurity(Sums::new(node.weight, &lanes).at_node(&classes, 0.0, false));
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
