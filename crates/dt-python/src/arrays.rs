//! One tree as the arrays that scikit-learn keeps, with its nodes in the order of printing.

use dt_core::ndarray::Array2;
use dt_core::{ColumnKind, Condition, Missing, internal};
use dt_model::{Model, Node, Nodes, Tree};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;

use crate::error::Result;
use crate::numbering::preorder;
use crate::rounding::{Witness, for_32_bits};

/// The numbers that a node has besides its values.
const FIELDS: usize = 8;

/// It reaches Python as a dict.
#[derive(IntoPyObject)]
pub(crate) struct Arrays<'py> {
    /// For each node: its left child, its right child, its column, and 1 if gaps go left. A leaf has −1,
    /// −1, −2 and 0.
    links: Bound<'py, PyArray2<isize>>,
    thresholds: Bound<'py, PyArray1<f64>>,
    weights: Bound<'py, PyArray1<f64>>,
    /// NaN in a forest's tree.
    impurities: Bound<'py, PyArray1<f64>>,
    /// For each node, its number or the share of each class.
    values: Bound<'py, PyArray2<f64>>,
}

impl<'py> Arrays<'py> {
    /// For a tree without an [`obstacle`].
    pub(crate) fn of(py: Python<'py>, tree: &Tree, witnesses: &[Witness]) -> Result<Self> {
        let (nodes, width) = (tree.nodes(), tree.schema().outputs());
        internal::reserved::<f64>(&[(nodes.count(), "nodes"), (width + FIELDS, "values")])?;
        let (numbers, mut values) = (preorder(nodes), Array2::zeros((nodes.count(), width)));
        let (mut links, mut thresholds) = (Vec::new(), Vec::new());
        for ((node, _), mut value) in nodes.walk().zip(values.outer_iter_mut()) {
            let child = |branch| numbers[node.child(branch).id().index()];
            let (link, threshold) = match node.condition().as_deref() {
                Some(&Condition::Threshold { column, threshold, missing }) => (
                    [child(0), child(1), column as isize, (missing == Missing::Left).into()],
                    for_32_bits(column, threshold, witnesses),
                ),
                _ => ([-1, -1, -2, 0], -2.0),
            };
            links.push(link);
            thresholds.push(threshold);
            value[0] = node.number().unwrap_or(0.0);
            node.class_totals()
                .iter()
                .for_each(|it| value[it.class as usize] = it.weight / node.weight());
        }
        let each =
            |of: fn(Node<'_>) -> f64| PyArray1::from_iter(py, nodes.walk().map(|it| of(it.0)));
        Ok(Self {
            links: Array2::from(links).into_pyarray(py),
            thresholds: thresholds.into_pyarray(py),
            weights: each(|node| node.weight()),
            impurities: each(|node| node.impurity().unwrap_or(f64::NAN)),
            values: values.into_pyarray(py),
        })
    }
}

/// The same tree as scikit-learn's boosting keeps it, in 64 bits. A node has its value, weight, column and
/// threshold, 1 if gaps go left, its two children, a gain and depth of 0, and 1 if it is a leaf.
pub(crate) fn predictor(tree: &Tree) -> Array2<f64> {
    let row = |node: Node<'_>| {
        let mut row = [
            node.number().unwrap_or(0.0),
            node.weight(),
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
            node.is_leaf().into(),
        ];
        if let Some(&Condition::Threshold { column, threshold, missing }) =
            node.condition().as_deref()
        {
            let [left, right] = [0, 1].map(|branch| node.child(branch).id().index() as f64);
            row[2..7].copy_from_slice(&[
                column as f64,
                threshold,
                (missing == Missing::Left).into(),
                left,
                right,
            ]);
        }
        row
    };
    Vec::from_iter(tree.nodes().iter().map(row)).into()
}

/// What the arrays cannot hold of some trees, if anything.
pub(crate) fn obstacle(model: &Model) -> Option<String> {
    model.trees().iter().flat_map(Nodes::iter).find_map(|node| {
        let condition = node.condition()?;
        let field = &model.schema().all_fields()[condition.column()];
        let cause = match (field.kind(), &*condition) {
            (ColumnKind::Derived(_), _) => {
                return Some(format!("the derived column {:?}", field.name()));
            }
            (ColumnKind::Categorical(_), _) => "the categories",
            // Each tool would count them in the unit of its own array.
            (ColumnKind::Date, _) => "the dates",
            _ if !field.notation().missing_values().is_empty() => "the missing markers",
            (_, Condition::Threshold { missing: Missing::Left | Missing::Right, .. }) => {
                return None;
            }
            _ => "the ID3 or C4.5 splits",
        };
        Some(format!("{cause} of column {:?}", field.name()))
    })
}
