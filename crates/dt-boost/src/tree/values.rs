//! What each node of a grown tree adds to the scores.

use dt_core::Result;
use dt_core::criterion::Row;
use dt_model::Link;
use dt_split::internal::{UNBOUNDED, bounds_of_children, run_each};

use super::Grower;
use crate::derivatives::{Derivatives, diverged};
use crate::shares::Shares;

/// The most that a tree may add to a logarithm. Where a hessian is tiny, Newton's step would
/// overshoot by any amount.
const LONGEST_STEP: f64 = 5.0;

impl Grower<'_> {
    pub(super) fn find_values(
        &mut self,
        leaves: &[usize],
        shares: Option<&Shares>,
        scores: &[f64],
    ) -> Result<()> {
        self.sum_leaves(leaves, shares);
        self.sum_up();
        let (problem, l2) = (self.plan.problem, self.plan.rules.l2);
        let newton = |&[g, h]: &[f64; 2]| if h + l2 > 0.0 { -g / (h + l2) } else { 0.0 };
        self.values.clear();
        self.values.extend(self.sums.iter().map(newton));
        if problem.refits_leaves {
            self.refit(scores);
        }
        self.shrink();
        self.keep_directions();
        let rate = self.plan.recipe.rate();
        let longest = if problem.link == Link::Identity { f64::INFINITY } else { LONGEST_STEP };
        self.values.iter_mut().for_each(|it| *it = (*it * rate).clamp(-longest, longest) + 0.0);
        let mut numbers = self.values.iter().chain(self.nodes.iter().map(|node| &node.gain));
        if numbers.all(|it| it.is_finite()) { Ok(()) } else { Err(diverged()) }
    }

    /// The first of a node's two children.
    fn first_child(&self, node: usize) -> Option<usize> {
        self.nodes[node].split.as_ref().map(|split| split.1)
    }

    fn sum_leaves(&mut self, leaves: &[usize], shares: Option<&Shares>) {
        let (problem, search, width) = (self.plan.problem, &self.search, self.width);
        let weights = &self.plan.training.weights[..];
        self.sums.clear();
        self.sums.resize(self.nodes.len() * width, [0.0; 2]);
        if let Some(shares) = shares {
            let nodes = self.sums.chunks_mut(width).enumerate();
            let leaves = nodes.filter(|(node, _)| self.nodes[*node].split.is_none());
            run_each(search.is_worth_threads(weights.len() * width), leaves, |(leaf, sums)| {
                search
                    .shards_of(leaf)
                    .for_each(|it| shares.sum(it, &problem.targets, weights, sums))
            });
        } else {
            let Derivatives { gradients, hessians, magnitudes } = &self.derivatives;
            let sums = search.sums(leaves, [gradients, hessians], *magnitudes);
            leaves.iter().zip(sums).for_each(|(&leaf, own)| self.sums[leaf] = own);
        }
        let weights = problem.total_weight.map(|total| search.sums(leaves, [weights], [total]));
        for (at, &leaf) in leaves.iter().enumerate() {
            let weight = weights.as_ref().map(|all| all[at][0].max(f64::MIN_POSITIVE));
            self.nodes[leaf].weight = weight.unwrap_or(search.size(leaf) as f64);
        }
    }

    fn sum_up(&mut self) {
        for node in (0..self.nodes.len()).rev() {
            let (Some(first), width) = (self.first_child(node), self.width) else { continue };
            self.nodes[node].weight = self.nodes[first].weight + self.nodes[first + 1].weight;
            for score in 0..width {
                let [a, b] = [first, first + 1].map(|child| self.sums[child * width + score]);
                self.sums[node * width + score] = [a[0] + b[0], a[1] + b[1]];
            }
        }
    }

    /// Gives each leaf the value that the loss makes of its rows, and other nodes their mean.
    fn refit(&mut self, scores: &[f64]) {
        let (problem, weights) = (self.plan.problem, &self.plan.training.weights);
        let row = |row| Row::new(row, weights[row], problem.targets[row] - scores[row]);
        for node in (0..self.nodes.len()).rev() {
            let share = |child: usize| self.nodes[child].weight / self.nodes[node].weight;
            let value = match self.first_child(node) {
                Some(first) => Some((first..first + 2).map(|it| self.values[it] * share(it)).sum()),
                None => problem.loss.leaf(&mut Vec::from_iter(self.search.rows(node).map(row))),
            };
            self.values[node] = value.unwrap_or(self.values[node]);
        }
    }

    /// Hierarchical shrinkage: the step from a node of n rows to a child is scaled by n / (n + `shrink`).
    fn shrink(&mut self) {
        let Some(rows) = self.plan.recipe.settings.shrink.filter(|&it| it > 0.0) else { return };
        let (own, strength) = (self.values.clone(), rows * self.plan.problem.unit_weight);
        for node in 0..self.nodes.len() {
            let (Some(first), width) = (self.first_child(node), self.width) else { continue };
            let share = 1.0 / (1.0 + strength / self.nodes[node].weight);
            for child in [first, first + 1] {
                for (from, to) in (node * width..).zip(child * width..).take(width) {
                    self.values[to] = self.values[from] + share * (own[to] - own[from]);
                }
            }
        }
    }

    /// Holds every value within the bounds that the splits above it set.
    fn keep_directions(&mut self) {
        let directions = &self.plan.rules.directions;
        let mut bounds = vec![UNBOUNDED; if directions.is_empty() { 0 } else { self.nodes.len() }];
        for node in 0..bounds.len() {
            self.values[node] = self.values[node].clamp(bounds[node][0], bounds[node][1]);
            if let &Some((ref condition, first)) = &self.nodes[node].split {
                let values = [first, first + 1].map(|child| self.values[child]);
                let own = bounds_of_children(bounds[node], directions[condition.column()], values);
                bounds[first..first + 2].copy_from_slice(&own);
            }
        }
    }
}
