//! Where the credits of a block's rows go.

use dt_core::ndarray::{Array3, ArrayView3};

pub(super) trait Account {
    /// A value for each row. Where the type knows their number, the loops over them vanish.
    type PerRow<T: Copy>: AsRef<[T]> + AsMut<[T]> + Clone;

    fn per_row<T: Copy>(&self, value: T) -> Self::PerRow<T>;

    /// Adds an amount for each row.
    fn credit(&mut self, column: usize, output: usize, amounts: impl Iterator<Item = f64>);

    /// Adds to what is predicted when no column is known.
    fn credit_base(&mut self, output: usize, amount: f64);
}

/// The sums over the trees so far.
pub(super) struct Sums {
    /// By column, output and row, so that a branch adds to neighbouring cells.
    cells: Array3<f64>,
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

    /// Moves what a ledger holds into the sums of its one row.
    pub(super) fn settle(&mut self, ledger: &mut Ledger) {
        let (outputs, cells) = (self.base.len(), self.cells.as_slice_mut().unwrap_or_default());
        for (column, output, amount) in ledger.credits.drain(..) {
            cells[column as usize * outputs + output as usize] += amount;
        }
        ledger.base.drain(..).for_each(|(output, amount)| self.base[output] += amount);
    }
}

impl Account for Sums {
    type PerRow<T: Copy> = Vec<T>;

    fn per_row<T: Copy>(&self, value: T) -> Vec<T> {
        vec![value; self.cells.dim().2]
    }

    #[inline]
    fn credit(&mut self, column: usize, output: usize, amounts: impl Iterator<Item = f64>) {
        let (_, outputs, rows) = self.cells.dim();
        let all = self.cells.as_slice_mut().unwrap_or_default();
        let cells = &mut all[(column * outputs + output) * rows..][..rows];
        cells.iter_mut().zip(amounts).for_each(|(cell, amount)| *cell += amount);
    }

    #[inline]
    fn credit_base(&mut self, output: usize, amount: f64) {
        self.base[output] += amount;
    }
}

/// One row's credits, in order and not yet added up. So threads can share the trees, and the sums
/// still round as if one had taken them in turn.
#[derive(Default)]
pub(super) struct Ledger {
    /// The limits keep columns and outputs within 32 bits.
    credits: Vec<(u32, u32, f64)>,
    base: Vec<(usize, f64)>,
}

impl Account for Ledger {
    type PerRow<T: Copy> = [T; 1];

    fn per_row<T: Copy>(&self, value: T) -> [T; 1] {
        [value]
    }

    #[inline]
    fn credit(&mut self, column: usize, output: usize, amounts: impl Iterator<Item = f64>) {
        amounts.for_each(|amount| self.credits.push((column as u32, output as u32, amount)));
    }

    #[inline]
    fn credit_base(&mut self, output: usize, amount: f64) {
        self.base.push((output, amount));
    }
}
