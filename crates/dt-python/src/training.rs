//! Rows with their target and weights, as a [`Dataset`].

use dt_core::internal::reserved;
use dt_core::{Classes, ColumnKind, Dataset, Field, Label, Levels, Result, Schema, Target};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::model::Model;
use crate::rows::Rows;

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
    Codes(PyReadonlyArray1<'py, u32>),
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

impl Training<'_> {
    /// A job that makes the dataset. It is for the pool, since the table is copied in parallel.
    /// Text is read in the notation of any `earlier` model.
    pub(crate) fn dataset(
        &self,
        earlier: Option<&Model>,
    ) -> Result<impl FnOnce() -> Result<Dataset> + Send + use<'_>> {
        let schema = earlier.map(|it| it.first().schema().clone());
        let rows = self.targets.first().map_or(0, NamedTarget::rows);
        let columns = if let Rows::Columns(columns) = &self.rows { columns.len() } else { 0 };
        // A frame's columns are copied one by one, as are the targets and the weights.
        reserved::<f64>(&[(rows, "rows"), (columns + self.targets.len() + 1, "columns")])?;
        let targets = self.targets.iter().map(|it| Ok((&it.name, it.target()?)));
        let mut targets = targets.collect::<Result<Vec<_>>>()?.into_iter();
        let (rows, levels) = (self.rows.view(), self.levels.as_deref());
        let weights = self.weights.as_ref().map(PyReadonlyArray1::as_array);
        let [groups, times] = [&self.groups, &self.times].map(|it| it.as_ref().map(Rows::view));
        Ok(move || {
            let (name, target) = targets.next().ok_or(dt_core::Error::NoTarget)?;
            let data = Dataset::new(rows.table(schema.as_deref())?, name, target)?;
            let mut data = targets.try_fold(data, |data, (name, it)| data.and_target(name, it))?;
            if let Some(weights) = weights {
                data = data.with_weights(weights.iter().copied())?;
            }
            if let Some(groups) = groups {
                data = data.with_groups(&groups.table(None)?.columns()[0])?;
            }
            if let Some(times) = times {
                data = data.with_times(&times.table(None)?.columns()[0])?;
            }
            match levels {
                Some(levels) => data.with_schema(&with_levels(data.schema(), levels)?),
                None => Ok(data),
            }
        })
    }
}

impl NamedTarget<'_> {
    fn rows(&self) -> usize {
        match &self.values {
            Values::Codes(codes) => codes.as_array().len(),
            Values::Numbers(numbers) => numbers.as_array().len(),
        }
    }

    fn target(&self) -> Result<Target> {
        match &self.values {
            Values::Codes(codes) => {
                Target::from_codes(Classes::new(&self.labels)?, codes.as_array().to_vec())
            }
            Values::Numbers(numbers) => Ok(Target::from_numbers(numbers.as_array().to_vec())),
        }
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
