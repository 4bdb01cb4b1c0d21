//! A fitted model of any kind.

use std::ffi::CString;
use std::path::PathBuf;

use dt_core::ndarray::Array2;
use dt_core::{BoundTable, ColumnKind, Input, Observer, Unseen};
use dt_explain::{Report, Shap, TreeView};
use dt_export::SqlOptions;
use dt_io::ModelFormat;
use dt_model::{Boosted, Forest, Joint, ScoreSource, Tree};
use dt_prune::{Cost, CostComplexityPath};
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArray3, PyReadonlyArray2};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Arrays, obstacle};
use crate::error::{Error, Result};
use crate::numbering::{ends, parents};
use crate::pool;
use crate::predict::{Probabilities, Targets};
use crate::rounding::{survey, suspect};
use crate::rows::Rows;
use crate::training::ClassLabel;

/// A warning names this many of the levels that training never saw.
const UNSEEN_SHOWN: usize = 3;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

#[pyclass(frozen, weakref, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Model(pub(crate) dt_model::Model);

#[pymethods]
impl Model {
    // Files and pickles

    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        pool::run(py, 1, |_| Ok(Self(dt_io::from_bytes(bytes)?)))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> Result<(Vec<u8>,)> {
        pool::run(py, 1, |_| Ok((dt_io::to_bytes(&self.0, ModelFormat::Binary)?,)))
    }

    /// The model of each target.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Vec<Self>> {
        pool::run(py, 1, |_| {
            Ok(dt_io::load_joint(path)?.into_models().into_iter().map(Self).collect())
        })
    }

    #[pyo3(signature = (path, threads, further = Vec::new()))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        threads: usize,
        further: Vec<Py<Self>>,
    ) -> Result<()> {
        pool::run(py, threads, |_| match further[..] {
            [] => Ok(dt_io::save(&self.0, path)?),
            _ => Ok(dt_io::save_joint(&self.with(&further)?, path)?),
        })
    }

    /// A copy to be shown or exported under other names.
    fn renamed(&self, columns: Option<Vec<String>>, classes: Option<Vec<String>>) -> Result<Self> {
        Ok(Self(self.0.clone().renamed(columns.as_deref(), classes.as_deref())?))
    }

    // Forests from forests

    #[staticmethod]
    fn merge(py: Python<'_>, shards: Vec<Py<Self>>) -> Result<Self> {
        pool::run(py, 1, |_| Ok(Self(dt_ensemble::merge(forests(&shards)?)?.into())))
    }

    #[staticmethod]
    fn join(py: Python<'_>, parts: Vec<Py<Self>>) -> Result<Self> {
        pool::run(py, 1, |_| Ok(Self(dt_ensemble::join(forests(&parts)?)?.into())))
    }

    /// One tree of a forest, and the impurity that it removed in each tested column.
    fn tree(&self, py: Python<'_>, index: usize) -> Result<(Self, Vec<(u32, f64)>)> {
        let forest = self.as_forest()?;
        let tree = pool::run(py, 1, |_| Ok(forest.tree(index)?))?;
        Ok((Self(tree.into()), forest.credits()[index].impurity.clone()))
    }

    // Boosted models

    fn is_boosted(&self) -> bool {
        self.0.as_boosted().is_some()
    }

    fn rounds(&self) -> Result<usize> {
        Ok(self.as_boosted()?.rounds())
    }

    fn first_rounds(&self, py: Python<'_>, rounds: usize) -> Result<Self> {
        pool::run(py, 1, |_| Ok(Self(self.as_boosted()?.first_rounds(rounds)?.into())))
    }

    fn curve(&self) -> &[f64] {
        &self.0.record().curve
    }

    // The schema and the record

    /// The name and the kind of each column.
    fn fields(&self) -> Vec<(&str, &str)> {
        let fields = self.0.schema().fields().iter();
        fields.map(|field| (field.name(), field.kind().describe())).collect()
    }

    /// What the indices of the svmlight file that it learned from start at, if it did.
    fn first_index(&self) -> Option<usize> {
        self.0.schema().fields().first()?.notation().first_index()
    }

    /// Whether there are so many columns, and all hold numbers.
    fn has_only_numbers(&self, columns: usize) -> bool {
        let fields = self.0.schema().fields();
        fields.len() == columns && fields.iter().all(|it| matches!(it.kind(), ColumnKind::Numeric))
    }

    /// Whether the trees' answers are the model's, without a calibration or a threshold.
    fn is_plain(&self) -> bool {
        self.0.decision().is_plain()
    }

    fn labels(&self) -> Option<Vec<ClassLabel>> {
        Some(self.0.schema().classes()?.labels().iter().map(ClassLabel::from).collect())
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        crate::settings::recorded(py, &self.0)
    }

    fn class_weights(&self) -> Option<&[f64]> {
        self.0.record().class_weights.as_deref()
    }

    fn alpha(&self) -> Option<f64> {
        self.0.record().alpha
    }

    fn oob_score(&self) -> Option<f64> {
        let mut scores = self.0.record().scores.iter();
        scores.find(|score| score.source == ScoreSource::OutOfBag).map(|score| score.value)
    }

    // Structure

    fn is_forest(&self) -> bool {
        self.as_forest().is_ok()
    }

    fn trees(&self) -> usize {
        self.0.trees().len()
    }

    fn depth(&self) -> usize {
        self.0.depth()
    }

    fn leaves(&self) -> usize {
        self.0.leaves()
    }

    /// For each tree, each node's parent, in scikit-learn's numbers. The root's is −1.
    fn parents<'py>(&self, py: Python<'py>) -> Vec<Vector<'py, isize>> {
        self.0.trees().iter().map(|nodes| parents(nodes).into_pyarray(py)).collect()
    }

    fn arrays<'py>(
        &self,
        py: Python<'py>,
        witnesses: PyReadonlyArray2<'_, f64>,
    ) -> Result<Arrays<'py>> {
        let witnesses = witnesses.as_array();
        let witnesses = witnesses.as_standard_layout();
        Arrays::of(py, self.as_tree()?, witnesses.as_slice().unwrap_or_default().as_chunks().0)
    }

    fn obstacle_to_arrays(&self) -> Result<Option<String>> {
        Ok(obstacle(self.as_tree()?))
    }

    /// What some training rows tell of rounding to 32 bits: the witnesses, and a blurred column.
    fn survey_rounding<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<'_, f64>,
    ) -> Result<(Bound<'py, PyArray2<f64>>, Option<usize>)> {
        let (rows, columns) = (rows.as_array(), self.0.schema().fields().len());
        dt_core::Error::check_length("a row", rows.ncols(), columns)?;
        let (witnesses, blurred) = py.detach(|| survey(self.0.trees(), rows));
        Ok((Array2::from(witnesses).into_pyarray(py), blurred))
    }

    fn suspect_of_rounding(&self) -> Option<usize> {
        suspect(self.0.trees())
    }

    fn importances<'py>(&self, py: Python<'py>) -> Result<Vector<'py, f64>> {
        Ok(pool::run(py, 1, |_| Ok(self.0.importances()))?.into_pyarray(py))
    }

    /// The α and the cost of each tree on the cost-complexity path.
    fn pruning_path(&self, py: Python<'_>) -> Result<(Vec<f64>, Vec<f64>)> {
        pool::run(py, 1, |_| {
            let path = CostComplexityPath::new(self.as_tree()?, Cost::Impurity)?;
            Ok(path.steps().iter().map(|step| (step.alpha, step.cost)).unzip())
        })
    }

    // Answers for rows

    fn predict_codes<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Vector<'py, u32>> {
        copied(py, self.predict::<Targets>(py, &rows, threads)?.codes())
    }

    fn predict_numbers<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Vector<'py, f64>> {
        copied(py, self.predict::<Targets>(py, &rows, threads)?.numbers())
    }

    fn predict_proba<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        Ok(self.predict::<Probabilities>(py, &rows, threads)?.into_pyarray(py))
    }

    fn predict_quantiles<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
        quantiles: Vec<f64>,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        let found = self.answer(py, &rows, threads, |table, observer| {
            Ok(self.0.predict_quantiles_observed(table, &quantiles, observer)?)
        })?;
        Ok(found.into_pyarray(py))
    }

    /// For each tree and row, the number of the node where the row ends.
    fn apply<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Bound<'py, PyArray2<isize>>> {
        let ends = self.answer(py, &rows, threads, |table, observer| {
            Ok(ends(self.0.trees(), table, observer)?)
        })?;
        Ok(ends.into_pyarray(py))
    }

    fn shap<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<(Bound<'py, PyArray3<f64>>, Vec<f64>)> {
        let shap = self.answer(py, &rows, threads, |table, observer| {
            Ok(Shap::new(&self.0).values_observed(table, observer)?)
        })?;
        let base = shap.base().to_vec();
        Ok((shap.into_values().into_pyarray(py), base))
    }

    /// For each row, the mean prediction given its columns, which may be any of the model's.
    fn means_given(&self, py: Python<'_>, rows: Rows<'_>) -> Result<Vec<f64>> {
        let (rows, schema) = (rows.view(), self.0.schema());
        pool::run(py, 1, |_| {
            let table = rows.table(Some(schema))?;
            let names = Vec::from_iter(table.columns().iter().map(|column| column.name()));
            let given = Vec::from_iter(schema.positions(&names).iter().map(Option::is_some));
            let table = table.bind(schema, &given)?;
            let mean = |row| self.0.mean_given(|at| given[at].then(|| table.value(row, at)));
            Ok((0..table.rows()).map(mean).collect())
        })
    }

    fn explain_row(&self, py: Python<'_>, rows: Rows<'_>, index: usize) -> Result<String> {
        self.answer(py, &rows, 1, |table, _| Ok(dt_explain::explain_row(&self.0, table, index)?))
    }

    // Views and exports

    /// A single tree as `text`, `rules`, `svg` or `dot`, with what it predicts for the `further` targets.
    fn view(
        &self,
        py: Python<'_>,
        form: &str,
        max_depth: Option<usize>,
        further: Vec<Py<Self>>,
    ) -> Result<String> {
        pool::run(py, 1, |_| {
            let joint = self.with(&further)?;
            let view = TreeView::of_joint(&joint)?.max_depth(max_depth);
            Ok(match form {
                "rules" => view.rules(),
                "svg" => view.svg(),
                "dot" => view.dot(),
                _ => view.text(),
            })
        })
    }

    fn html(&self, py: Python<'_>, max_depth: Option<usize>) -> Result<String> {
        pool::run(py, 1, |_| Ok(Report::new(&self.0).max_depth(max_depth).html()?))
    }

    fn sql(
        &self,
        py: Python<'_>,
        table: &str,
        dialect: &str,
        probabilities: bool,
        plain: bool,
        schema: Option<&str>,
    ) -> Result<String> {
        let mut options = SqlOptions::new().table(table).dialect(dialect.parse()?);
        if let Some(schema) = schema {
            options = options.schema(schema);
        }
        let options = options.probabilities(probabilities).plain(plain);
        pool::run(py, 1, |_| Ok(dt_export::to_sql(&self.0, &options)?))
    }

    fn onnx(&self, py: Python<'_>) -> Result<Vec<u8>> {
        pool::run(py, 1, |_| Ok(dt_export::to_onnx(&self.0)?))
    }
}

impl Model {
    pub(crate) fn is_not(what: &str) -> Error {
        PyTypeError::new_err(format!("the model is not {what}")).into()
    }

    pub(crate) fn as_forest(&self) -> Result<&Forest> {
        self.0.as_forest().ok_or_else(|| Self::is_not("a forest"))
    }

    pub(crate) fn as_boosted(&self) -> Result<&Boosted> {
        self.0.as_boosted().ok_or_else(|| Self::is_not("boosted"))
    }

    fn as_tree(&self) -> Result<&Tree> {
        self.0.as_tree().ok_or_else(|| Self::is_not("a single tree"))
    }

    fn with(&self, further: &[Py<Self>]) -> Result<Joint> {
        let models = std::iter::once(self).chain(further.iter().map(Py::get));
        Ok(Joint::new(models.map(|model| model.0.clone()).collect())?)
    }

    /// Binds `rows` for `work`, and warns of the levels that training never saw.
    pub(crate) fn answer<T: Send>(
        &self,
        py: Python<'_>,
        rows: &Rows<'_>,
        threads: usize,
        work: impl FnOnce(&BoundTable, &dyn Observer) -> Result<T> + Send,
    ) -> Result<T> {
        let rows = rows.view();
        let (answer, table) = pool::run(py, threads, |observer| {
            let table = rows.bind(&self.0)?;
            Ok((work(&table, observer)?, table))
        })?;
        if !table.unseen().is_empty() {
            warn_of(py, table.unseen())?;
        }
        Ok(answer)
    }
}

/// numpy's own copy would panic if it did not fit in memory.
fn copied<'py, T: Element + Copy>(py: Python<'py>, values: &[T]) -> Result<Vector<'py, T>> {
    let mut copy = dt_core::internal::reserved(&[(values.len(), "rows")])?;
    copy.extend_from_slice(values);
    Ok(copy.into_pyarray(py))
}

fn warn_of(py: Python<'_>, unseen: &[Unseen]) -> PyResult<()> {
    let name = |unseen: &Unseen| format!("{:?} in column {:?}", unseen.level, unseen.column);
    let mut names: Vec<String> = unseen.iter().take(UNSEEN_SHOWN).map(name).collect();
    if unseen.len() > UNSEEN_SHOWN {
        names.push(format!("and {} more", unseen.len() - UNSEEN_SHOWN));
    }
    let message = format!("levels that training never saw count as missing: {}", names.join(", "));
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 2)
}

fn forests(models: &[Py<Model>]) -> Result<Vec<Forest>> {
    models.iter().map(|model| model.get().as_forest().cloned()).collect()
}
