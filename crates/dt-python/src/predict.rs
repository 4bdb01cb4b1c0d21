//! Prediction, which reads an array where it lies, and starts no threads for a few rows.

use dt_core::ndarray::{Array2, ArrayView2};
use dt_core::{Input, Number, SparseRows, Target};
use dt_model::Joint;
use pyo3::prelude::*;

use crate::error::Result;
use crate::model::{Model, boosted};
use crate::pool;
use crate::rows::{Rows, RowsView};

/// What is asked of a model, for any kind of rows.
pub(crate) trait Question {
    type Answer: Send;

    fn ask(model: &Joint, rows: &impl Input) -> Result<Self::Answer>;
}

pub(crate) struct Targets;

impl Question for Targets {
    type Answer = Vec<Target>;

    fn ask(model: &Joint, rows: &impl Input) -> Result<Self::Answer> {
        Ok(model.predict(rows)?)
    }
}

pub(crate) struct Numbers;

impl Question for Numbers {
    type Answer = Vec<f64>;

    fn ask(model: &Joint, rows: &impl Input) -> Result<Self::Answer> {
        Ok(model.predict_rows(rows)?)
    }
}

pub(crate) struct Probabilities;

impl Question for Probabilities {
    type Answer = Vec<Array2<f64>>;

    fn ask(model: &Joint, rows: &impl Input) -> Result<Self::Answer> {
        Ok(model.predict_proba(rows)?)
    }
}

pub(crate) struct Scores;

impl Question for Scores {
    type Answer = Array2<f64>;

    fn ask(model: &Joint, rows: &impl Input) -> Result<Self::Answer> {
        Ok(boosted(model)?.predict_scores(rows)?)
    }
}

impl Model {
    pub(crate) fn predict<Q: Question>(
        &self,
        py: Python<'_>,
        rows: &Rows<'_>,
        threads: usize,
    ) -> Result<Q::Answer> {
        let model = &self.0;
        match rows.view() {
            RowsView::Doubles(array) => of_array::<Q, _>(py, model, array, threads),
            RowsView::Singles(array) => of_array::<Q, _>(py, model, array, threads),
            RowsView::Sparse(matrix) => {
                of_sparse::<Q>(py, model, &py.detach(|| matrix.rows())?, threads)
            }
            RowsView::Columns(_) => {
                self.answer(py, rows, threads, |table, it| Q::ask(model, &table.observed(it)))
            }
        }
    }
}

fn of_sparse<Q: Question>(
    py: Python<'_>,
    model: &Joint,
    rows: &SparseRows,
    threads: usize,
) -> Result<Q::Answer> {
    let whole = model.whole();
    if !whole.is_worth_threads(rows.rows()) && rows.by_sparse_row(whole.schema()).is_some() {
        return py.detach(|| Q::ask(model, rows));
    }
    pool::run(py, threads, |observer| Q::ask(model, &rows.observed(observer)))
}

fn of_array<Q: Question, T: Number + Clone + Send + Sync>(
    py: Python<'_>,
    model: &Joint,
    array: ArrayView2<'_, T>,
    threads: usize,
) -> Result<Q::Answer> {
    if !model.whole().is_worth_threads(array.nrows()) {
        let array = array.as_standard_layout();
        // Any other array would be bound, on rayon's global pool.
        if array.by_row(model.whole().schema()).is_some() {
            return py.detach(|| Q::ask(model, &array));
        }
    }
    pool::run(py, threads, |observer| Q::ask(model, &array.observed(observer)))
}
