//! A node's rows in one column's order, in either of two forms.
//!
//! Both are a series of *steps*, each of which adds to a cell. A cut comes after a step, so the
//! sum of the steps so far is what lies on its left. The gaps come after the last step.

mod choice;
pub(crate) mod entry;
mod histogram;
mod kept;
mod list;
mod subtraction;

use std::ops::Range;

pub(crate) use choice::Chooser;
pub use choice::{ScanKind, Technique};
pub(crate) use histogram::{GROUP, Histogram, fill};
pub(crate) use kept::{Kept, Map};
pub(crate) use list::List;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::kernels::Room;
use crate::node::Node;
use crate::sort::Sorter;
use crate::table::RankedTable;

#[derive(Clone, Copy)]
pub(crate) enum Scan<'a> {
    List(List<'a>),
    Histogram(Histogram<'a>),
}

/// Calls the method of the same name on either form.
macro_rules! either {
    ($scan:expr, $($call:tt)*) => {
        match $scan {
            Scan::List(list) => list.$($call)*,
            Scan::Histogram(histogram) => histogram.$($call)*,
        }
    };
}

impl Scan<'_> {
    /// The steps of the known values.
    #[inline(always)]
    pub(crate) fn steps(&self) -> Range<usize> {
        either!(self, steps())
    }

    /// The steps of the gaps, which are none if the node has none.
    #[inline(always)]
    pub(crate) fn gaps(&self) -> Range<usize> {
        either!(self, gaps())
    }

    /// Whether all rows are alike. One value and gaps are not.
    #[inline(always)]
    pub(crate) fn is_constant(&self) -> bool {
        either!(self, is_constant())
    }

    /// The number of cuts that follow some steps.
    pub(crate) fn cuts(&self, steps: Range<usize>) -> usize {
        either!(self, cuts(steps))
    }

    /// Adds some steps to a cell.
    #[inline]
    pub(crate) fn add(&self, node: &Node, steps: Range<usize>, cell: &mut [f64]) {
        either!(self, add(node, steps, cell));
    }

    /// Adds some steps to the cell `start`. After each, `visit` is shown the sum so far, and whether
    /// a cut follows. The last step of a list must not be among them.
    #[inline(always)]
    pub(crate) fn walk<Cell: Room>(
        &self,
        node: &Node,
        steps: Range<usize>,
        start: Cell,
        visit: impl FnMut(&Cell, bool),
    ) -> Cell {
        either!(self, walk(node, steps, start, visit))
    }

    /// Adds some steps to empty cells, 2^`shift` steps to each.
    #[inline(always)]
    pub(crate) fn coarsen(&self, node: &Node, steps: Range<usize>, shift: u32, cells: &mut [f64]) {
        either!(self, coarsen(node, steps, shift, cells));
    }
}

/// Room for the scans that a node does not keep.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// A number for each member, to order them by.
    pub(crate) keys: Buffer<u32>,
    sorter: Sorter,
    entries: Buffer<u32>,
    pub(crate) histograms: [Vec<f64>; GROUP],
}

impl Scratch {
    /// The list of a column, as the node keeps it or else by sorting.
    #[inline(always)]
    pub(crate) fn list<'a>(
        &'a mut self,
        table: &RankedTable,
        node: &'a Node,
        column: usize,
    ) -> List<'a> {
        let kept = node.rows.kept.list(table.column(column).place, node.size());
        List::new(kept.unwrap_or_else(|| self.sort_column(table, node, column)))
    }

    fn sort_column(&mut self, table: &RankedTable, node: &Node, column: usize) -> &[u32] {
        table.gather(column, node.members(), self.keys.room(node.size()));
        self.sorted(table.column(column).distinct)
    }

    /// The entries of the members in the order of their keys. Those with the key `gap` are gaps,
    /// and none has a higher one.
    pub(crate) fn sorted(&mut self, gap: u32) -> &[u32] {
        let entries = self.entries.room(self.keys.len());
        entry::sort(&self.keys, gap, &mut self.sorter, entries);
        entries
    }

    /// The cell of each key, up to that of the gaps.
    pub(crate) fn summed(&mut self, node: &Node, gap: u32) -> &[f64] {
        let cells = &mut self.histograms[0];
        cells.clear();
        cells.resize((gap as usize + 1) * node.layout.slots, 0.0);
        let targets = self.keys.iter().map(|&key| [key as usize]).enumerate();
        node.addends.add(&node.layout, [cells], targets);
        cells
    }

    /// The cheaper scan of the members by their keys.
    pub(crate) fn by_keys(&mut self, context: &Context<'_>, gap: u32) -> Scan<'_> {
        match context.chooser.scan_of(gap) {
            ScanKind::List => Scan::List(List::new(self.sorted(gap))),
            ScanKind::Histogram => {
                Scan::Histogram(Histogram::new(self.summed(context.node, gap), context.node))
            }
        }
    }

    /// The key at a step of the last scan [by keys](Self::by_keys).
    pub(crate) fn key_at(&self, context: &Context<'_>, gap: u32, step: usize) -> u32 {
        match context.chooser.scan_of(gap) {
            ScanKind::List => self.keys[entry::position(self.entries[step])],
            ScanKind::Histogram => step as u32,
        }
    }
}
