//! One tree of a round: grown by the gain in G²/(H + λ), and then given its values.

mod values;

use dt_core::internal::mix;
use dt_core::{Condition, Result};
use dt_model::internal::Credit;
use dt_model::{Nodes, NodesBuilder};
use dt_tree::internal::{Columns, Growth, best_first};

use crate::grown::{Tree, value_of};
use crate::interactions::Variable;
use crate::plan::Plan;
use crate::search::{BinnedSearch, Shards};

/// Grows one tree after another.
pub(crate) struct Grower<'a> {
    plan: &'a Plan<'a>,
    search: BinnedSearch<'a>,
    columns: Columns,
    drawn: Vec<usize>,
    nodes: Vec<Node>,
    is_full: bool,
    /// How the last split went.
    divided: Result<()>,
    /// The scores that a tree adds to. For each of a node's in turn: its G and H, and its value.
    width: usize,
    sums: Vec<[f64; 2]>,
    values: Vec<f64>,
}

#[derive(Default)]
struct Node {
    depth: usize,
    seed: u64,
    gain: f64,
    /// Its condition, and the first of its two children.
    split: Option<(Condition, usize)>,
    weight: f64,
    /// Under a constraint, the distinct variables that are tested above it.
    path: Vec<Variable>,
}

impl Growth for Grower<'_> {
    fn examine(&mut self, node: usize) -> Result<Option<(f64, usize)>> {
        self.divided.clone()?;
        let (plan, Node { depth, seed, path, .. }) = (self.plan, &self.nodes[node]);
        if self.is_full
            || plan.recipe.settings.max_depth == Some(*depth)
            || !self.search.can_split(node)
        {
            return Ok(None);
        }
        let turns = self.columns.draw([plan.given, plan.searched.len()], plan.drawn, *seed);
        let constraint = plan.problem.interactions.as_ref();
        let is_allowed =
            |&it: &usize| constraint.is_none_or(|own| own.allow(path, plan.training.variable(it)));
        let mut columns = turns.map(|it| plan.searched[it.column as usize]).filter(is_allowed);
        let mut gain = None;
        // Columns that offer no split make way for others.
        while gain.is_none() {
            self.drawn.clear();
            self.drawn.extend(columns.by_ref().take(plan.drawn));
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
        let are_searched = !is_full && self.plan.recipe.settings.max_depth != Some(depth);
        let (problem, condition) = (self.plan.problem, self.search.divide(node, are_searched));
        let condition = condition.map_err(|error| self.divided = Err(error)).unwrap_or_default();
        let mut path = std::mem::take(&mut self.nodes[node].path);
        let tested = condition.as_ref().filter(|_| problem.interactions.is_some());
        path.extend(
            tested
                .map(|it| self.plan.training.variable(it.column()))
                .filter(|it| !path.contains(it)),
        );
        self.nodes[node].split = condition.map(|it| (problem.orders.restored(it), first));
        self.nodes.extend([0, 1].map(|branch| Node {
            depth,
            seed: mix(seed, branch),
            path: path.clone(),
            ..Node::default()
        }));
        self.is_full = is_full;
    }
}

impl<'a> Grower<'a> {
    pub(crate) fn new(plan: &'a Plan<'a>, shards: Box<dyn Shards>, threads: usize) -> Self {
        let search = BinnedSearch::new((&plan.table, &plan.rules), shards, threads);
        let width = if plan.has_vector_leaves() { plan.problem.start.len() } else { 1 };
        let (columns, drawn, nodes, is_full, sums, values) = Default::default();
        Self { plan, search, columns, drawn, nodes, is_full, divided: Ok(()), width, sums, values }
    }

    /// Grows the round's tree of this `number` on the so many `rows` that were drawn, and adds it to the scores.
    pub(crate) fn grow(&mut self, number: usize, rows: usize, seed: u64) -> Result<Tree> {
        let magnitudes = self.search.start(number, rows, self.plan.rounding(number, rows))?;
        self.nodes.clear();
        self.nodes.push(Node { seed, ..Node::default() });
        self.is_full = false;
        best_first(self, self.plan.recipe.leaves())?;

        let leaves =
            Vec::from_iter((0..self.nodes.len()).filter(|&node| self.nodes[node].split.is_none()));
        self.find_values(&leaves, magnitudes)?;
        self.search.shards.add(&leaves, &self.values);
        let credit = self.credit();
        Ok((self.build()?, credit))
    }

    fn credit(&self) -> Credit {
        let gains = self
            .nodes
            .iter()
            .filter_map(|node| Some((node.split.as_ref()?.0.column() as u32, node.gain)));
        let mut credit = Credit::default();
        credit.impurity.extend(gains.map(|(column, gain)| (column, gain / self.nodes[0].weight)));
        credit.impurity.sort_by_key(|amount| amount.0);
        credit.impurity.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        credit
    }

    fn build(&mut self) -> Result<Nodes> {
        let (mut tree, mut pending) = (NodesBuilder::with_capacity(self.nodes.len()), vec![0]);
        while let Some(node) = pending.pop() {
            let (condition, first) = self.nodes[node].split.take().unzip();
            let value = value_of(&self.values[node * self.width..][..self.width]);
            tree.push(condition, self.nodes[node].weight, None, value);
            pending.extend(first.into_iter().flat_map(|first| [first + 1, first]));
        }
        tree.finish()
    }
}
