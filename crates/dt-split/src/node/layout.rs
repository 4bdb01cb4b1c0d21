//! What the cells of a node hold. A class's place among those that the node has is its *label*.

use crate::grid::Grid;

/// What the slots of a node's cells hold.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Form {
    /// The weight, and then each lane that does not cancel.
    #[default]
    Lanes,
    /// The weight, and that of the second label.
    TwoClasses,
    /// The weight of each label, in fours. An addend is a weight and a label.
    Classes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) form: Form,
    pub(crate) slots: usize,
    /// The lanes that the criterion sees.
    pub(crate) lanes: usize,
    /// The grid of the weights.
    pub(crate) grid: Grid,
}

impl Layout {
    /// Whether an addend is more than a [`Pair`](crate::kernels::Pair).
    #[inline(always)]
    pub(crate) fn has_further_slots(&self) -> bool {
        self.form == Form::Lanes && self.slots > 2
    }

    /// The weight of a cell, in ticks.
    #[inline(always)]
    pub(crate) fn weight(&self, cell: &[i64]) -> i64 {
        if self.form == Form::Classes { cell[..self.slots].iter().sum() } else { cell[0] }
    }
}
