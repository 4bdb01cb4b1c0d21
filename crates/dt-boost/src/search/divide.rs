//! Makes the nodes: the root from some rows, and two children from a node's best cut.

use dt_core::{Condition, Missing, Side};
use dt_split::internal::{
    Packing, Ranks, Ticks, UNBOUNDED, between, bounds_of_children, run_each, vectorised,
};

use super::binning::Stored;
use super::cuts::{Cut, Shape};
use super::nodes::{BinnedSearch, Node};
use super::running::{RunningSums, running};
use crate::derivatives::Derivatives;

impl BinnedSearch<'_> {
    /// Starts a tree whose root has some rising `rows`, of which there must be one. `typical` is the
    /// size of a gradient that matters and that of a hessian, unless the gains are to be exact.
    pub(crate) fn start(
        &mut self,
        rows: &[u32],
        derivatives: &Derivatives,
        typical: Option<[f64; 2]>,
    ) {
        let histograms = self.nodes.drain(..).map(|node| node.histograms);
        self.spare.extend(histograms.filter(|it| !it.is_empty()));
        self.packing = Packing::new(rows.len(), derivatives.magnitudes, typical);
        let (packing, length, in_parallel) =
            (self.packing, self.shard_rows(), self.shards.len() > 1);
        self.addends.resize(self.table.rows * packing.words, 0);
        let mut addends = self.addends.chunks_mut(length * packing.words);
        let parts = self.shards.iter_mut().map(|it| (it, addends.next().unwrap_or_default()));
        run_each(in_parallel, parts.zip((0..).step_by(length)), |((shard, addends), first)| {
            let before = |end: usize| rows.partition_point(|&row| (row as usize) < end);
            shard.reset(&rows[before(first)..before(first + length)]);
            let both = [&derivatives.gradients, &derivatives.hessians];
            let own = both.map(|all| all.get(first..).unwrap_or_default());
            vectorised!(packing.pack(own, addends));
        });
        let histograms = self.fill(0, rows.len(), None);
        let add_row = |sum, row| sum + packing.unpack(&self.addends, row);
        let total = match self.table.narrow.first() {
            Some(&column) => packing.unpack(&histograms, self.table.columns[column].bins),
            None => self.rows(0).fold(Ticks::default(), add_row),
        };
        self.nodes.push(Node { total, bounds: UNBOUNDED, histograms, best: None });
    }

    /// Makes the split that was found for a node. Unless its children `are_searched`, they get no
    /// histograms.
    pub(crate) fn divide(&mut self, node: usize, are_searched: bool) -> Option<Condition> {
        let (column, cut) = self.nodes[node].best.take()?;
        let (scope, first, own) = (self.scope(node), self.nodes.len(), &self.table.columns[column]);
        let sides = [cut.left, scope.limits.total - cut.left];
        let larger = usize::from(sides[1].rows > sides[0].rows);
        let smaller = usize::from(sides[1].rows < sides[0].rows);
        let (condition, mut moves) = self.condition(node, column, cut, larger);
        moves.iter_mut().for_each(|goes_right| *goes_right ^= smaller == 0);
        let dense = own.stored.as_ref().map(|Stored { rows, zero }| {
            let stored = rows.iter().enumerate().map(|(at, &row)| (row as usize, own.codes.of(at)));
            let zeros = (0..self.table.rows).map(|row| (row, *zero));
            Ranks::of_rows(own.bins as u32, self.table.rows, zeros.chain(stored))
        });
        run_each(self.is_worth_threads(8 * self.size(node)), self.shards.iter_mut(), |shard| {
            shard.divide(node, dense.as_ref().unwrap_or(&own.codes), &moves, smaller)
        });

        let values = sides.map(|side| scope.value(side));
        let bounds = bounds_of_children(self.nodes[node].bounds, self.direction(column), values);
        let child =
            |side: usize| Node { total: sides[side], bounds: bounds[side], ..Node::default() };
        self.nodes.extend([0, 1].map(child));
        let mut histograms = std::mem::take(&mut self.nodes[node].histograms);
        if are_searched && (self.can_split(first) || self.can_split(first + 1)) {
            let rows = sides[smaller].rows as usize;
            self.nodes[first + smaller].histograms =
                self.fill(first + smaller, rows, Some(&mut histograms));
        }
        self.nodes[first + 1 - smaller].histograms = histograms;
        Some(condition)
    }

    /// A cut's condition, and whether each code goes right. What the node lacks goes to the side
    /// that is `larger`.
    fn condition(
        &self,
        node: usize,
        column: usize,
        cut: Cut,
        larger: usize,
    ) -> (Condition, Vec<bool>) {
        let own = &self.table.columns[column];
        let (of_missing, mut goes_right) = (own.bins as u32, vec![true; (own.bins + 1).max(256)]);
        let condition = match cut.shape {
            Shape::Threshold { last, missing_left } => {
                let (nearest, has_missing) = match self.sums_of(node, column) {
                    Some(sums) => sums.around(&self.packing, own.bins, last as usize),
                    None => {
                        let mut steps = Vec::new();
                        self.steps(node, column, &mut steps);
                        running(&mut steps).around(&self.packing, own.bins, last as usize)
                    }
                };
                let [lower, upper] = nearest.map(|code| own.edges.as_ref()?.get(code?));
                let is_left = if has_missing { missing_left } else { larger == 0 };
                let (threshold, is_left) = match (lower, upper) {
                    (Some(lower), Some(upper)) => (between(lower[1], upper[0]), is_left),
                    // The missing values alone are on one side.
                    (None, _) => (f64::NEG_INFINITY, true),
                    (_, None) => (f64::INFINITY, false),
                };
                goes_right[..=last as usize].fill(false);
                goes_right[own.bins] = !is_left;
                let missing = if is_left { Missing::Left } else { Missing::Right };
                Condition::Threshold { column, threshold, missing }
            }
            Shape::Subset(mut codes) => {
                codes[0].iter().for_each(|&code| goes_right[code as usize] = false);
                let side = codes.iter().position(|it| it.contains(&of_missing)).unwrap_or(larger);
                codes[1 - side].sort_unstable();
                let (levels, others) =
                    (codes[1 - side][..].into(), [Side::Left, Side::Right][side]);
                Condition::Subset { column, levels, others }
            }
        };
        (condition, goes_right)
    }
}
