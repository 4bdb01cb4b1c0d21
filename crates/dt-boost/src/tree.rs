//! One tree of a round: grown by the gain in G²/(H + λ), and then given its values.

use dt_core::criterion::Row;
use dt_core::internal::mix;
use dt_core::{Condition, Result};
use dt_model::internal::Credit;
use dt_model::{Link, Nodes, NodesBuilder, Value};
use dt_split::internal::{UNBOUNDED, bounds_of_children};
use dt_tree::internal::{Columns, Growth, best_first};

use crate::derivatives::{Derivatives, diverged};
use crate::problem::Problem;
use crate::search::BinnedSearch;

/// The most that a tree may add to a logarithm. Where a hessian is tiny, Newton's step would
/// overshoot by any amount.
const LONGEST_STEP: f64 = 5.0;

/// Grows one tree after another.
pub(crate) struct Grower<'a> {
    problem: &'a Problem<'a>,
    pub(crate) derivatives: Derivatives,
    search: BinnedSearch<'a>,
    columns: Columns,
    drawn: Vec<usize>,
    nodes: Vec<Node>,
    is_full: bool,
}

#[derive(Default)]
struct Node {
    depth: usize,
    seed: u64,
    gain: f64,
    /// Its condition, and the first of its two children.
    split: Option<(Condition, usize)>,
    /// The sums of its gradients, hessians and weights.
    sums: [f64; 3],
    value: f64,
}

impl Growth for Grower<'_> {
    fn examine(&mut self, node: usize) -> Result<Option<(f64, usize)>> {
        let (problem, Node { depth, seed, .. }) = (self.problem, &self.nodes[node]);
        if self.is_full || problem.settings.max_depth == Some(*depth) {
            return Ok(None);
        }
        let (schema, wanted) = (problem.data.schema(), problem.searched_columns);
        let (mut turns, mut gain) = (self.columns.draw(schema, wanted, *seed), None);
        // Columns that offer no split make way for others.
        while gain.is_none() {
            self.drawn.clear();
            self.drawn.extend(turns.by_ref().take(wanted).map(|turn| turn.column as usize));
            if self.drawn.is_empty() {
                break;
            }
            gain = self.search.best_split(node, &self.drawn, *seed);
        }
        self.nodes[node].gain = gain.unwrap_or(0.0);
        Ok(gain.map(|gain| (gain, 2)))
    }

    fn split(&mut self, node: usize, is_full: bool) {
        let (depth, seed, first) =
            (self.nodes[node].depth + 1, self.nodes[node].seed, self.nodes.len());
        let are_searched = !is_full && self.problem.settings.max_depth != Some(depth);
        self.nodes[node].split =
            self.search.divide(node, are_searched).map(|condition| (condition, first));
        self.nodes.extend([0, 1].map(|branch| Node {
            depth,
            seed: mix(seed, branch),
            ..Node::default()
        }));
        self.is_full = is_full;
    }
}

impl<'a> Grower<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, threads: usize) -> Self {
        let search = BinnedSearch::new(&problem.table, &problem.rules, threads);
        let (derivatives, columns, drawn, nodes) = Default::default();
        Self { problem, derivatives, search, columns, drawn, nodes, is_full: false }
    }

    /// Grows a tree on the [`derivatives`](Self::derivatives) of some rows, and adds it to their `scores`.
    pub(crate) fn grow(
        &mut self,
        rows: &[u32],
        typical: [f64; 2],
        seed: u64,
        scores: &mut [f64],
    ) -> Result<(Nodes, Credit)> {
        self.search.start(rows, &self.derivatives, typical);
        self.nodes.clear();
        self.nodes.push(Node { seed, ..Node::default() });
        self.is_full = false;
        best_first(self, self.problem.most_leaves)?;

        let leaves =
            Vec::from_iter((0..self.nodes.len()).filter(|&node| self.nodes[node].split.is_none()));
        self.sum_up(&leaves, scores);
        self.keep_directions();
        let longest =
            if self.problem.link == Link::Identity { f64::INFINITY } else { LONGEST_STEP };
        for node in &mut self.nodes {
            node.value =
                (node.value * self.problem.settings.learning_rate).clamp(-longest, longest) + 0.0;
        }
        if !self.nodes.iter().all(|node| node.value.is_finite() && node.gain.is_finite()) {
            return Err(diverged());
        }
        self.search.add_values(
            &Vec::from_iter(leaves.iter().map(|&it| (it, self.nodes[it].value))),
            scores,
        );
        let credit = self.credit();
        Ok((self.build()?, credit))
    }

    /// Gives every node its sums and its value.
    fn sum_up(&mut self, leaves: &[usize], scores: &[f64]) {
        let (problem, search, Derivatives { gradients, hessians, magnitudes }) =
            (self.problem, &self.search, &self.derivatives);
        let sums = search.sums(leaves, [gradients, hessians], *magnitudes);
        let weights =
            problem.total_weight.map(|total| search.sums(leaves, [problem.weights()], [total]));
        for (at, (&leaf, [gradient, hessian])) in leaves.iter().zip(sums).enumerate() {
            let weight = weights
                .as_ref()
                .map_or(search.size(leaf) as f64, |it| it[at][0].max(f64::MIN_POSITIVE));
            self.nodes[leaf].sums = [gradient, hessian, weight];
        }
        for node in (0..self.nodes.len()).rev() {
            let children = self.nodes[node]
                .split
                .as_ref()
                .map(|split| [&self.nodes[split.1], &self.nodes[split.1 + 1]]);
            let sums = children.map_or(self.nodes[node].sums, |[a, b]| {
                [0, 1, 2].map(|it| a.sums[it] + b.sums[it])
            });
            let refitted = match children {
                _ if !problem.refits_leaves => None,
                Some(children) => {
                    Some(children.iter().map(|it| it.value * (it.sums[2] / sums[2])).sum())
                }
                None => {
                    let row = |row| {
                        Row::new(row, problem.weights()[row], problem.targets[row] - scores[row])
                    };
                    problem.loss.leaf(&mut Vec::from_iter(search.rows(node).map(row)))
                }
            };
            let hessian = sums[1] + problem.rules.l2;
            let newton = if hessian > 0.0 { -sums[0] / hessian } else { 0.0 };
            (self.nodes[node].sums, self.nodes[node].value) = (sums, refitted.unwrap_or(newton));
        }
    }

    /// Holds every value within the bounds that the splits above it set.
    fn keep_directions(&mut self) {
        let directions = &self.problem.rules.directions;
        let mut bounds = vec![UNBOUNDED; if directions.is_empty() { 0 } else { self.nodes.len() }];
        for node in 0..bounds.len() {
            self.nodes[node].value = self.nodes[node].value.clamp(bounds[node][0], bounds[node][1]);
            if let &Some((ref condition, first)) = &self.nodes[node].split {
                let values = [first, first + 1].map(|child| self.nodes[child].value);
                let own = bounds_of_children(bounds[node], directions[condition.column()], values);
                bounds[first..first + 2].copy_from_slice(&own);
            }
        }
    }

    fn credit(&self) -> Credit {
        let gains = self
            .nodes
            .iter()
            .filter_map(|node| Some((node.split.as_ref()?.0.column() as u32, node.gain)));
        let mut credit = Credit::default();
        credit.impurity.extend(gains.map(|(column, gain)| (column, gain / self.nodes[0].sums[2])));
        credit.impurity.sort_by_key(|amount| amount.0);
        credit.impurity.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        credit
    }

    fn build(&mut self) -> Result<Nodes> {
        let (mut tree, mut pending) = (NodesBuilder::with_capacity(self.nodes.len()), vec![0]);
        while let Some(node) = pending.pop().map(|next| &mut self.nodes[next]) {
            let (condition, first) = node.split.take().unzip();
            tree.push(condition, node.sums[2], None, Value::Number(node.value));
            pending.extend(first.into_iter().flat_map(|first| [first + 1, first]));
        }
        tree.finish()
    }
}
