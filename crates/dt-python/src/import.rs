//! Other libraries' models, from their objects.

use std::collections::BTreeMap;

use dt_core::Label;
use dt_io::ErrorKind;
use dt_io::internal::{Draft, DraftNode, DraftTree, Library, Output, Reading, Split, Test};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::pool;
use crate::training::ClassLabel;

/// A booster's file, with what only its estimator knows: the `labels` of one target, and a missing `marker`.
#[pyfunction]
pub(crate) fn import_file(
    py: Python<'_>,
    bytes: &[u8],
    labels: Vec<ClassLabel>,
    marker: Option<f64>,
) -> Result<Model> {
    pool::run(py, 1, |_| {
        let library =
            Library::of(bytes)?.ok_or_else(|| dt_io::Error::from(ErrorKind::NotAModel))?;
        let mut draft = Draft { marker, ..library.read(bytes)? };
        if let [own] = &mut draft.targets[..]
            && own.len() == labels.len()
        {
            *own = labels.iter().map(Label::from).collect();
        }
        Ok(Model(draft.finish()?))
    })
}

/// `dt_trees._from_sklearn.Arrays`.
#[derive(FromPyObject)]
pub(crate) struct Arrays<'py> {
    score: usize,
    links: PyReadonlyArray2<'py, i64>,
    thresholds: PyReadonlyArray1<'py, f64>,
    weights: PyReadonlyArray1<'py, f64>,
    measures: PyReadonlyArray1<'py, f64>,
    values: PyReadonlyArray2<'py, f64>,
    subsets: BTreeMap<usize, Vec<u32>>,
}

/// `dt_trees._from_sklearn.Head`.
#[derive(FromPyObject)]
pub(crate) struct Head {
    columns: Vec<(String, Option<Vec<String>>)>,
    targets: Vec<Vec<ClassLabel>>,
    is_single: bool,
    rows: Option<u64>,
    is_forest: bool,
    boosting: Option<(String, Vec<f64>, f64)>,
    settings: BTreeMap<String, String>,
}

/// A model of scikit-learn's.
#[pyfunction]
pub(crate) fn import_arrays(py: Python<'_>, head: Head, trees: Vec<Arrays<'_>>) -> Result<Model> {
    let Head { columns, targets, is_single, rows, is_forest, boosting, settings } = head;
    let output = match boosting {
        Some((link, start, factor)) => Output::Boosted { link: link.parse()?, start, factor },
        None if is_forest => Output::Forest,
        None => Output::Tree,
    };
    let draft = Draft {
        library: "scikit-learn",
        columns: columns
            .into_iter()
            .map(|(name, names)| (name, names.map_or(Reading::Numbers, Reading::Named)))
            .collect(),
        targets: targets.iter().map(|labels| labels.iter().map(Label::from).collect()).collect(),
        trees: trees.iter().map(|tree| tree.draft(is_single, &output)).collect(),
        settings,
        is_single,
        rows,
        output,
        ..Draft::default()
    };
    pool::run(py, 1, |_| Ok(Model(draft.finish()?)))
}

impl Arrays<'_> {
    fn draft(&self, is_single: bool, output: &Output) -> DraftTree {
        let (links, values) = (self.links.as_array(), self.values.as_array());
        let [thresholds, weights, measures] =
            [&self.thresholds, &self.weights, &self.measures].map(PyReadonlyArray1::as_array);
        let node = |at: usize| {
            let [left, right, column, missing_goes_left] =
                [0, 1, 2, 3].map(|field| links[[at, field]]);
            let split = (left >= 0).then(|| Split {
                column: column as usize,
                test: match self.subsets.get(&at) {
                    Some(codes) => Test::Among(codes.clone()),
                    None if is_single => Test::single_at_most(thresholds[at]),
                    None => Test::AtMost(thresholds[at]),
                },
                missing_goes_left: missing_goes_left != 0,
                children: [left as usize, right as usize],
                gain: measures[at],
            });
            let has_values = split.is_none() || matches!(output, Output::Tree);
            DraftNode {
                split,
                weight: weights[at],
                impurity: (!matches!(output, Output::Boosted { .. })).then_some(measures[at]),
                values: if has_values { values.row(at).to_vec() } else { Vec::new() },
            }
        };
        DraftTree { score: self.score, nodes: (0..links.nrows()).map(node).collect() }
    }
}
