//! One tree as the arrays that scikit-learn keeps, with its nodes in the order of printing.

use dt_core::ndarray::Array2;
use dt_core::{Condition, Missing, internal};
use dt_model::Tree;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;

use crate::error::Result;
use crate::numbering::preorder;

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
    /// `None` unless every test is a threshold that sends gaps to one side.
    pub(crate) fn of(py: Python<'py>, tree: &Tree) -> Result<Option<Self>> {
        let (nodes, width) = (tree.nodes(), tree.schema().outputs());
        internal::reserved::<f64>(&[(nodes.count(), "nodes"), (width, "classes")])?;
        let (numbers, mut values) = (preorder(nodes), Array2::zeros((nodes.count(), width)));
        let (mut links, mut thresholds) = (Vec::new(), Vec::new());
        for ((node, _), mut value) in nodes.walk().zip(values.outer_iter_mut()) {
            let child = |branch| numbers[node.child(branch).id().index()];
            let (link, threshold) = match node.condition().as_deref() {
                None => ([-1, -1, -2, 0], -2.0),
                Some(&Condition::Threshold { column, threshold, missing })
                    if missing != Missing::Both =>
                {
                    (
                        [child(0), child(1), column as isize, (missing == Missing::Left).into()],
                        threshold,
                    )
                }
                Some(_) => return Ok(None),
            };
            links.push(link);
            thresholds.push(threshold);
            value[0] = node.number().unwrap_or(0.0);
            node.class_totals()
                .iter()
                .for_each(|it| value[it.class as usize] = it.weight / node.weight());
        }
        let each = |of: fn(dt_model::Node<'_>) -> f64| {
            PyArray1::from_iter(py, nodes.walk().map(|it| of(it.0)))
        };
        Ok(Some(Self {
            links: Array2::from(links).into_pyarray(py),
            thresholds: thresholds.into_pyarray(py),
            weights: each(|node| node.weight()),
            impurities: each(|node| node.impurity().unwrap_or(f64::NAN)),
            values: values.into_pyarray(py),
        }))
    }
}
