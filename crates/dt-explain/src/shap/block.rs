//! Rows that are explained together, and what they have been credited so far.

use std::ops::Range;

use dt_core::BoundTable;
use dt_core::ndarray::{Array3, ArrayView3};

use super::plan::Plan;
use super::quadrature::Quadrature;
use super::sweep::Sweep;

#[derive(Debug)]
pub(super) struct Block<'a> {
    table: &'a BoundTable,
    pub(super) rows: Range<usize>,
    /// By column, output and row, so that a branch adds to neighbouring cells.
    sums: Array3<f64>,
    /// For each column, the depth of its last test on the current path, or 0.
    pub(super) last_test: Vec<usize>,
}

impl<'a> Block<'a> {
    pub(super) fn new(
        table: &'a BoundTable,
        rows: Range<usize>,
        columns: usize,
        outputs: usize,
    ) -> Self {
        let sums = Array3::zeros((columns, outputs, rows.len()));
        Self { table, rows, sums, last_test: vec![0; columns] }
    }

    pub(super) fn add_tree(&mut self, plan: &Plan<'_>, quadrature: &Quadrature) {
        for points in quadrature.sweeps() {
            match points.len() {
                2 => Sweep::<2>::new(self, points).run(plan),
                4 => Sweep::<4>::new(self, points).run(plan),
                6 => Sweep::<6>::new(self, points).run(plan),
                8 => Sweep::<8>::new(self, points).run(plan),
                10 => Sweep::<10>::new(self, points).run(plan),
                _ => Sweep::<12>::new(self, points).run(plan),
            }
        }
    }

    /// The sums over the trees so far, by row, column and output.
    pub(super) fn sums(&self) -> ArrayView3<'_, f64> {
        self.sums.view().permuted_axes([2, 0, 1])
    }

    pub(super) fn values(&self, column: usize) -> &'a [f64] {
        self.table.column(column).map_or(&[], |values| &values[self.rows.clone()])
    }

    #[inline]
    pub(super) fn credit(&mut self, column: usize, output: usize) -> &mut [f64] {
        let (_, outputs, rows) = self.sums.dim();
        let all = self.sums.as_slice_mut().unwrap_or_default();
        &mut all[(column * outputs + output) * rows..][..rows]
    }
}
