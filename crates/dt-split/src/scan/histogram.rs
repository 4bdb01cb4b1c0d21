//! A histogram: a cell for each rank, and then one for the gaps. Each cell is a step.

use std::ops::Range;

use crate::kernels::read_ahead;
use crate::node::{Form, Layout, Node, Pair, add};

#[derive(Clone, Copy)]
pub(crate) struct Histogram<'a> {
    cells: &'a [i64],
    slots: usize,
    pub(super) len: usize,
    pub(super) is_constant: bool,
    pub(super) has_gaps: bool,
    /// For each step and for the end, where the node [counts rows](super::Chooser::least_rows).
    pub(super) rows_before: &'a [u32],
}

impl<'a> Histogram<'a> {
    /// The histogram of a node whose first member has the rank `first`, and whose gaps have `gap`.
    #[inline(always)]
    pub(crate) fn new(
        cells: &'a [i64],
        node: &Node,
        first: u32,
        gap: u32,
        rows_before: &'a [u32],
    ) -> Self {
        let (layout, slots, len) = (&node.layout, node.layout.slots, gap as usize + 1);
        let weight = |rank: u32| layout.weight(&cells[rank as usize * slots..]);
        let is_constant = weight(first) == layout.weight(&node.total);
        Self { cells, slots, len, is_constant, has_gaps: weight(gap) != 0, rows_before }
    }

    #[inline(always)]
    pub(crate) fn cells(&self, steps: Range<usize>) -> &'a [i64] {
        &self.cells[steps.start * self.slots..steps.end * self.slots]
    }

    pub(super) fn step_after(&self, rows: usize) -> usize {
        match rows {
            1 => self.cells.iter().take_while(|&&ticks| ticks == 0).count() / self.slots + 1,
            _ => self.rows_before.partition_point(|&before| (before as usize) < rows),
        }
    }
}

/// Adds each addend to the cell of its rank.
pub(super) fn fill(ranks: &[u32], addends: &[Pair], layout: &Layout, cells: &mut [i64]) {
    if layout.form == Form::Classes {
        let (slots, rows) = (layout.slots, (ranks, addends));
        let slot = |&rank: &u32, &[_, label]: &Pair| rank as usize * slots + label as usize;
        read_ahead::<8, _, _, _>(rows, slot, |slot, &[weight, _]| cells[slot] += weight);
    } else {
        let cells = cells.as_chunks_mut::<2>().0;
        read_ahead::<8, _, _, _>(
            (ranks, addends),
            |&rank, _| rank as usize,
            |rank, addend| {
                let mut cell = cells[rank];
                add(&mut cell, addend);
                cells[rank] = cell;
            },
        );
    }
}
