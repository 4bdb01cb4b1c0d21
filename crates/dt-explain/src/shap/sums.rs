//! What some trees credit to the columns of some rows.

use dt_core::Schema;
use dt_core::ndarray::{Array3, ArrayView3, Axis, Slice};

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

    /// The same, with what each derived column has passed on to its sources.
    pub(super) fn by_source(mut self, schema: &Schema) -> Self {
        let given = schema.width();
        for column in given..schema.full_width() {
            let own = self.cells.index_axis(Axis(0), column).to_owned();
            let share = 1.0 / schema.sources(column).len() as f64;
            for source in schema.sources(column) {
                self.cells.index_axis_mut(Axis(0), source).scaled_add(share, &own);
            }
        }
        self.cells.slice_axis_inplace(Axis(0), Slice::from(..given));
        self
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
