//! Which scan a column gets, and which scans a node keeps for its children.

use dt_core::criterion::Statistic;

use crate::kernels::entry;
use crate::kernels::isa::Isa;
use crate::node::{Limits, Node};
use crate::objective::Objective;
use crate::rules::{Rules, ScanKind};
use crate::table::{RankedColumn, RankedTable, SparseColumn};

/// A histogram is worth its empty cells up to this many slots per row.
const SLOTS_PER_ROW: usize = 4;
/// Finding a member among the values of a sparse column costs as much as finding so many of those
/// among the members.
const SOUGHT_PER_ROW: usize = 32;
/// More cells than this do not stay in cache.
const MOST_CELLS: u32 = 4096;
/// It is worth keeping only with a row for each slot, and at least this many: below that, reading
/// or allocating it costs more than filling another.
const FEWEST_KEPT_ROWS: usize = 64;
/// What it costs to divide a list, without vectors and with them, and to take a root's from the
/// table, against sorting one.
const DIVIDING: [f64; 2] = [0.25, 0.1];
const FILTERING: f64 = 0.2;

/// A way in which the search saves work. Tests check that their cases reach each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    SortedList,
    KeptList,
    FilledHistogram,
    SubtractedHistogram,
    Screen,
    Prefixes,
    Terms,
}

impl Technique {
    #[inline(always)]
    pub(crate) fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// How one node is scanned.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plan {
    pub(super) rows: usize,
    slots: usize,
    /// The most slots of a histogram.
    most_slots: usize,
    /// The leading places whose lists the node keeps.
    pub(super) lists: usize,
    /// Whether histograms must count rows, for the node's limits.
    pub(crate) counts_rows: bool,
    /// The share of the columns that its children will draw; 0 if they are not searched.
    pub(crate) drawn: f64,
    pub(crate) in_parallel: bool,
    /// The most values of a sparse column that are looked for among the members.
    most_sought: Option<usize>,
    /// Whether the members are in the table's order, which its lists keep among equal values.
    by_row: bool,
}

impl Plan {
    #[inline(always)]
    pub(crate) fn new(
        objective: &Objective<'_>,
        rules: &Rules,
        node: &Node,
        limits: &Limits<'_>,
        drawn: f64,
        in_parallel: bool,
    ) -> Self {
        let (rows, slots) = (node.size(), node.layout.slots);
        // In a histogram, a row that is lighter than a tick would leave no trace.
        let any_vanishes = !node.whole_weights && node.addends[..rows].iter().any(|it| it[0] == 0);
        let by_row = !matches!(objective.statistic, Statistic::Prefixes(_));
        let needs_list = !by_row || rules.multi_interval || any_vanishes;
        let most_sought = (node.directory.is_usable && !needs_list)
            .then(|| if node.directory.is_linked { usize::MAX } else { SOUGHT_PER_ROW * rows });
        let most_slots = match rules.scan {
            _ if needs_list || node.layout.has_further_slots() => 0,
            Some(ScanKind::List) => 0,
            Some(ScanKind::Histogram) => usize::MAX,
            None => SLOTS_PER_ROW * rows,
        };
        let (lists, counts_rows) = (node.rows.kept.lists, limits.rows.is_some());
        Self {
            rows,
            slots,
            most_slots,
            lists,
            counts_rows,
            drawn,
            in_parallel,
            most_sought,
            by_row,
        }
    }

    /// The key that a cut's mark stands for, in the scan of these `keys`.
    #[inline]
    pub(crate) fn key_of(&self, mark: u32, keys: &[u32], highest: u32) -> u32 {
        match self.scan_of(highest) {
            ScanKind::List => keys[entry::position(mark)],
            ScanKind::Histogram => mark & entry::POSITION,
        }
    }

    /// The cheaper scan of the node's members by keys up to `highest`.
    #[inline(always)]
    pub(crate) fn scan_of(&self, highest: u32) -> ScanKind {
        let is_dense =
            (highest as usize + 1) * self.slots <= self.most_slots && highest <= MOST_CELLS;
        if is_dense { ScanKind::Histogram } else { ScanKind::List }
    }

    /// A sparse column that gets a histogram of only the node's values. Any other is scanned as if it
    /// were dense.
    #[inline(always)]
    pub(crate) fn sparse<'a>(&self, column: &'a RankedColumn) -> Option<&'a SparseColumn> {
        let most = self.most_sought?;
        column.sparse().filter(|sparse| sparse.by_rank().len() <= most)
    }

    /// Whether to make a column's list for the whole subtree. Every node then divides it, and those
    /// that draw it need not sort.
    #[inline]
    pub(super) fn starts_list(&self, table: &RankedTable, column: &RankedColumn) -> bool {
        let depth = f64::from(self.rows.ilog2()) - 1.0;
        let making = if self.filters(table, column) { FILTERING } else { 1.0 };
        depth * (self.drawn - DIVIDING[usize::from(Isa::chosen().has_avx2())]) > making
            && (column.list().is_some() || self.scan_of(column.distinct) == ScanKind::List)
    }

    /// Whether a new list is taken from that of the whole table, and not sorted.
    #[inline]
    pub(super) fn filters(&self, table: &RankedTable, column: &RankedColumn) -> bool {
        self.by_row && column.list().is_some() && table.rows() as f64 * FILTERING < self.rows as f64
    }

    /// The number of trailing places whose histograms are kept by a node of this many rows.
    #[inline]
    pub(super) fn kept_histograms(&self, table: &RankedTable, rows: usize) -> usize {
        let is_kept = |column: &&RankedColumn| {
            FEWEST_KEPT_ROWS.max(column.cells() * self.slots) <= rows
                && column.place >= self.lists
                && self.scan_of(column.distinct) == ScanKind::Histogram
                && column.index().is_some()
        };
        table.numeric.iter().rev().map(|&column| table.column(column)).take_while(is_kept).count()
    }
}
