//! A fitted model of any kind.

use std::ffi::CString;
use std::path::PathBuf;

use dt_core::ndarray::Array2;
use dt_core::{BoundTable, ColumnKind, Input, Label, Observer, Unseen};
use dt_explain::{RatingTable, Report, Shap, TreeView};
use dt_export::SqlOptions;
use dt_io::ModelFormat;
use dt_io::internal::{joint_from_bytes, joint_to_bytes};
use dt_model::{Boosted, Forest, Joint, ScoreSource, Tree};
use dt_prune::{Cost, CostComplexityPath};
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArray3, PyArray4, PyReadonlyArray2};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Arrays, obstacle, predictor};
use crate::error::{Error, Result};
use crate::numbering::{ends, parents};
use crate::pool;
use crate::predict::{Numbers, Probabilities, Scores, Targets};
use crate::rounding::{survey, suspect};
use crate::rows::Rows;
use crate::training::ClassLabel;

/// A warning names this many of the levels that training never saw.
const UNSEEN_SHOWN: usize = 3;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;
/// The greatest depth, the class to follow, and the title.
type Shown = (Option<usize>, Option<usize>, Option<String>);

/// It has one target or several. A method that does not say otherwise tells of the first.
#[pyclass(frozen, weakref, module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Model(pub(crate) Joint);

#[pymethods]
impl Model {
    // Files and pickles

    #[new]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> Result<Self> {
        pool::run(py, 1, |_| Ok(Self(joint_from_bytes(bytes)?)))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> Result<(Vec<u8>,)> {
        pool::run(py, 1, |_| Ok((joint_to_bytes(&self.0, ModelFormat::Binary)?,)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> Result<Self> {
        pool::run(py, 1, |_| Ok(Self(dt_io::load_joint(path)?)))
    }

    fn save(&self, py: Python<'_>, path: PathBuf, threads: usize) -> Result<()> {
        pool::run(py, threads, |_| Ok(dt_io::save_joint(&self.0, path)?))
    }

    // Targets

    fn n_targets(&self) -> usize {
        self.0.models().len()
    }

    /// The model of each target.
    fn targets(this: Bound<'_, Self>) -> PyResult<Vec<Bound<'_, Self>>> {
        match this.get().0.models() {
            [_] => Ok(vec![this]),
            each => each.iter().map(|it| Bound::new(this.py(), Self::of(it.clone()))).collect(),
        }
    }

    /// The reverse.
    #[staticmethod]
    fn of_targets(py: Python<'_>, each: Vec<Py<Self>>) -> Result<Self> {
        let models = || each.iter().flat_map(|it| it.get().0.models()).cloned().collect();
        pool::run(py, 1, |_| Ok(Self(Joint::new(models())?)))
    }

    /// A copy to be shown or exported under other names.
    fn renamed(&self, columns: Option<Vec<String>>, classes: Option<Vec<String>>) -> Result<Self> {
        Ok(Self::of(self.first().clone().renamed(columns.as_deref(), classes.as_deref())?))
    }

    // Forests from forests

    #[staticmethod]
    fn merge(py: Python<'_>, shards: Vec<Py<Self>>) -> Result<Self> {
        pool::run(py, 1, |_| Self::combined(shards.iter().map(Py::get), dt_ensemble::merge))
    }

    #[staticmethod]
    fn join(py: Python<'_>, parts: Vec<Py<Self>>) -> Result<Self> {
        pool::run(py, 1, |_| Self::combined(parts.iter().map(Py::get), dt_ensemble::join))
    }

    /// One tree of a forest, and the impurity that it removed, by given column. One may recur.
    fn tree(&self, py: Python<'_>, index: usize) -> Result<(Self, Vec<(usize, f64)>)> {
        let (forest, each) = (self.as_forest()?, self.0.models().iter());
        let each = each.map(|model| Ok(model.tree(index)?.into()));
        let tree = pool::run(py, 1, |_| Ok(Joint::new(each.collect::<Result<_>>()?)?))?;
        Ok((Self(tree), forest.schema().shared_out(&forest.credits()[index].impurity).collect()))
    }

    // Boosted models

    fn is_boosted(&self) -> bool {
        self.first().as_boosted().is_some()
    }

    fn rounds(&self) -> Result<usize> {
        Ok(self.first().as_boosted().ok_or_else(|| Self::is_not("boosted"))?.rounds())
    }

    fn start(&self) -> Result<&[f64]> {
        Ok(self.as_boosted()?.start())
    }

    fn quantiles(&self) -> &[f64] {
        self.first().quantiles()
    }

    /// The position of its column, and whether that holds exposures.
    fn offset(&self) -> Option<(usize, bool)> {
        self.first().offset().map(|it| (it.column, it.is_exposure))
    }

    /// Round after round, the [`predictor`] of each score.
    fn predictors<'py>(&self, py: Python<'py>) -> Result<Vec<Bound<'py, PyArray2<f64>>>> {
        let model = self.as_boosted()?;
        let trees = (0..self.trees()).map(|index| model.tree_by_score(index));
        let trees = pool::run(py, 1, |_| Ok(trees.collect::<dt_core::Result<Vec<_>>>()?))?;
        Ok(trees.iter().flatten().map(|tree| predictor(tree).into_pyarray(py)).collect())
    }

    fn curve(&self) -> &[f64] {
        &self.first().record().curve
    }

    // The schema and the record

    fn n_columns(&self) -> usize {
        self.first().schema().width()
    }

    /// The name and the kind of each column.
    fn fields(&self) -> Vec<(&str, &str)> {
        let fields = self.first().schema().fields().iter();
        fields.map(|field| (field.name(), field.kind().describe())).collect()
    }

    /// What the indices of the svmlight file that it learned from start at, if it did.
    fn first_index(&self) -> Option<usize> {
        self.first().schema().described_fields().first()?.notation().first_index()
    }

    /// Whether there are so many columns, and all hold numbers.
    fn has_only_numbers(&self, columns: usize) -> bool {
        let mut given = self.first().schema().described_fields().iter().take(columns);
        self.n_columns() == columns && given.all(|it| matches!(it.kind(), ColumnKind::Numeric))
    }

    /// Whether the trees' answers are the model's, without a calibration or a threshold.
    fn is_plain(&self) -> bool {
        self.first().decision().is_plain()
    }

    fn labels(&self) -> Option<Vec<ClassLabel>> {
        Some(self.first().schema().classes()?.labels().iter().map(ClassLabel::from).collect())
    }

    fn settings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        crate::settings::recorded(py, self.first())
    }

    /// The library that it was imported from.
    fn library(&self) -> Option<&str> {
        self.first().record().library()
    }

    fn class_weights(&self) -> Option<&[f64]> {
        self.first().record().class_weights.as_deref()
    }

    fn alpha(&self) -> Option<f64> {
        self.first().record().alpha
    }

    fn oob_score(&self) -> Option<f64> {
        let mut scores = self.first().record().scores.iter();
        scores.find(|score| score.source == ScoreSource::OutOfBag).map(|score| score.value)
    }

    // Structure

    fn is_forest(&self) -> bool {
        self.as_forest().is_ok()
    }

    fn trees(&self) -> usize {
        self.first().splits().len()
    }

    fn depth(&self) -> usize {
        self.first().depth()
    }

    fn leaves(&self) -> usize {
        self.first().leaves()
    }

    /// For each tree, each node's parent, in scikit-learn's numbers. The root's is −1.
    fn parents<'py>(&self, py: Python<'py>) -> Vec<Vector<'py, isize>> {
        self.first().splits().iter().map(|nodes| parents(nodes).into_pyarray(py)).collect()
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

    fn obstacle_to_arrays(&self) -> Option<String> {
        obstacle(self.first())
    }

    /// What some training rows tell of rounding to 32 bits: the witnesses, and a blurred column.
    fn survey_rounding<'py>(
        &self,
        py: Python<'py>,
        rows: PyReadonlyArray2<'_, f64>,
    ) -> Result<(Bound<'py, PyArray2<f64>>, Option<usize>)> {
        let (rows, columns) = (rows.as_array(), self.first().schema().width());
        dt_core::Error::check_length("a row", rows.ncols(), columns)?;
        let (witnesses, blurred) = py.detach(|| survey(self.first().splits(), rows));
        Ok((Array2::from(witnesses).into_pyarray(py), blurred))
    }

    fn suspect_of_rounding(&self) -> Option<usize> {
        suspect(self.first().splits())
    }

    fn importances<'py>(&self, py: Python<'py>) -> Result<Vector<'py, f64>> {
        Ok(pool::run(py, 1, |_| Ok(self.first().importances()))?.into_pyarray(py))
    }

    /// The α and the cost of each tree on the cost-complexity path.
    fn pruning_path(&self, py: Python<'_>) -> Result<(Vec<f64>, Vec<f64>)> {
        pool::run(py, 1, |_| {
            let path = CostComplexityPath::new(self.as_tree()?, Cost::Impurity)?;
            Ok(path.steps().iter().map(|step| (step.alpha, step.cost)).unzip())
        })
    }

    // Answers for each target

    fn predict_codes<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Vec<Vector<'py, u32>>> {
        self.predict::<Targets>(py, &rows, threads)?
            .iter()
            .map(|it| copied(py, it.codes()))
            .collect()
    }

    /// They come row after row.
    fn predict_numbers<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Vector<'py, f64>> {
        Ok(self.predict::<Numbers>(py, &rows, threads)?.into_pyarray(py))
    }

    fn predict_proba<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Vec<Bound<'py, PyArray2<f64>>>> {
        let each = self.predict::<Probabilities>(py, &rows, threads)?;
        Ok(each.into_iter().map(|it| it.into_pyarray(py)).collect())
    }

    // Answers for the first target

    fn predict_scores<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        Ok(self.predict::<Scores>(py, &rows, threads)?.into_pyarray(py))
    }

    /// The likeliest class for each row of probabilities.
    #[staticmethod]
    fn likeliest<'py>(py: Python<'py>, shares: PyReadonlyArray2<'_, f64>) -> Vector<'py, usize> {
        let shares = shares.as_array();
        let class = |row| dt_core::internal::first_highest(shares.row(row).iter().copied());
        PyArray1::from_iter(py, (0..shares.nrows()).map(|row| class(row).unwrap_or(0)))
    }

    fn predict_quantiles<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
        quantiles: Vec<f64>,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        let found = self.answer(py, &rows, threads, |table, observer| {
            Ok(self.first().predict_quantiles(&table.observed(observer), &quantiles)?)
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
            Ok(ends(self.first().splits(), table, observer)?)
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
            Ok(Shap::new(self.first()).values(&table.observed(observer))?)
        })?;
        let base = shap.base().to_vec();
        Ok((shap.into_values().into_pyarray(py), base))
    }

    fn shap_interactions<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        threads: usize,
    ) -> Result<Bound<'py, PyArray4<f64>>> {
        let values = self.answer(py, &rows, threads, |table, observer| {
            Ok(Shap::new(self.first()).interactions(&table.observed(observer))?)
        })?;
        Ok(values.into_pyarray(py))
    }

    /// For each row, the mean prediction given its columns, which may be any of the model's.
    fn means_given(&self, py: Python<'_>, rows: Rows<'_>) -> Result<Vec<f64>> {
        let (rows, schema) = (rows.view(), self.first().schema());
        pool::run(py, 1, |_| {
            let table = rows.table(Some(schema))?;
            let names = Vec::from_iter(table.columns().iter().map(|column| column.name()));
            let given = Vec::from_iter(schema.positions(&names).iter().map(Option::is_some));
            let table = table.bind(schema, &given)?;
            let mean = |row| self.first().mean_given(|at| given[at].then(|| table.value(row, at)));
            Ok((0..table.rows()).map(mean).collect())
        })
    }

    fn explain_row(&self, py: Python<'_>, rows: Rows<'_>, index: usize) -> Result<String> {
        self.answer(py, &rows, 1, |table, _| {
            Ok(dt_explain::explain_row(self.first(), table, index)?)
        })
    }

    // Views and exports

    /// A single tree as `text`, `rules`, `svg` or `dot`, with what it predicts for every target.
    fn view(&self, py: Python<'_>, form: &str, shown: Shown) -> Result<String> {
        let (max_depth, class, title) = shown;
        pool::run(py, 1, |_| {
            let view = TreeView::of_joint(&self.0)?.max_depth(max_depth).title(title.as_deref());
            let view = self.label(class).into_iter().try_fold(view, TreeView::class)?;
            Ok(match form {
                "rules" => view.rules(),
                "svg" => view.svg(),
                "dot" => view.dot(),
                _ => view.text(),
            })
        })
    }

    fn html(&self, py: Python<'_>, shown: Shown) -> Result<String> {
        let (max_depth, class, title) = shown;
        let report = title.into_iter().fold(Report::new(self.first()), Report::title);
        let report = self.label(class).into_iter().try_fold(report, Report::class)?;
        pool::run(py, 1, |_| Ok(report.max_depth(max_depth).html()?))
    }

    /// As `text`, `csv` or `html`.
    fn rating_table(&self, py: Python<'_>, form: &str, title: Option<String>) -> Result<String> {
        pool::run(py, 1, |_| {
            let table = title.into_iter().fold(RatingTable::new(self.first())?, RatingTable::title);
            Ok(match form {
                "csv" => table.csv(),
                "html" => table.html(),
                _ => table.text(),
            })
        })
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
        pool::run(py, 1, |_| Ok(dt_export::to_sql(self.first(), &options)?))
    }

    fn onnx(&self, py: Python<'_>) -> Result<Vec<u8>> {
        pool::run(py, 1, |_| Ok(dt_export::to_onnx(self.first())?))
    }
}

impl Model {
    pub(crate) fn of(model: impl Into<dt_model::Model>) -> Self {
        Self(model.into().into())
    }

    pub(crate) fn first(&self) -> &dt_model::Model {
        &self.0.models()[0]
    }

    fn label(&self, class: Option<usize>) -> Option<Label> {
        self.first().schema().classes()?.labels().get(class?).cloned()
    }

    /// One forest from several, of which `combine` is given those of each target in turn.
    pub(crate) fn combined<'a>(
        parts: impl Iterator<Item = &'a Self> + Clone,
        combine: impl Fn(Vec<Forest>) -> dt_core::Result<Forest>,
    ) -> Result<Self> {
        let of_target = |target: usize| {
            let own = parts.clone().map(|it| it.0.models().get(target)?.as_forest().cloned());
            let own = own
                .collect::<Option<_>>()
                .ok_or_else(|| Self::is_not("a forest of these targets"))?;
            Ok(combine(own)?.into())
        };
        let targets = parts.clone().map(Self::n_targets).max().unwrap_or(1);
        Ok(Self(Joint::new((0..targets).map(of_target).collect::<Result<_>>()?)?))
    }

    pub(crate) fn is_not(what: &str) -> Error {
        PyTypeError::new_err(format!("the model is not {what}")).into()
    }

    pub(crate) fn as_forest(&self) -> Result<&Forest> {
        self.first().as_forest().ok_or_else(|| Self::is_not("a forest"))
    }

    pub(crate) fn as_boosted(&self) -> Result<&Boosted> {
        boosted(&self.0)
    }

    fn as_tree(&self) -> Result<&Tree> {
        self.first().as_tree().ok_or_else(|| Self::is_not("a single tree"))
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
            let table = rows.bind(self.first())?;
            Ok((work(&table, observer)?, table))
        })?;
        if !table.unseen().is_empty() {
            warn_of(py, table.unseen())?;
        }
        Ok(answer)
    }
}

pub(crate) fn boosted(joint: &Joint) -> Result<&Boosted> {
    let only = joint.whole().as_boosted().filter(|_| joint.models().len() == 1);
    only.ok_or_else(|| Model::is_not("boosted for one target"))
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
    let message =
        format!("categories that training never saw count as missing: {}", names.join(", "));
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 2)
}
