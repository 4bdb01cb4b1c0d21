//! A histogram: a cell for each rank, and then one for the gaps. Each cell is a step.

use std::ops::Range;

use crate::kernels::isa::vectorised;
use crate::kernels::{Room, each, with_width};
use crate::node::{Addends, Layout, Member, Node, add};
use crate::table::{Matrix, RankedTable};

/// The most columns that one pass over the rows fills. More would not fit in the registers.
pub(crate) const GROUP: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Histogram<'a> {
    cells: &'a [f64],
    slots: usize,
    /// From the lowest rank that the node has to just after its highest.
    start: usize,
    end: usize,
    /// The cell of the gaps.
    gap: usize,
    has_gaps: bool,
}

#[inline(always)]
fn has_rows(sums: &[f64]) -> bool {
    sums.iter().fold(0, |any, sum| any | sum.to_bits()) != 0
}

impl<'a> Histogram<'a> {
    #[inline]
    pub(crate) fn new(cells: &'a [f64], node: &Node) -> Self {
        let slots = node.layout.slots;
        let (known, gaps) = cells.split_at(cells.len() - slots);
        let rank = |slot: usize| (slot as u32 / slots as u32) as usize;
        // The empty cells at both ends are passed over several slots at a time.
        let low = 8 * known.as_chunks::<8>().0.iter().take_while(|it| !has_rows(*it)).count();
        let high = known.len()
            - 8 * known.as_rchunks::<8>().1.iter().rev().take_while(|it| !has_rows(*it)).count();
        let start =
            known[low..].iter().position(|sum| sum.to_bits() != 0).map_or(0, |at| rank(low + at));
        let end =
            known[..high].iter().rposition(|sum| sum.to_bits() != 0).map_or(0, |at| rank(at) + 1);
        Self { cells, slots, start, end, gap: rank(known.len()), has_gaps: has_rows(gaps) }
    }

    /// The histogram of cells that are not a column's.
    pub(crate) fn of_cells(cells: &'a [f64], slots: usize) -> Self {
        Self { cells, slots, start: 0, end: 0, gap: 0, has_gaps: false }
    }

    #[inline]
    pub(super) fn steps(&self) -> Range<usize> {
        self.start..self.end
    }

    #[inline]
    pub(super) fn gaps(&self) -> Range<usize> {
        self.gap..self.gap + usize::from(self.has_gaps)
    }

    #[inline]
    pub(super) fn is_constant(&self) -> bool {
        self.steps().len() + self.gaps().len() < 2
    }

    pub(super) fn cuts(&self, steps: Range<usize>) -> usize {
        steps.filter(|step| has_rows(&self.cells[step * self.slots..][..self.slots])).count()
    }

    pub(super) fn add(&self, _: &Node, steps: Range<usize>, cell: &mut [f64]) {
        steps.for_each(|step| add(cell, &self.cells[step * self.slots..]));
    }

    #[inline(always)]
    pub(crate) fn walk<Cell: Room>(
        &self,
        _: &Node,
        steps: Range<usize>,
        mut cell: Cell,
        mut visit: impl FnMut(&Cell, bool),
    ) -> Cell {
        let slots = cell.as_ref().len();
        for addend in self.cells[steps.start * slots..steps.end * slots].chunks_exact(slots) {
            add(cell.as_mut(), addend);
            visit(&cell, has_rows(addend));
        }
        cell
    }

    #[inline(always)]
    pub(super) fn coarsen(&self, node: &Node, steps: Range<usize>, shift: u32, cells: &mut [f64]) {
        with_width!(self.slots, |zeros| {
            for (block, first) in
                cells.chunks_exact_mut(zeros.len()).zip(steps.clone().step_by(1 << shift))
            {
                let steps = first..steps.end.min(first + (1 << shift));
                block.copy_from_slice(&self.walk(node, steps, Clone::clone(&zeros), |_, _| ()));
            }
        });
    }
}

/// Adds members to the histograms of up to a [`GROUP`] of columns, which have few values. A
/// histogram that is empty starts from no rows.
pub(crate) fn fill(
    table: &RankedTable,
    columns: &[usize],
    (members, addends, layout): (&[Member], &Addends, &Layout),
    histograms: &mut [Vec<f64>],
) {
    for (cells, &column) in histograms.iter_mut().zip(columns) {
        cells.resize((table.column(column).distinct as usize + 1) * layout.slots, 0.0);
    }
    macro_rules! by_count {
        ($($count:literal)*) => {
            match columns.len() {
                $($count => fill_group::<$count>(table, columns, members, addends, layout, histograms),)*
                _ => {}
            }
        };
    }
    by_count!(1 2 3 4);
}

fn fill_group<const COLUMNS: usize>(
    table: &RankedTable,
    columns: &[usize],
    members: &[Member],
    addends: &Addends,
    layout: &Layout,
    histograms: &mut [Vec<f64>],
) {
    let indices = each::<_, COLUMNS>(|at| table.column(columns[at]).index().unwrap_or(0));
    let Some(histograms) = histograms.first_chunk_mut::<COLUMNS>() else { return };
    vectorised! {
        let arrays = histograms.each_mut().map(|cells| &mut cells[..]);
        match table.matrix() {
            Matrix::Bytes(it) => addends.add(layout, arrays, it.read(indices, members).enumerate()),
            Matrix::Shorts(it) => addends.add(layout, arrays, it.read(indices, members).enumerate()),
        }
    }
}
