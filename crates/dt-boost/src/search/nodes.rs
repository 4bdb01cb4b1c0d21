//! The nodes of the tree that is being searched.

use dt_split::internal::bins::Limits;
use dt_split::internal::{MOST_ROWS, Packing, Ticks};

use super::cuts::{Cut, Scope};
use super::running::Step;
use super::shards::Shards;
use super::table::{BinnedTable, FEWEST_CELLS};

/// With so many ticks for each row, a node's hessian is within 2% even if every row is rounded the same way. A node of
/// rows that are fitted well has fewer.
const FINE_TICKS: i64 = 32;

/// Which splits are candidates.
#[derive(Clone, Debug)]
pub(crate) struct BinnedRules {
    /// The least of each in a leaf.
    pub(crate) least_rows: usize,
    pub(crate) least_hessian: f64,
    pub(crate) l2: f64,
    /// As in [`Rules`](dt_split::internal::Rules).
    pub(crate) level_charge: f64,
    /// How many random cuts a column offers, unless it offers its best.
    pub(crate) draws: Option<usize>,
    /// For each column 1 if values must rise with it, −1 if fall, and else 0. Empty if all are 0.
    pub(crate) directions: Vec<i8>,
    /// Whether some rows are not drawn. They follow by their codes, so no threshold may lie within a bin.
    pub(crate) leaves_rows_out: bool,
}

#[derive(Default)]
pub(super) struct Node {
    pub(super) total: Ticks,
    pub(super) bounds: [f64; 2],
    pub(super) histograms: Vec<i64>,
    pub(super) best: Option<(usize, Cut)>,
}

/// Searches the nodes of one tree after another.
pub(crate) struct BinnedSearch<'a> {
    /// Only its layout counts: the rows are with the `shards`.
    pub(super) table: &'a BinnedTable,
    pub(super) rules: &'a BinnedRules,
    pub(crate) shards: Box<dyn Shards>,
    threads: usize,
    pub(super) packing: Packing,
    /// Those that the last tree's derivatives were measured in.
    pub(super) steps: [f64; 2],
    pub(super) nodes: Vec<Node>,
    /// Room for histograms.
    pub(super) spare: Vec<Vec<i64>>,
}

impl<'a> BinnedSearch<'a> {
    /// The results do not depend on the number of `threads`.
    pub(crate) fn new(
        (table, rules): (&'a BinnedTable, &'a BinnedRules),
        shards: Box<dyn Shards>,
        threads: usize,
    ) -> Self {
        let (packing, steps, nodes, spare) = Default::default();
        Self { table, rules, shards, threads, packing, steps, nodes, spare }
    }

    pub(super) fn is_worth_threads(&self, cells: usize) -> bool {
        self.threads > 1 && cells >= FEWEST_CELLS
    }

    /// The number of a node's rows.
    pub(crate) fn size(&self, node: usize) -> usize {
        self.nodes[node].total.rows as usize
    }

    /// A node's G and H, if the table is large enough for blocks and their rounding is too fine to matter.
    pub(crate) fn fine_sums(&self, node: usize) -> Option<[f64; 2]> {
        let (Ticks { gradient, hessian, rows }, scales) =
            (self.nodes[node].total, self.packing.scales);
        (self.packing.blocks.is_some() && hessian >= FINE_TICKS * rows)
            .then(|| [gradient as f64 / scales[0], hessian as f64 / scales[1]])
    }

    /// A node's running sums from those of a column on, if that keeps a histogram.
    #[inline]
    pub(super) fn sums_of(&self, node: usize, column: usize) -> Option<&[i64]> {
        Some(&self.nodes[node].histograms[self.table.places[column]? * self.packing.words..])
    }

    /// Writes the codes that a node has in a column, in rising order, with their cells.
    pub(super) fn steps(&self, node: usize, column: usize, steps: &mut Vec<Step>) {
        steps.clear();
        let Some(sums) = self.sums_of(node, column) else {
            return self.shards.steps(node, column, steps);
        };
        let (bins, mut before, mut count) = (self.table.columns[column].bins, Ticks::default(), 0);
        steps.resize(bins + 1, Step::default());
        for code in 0..=bins {
            let sum = self.packing.unpack(sums, code);
            steps[count] = (code as u32, sum - before);
            (count, before) = (count + usize::from(sum.rows > before.rows), sum);
        }
        steps.truncate(count);
    }

    pub(super) fn scope(&self, node: usize) -> Scope {
        let (Node { total, bounds, .. }, rules, scale) =
            (&self.nodes[node], self.rules, self.packing.scales[1]);
        let hessian = ((rules.least_hessian * scale) as i64).clamp(1, total.hessian + 1);
        let least = Ticks { gradient: 0, hessian, rows: rules.least_rows.min(MOST_ROWS) as i64 };
        let l2 = (rules.l2 * scale).min(1e18);
        let limits = Limits { packing: self.packing, total: *total, least, l2: l2 as f32 };
        Scope { limits, l2, bounds: (!rules.directions.is_empty()).then_some(*bounds) }
    }

    pub(super) fn direction(&self, column: usize) -> i8 {
        self.rules.directions.get(column).copied().unwrap_or(0)
    }

    pub(crate) fn can_split(&self, node: usize) -> bool {
        let Limits { total, least, .. } = self.scope(node).limits;
        total.rows >= 2 * least.rows && total.hessian / 2 >= least.hessian
    }
}
