//! The nodes of the tree that is being searched.

use dt_split::internal::bins::Limits;
use dt_split::internal::{Packing, Ticks};

use super::cuts::{Cut, Scope};
use super::rows::Shard;
use super::table::BinnedTable;

/// Fewer cells than this are done before another thread could help.
const FEWEST_CELLS: usize = 1 << 15;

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
    pub(super) table: &'a BinnedTable<'a>,
    pub(super) rules: &'a BinnedRules,
    pub(super) packing: Packing,
    pub(super) addends: Vec<i64>,
    pub(super) shards: Vec<Shard>,
    pub(super) nodes: Vec<Node>,
    /// Room for histograms.
    pub(super) spare: Vec<Vec<i64>>,
}

impl<'a> BinnedSearch<'a> {
    /// The results do not depend on the number of `threads`.
    pub(crate) fn new(table: &'a BinnedTable<'a>, rules: &'a BinnedRules, threads: usize) -> Self {
        let threads =
            threads.min(table.rows.saturating_mul(table.columns.len()) / FEWEST_CELLS).max(1);
        let shards = (0..threads).map(|_| Shard::default()).collect();
        let (packing, addends, nodes, spare) = Default::default();
        Self { table, rules, packing, addends, shards, nodes, spare }
    }

    pub(crate) fn is_worth_threads(&self, cells: usize) -> bool {
        self.shards.len() > 1 && cells >= FEWEST_CELLS
    }

    /// The rows of the table that each shard covers.
    pub(super) fn shard_rows(&self) -> usize {
        self.table.rows.div_ceil(self.shards.len())
    }

    /// The number of a node's rows.
    pub(crate) fn size(&self, node: usize) -> usize {
        self.nodes[node].total.rows as usize
    }

    /// A node's rows. Those of a leaf are in rising order.
    pub(crate) fn rows(&self, node: usize) -> impl Iterator<Item = usize> {
        self.shards_of(node).flatten().map(|&row| row as usize)
    }

    /// The same, shard by shard.
    pub(crate) fn shards_of(&self, node: usize) -> impl Iterator<Item = &[u32]> {
        self.shards.iter().map(move |shard| shard.rows(node))
    }

    pub(super) fn scope(&self, node: usize) -> Scope {
        let (Node { total, bounds, .. }, rules, scale) =
            (&self.nodes[node], self.rules, self.packing.scales[1]);
        let hessian = ((rules.least_hessian * scale) as i64).clamp(1, total.hessian + 1);
        let least =
            Ticks { gradient: 0, hessian, rows: rules.least_rows.min(self.table.rows) as i64 };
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
