//! Makes the scans that a node does not keep.

use super::histogram::fill;
use super::{Histogram, Scan, ScanKind, Technique, entry};
use crate::buffer::Buffer;
use crate::context::Context;
use crate::node::Node;
use crate::sort::Sorter;
use crate::table::RankedTable;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// A number for each member, to order them by.
    pub(crate) keys: Buffer<u32>,
    sorter: Sorter,
    pub(super) entries: Buffer<u32>,
    cells: Buffer<i64>,
    rows_before: Buffer<u32>,
    pub(crate) sparse: super::sparse::Scratch,
    /// A bit for each [`Technique`] that was used.
    pub(crate) techniques: u32,
}

impl Scratch {
    /// The list of a column, as the node keeps it or else by sorting.
    #[inline(always)]
    pub(crate) fn list<'a>(
        &'a mut self,
        table: &RankedTable,
        node: &'a Node,
        column: usize,
    ) -> &'a [u32] {
        node.rows.kept.list(table.column(column).place, node.size()).unwrap_or_else(|| {
            table.gather(column, node.members(), self.keys.room(node.size()));
            self.sorted(table.column(column).distinct)
        })
    }

    /// The scan of a numeric column, as the node keeps it or else the cheaper to make.
    #[inline(always)]
    pub(crate) fn scan<'a>(&'a mut self, context: &Context<'a>, column: usize) -> Scan<'a> {
        let (table, node, kept) = (context.search.table, context.node, &context.node.rows.kept);
        let ranked = table.column(column);
        if let Some(entries) = kept.list(ranked.place, node.size()) {
            return Scan::List(entries);
        }
        if let Some(cells) = kept.histogram(ranked, node.layout.slots) {
            let first = table.rank(column, node.members()[0].row);
            return Scan::Histogram(Histogram::new(cells, node, first, ranked.distinct, &[]));
        }
        table.gather(column, node.members(), self.keys.room(node.size()));
        self.by_keys(context, ranked.distinct)
    }

    /// The entries of the members in the order of their keys. Those with the key `gap` are gaps,
    /// and none has a higher one.
    pub(crate) fn sorted(&mut self, gap: u32) -> &[u32] {
        self.techniques |= Technique::SortedList.bit();
        entry::sort(&mut self.keys, gap, &mut self.sorter, &mut self.entries);
        &self.entries
    }

    /// The histogram of the keys.
    #[inline(always)]
    pub(crate) fn summed(&mut self, context: &Context<'_>, gap: u32) -> Histogram<'_> {
        let node = context.node;
        self.techniques |= Technique::FilledHistogram.bit();
        if context.chooser.least_rows > 0 {
            let counts = self.rows_before.zeros(gap as usize + 2);
            self.keys.iter().for_each(|&key| counts[key as usize + 1] += 1);
            (1..counts.len()).for_each(|step| counts[step] += counts[step - 1]);
        }
        let cells = self.cells.zeros((gap as usize + 1) * node.layout.slots);
        if node.layout.has_further_slots() {
            let cell =
                |key: u32| key as usize * node.layout.slots..(key as usize + 1) * node.layout.slots;
            self.keys
                .iter()
                .enumerate()
                .for_each(|(at, &key)| node.add_one(at, &mut cells[cell(key)]));
        } else {
            fill(&self.keys, &node.addends, &node.layout, cells);
        }
        Histogram::new(cells, node, self.keys[0], gap, &self.rows_before)
    }

    /// The cheaper scan of the members by their keys.
    #[inline(always)]
    pub(crate) fn by_keys(&mut self, context: &Context<'_>, gap: u32) -> Scan<'_> {
        match context.chooser.scan_of(gap) {
            ScanKind::List => Scan::List(self.sorted(gap)),
            ScanKind::Histogram => Scan::Histogram(self.summed(context, gap)),
        }
    }
}
