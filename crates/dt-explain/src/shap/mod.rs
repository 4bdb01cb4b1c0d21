//! Exact path-dependent TreeSHAP.
//!
//! A leaf's part of a prediction is its value times one factor for each column on its path:
//! `o`, the share of the row that the column's tests let through, if the column is known, and
//! `z`, the share of the training weight that they let through, if it is not. The Shapley value
//! of column `i` in such a product is
//!
//! ```text
//! value × (oᵢ − zᵢ) × ∫₀¹ Π_{j ≠ i} (zⱼ (1 − t) + oⱼ t) dt
//! ```
//!
//! The integrand is a polynomial, so a few points give the integral exactly ([`quadrature`]),
//! and at a fixed point the product can be carried down the tree one branch at a time
//! ([`sweep`]).

mod block;
mod job;
mod lanes;
mod pairs;
mod quadrature;
mod rows;
mod sums;
mod sweep;
mod term;

use dt_core::ndarray::{Array, Array3, Axis, Dimension, IntoDimension};
use dt_core::{BoundTable, Error, Input, Result};
use dt_model::Model;
use rayon::prelude::*;

use job::Job;
pub use pairs::Pair;

/// Divides each prediction among the columns, by exact path-dependent TreeSHAP.
///
/// A column that is left out of a coalition sends the row down every branch of its tests, in
/// proportion to their training weight. What is explained is what the model predicts: the
/// probability of a class, class weights included, or the number. A calibrated model is explained
/// before its calibration.
///
/// A boosted model is explained before its [`Link`](dt_model::Link), where its trees add up. It has an output for
/// each score, and the base includes the start:
///
/// | link | outputs | each is |
/// | --- | --- | --- |
/// | identity | 1 | the number |
/// | exp | 1 | its natural logarithm |
/// | logistic | 1 | the log odds of the second class |
/// | softmax | one for each class | its score |
/// | sort | one for each quantile | its prediction, unless the row's quantiles cross |
///
/// What an [offset](Model::offset) adds is the value of its column.
///
/// Threads share the rows, or the trees if there is one row. A row's values do not depend on the
/// other rows or on the number of threads.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Shap<'a> {
    model: &'a Model,
    class: Option<usize>,
}

/// Each column's part in each prediction. An *output* is a class, the predicted number, or a
/// [boosted model's score](Shap).
#[derive(Clone, Debug, PartialEq)]
pub struct ShapValues {
    values: Array3<f64>,
    base: Vec<f64>,
}

impl ShapValues {
    /// The values, indexed by row, column of the model's schema, and output. A row's values and
    /// the [`base`](Self::base) add up to its prediction, or to a boosted model's score.
    pub fn values(&self) -> &Array3<f64> {
        &self.values
    }

    /// The values, without the base.
    pub fn into_values(self) -> Array3<f64> {
        self.values
    }

    /// For each output, the prediction or score when no column is known.
    pub fn base(&self) -> &[f64] {
        &self.base
    }
}

impl<'a> Shap<'a> {
    /// Explains every output of a model.
    pub fn new(model: &'a impl AsRef<Model>) -> Self {
        Self { model: model.as_ref(), class: None }
    }

    /// Explains only the class with this number in the schema, or the quantile at this place, which is faster.
    /// Under the logistic link the output is the log odds of that class.
    pub fn class(mut self, class: impl Into<Option<usize>>) -> Self {
        self.class = class.into();
        self
    }

    /// Explains each row.
    ///
    /// # Errors
    /// If the model has no such class, a tested column is absent or holds another kind of
    /// value, or the values do not fit in memory.
    pub fn values(&self, rows: &(impl Input + ?Sized)) -> Result<ShapValues> {
        let table = self.bind(rows)?;
        let (job, columns) =
            (Job::new(self, &table, rows.observer(), false)?, self.model.schema().width());
        let mut values =
            zeros([(table.rows(), "rows"), (columns, "columns"), (job.outputs(), "outputs")])?;
        job.check_room()?;
        let blocks = Vec::from_iter(values.axis_chunks_iter_mut(Axis(0), job.block_rows));
        let bases = blocks.into_par_iter().enumerate().map(|(index, mut out)| {
            let sums = job.sums(index)?;
            for (column, out) in out.axis_iter_mut(Axis(1)).enumerate() {
                job.write(sums.of_column(column), out);
            }
            Ok(sums.base)
        });
        // Every block finds the same base, even one without rows.
        let base = bases
            .try_reduce_with(|it, _| Ok(it))
            .unwrap_or_else(|| job.sums(0).map(|sums| sums.base))?;
        Ok(ShapValues { values, base: job.base(base) })
    }

    /// A wrong class is refused before any work on the rows.
    fn bind(&self, rows: &(impl Input + ?Sized)) -> Result<BoundTable> {
        job::outputs(self).and_then(|_| self.model.bind(rows))
    }
}

/// Rows × columns × classes can be far more than the table and the model, so running out of
/// memory is an error here and not an abort.
fn zeros<const N: usize, D: Dimension>(sizes: [(usize, &'static str); N]) -> Result<Array<f64, D>>
where
    [usize; N]: IntoDimension<Dim = D>,
{
    let values = Array::from_shape_vec(sizes.map(|it| it.0), dt_core::internal::zeros(&sizes)?);
    values.map_err(|error| Error::Unsuitable(error.to_string()))
}
