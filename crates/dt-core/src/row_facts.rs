//! What belongs to each row besides its values and targets, and so travels with it into every part.

use std::sync::Arc;

use crate::cell::numbers;
use crate::internal::find_name;
use crate::repeats::Repeats;
use crate::row_splits::Blocks;
use crate::values::Selection;
use crate::{Column, Dataset, Error, Number, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RowFacts {
    weights: Option<Arc<Vec<f64>>>,
    pub(crate) blocks: Option<Blocks>,
    side_columns: Vec<Column>,
    pub(crate) repeats: Repeats,
}

impl RowFacts {
    pub(crate) fn select(&self, rows: &[usize]) -> Result<Self> {
        let weights = |all: &Arc<Vec<f64>>| checked(rows.iter().map(|&row| all[row]).collect());
        let selection = Selection::new(rows);
        Ok(Self {
            weights: self.weights.as_ref().map(weights).transpose()?,
            blocks: self.blocks.as_ref().map(|blocks| blocks.select(rows)),
            side_columns: self.side_columns.iter().map(|it| it.select(&selection)).collect(),
            repeats: Repeats::default(),
        })
    }
}

fn checked(weights: Vec<f64>) -> Result<Arc<Vec<f64>>> {
    Error::check_weights(&weights)?;
    let total: f64 = weights.iter().sum();
    if total == 0.0 || total.is_infinite() {
        let problem = if total == 0.0 { "are all zero" } else { "overflow when added" };
        return Err(Error::Unsuitable(format!("the weights {problem}")));
    }
    Ok(Arc::new(weights))
}

impl Dataset {
    /// Gives each row a weight. Learners leave out the rows of weight 0.
    ///
    /// # Errors
    /// If a weight is negative or not finite, none is positive, or the lengths differ.
    pub fn with_weights(mut self, weights: impl IntoIterator<Item = impl Number>) -> Result<Self> {
        let weights = numbers(weights);
        Error::check_length("the list of weights", weights.len(), self.rows())?;
        (self.facts.weights, self.facts.repeats) = (Some(checked(weights)?), Repeats::default());
        Ok(self)
    }

    /// The same observations under a learner's weights, such as those of their classes.
    #[doc(hidden)]
    pub fn reweighted(&self, weights: Vec<f64>) -> Result<Self> {
        let mut data = self.clone().with_weights(weights)?;
        data.facts.repeats = Repeats::with_counts(self.counts().map(Vec::from));
        Ok(data)
    }

    /// Adds a column that is not learned from, for a [criterion](crate::SplitCriterion::for_rows)
    /// or a loss of your own. It stays with its rows in every split and fold.
    ///
    /// # Errors
    /// If it has another length, or another side column has its name.
    pub fn with_side_column(mut self, column: Column) -> Result<Self> {
        let name = column.name();
        Error::check_length(format!("column {name:?}"), column.kept().rows(), self.rows())?;
        if self.facts.side_columns.iter().any(|other| other.name() == name) {
            return Err(Error::RepeatedName { name: name.into() });
        }
        self.facts.side_columns.push(column);
        Ok(self)
    }

    /// The [side column](Self::with_side_column) of this name.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn side_column(&self, name: &str) -> Result<&Column> {
        let columns = &self.facts.side_columns;
        let names = columns.iter().map(Column::name);
        let found = find_name(name, names.clone());
        found.map(|at| &columns[at]).ok_or_else(|| Error::unknown_column(name, names))
    }

    #[doc(hidden)]
    pub fn has_side_columns(&self) -> bool {
        !self.facts.side_columns.is_empty()
    }

    /// The rows' weights, if they were given any.
    pub fn weights(&self) -> Option<&[f64]> {
        self.facts.weights.as_ref().map(|weights| &weights[..])
    }

    #[doc(hidden)]
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.facts.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// Whether the rows that count differ in weight.
    #[doc(hidden)]
    pub fn has_uneven_weights(&self) -> bool {
        let mut weights = self.weights().unwrap_or_default().iter().filter(|&&it| it > 0.0);
        weights.next().is_some_and(|first| weights.any(|other| other != first))
    }

    /// Each row's weight, times that of its class if classes are weighted.
    #[doc(hidden)]
    pub fn weights_times(&self, class_weights: Option<&[f64]>) -> Vec<f64> {
        let mut weights = Vec::from_iter((0..self.rows()).map(|row| self.weight(row)));
        class_weights.iter().for_each(|it| weigh_classes(&mut weights, self.target().codes(), it));
        weights
    }

    /// The rising indices of the rows that count.
    #[doc(hidden)]
    pub fn rows_with_weight(&self) -> Vec<usize> {
        (0..self.rows()).filter(|&row| self.weight(row) > 0.0).collect()
    }
}

/// The rising indices of the rows that count under some weights.
pub fn rows_with_weight(weights: &[f64]) -> Vec<usize> {
    (0..weights.len()).filter(|&row| weights[row] > 0.0).collect()
}

/// Multiplies each row's weight by the factor of its class.
pub fn weigh_classes(weights: &mut [f64], classes: &[u32], factors: &[f64]) {
    weights.iter_mut().zip(classes).for_each(|(weight, &class)| *weight *= factors[class as usize]);
}
