//! What each node of a grown tree adds to the scores.

use dt_core::Result;
use dt_model::Link;
use dt_split::internal::{Grid, UNBOUNDED, bounds_of_children};

use super::Grower;
use crate::derivatives::diverged;
use crate::search::Bounds;

/// The most that a tree may add to a logarithm. Where a hessian is tiny, Newton's step would
/// overshoot by any amount.
const LONGEST_STEP: f64 = 5.0;

impl Grower<'_> {
    /// The gradients and the hessians add up to at most these `magnitudes`.
    pub(super) fn find_values(&mut self, leaves: &[usize], magnitudes: [f64; 2]) -> Result<()> {
        self.sum_leaves(leaves, magnitudes)?;
        self.sum_up();
        let (problem, l2) = (self.plan.problem, self.plan.rules.l2);
        let newton = |&[g, h]: &[f64; 2]| if h + l2 > 0.0 { -g / (h + l2) } else { 0.0 };
        self.values.clear();
        self.values.extend(self.sums.iter().map(newton));
        if problem.refits_leaves {
            self.refit();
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

    fn sum_leaves(&mut self, leaves: &[usize], magnitudes: [f64; 2]) -> Result<()> {
        let (weight, width) = (self.plan.problem.total_weight, self.width);
        self.sums.clear();
        self.sums.resize(self.nodes.len() * width, [0.0; 2]);
        let searched =
            leaves.iter().map(|&leaf| self.search.fine_sums(leaf)).collect::<Option<Vec<_>>>();
        if let Some(all) = searched.filter(|_| weight.is_none() && width == 1) {
            for (&leaf, sums) in leaves.iter().zip(all) {
                (self.sums[leaf], self.nodes[leaf].weight) = (sums, self.search.size(leaf) as f64);
            }
            return Ok(());
        }
        // No derivative of the log loss is above its row's weight.
        let of_shares = [weight.unwrap_or(self.search.size(0) as f64); 2];
        let derivatives = if self.plan.has_vector_leaves() { of_shares } else { magnitudes };
        let all = self.search.shards.sums(leaves, Bounds { derivatives, weight })?;
        let grids = derivatives.map(Grid::holding);
        for (&leaf, ticks) in leaves.iter().zip(all.chunks(2 * width + 1)) {
            for (sums, ticks) in self.sums[leaf * width..].iter_mut().zip(ticks.as_chunks::<2>().0)
            {
                *sums = [0, 1].map(|it| grids[it].number(ticks[it]));
            }
            let of_rows =
                |total| Grid::holding(total).number(ticks[2 * width]).max(f64::MIN_POSITIVE);
            self.nodes[leaf].weight = weight.map_or(self.search.size(leaf) as f64, of_rows);
        }
        Ok(())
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
    fn refit(&mut self) {
        for node in (0..self.nodes.len()).rev() {
            let share = |child: usize| self.nodes[child].weight / self.nodes[node].weight;
            let value = match self.first_child(node) {
                Some(first) => Some((first..first + 2).map(|it| self.values[it] * share(it)).sum()),
                None => self.search.shards.refit(node),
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
