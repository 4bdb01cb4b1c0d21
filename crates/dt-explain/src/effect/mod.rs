//! Partial dependence (Friedman 2001): the mean prediction with one column set to each of its
//! values in turn.

mod picture;
mod values;

use std::sync::Arc;

use dt_core::internal::by_row;
use dt_core::internal::zeros;
use dt_core::ndarray::Array2;
use dt_core::{BoundTable, Column, Error, Field, Input, Observer, Result, Schema, Table};
use dt_model::Model;

use crate::words::{Room, Thresholds};
use values::Values;

const POINTS: usize = 20;
/// Rows are predicted in blocks of about this many values and answers, so that memory does not
/// grow with rows × classes.
const BLOCK_CELLS: usize = 1 << 21;

/// Finds how a model's mean prediction changes with one column.
///
/// Every row is given one value of the column and keeps its others, and the predictions are
/// averaged: the number, or the probability of each class. A boosted model's are taken after its
/// link. The values come from the rows:
///
/// | column | values |
/// | --- | --- |
/// | numbers, dates | The median of each of [`points`](Self::points) groups of about equal weight, or every finite value if there are no more |
/// | text | That many of the commonest categories |
/// | with missing values | Also the missing value |
#[derive(Clone, Debug)]
#[must_use]
pub struct PartialDependence<'a> {
    model: &'a Model,
    column: String,
    points: usize,
    class: Option<usize>,
    weights: Option<&'a [f64]>,
}

impl<'a> PartialDependence<'a> {
    /// For the model's column of this name.
    pub fn new(model: &'a impl AsRef<Model>, column: impl Into<String>) -> Self {
        let (model, column) = (model.as_ref(), column.into());
        Self { model, column, points: POINTS, class: None, weights: None }
    }

    /// Sets the most values to try, besides the missing value: 20. Each costs one prediction of the
    /// rows.
    pub fn points(mut self, points: usize) -> Self {
        self.points = points;
        self
    }

    /// Keeps only the class with this number in the schema.
    pub fn class(mut self, class: impl Into<Option<usize>>) -> Self {
        self.class = class.into();
        self
    }

    /// Counts each row by a weight. Without this all count alike, even those of a dataset that has
    /// [weights](dt_core::Dataset::weights).
    pub fn weights(mut self, weights: impl Into<Option<&'a [f64]>>) -> Self {
        self.weights = weights.into();
        self
    }

    /// The effect of the column on these rows.
    ///
    /// # Errors
    /// If the model has no such column or class, `points` is 0, the rows lack the column or a
    /// tested one, none has a value in it, or the weights do not fit them.
    pub fn effect(&self, rows: &(impl Input + ?Sized)) -> Result<Effect> {
        let observer = rows.observer();
        let (schema, column) = (self.model.schema(), self.column()?);
        if self.points == 0 {
            return Err(Error::setting("points", "must be at least 1"));
        }
        if self.class.is_some_and(|class| class >= schema.class_count()) {
            return Err(Error::setting("class", "is not one of the model's"));
        }
        let table = rows.bind(schema, &self.needed_columns()?)?;
        let rows = self.weighted_rows(table.rows())?;
        let field = &schema.fields()[column];
        let cells = rows.iter().map(|&(row, weight)| (table.value(row, column), weight));
        let values = Values::choose(field, cells, self.points).ok_or_else(|| {
            Error::Unsuitable(format!(
                "column {:?} has no value to try in these rows",
                field.name()
            ))
        })?;
        let means = self.means(&table, &rows, &values.values, observer)?;
        Ok(Effect { schema: Arc::clone(schema), column, class: self.class, values, means })
    }

    /// For each column of the schema, whether the rows must have it.
    #[doc(hidden)]
    pub fn needed_columns(&self) -> Result<Vec<bool>> {
        let mut needed = self.model.tested_columns().to_vec();
        needed[self.column()?] = true;
        Ok(needed)
    }

    fn column(&self) -> Result<usize> {
        let (schema, name) = (self.model.schema(), &self.column);
        schema.find(name).ok_or_else(|| match schema.target_name() {
            target if target == name => Error::Unsuitable(format!(
                "{name:?} is what the model predicts, so it has no effect"
            )),
            _ => Error::unknown_column(name, schema.fields().iter().map(Field::name)),
        })
    }

    /// The `(row, weight)`s that count.
    fn weighted_rows(&self, rows: usize) -> Result<Vec<(usize, f64)>> {
        if let Some(weights) = self.weights {
            Error::check_length("the list of weights", weights.len(), rows)?;
            Error::check_weights(weights)?;
            if weights.iter().sum::<f64>().is_infinite() {
                return Err(Error::Unsuitable("the weights overflow when added".into()));
            }
        }
        let all = (0..rows).map(|row| (row, self.weights.map_or(1.0, |weights| weights[row])));
        let rows: Vec<_> = all.filter(|&(_, weight)| weight > 0.0).collect();
        if rows.is_empty() { Err(Error::NoRows) } else { Ok(rows) }
    }

    fn means(
        &self,
        table: &BoundTable,
        rows: &[(usize, f64)],
        values: &[f64],
        observer: &dyn Observer,
    ) -> Result<Array2<f64>> {
        let (schema, varied) = (self.model.schema(), self.column()?);
        let outputs = self.class.map_or(0..schema.outputs(), |class| class..class + 1);
        let mut means = zeros(&[(values.len(), "values"), (outputs.len(), "classes")])?;
        let total: f64 = rows.iter().map(|row| row.1).sum();
        let column = |at: usize, values: Vec<f64>| {
            let field = &schema.fields()[at];
            Column::new(field.name(), field.kind().clone(), values)
        };
        let others = (0..schema.width()).filter(|&at| at != varied);
        let others: Vec<usize> = others.filter(|&at| table.kept(at).is_some()).collect();

        let blocks = rows.chunks(BLOCK_CELLS.div_ceil(others.len() + schema.outputs()));
        let (mut done, steps) = (0.0, blocks.len() as f64 * values.len() as f64);
        for block in blocks {
            let cells = |at: usize| block.iter().map(|row| table.value(row.0, at)).collect();
            let kept: Vec<Column> = others.iter().map(|&at| column(at, cells(at))).collect();
            for (&value, means) in values.iter().zip(means.chunks_mut(outputs.len())) {
                let set = column(varied, vec![value; block.len()]);
                let changed =
                    Table::with_rows(kept.iter().cloned().chain([set]).collect(), block.len())?;
                let answers = self.model.answers(&changed.observed(observer))?;
                for (answer, &(_, weight)) in answers.chunks(schema.outputs()).zip(block) {
                    let parts = means.iter_mut().zip(&answer[outputs.clone()]);
                    parts.for_each(|(mean, part)| *mean += weight / total * part);
                }
                done += 1.0;
                observer.progress(done / steps);
                observer.check()?;
            }
        }
        by_row(means, outputs.len())
    }
}

/// The mean prediction at some values of a column, as [`PartialDependence`] found it.
#[derive(Clone, Debug)]
pub struct Effect {
    schema: Arc<Schema>,
    column: usize,
    class: Option<usize>,
    values: Values,
    means: Array2<f64>,
}

impl Effect {
    /// The values, in rising order: numbers, seconds since 1970, or the codes of the model's
    /// categories. NaN comes last, for the missing value.
    pub fn values(&self) -> &[f64] {
        &self.values.values
    }

    /// For each value, the weight of the rows that have it or are in its group.
    pub fn weights(&self) -> &[f64] {
        &self.values.weights
    }

    /// The mean predictions: a row for each value, and a column for each class, or one for the
    /// number or the chosen class.
    pub fn means(&self) -> &Array2<f64> {
        &self.means
    }

    /// A chart: lines over numbers or dates, and a row of dots for each category. It has the second
    /// of two classes, and of more the ten that change most.
    pub fn svg(&self) -> String {
        picture::render(self)
    }

    /// The column.
    #[doc(hidden)]
    pub fn field(&self) -> &Field {
        &self.schema.fields()[self.column]
    }

    /// Each value as people read it.
    #[doc(hidden)]
    pub fn labels(&self) -> Vec<String> {
        let label = |&value: &f64| match self.field().levels() {
            _ if value.is_nan() => crate::words::missing(self.field()).into(),
            Some(levels) => Room::ENDLESS.level(&levels.names()[value as usize]),
            None => Thresholds::new(self.field()).in_full(value),
        };
        self.values().iter().map(label).collect()
    }

    /// What each column of the means is: `p(CLASS)`, or the target.
    #[doc(hidden)]
    pub fn outputs(&self) -> Vec<String> {
        let Some(classes) = self.schema.classes() else {
            return vec![self.schema.target_name().into()];
        };
        let labels = self.class.map_or(classes.labels(), |at| &classes.labels()[at..=at]);
        labels.iter().map(|label| format!("p({label})")).collect()
    }

    /// How many categories occur in the rows, but were too rare to be tried.
    #[doc(hidden)]
    pub fn levels_left_out(&self) -> usize {
        self.values.levels_left_out
    }
}
