//! The search that boosting uses: on binned columns, by sums of gradient and hessian.
//!
//! Its trees are small and many, so it fills all histograms in one pass over row-major codes, and
//! always subtracts. A node is a number, and the children of each split get the next two.

mod columns;
mod cuts;
mod histograms;
mod packing;
mod rows;
mod table;

use dt_core::{Condition, Missing, Side};

use crate::direction::UNBOUNDED;
use crate::grid::Grid;
use crate::kernels::bins::Limits;
use crate::kernels::isa::vectorised;
use crate::threshold::between;
use cuts::{Cut, Scope, Shape};
pub(crate) use packing::{Packing, Ticks};
use rows::{Shard, for_each};
pub use table::BinnedTable;

/// Fewer cells than this are done before another thread could help.
const FEWEST_CELLS: usize = 1 << 15;

/// Which splits are candidates.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct BinnedRules {
    /// The least of each in a leaf.
    pub least_rows: usize,
    pub least_hessian: f64,
    pub l2: f64,
    /// As in [`Rules`](crate::internal::Rules).
    pub level_charge: f64,
    pub random: bool,
    /// For each column 1 if values must rise with it, −1 if fall, and else 0. Empty if all are 0.
    pub directions: Vec<i8>,
}

/// Each row's gradient and hessian, times its weight.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Derivatives<'a> {
    pub rows: [&'a [f64]; 2],
    /// For both: at least the sum of their magnitudes, and the size of one that matters.
    pub magnitudes: [f64; 2],
    pub typical: [f64; 2],
}

#[derive(Debug, Default)]
struct Node {
    total: Ticks,
    bounds: [f64; 2],
    histograms: Vec<i64>,
    best: Option<(usize, Cut)>,
}

/// Searches the nodes of one tree after another.
#[derive(Debug)]
#[doc(hidden)]
pub struct BinnedSearch<'a> {
    table: &'a BinnedTable,
    rules: &'a BinnedRules,
    packing: Packing,
    addends: Vec<i64>,
    shards: Vec<Shard>,
    nodes: Vec<Node>,
    /// Room for histograms.
    spare: Vec<Vec<i64>>,
}

impl<'a> BinnedSearch<'a> {
    /// The results do not depend on the number of `threads`.
    pub fn new(table: &'a BinnedTable, rules: &'a BinnedRules, threads: usize) -> Self {
        let threads = threads.min(table.rows * table.columns.len() / FEWEST_CELLS).max(1);
        let shards = (0..threads).map(|_| Shard::default()).collect();
        Self {
            table,
            rules,
            packing: Packing::default(),
            addends: Vec::new(),
            shards,
            nodes: Vec::new(),
            spare: Vec::new(),
        }
    }

    fn is_worth_threads(&self, cells: usize) -> bool {
        self.shards.len() > 1 && cells >= FEWEST_CELLS
    }

    /// The rows of the table that each shard covers.
    fn shard_rows(&self) -> usize {
        self.table.rows.div_ceil(self.shards.len())
    }

    /// Starts a tree whose root has some rising `rows`, of which there must be one.
    pub fn start(&mut self, rows: &[u32], derivatives: Derivatives<'_>) {
        self.spare
            .extend(self.nodes.drain(..).map(|node| node.histograms).filter(|it| !it.is_empty()));
        self.packing = Packing::new(rows.len(), derivatives.magnitudes, derivatives.typical);
        let (packing, length, in_parallel) =
            (self.packing, self.shard_rows(), self.shards.len() > 1);
        self.addends.resize(self.table.rows * packing.words, 0);
        let mut addends = self.addends.chunks_mut(length * packing.words);
        let parts = self
            .shards
            .iter_mut()
            .zip((0..).step_by(length))
            .map(|it| (it, addends.next().unwrap_or_default()));
        for_each(in_parallel, parts, |((shard, first), addends)| {
            let own = [first, first + length]
                .map(|end| rows.partition_point(|&row| (row as usize) < end));
            shard.reset(&rows[own[0]..own[1]]);
            let derivatives = derivatives.rows.map(|all| all.get(first..).unwrap_or_default());
            vectorised!(packing.pack(derivatives, addends));
        });
        let histograms = self.fill(0, rows.len(), None);
        let total = match self.table.narrow.first() {
            Some(&column) => packing.unpack(&histograms, self.table.columns[column].bins),
            None => self
                .rows(0)
                .fold(Ticks::default(), |sum, row| sum + packing.unpack(&self.addends, row)),
        };
        self.nodes.push(Node { total, bounds: UNBOUNDED, histograms, best: None });
    }

    /// A node's rows. Those of a leaf are in rising order.
    pub fn rows(&self, node: usize) -> impl Iterator<Item = usize> {
        self.shards.iter().flat_map(move |shard| shard.rows(node)).map(|&row| row as usize)
    }

    fn scope(&self, node: usize) -> Scope {
        let (Node { total, bounds, .. }, rules, scale) =
            (&self.nodes[node], self.rules, self.packing.scales[1]);
        let hessian = ((rules.least_hessian * scale) as i64).clamp(1, total.hessian + 1);
        let least =
            Ticks { gradient: 0, hessian, rows: rules.least_rows.min(self.table.rows) as i64 };
        let l2 = (rules.l2 * scale).min(1e18);
        let limits = Limits { packing: self.packing, total: *total, least, l2: l2 as f32 };
        Scope { limits, l2, bounds: (!rules.directions.is_empty()).then_some(*bounds) }
    }

    fn can_split(&self, node: usize) -> bool {
        let Limits { total, least, .. } = self.scope(node).limits;
        total.rows >= 2 * least.rows && total.hessian / 2 >= least.hessian
    }

    /// Finds a leaf's best split among some columns, and returns its gain.
    pub fn best_split(&mut self, node: usize, columns: &[usize], seed: u64) -> Option<f64> {
        let best = self
            .can_split(node)
            .then(|| self.best_of(node, &self.scope(node), columns, seed))
            .flatten();
        let [gradient, hessian] = self.packing.scales;
        let gain = best.as_ref().map(|(_, cut)| cut.gain / gradient * hessian / gradient);
        self.nodes[node].best = best;
        gain
    }

    /// Makes the split that was found for a node. Unless its children `are_searched`, they get no
    /// histograms.
    pub fn divide(&mut self, node: usize, are_searched: bool) -> Option<Condition> {
        let (column, cut) = self.nodes[node].best.take()?;
        let (scope, first, own) = (self.scope(node), self.nodes.len(), &self.table.columns[column]);
        let sides = [cut.left, scope.limits.total - cut.left];
        let (condition, mut moves) = self.condition(node, column, cut, sides);
        let smaller = usize::from(sides[1].rows < sides[0].rows);
        moves.iter_mut().for_each(|goes_right| *goes_right ^= smaller == 0);
        let in_parallel = self.is_worth_threads(8 * scope.limits.total.rows as usize);
        for_each(in_parallel, self.shards.iter_mut(), |shard| {
            shard.divide(node, &own.codes, &moves, smaller)
        });

        let direction = self.rules.directions.get(column).copied().unwrap_or(0);
        let bounds = crate::direction::bounds_of_children(
            self.nodes[node].bounds,
            direction,
            sides.map(|it| scope.value(it)),
        );
        self.nodes.extend([0, 1].map(|side| Node {
            total: sides[side],
            bounds: bounds[side],
            ..Node::default()
        }));
        let mut histograms = std::mem::take(&mut self.nodes[node].histograms);
        if are_searched && (self.can_split(first) || self.can_split(first + 1)) {
            let rows = sides[smaller].rows as usize;
            self.nodes[first + smaller].histograms =
                self.fill(first + smaller, rows, Some(&mut histograms));
        }
        self.nodes[first + 1 - smaller].histograms = histograms;
        Some(condition)
    }

    /// A cut's condition, and whether each code goes right. What the node lacks goes with most rows.
    fn condition(
        &self,
        node: usize,
        column: usize,
        cut: Cut,
        sides: [Ticks; 2],
    ) -> (Condition, Vec<bool>) {
        let (own, larger) =
            (&self.table.columns[column], usize::from(sides[1].rows > sides[0].rows));
        let (gap, mut goes_right) = (own.bins as u32, vec![true; (own.bins + 1).max(256)]);
        let condition = match cut.shape {
            Shape::Threshold { last, gaps_left } => {
                let mut steps = Vec::new();
                self.steps(node, column, &mut steps);
                let (edges, right) = (
                    own.edges.as_deref().unwrap_or_default(),
                    steps.partition_point(|it| it.0 <= last),
                );
                let edge = |step: Option<usize>, end: usize| {
                    Some(edges.get(steps.get(step?)?.0 as usize)?[end])
                };
                let has_gaps = steps.last().is_some_and(|step| step.0 == gap);
                let (threshold, gaps_left) =
                    match (edge(right.checked_sub(1), 1), edge(Some(right), 0)) {
                        (Some(lower), Some(upper)) => {
                            (between(lower, upper), if has_gaps { gaps_left } else { larger == 0 })
                        }
                        // The gaps alone are on one side.
                        (None, _) => (f64::NEG_INFINITY, true),
                        (_, None) => (f64::INFINITY, false),
                    };
                goes_right[..=last as usize].fill(false);
                goes_right[own.bins] = !gaps_left;
                Condition::Threshold {
                    column,
                    threshold,
                    missing: if gaps_left { Missing::Left } else { Missing::Right },
                }
            }
            Shape::Subset(mut codes) => {
                codes[0].iter().for_each(|&code| goes_right[code as usize] = false);
                let others = codes.iter().position(|side| side.contains(&gap)).unwrap_or(larger);
                codes[1 - others].sort_unstable();
                Condition::Subset {
                    column,
                    levels: codes[1 - others][..].into(),
                    others: [Side::Left, Side::Right][others],
                }
            }
        };
        (condition, goes_right)
    }

    /// For each of some leaves, the sum of each of some amounts of its rows. They are found in
    /// full precision, and are the same in any order. `magnitudes` bound those of all rows.
    pub fn sums<const N: usize>(
        &self,
        leaves: &[usize],
        amounts: [&[f64]; N],
        magnitudes: [f64; N],
    ) -> Vec<[f64; N]> {
        let (grids, mut parts) =
            (magnitudes.map(Grid::holding), vec![[0; N]; leaves.len() * self.shards.len()]);
        let amounts = amounts.map(|all| &all[..self.table.rows]);
        for_each(
            self.shards.len() > 1,
            self.shards.iter().zip(parts.chunks_mut(leaves.len())),
            |(shard, sums)| {
                for (sums, &leaf) in sums.iter_mut().zip(leaves) {
                    let add = |sums: [i64; N], &row: &u32| {
                        crate::kernels::each(|it| {
                            sums[it] + grids[it].ticks(amounts[it][row as usize])
                        })
                    };
                    *sums = shard.rows(leaf).iter().fold([0; N], add);
                }
            },
        );
        let sum = |leaf: usize, it: usize| {
            grids[it].number(parts[leaf..].iter().step_by(leaves.len()).map(|part| part[it]).sum())
        };
        (0..leaves.len()).map(|leaf| std::array::from_fn(|it| sum(leaf, it))).collect()
    }

    /// The number of a node's rows.
    pub fn size(&self, node: usize) -> usize {
        self.nodes[node].total.rows as usize
    }

    /// Adds each leaf's value to the scores of its rows.
    pub fn add_values(&self, leaves: &[(usize, f64)], scores: &mut [f64]) {
        let parts = self
            .shards
            .iter()
            .zip(scores.chunks_mut(self.shard_rows()))
            .zip((0..).step_by(self.shard_rows()));
        for_each(self.shards.len() > 1, parts, |((shard, scores), first): (_, usize)| {
            for &(leaf, value) in leaves {
                let rows = (shard.rows(leaf), shard.rows(leaf));
                crate::kernels::read_ahead::<8, _, _, _>(
                    rows,
                    |&row, _| row as usize - first,
                    |at, _| scores[at] += value,
                );
            }
        });
    }
}
