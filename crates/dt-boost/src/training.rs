//! The rows that some runs learn from, with the columns that are derived from them.

use std::sync::Arc;

use dt_core::internal::{Fold, rows_with_weight};
use dt_core::{Column, ColumnKind, Derived, Result};

use crate::held_back::HeldBack;
use crate::interactions::Variable;
use crate::large::Holding;
use crate::loss::Batch;
use crate::problem::Problem;
use crate::search::BinnedColumn;

/// Each fold has its own, since a column that is learned must never see the rows that judge it.
pub(crate) struct Training<'a> {
    pub(crate) problem: &'a Problem<'a>,
    /// Each row's weight, which is 0 if it is held back; and the rows that have any.
    pub(crate) weights: Vec<f64>,
    pub(crate) rows: Vec<u32>,
    /// Those rows, if the loss needs them so.
    pub(crate) batch: Option<Arc<Batch>>,
    pub(crate) start: Vec<f64>,
    pub(crate) held_back: Option<HeldBack<'a>>,
    /// In a large table, the rule that holds them back.
    pub(crate) holding: Option<Holding>,
    /// Those of the problem, and then those that were learned here.
    pub(crate) columns: Vec<Column>,
    pub(crate) learned: Vec<(Derived, Arc<BinnedColumn>)>,
    /// In a wide table: whether each given column is among the most important, once that is known.
    pub(crate) is_useful: Option<Vec<bool>>,
}

/// A derived column with the values to train on, which need not be those that it computes.
pub(crate) type Learned = (Derived, Vec<f64>);

impl<'a> Training<'a> {
    /// All the rows, beside any validation rows.
    pub(crate) fn of_all(problem: &'a Problem<'a>) -> Result<Self> {
        let held_back = |rows| HeldBack::new(problem, &problem.start, rows);
        let held_back = problem.validation.clone().map(held_back).transpose()?;
        Self::new(problem, problem.weights().into(), problem.start.clone(), held_back)
    }

    pub(crate) fn of_fold(problem: &'a Problem<'a>, fold: &Fold) -> Result<Self> {
        let start = problem.start_of(fold)?;
        let held_back = HeldBack::new(problem, &start, fold.test_rows(&problem.data)?)?;
        Self::new(problem, fold.training_weights(problem.weights()), start, Some(held_back))
    }

    fn new(
        problem: &'a Problem<'a>,
        weights: Vec<f64>,
        start: Vec<f64>,
        held_back: Option<HeldBack<'a>>,
    ) -> Result<Self> {
        let rows = rows_with_weight(&weights).into_iter().map(|row| row as u32).collect();
        let columns = problem.data.table().columns().into();
        Ok(Self {
            problem,
            batch: problem.batch(&problem.data, &weights)?,
            weights,
            rows,
            start,
            held_back,
            holding: None,
            columns,
            learned: Vec::new(),
            is_useful: None,
        })
    }

    /// Adds those of some columns that are `worth` having, by their bins.
    pub(crate) fn add(
        &mut self,
        columns: Vec<Learned>,
        worth: impl Fn(&Derived, &BinnedColumn) -> bool,
    ) -> Result<()> {
        let numbers = |values: Vec<f64>| Column::new("", ColumnKind::Numeric, values);
        let (derived, columns): (Vec<_>, Vec<_>) =
            columns.into_iter().map(|(derived, values)| (derived, numbers(values))).unzip();
        let bins = self.problem.bin(&columns, &self.weights)?;
        for ((derived, bins), column) in derived.into_iter().zip(bins).zip(columns) {
            if worth(&derived, &bins) {
                if let Some(HeldBack { columns, .. }) = &mut self.held_back {
                    columns.push(numbers(derived.column(columns)));
                }
                self.columns.push(column);
                self.learned.push((derived, bins.into()));
            }
        }
        Ok(())
    }

    /// Those of all its columns.
    pub(crate) fn bins(&self) -> Vec<Arc<BinnedColumn>> {
        self.problem.bins.iter().chain(self.learned.iter().map(|it| &it.1)).cloned().collect()
    }

    /// How each column after the given ones is computed.
    pub(crate) fn derived(&self) -> impl Iterator<Item = &Derived> {
        self.problem.data.schema().derived().chain(self.learned.iter().map(|it| &it.0))
    }

    /// What one of its columns is to a constraint, under which none has two sources.
    pub(crate) fn variable(&self, column: usize) -> Variable {
        let Some(at) = column.checked_sub(self.problem.bins.len()) else {
            return Variable {
                column,
                source: self.problem.data.schema().sources(column).next().unwrap_or(column),
            };
        };
        let source = self.learned[at].0.sources()[0];
        Variable { column: source, source }
    }

    /// At most about so many of its rows, evenly spread.
    pub(crate) fn sample(&self, most: usize) -> Vec<usize> {
        let step = self.rows.len().div_ceil(most).max(1);
        self.rows.iter().step_by(step).map(|&row| row as usize).collect()
    }
}
