//! Makes the nodes: the root from some rows, and two children from a node's best cut.

use dt_core::{Condition, Missing, Result, Side};
use dt_split::internal::{UNBOUNDED, between, bounds_of_children};

use super::cuts::{Cut, Shape};
use super::nodes::{BinnedSearch, Node};
use super::running::{RunningSums, running};
use super::shards::{Division, Root};

impl BinnedSearch<'_> {
    /// Starts the round's tree of this `number` on so many `rows`, of which there must be one. Returns the
    /// most that their gradients and hessians can add up to.
    pub(crate) fn start(
        &mut self,
        number: usize,
        rows: usize,
        typical: Option<[f64; 2]>,
    ) -> Result<[f64; 2]> {
        let histograms = self.nodes.drain(..).map(|node| node.histograms);
        self.spare.extend(histograms.filter(|it| !it.is_empty()));
        let mut extent = self.shards.measure(number, self.steps)?;
        if extent.due_steps() != self.steps {
            self.steps = extent.due_steps();
            extent = self.shards.measure(number, self.steps)?;
        }
        let root = Root { rows, extent, typical };
        self.packing = root.packing();
        let mut histograms = self.room();
        let total = self.shards.start(&root, &mut histograms)?;
        self.nodes.push(Node { total, bounds: UNBOUNDED, histograms, best: None });
        Ok(extent.sizes(rows).totals)
    }

    /// For a node's histograms.
    fn room(&mut self) -> Vec<i64> {
        let mut room = self.spare.pop().unwrap_or_default();
        room.resize(self.table.cells * self.packing.words, 0);
        room
    }

    /// Makes the split that was found for a node. Unless its children `are_searched`, they get no
    /// histograms.
    pub(crate) fn divide(&mut self, node: usize, are_searched: bool) -> Result<Option<Condition>> {
        let Some((column, cut)) = self.nodes[node].best.take() else { return Ok(None) };
        let (scope, first) = (self.scope(node), self.nodes.len());
        let sides = [cut.left, scope.limits.total - cut.left];
        let larger = usize::from(sides[1].rows > sides[0].rows);
        let smaller = usize::from(sides[1].rows < sides[0].rows);
        let (condition, mut moves) = self.condition(node, column, cut, larger);
        moves.iter_mut().for_each(|goes_right| *goes_right ^= smaller == 0);

        let values = sides.map(|side| scope.value(side));
        let bounds = bounds_of_children(self.nodes[node].bounds, self.direction(column), values);
        let child =
            |side: usize| Node { total: sides[side], bounds: bounds[side], ..Node::default() };
        self.nodes.extend([0, 1].map(child));
        let mut rest = std::mem::take(&mut self.nodes[node].histograms);
        let are_searched = are_searched && (self.can_split(first) || self.can_split(first + 1));
        let mut own = are_searched.then(|| self.room());
        let histograms = own.as_mut().map(|own| [&mut own[..], &mut rest]);
        self.shards.divide(Division { node, column, moves, smaller }, histograms)?;
        self.nodes[first + smaller].histograms = own.unwrap_or_default();
        self.nodes[first + 1 - smaller].histograms = rest;
        Ok(Some(condition))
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
                let edges = own.edges.as_deref().unwrap_or_default();
                let [lower, upper] = nearest.map(|code| edges.get(code?));
                let is_left = if has_missing { missing_left } else { larger == 0 };
                let (threshold, is_left) = match (lower, upper) {
                    (Some(lower), Some(upper)) if self.rules.leaves_rows_out => {
                        (outside_bins(between(lower[1], upper[0]), edges), is_left)
                    }
                    (Some(lower), Some(upper)) => (between(lower[1], upper[0]), is_left),
                    // The missing values alone are on one side.
                    (None, _) => (f64::NEG_INFINITY, true),
                    (_, None) => (f64::INFINITY, false),
                };
                goes_right[..edges.partition_point(|it| it[1] <= threshold)].fill(false);
                goes_right[own.bins] = !is_left;
                let missing = if is_left { Missing::Left } else { Missing::Right };
                Condition::Threshold { column, threshold, missing }
            }
            Shape::Subset(mut codes) => {
                let side = codes.iter().position(|it| it.contains(&of_missing)).unwrap_or(larger);
                goes_right.fill(side == 1);
                codes[1 - side].iter().for_each(|&code| goes_right[code as usize] = side == 0);
                codes[1 - side].sort_unstable();
                let (levels, others) =
                    (codes[1 - side][..].into(), [Side::Left, Side::Right][side]);
                Condition::Subset { column, levels, others }
            }
        };
        (condition, goes_right)
    }
}

/// A threshold below the last of some bins, or if it divides one, that which follows it.
fn outside_bins(threshold: f64, edges: &[[f64; 2]]) -> f64 {
    let at = edges.partition_point(|it| it[1] <= threshold);
    if edges[at][0] <= threshold { between(edges[at][1], edges[at + 1][0]) } else { threshold }
}
