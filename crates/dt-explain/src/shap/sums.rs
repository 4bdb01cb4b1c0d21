//! What some trees credit to the columns of some rows.

use dt_core::ndarray::{Array3, ArrayView3};

pub(super) struct Sums {
    /// By column, output and row, so that a branch adds to neighbouring cells.
    cells: Array3<f64>,
    /// For each output, what is predicted when no column is known.
    pub(super) base: Vec<f64>,
}

impl Sums {
    pub(super) fn new(rows: usize, columns: usize, outputs: usize) -> Self {
        Self { cells: Array3::zeros((columns, outputs, rows)), base: vec![0.0; outputs] }
    }

    /// By row, column and output.
    pub(super) fn view(&self) -> ArrayView3<'_, f64> {
        self.cells.view().permuted_axes([2, 0, 1])
    }

    /// Adds an amount for each row.
    #[inline(always)]
    pub(super) fn credit(
        &mut self,
        column: usize,
        output: usize,
        amounts: impl Iterator<Item = f64>,
    ) {
        let (_, outputs, rows) = self.cells.dim();
        let all = self.cells.as_slice_mut().unwrap_or_default();
        let cells = &mut all[(column * outputs + output) * rows..][..rows];
        cells.iter_mut().zip(amounts).for_each(|(cell, amount)| *cell += amount);
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.cells += &other.cells;
        self.base.iter_mut().zip(&other.base).for_each(|(sum, part)| *sum += part);
    }
}
