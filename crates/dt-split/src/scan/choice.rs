//! Which scan a column gets, and which scans a node keeps for its children.

use crate::context::Scoring;
use crate::node::Node;
use crate::rules::Rules;
use crate::table::{RankedColumn, RankedTable};

/// A histogram is worth its empty cells up to this many slots per row.
const SLOTS_PER_ROW: usize = 8;
/// It is worth keeping only with a row for each slot, and at least this many: below that, reading
/// or allocating it costs more than filling another.
const FEWEST_KEPT_ROWS: usize = 256;
/// What it costs to divide a list, and to take a root's from the table, against sorting one.
const DIVIDING: f64 = 0.125;
const FILTERING: f64 = 0.2;

/// One of the two scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum ScanKind {
    List,
    Histogram,
}

/// A way in which the search saves work. Tests check that their cases reach each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Technique {
    SortedList,
    KeptList,
    FilledHistogram,
    SubtractedHistogram,
    /// Bounds on blocks of cuts, for two slots and for more.
    Boxes,
    Omissions,
    Prefixes,
    Terms,
}

/// What the choice at one node depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Chooser {
    pub(super) rows: usize,
    slots: usize,
    /// The leading places whose lists the node keeps.
    pub(crate) lists: usize,
    /// The scan that the rules or the criterion demand.
    demanded: Option<ScanKind>,
}

impl Chooser {
    #[inline(always)]
    pub(crate) fn new(node: &Node, rules: &Rules, scoring: Scoring<'_>) -> Self {
        let needs_rows = matches!(scoring, Scoring::Prefixes(_)) || rules.multi_interval;
        let demanded = if needs_rows { Some(ScanKind::List) } else { rules.scan };
        Self {
            rows: node.size(),
            slots: node.layout.slots,
            lists: node.rows.kept.lists(),
            demanded,
        }
    }

    /// The cheaper scan of the node's members by keys up to `highest`.
    #[inline(always)]
    pub(crate) fn scan_of(&self, highest: u32) -> ScanKind {
        let is_dense = self.slots_of(highest) <= SLOTS_PER_ROW * self.rows;
        self.demanded.unwrap_or(if is_dense { ScanKind::Histogram } else { ScanKind::List })
    }

    /// The scan of a numeric column.
    #[inline(always)]
    pub(crate) fn scan_of_column(&self, column: &RankedColumn) -> ScanKind {
        let is_list = column.place < self.lists || column.index().is_none();
        if is_list { ScanKind::List } else { self.scan_of(column.distinct) }
    }

    /// Whether to make a column's list for the whole subtree, where each node draws this share of
    /// the columns. Every node then divides it, and those that draw it need not sort.
    #[inline]
    pub(super) fn starts_list(
        &self,
        table: &RankedTable,
        column: &RankedColumn,
        drawn: f64,
    ) -> bool {
        let levels = f64::from(self.rows.ilog2()) - 1.0;
        let making = if self.filters(table, column) { FILTERING } else { 1.0 };
        levels * (drawn - DIVIDING) > making && self.scan_of_column(column) == ScanKind::List
    }

    /// Whether a new list is taken from that of the whole table, and not sorted.
    #[inline]
    pub(super) fn filters(&self, table: &RankedTable, column: &RankedColumn) -> bool {
        column.list().is_some() && table.rows() as f64 * FILTERING < self.rows as f64
    }

    /// The number of trailing places whose histograms are kept.
    #[inline]
    pub(super) fn kept_histograms(&self, table: &RankedTable) -> usize {
        let is_kept = |column: &&RankedColumn| {
            self.slots_of(column.distinct).max(FEWEST_KEPT_ROWS) <= self.rows
                && self.scan_of_column(column) == ScanKind::Histogram
        };
        table.numeric().iter().rev().map(|&column| table.column(column)).take_while(is_kept).count()
    }

    /// As far as is known before it is loaded, the chooser of a child with this many rows.
    pub(super) fn of_child(&self, rows: usize) -> Self {
        Self { rows, ..*self }
    }

    #[inline(always)]
    fn slots_of(&self, highest: u32) -> usize {
        (highest as usize + 1) * self.slots
    }
}
