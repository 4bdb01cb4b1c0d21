//! Rows with their target and weights, as a [`Dataset`].

use std::ops::Range;
use std::sync::Arc;

use dt_boost::internal::{Batches, batch_ranges};
use dt_core::internal::reserved;
use dt_core::ndarray::{ArrayView1, Axis, Slice};
use dt_core::{Classes, ColumnKind, Dataset, Field, Label, Levels, Result, Schema, Target};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::model::Model;
use crate::rows::{Rows, RowsView};

/// `dt_trees._training.Training`.
#[derive(FromPyObject)]
pub(crate) struct Training<'py> {
    rows: Rows<'py>,
    targets: Vec<NamedTarget<'py>>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    /// For a part of a larger table: the levels that each column has in the whole.
    levels: Option<Vec<Vec<String>>>,
    /// Each is one column, by which rows are held back.
    groups: Option<Rows<'py>>,
    times: Option<Rows<'py>>,
}

/// `dt_trees._target.Target`.
#[derive(FromPyObject)]
struct NamedTarget<'py> {
    name: String,
    values: Values<'py>,
    labels: Vec<ClassLabel>,
}

#[derive(FromPyObject)]
enum Values<'py> {
    Codes(PyReadonlyArray1<'py, u16>),
    Numbers(PyReadonlyArray1<'py, f64>),
}

/// A [`Label`] on its way to or from Python.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) enum ClassLabel {
    Integer(i64),
    Text(String),
}

impl From<&ClassLabel> for Label {
    fn from(label: &ClassLabel) -> Self {
        match label {
            ClassLabel::Integer(number) => number.into(),
            ClassLabel::Text(text) => text.into(),
        }
    }
}

impl From<&Label> for ClassLabel {
    fn from(label: &Label) -> Self {
        match label {
            Label::Integer(number) => Self::Integer(*number),
            Label::Text(text) => Self::Text(text.clone()),
        }
    }
}

/// The same, in a form that threads without the GIL can read.
pub(crate) struct TrainingView<'a> {
    rows: RowsView<'a>,
    targets: Vec<(&'a str, TargetView<'a>)>,
    weights: Option<ArrayView1<'a, f64>>,
    levels: Option<&'a [Vec<String>]>,
    groups: Option<RowsView<'a>>,
    times: Option<RowsView<'a>>,
    /// That of the model in whose notation text is read.
    earlier: Option<Arc<Schema>>,
    count: usize,
}

enum TargetView<'a> {
    Codes(ArrayView1<'a, u16>, Classes),
    Numbers(ArrayView1<'a, f64>),
}

impl Training<'_> {
    /// Text is read in the notation of any `earlier` model.
    pub(crate) fn view(&self, earlier: Option<&Model>) -> Result<TrainingView<'_>> {
        let targets = self.targets.iter().map(|it| Ok((&it.name[..], it.view()?)));
        let targets: Vec<_> = targets.collect::<Result<_>>()?;
        let count = targets.first().map_or(0, |(_, target)| match target {
            TargetView::Codes(codes, _) => codes.len(),
            TargetView::Numbers(numbers) => numbers.len(),
        });
        Ok(TrainingView {
            rows: self.rows.view(),
            targets,
            weights: self.weights.as_ref().map(PyReadonlyArray1::as_array),
            levels: self.levels.as_deref(),
            groups: self.groups.as_ref().map(Rows::view),
            times: self.times.as_ref().map(Rows::view),
            earlier: earlier.map(|it| it.first().schema().clone()),
            count,
        })
    }
}

impl NamedTarget<'_> {
    fn view(&self) -> Result<TargetView<'_>> {
        Ok(match &self.values {
            Values::Codes(codes) => {
                TargetView::Codes(codes.as_array(), Classes::new(&self.labels)?)
            }
            Values::Numbers(numbers) => TargetView::Numbers(numbers.as_array()),
        })
    }
}

impl TrainingView<'_> {
    /// A copy of all rows. It is for the pool, since that is made in parallel.
    pub(crate) fn dataset(&self) -> Result<Dataset> {
        // A frame's columns are copied one by one, as are the targets and the weights.
        let columns = self.rows.dense_width().unwrap_or(0) + self.targets.len() + 1;
        reserved::<f64>(&[(self.count, "rows"), (columns, "columns")])?;
        let mut data = self.part(&self.rows, 0..self.count)?;
        if let Some(groups) = &self.groups {
            data = data.with_groups(&groups.table(None)?.columns()[0])?;
        }
        if let Some(times) = &self.times {
            data = data.with_times(&times.table(None)?.columns()[0])?;
        }
        Ok(data)
    }

    /// Whether it can be read in [`Batches`].
    pub(crate) fn has_batches(&self) -> bool {
        self.rows.dense_width().is_some() && self.groups.is_none() && self.times.is_none()
    }

    /// The `rows` that are in this `range`.
    fn part(&self, rows: &RowsView<'_>, range: Range<usize>) -> Result<Dataset> {
        let range = Slice::from(range);
        let target = |own: &TargetView<'_>| match own {
            TargetView::Codes(all, classes) => Target::from_codes(
                classes.clone(),
                all.slice_axis(Axis(0), range).iter().map(|&it| it.into()).collect(),
            ),
            TargetView::Numbers(all) => {
                Ok(Target::from_numbers(all.slice_axis(Axis(0), range).to_vec()))
            }
        };
        let ((name, first), further) =
            self.targets.split_first().ok_or(dt_core::Error::NoTarget)?;
        let data = Dataset::new(rows.table(self.earlier.as_deref())?, *name, target(first)?)?;
        let mut data = further
            .iter()
            .try_fold(data, |data, (name, it)| data.and_target(*name, target(it)?))?;
        if let Some(weights) = &self.weights {
            data = data.with_weights(weights.slice_axis(Axis(0), range).iter().copied())?;
        }
        match self.levels {
            Some(levels) => data.with_schema(&with_levels(data.schema(), levels)?),
            None => Ok(data),
        }
    }

    fn weighted(&self, range: Range<usize>) -> usize {
        self.weights.map_or(range.len(), |all| range.filter(|&row| all[row] > 0.0).count())
    }
}

impl Batches for TrainingView<'_> {
    fn for_each(&self, visit: &mut dyn FnMut(Dataset) -> Result<()>) -> Result<()> {
        let ranges = batch_ranges(self.count, self.rows.dense_width().unwrap_or(0));
        let mut ranges = ranges.filter(|range| self.weighted(range.clone()) > 0);
        ranges.try_for_each(|range| visit(self.part(&self.rows.slice(range.clone()), range)?))
    }

    fn rows(&self) -> Option<usize> {
        Some(self.weighted(0..self.count))
    }

    fn whole(&self) -> Option<Result<Dataset>> {
        Some(self.dataset())
    }
}

fn with_levels(schema: &Schema, levels: &[Vec<String>]) -> Result<Schema> {
    let fields = schema.fields().iter().zip(levels).map(|(field, levels)| match field.levels() {
        Some(_) => {
            let levels = Levels::tidied(levels.iter().map(String::as_str));
            Field::new(field.name(), ColumnKind::Categorical(levels))
        }
        None => field.clone(),
    });
    Schema::new(fields.collect(), schema.target_name(), schema.classes().cloned())
}
