//! Scores the cuts of a list without cells: from a statistic of every prefix, taken from both ends.

use std::ops::Range;

use dt_core::criterion::{ClassTerms, Partition, Sums};

use super::goal::{Goal, Scoring};
use super::scope::Scope;
use crate::buffer::Buffer;
use crate::kernels::entry;
use crate::monotonic::medians;
use crate::node::Node;

#[derive(Debug, Default)]
pub(super) struct Prefixes {
    /// The positions from left to right.
    pub(super) order: Vec<u32>,
    /// The statistic of each prefix, and under monotonic constraints its median: from the left, and
    /// from the right.
    sums: [Buffer<f64>; 2],
    medians: [Vec<f64>; 2],
    lanes: usize,
    terms: Terms,
}

impl Prefixes {
    /// Measures the prefixes of the rows in two `parts` of a list.
    pub(super) fn measure(&mut self, goal: &Goal<'_>, entries: &[u32], parts: [Range<usize>; 2]) {
        self.order.clear();
        for part in parts {
            self.order.extend(entries[part].iter().map(|&it| entry::position(it) as u32));
        }
        self.lanes = if let Scoring::Prefixes(it) = goal.scoring { it.lanes() } else { 1 };
        for (sums, own_medians) in self.sums.iter_mut().zip(&mut self.medians) {
            let (node, out) = (goal.node, sums.room(self.order.len() * self.lanes));
            match goal.scoring {
                Scoring::Prefixes(it) => it.prefixes(&node.by_target, &self.order, out),
                Scoring::Terms(terms) => {
                    let (mut out, order) =
                        (out.iter_mut(), self.order.iter().map(|&it| it as usize));
                    self.terms.sum(node, terms, order, |sum| _ = out.next().map(|out| *out = sum));
                }
                Scoring::Cells => {}
            }
            if !goal.limits.directions.is_empty() {
                *own_medians = medians(&node.by_target, &self.order);
            }
            self.order.reverse();
        }
    }

    /// The medians on the two sides of the cut that has `count` rows on its left.
    pub(super) fn medians(&self, count: usize) -> [f64; 2] {
        [self.medians[0][count - 1], self.medians[1][self.order.len() - count - 1]]
    }

    /// The score of that cut, whose left has this `weight`.
    #[inline(always)]
    pub(super) fn score(&self, goal: &Goal<'_>, scope: &Scope, count: usize, weight: f64) -> f64 {
        let sums = |weight, end: usize, count: usize| {
            let lanes = &self.sums[end][(count - 1) * self.lanes..][..self.lanes];
            Sums::new(weight, lanes).at_node(&[], goal.node.mean, false)
        };
        let size = self.order.len();
        let sides = [sums(weight, 0, count), sums(scope.weight - weight, 1, size - count)];
        let split = Partition::new(sums(scope.weight, 0, size), scope.impurity, &sides);
        match goal.scoring {
            Scoring::Terms(terms) => {
                split.decrease(|it| terms.impurity(it.weight(), it.lanes()[0]))
            }
            _ => goal.objective.criterion.score(split),
        }
    }
}

/// For each label, its weight so far and the term of that. They are all 0 between uses.
#[derive(Debug, Default)]
pub(crate) struct Terms(Vec<(f64, f64)>);

impl Terms {
    /// The sum of the classes' terms over these members. `visit` is shown it after each.
    pub(crate) fn sum(
        &mut self,
        node: &Node,
        terms: &dyn ClassTerms,
        positions: impl Iterator<Item = usize> + Clone,
        mut visit: impl FnMut(f64),
    ) -> f64 {
        self.0.resize(self.0.len().max(node.layout.slots), (0.0, 0.0));
        let label = |position: usize| node.addends[position][1] as usize;
        // Kahan's summation, so that the error does not grow with the rows.
        let (mut sum, mut lost) = (0.0, 0.0);
        for position in positions.clone() {
            let (weight, term) = &mut self.0[label(position)];
            *weight += node.weight_of(position);
            let before = std::mem::replace(term, terms.term(*weight));
            let change = (*term - before) - lost;
            let next = sum + change;
            (sum, lost) = (next, (next - sum) - change);
            visit(sum);
        }
        positions.for_each(|position| self.0[label(position)] = (0.0, 0.0));
        sum
    }
}
