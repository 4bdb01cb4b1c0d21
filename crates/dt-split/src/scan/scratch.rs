//! Makes the scans that a node does not keep.

use super::Scan;
use super::histogram::{Histogram, Room, fill_column};
use super::plan::{Plan, Technique};
use crate::buffer::Buffer;
use crate::kernels::sort::{self, Sorter};
use crate::node::Node;
use crate::rules::ScanKind;
use crate::table::RankedTable;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// A number for each member, to order them by.
    pub(crate) keys: Buffer<u32>,
    sorter: Sorter,
    pub(super) entries: Buffer<u32>,
    pub(crate) histogram: Room,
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
    pub(crate) fn scan<'a>(
        &'a mut self,
        table: &RankedTable,
        node: &'a Node,
        plan: &Plan,
        column: usize,
    ) -> Scan<'a> {
        let (ranked, kept) = (table.column(column), &node.rows.kept);
        if let Some(entries) = kept.list(ranked.place, node.size()) {
            return Scan::List(entries);
        }
        let histogram = |cells| {
            let first = table.rank(column, node.members()[0].row);
            Scan::Histogram(Histogram::new(cells, node, first, ranked.distinct, &[]))
        };
        if let Some(cells) = kept.histogram(ranked, node.layout.slots) {
            return histogram(cells);
        }
        let needs_keys = plan.counts_rows
            || node.layout.has_further_slots()
            || plan.scan_of(ranked.distinct) == ScanKind::List;
        if !needs_keys && let Some(ranks) = table.strided(column, node.size()) {
            self.techniques |= Technique::FilledHistogram.bit();
            let cells = self.histogram.cells.zeros(ranked.cells() * node.layout.slots);
            fill_column(ranks, (node.members(), &node.addends), &node.layout, cells);
            return histogram(cells);
        }
        table.gather(column, node.members(), self.keys.room(node.size()));
        self.by_keys(node, plan, ranked.distinct)
    }

    /// The list of the members by their keys. None is above that of a `missing` value.
    pub(crate) fn sorted(&mut self, missing: u32) -> &[u32] {
        self.techniques |= Technique::SortedList.bit();
        sort::list(&mut self.keys, missing, &mut self.sorter, &mut self.entries);
        &self.entries
    }

    /// The cheaper scan of the members by their keys.
    #[inline(always)]
    pub(crate) fn by_keys(&mut self, node: &Node, plan: &Plan, missing: u32) -> Scan<'_> {
        if plan.scan_of(missing) == ScanKind::List {
            return Scan::List(self.sorted(missing));
        }
        self.techniques |= Technique::FilledHistogram.bit();
        Scan::Histogram(self.histogram.fill(node, &self.keys, missing, plan.counts_rows))
    }
}
