//! A loss that sees all rows at once.

use dt_core::internal::{name_of, rows_with_weight};
use dt_core::{Column, Dataset, Result, Table};

/// The points and weights of Gauss and Legendre from 0 to 1.
const QUADRATURE: [[f64; 2]; 3] = [
    [0.112_701_665_379_258_3, 5.0 / 18.0],
    [0.5, 8.0 / 18.0],
    [0.887_298_334_620_741_7, 5.0 / 18.0],
];

/// A loss in which a row's part may depend on other rows, as in ranking.
///
/// It is given raw `scores`: one for each row, which for two classes is the log odds of the second, or row by
/// row a softmax score for each of more. The rows are those of one fold or fit, so none is held back.
pub trait BatchLoss: Send + Sync + 'static {
    /// Writes the first and second derivative for each score. They start at 0, and are afterwards multiplied
    /// by the row's weight. No hessian may be negative.
    ///
    /// # Errors
    /// Any error ends the fit.
    fn derivatives(
        &self,
        rows: &Batch,
        scores: &[f64],
        gradients: &mut [f64],
        hessians: &mut [f64],
    ) -> Result<()>;

    /// The mean loss, which is what held-back rows are scored by. By default there is none, and then the
    /// gradients are integrated to find how it has changed since the start.
    ///
    /// # Errors
    /// Any error ends the fit.
    fn value(&self, _rows: &Batch, _scores: &[f64]) -> Result<Option<f64>> {
        Ok(None)
    }

    /// The name in models and errors. By default, that of the type.
    fn name(&self) -> &str {
        name_of::<Self>()
    }
}

/// The rows that a [`BatchLoss`] is asked about.
#[derive(Debug)]
pub struct Batch {
    /// Without the columns that are learned from.
    data: Dataset,
    targets: Vec<f64>,
    weights: Vec<f64>,
    groups: Vec<Vec<usize>>,
}

impl Batch {
    /// Each row's number, or the position of its class.
    pub fn targets(&self) -> &[f64] {
        &self.targets
    }

    /// Each row's weight, which is above 0.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The positions of the rows of each [group](Dataset::with_groups). There are none without groups.
    pub fn groups(&self) -> &[Vec<usize>] {
        &self.groups
    }

    /// The rows' [side column](Dataset::with_side_column) of this name.
    ///
    /// # Errors
    /// If there is none.
    pub fn side_column(&self, name: &str) -> Result<&Column> {
        self.data.side_column(name)
    }

    /// The rows of `data` that have some of these `weights`.
    pub(crate) fn new(data: &Dataset, weights: &[f64]) -> Result<Self> {
        let (rows, bare) = (rows_with_weight(weights), Table::with_rows(Vec::new(), data.rows())?);
        let data =
            data.with_parts(bare, data.schema().target_name(), data.target())?.select(&rows)?;
        Ok(Self {
            targets: (0..rows.len()).map(|row| data.target().value(row)).collect(),
            weights: rows.iter().map(|&row| weights[row]).collect(),
            groups: data.groups().unwrap_or_default(),
            data,
        })
    }

    /// The gradients and the hessians, times their rows' weights.
    pub(crate) fn derive(&self, loss: &dyn BatchLoss, scores: &[f64]) -> Result<[Vec<f64>; 2]> {
        let [mut gradients, mut hessians] = [(); 2].map(|()| vec![0.0; scores.len()]);
        loss.derivatives(self, scores, &mut gradients, &mut hessians)?;
        for all in [&mut gradients, &mut hessians] {
            for (own, weight) in
                all.chunks_mut(scores.len() / self.weights.len()).zip(&self.weights)
            {
                own.iter_mut().for_each(|it| *it *= weight);
            }
        }
        Ok([gradients, hessians])
    }

    /// The loss of some scores, or else its change from the `first` ones.
    pub(crate) fn mean_loss(
        &self,
        loss: &dyn BatchLoss,
        scores: &[f64],
        first: &[f64],
    ) -> Result<f64> {
        if let Some(value) = loss.value(self, scores)? {
            return Ok(value);
        }
        let (steps, mut change) = (|| scores.iter().zip(first).map(|(to, from)| to - from), 0.0);
        for [along, share] in QUADRATURE {
            let between =
                Vec::from_iter(first.iter().zip(steps()).map(|(from, step)| from + along * step));
            let [gradients, _] = self.derive(loss, &between)?;
            change += share
                * gradients
                    .iter()
                    .zip(steps())
                    .map(|(gradient, step)| gradient * step)
                    .sum::<f64>();
        }
        Ok(change / self.weights.iter().sum::<f64>())
    }
}
