//! Sums over all rows that a finished model needs.

use dt_core::{Dataset, Result};
use dt_model::Model;
use dt_split::internal::Grid;
use serde::{Deserialize, Serialize};

use super::batches::Batches;
use super::census::Census;

/// Its terms are rounded to a grid, on which they add up to the same bits in any order.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tally {
    model: Model,
    is_of_cells: bool,
    bound: f64,
}

impl Tally {
    /// Of the targets and of the predictions, each times its row's weight.
    pub(crate) fn of_totals(model: Model, census: &Census) -> Self {
        let bound = census.rows as f64 * census.weights[1] * census.targets[1];
        Self { model, is_of_cells: false, bound }
    }

    /// Of the weight in each cell of the model's rating tables, one table after another.
    pub(crate) fn of_cells(model: Model, census: &Census) -> Self {
        Self { model, is_of_cells: true, bound: census.rows as f64 * census.weights[1] }
    }

    /// What some rows add.
    ///
    /// # Errors
    /// If they cannot be read, or the model cannot predict them.
    pub fn of_all(&self, batches: &dyn Batches) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        batches.for_each(&mut |batch| {
            let own = self.of(&batch)?;
            all.resize(own.len(), 0.0);
            all.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
            Ok(())
        })?;
        Ok(all)
    }

    fn of(&self, batch: &Dataset) -> Result<Vec<f64>> {
        let (grid, batch) = (Grid::holding(self.bound), batch.select(&batch.rows_with_weight())?);
        let weights = batch.weights_times(None).into_iter();
        if self.is_of_cells {
            let rounded = weights.map(|weight| grid.round(weight).max(f64::MIN_POSITIVE));
            return Ok(self.model.cell_weights(&batch.with_weights(rounded)?)?.concat());
        }
        let total = |all: &[f64]| {
            weights.clone().zip(all).map(|(weight, it)| grid.round(weight * it)).sum()
        };
        Ok(vec![total(batch.target().amounts()), total(&self.model.answers(&batch)?)])
    }
}
