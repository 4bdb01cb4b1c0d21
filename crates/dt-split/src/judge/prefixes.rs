//! Scores the cuts of a list without cells: from a statistic of every prefix, taken from both ends.

use std::ops::Range;

use dt_core::criterion::{ClassTerms, Partition, Sums};

use super::{Finals, Spot};
use crate::buffer::Buffer;
use crate::context::{Context, Scoring};
use crate::direction::medians;
use crate::node::Node;
use crate::scan::entry;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The positions from left to right.
    order: Vec<u32>,
    /// The statistic of each prefix: from the left, and from the right.
    prefixes: [Buffer<f64>; 2],
    terms: Terms,
}

impl Scratch {
    /// Offers the `cuts` of the rows in two `parts` of a list, and returns how many were legal.
    pub(super) fn sweep(
        &mut self,
        context: &Context<'_>,
        Finals { scope, leaders, .. }: &mut Finals,
        entries: &[u32],
        parts: [Range<usize>; 2],
        cuts: Range<usize>,
        spot: Spot,
    ) -> usize {
        let (node, first) = (context.node, parts[0].len() + cuts.start - parts[1].start);
        self.order.clear();
        for part in parts {
            self.order.extend(entries[part].iter().map(|&it| entry::position(it) as u32));
        }
        let (size, lanes) = (self.order.len(), self.measure(context));
        let [forward, backward] = self.prefixes.each_ref().map(|prefixes| &prefixes[..]);
        let sums = |weight, prefixes, count: usize| {
            let lanes = &(prefixes as &[f64])[(count - 1) * lanes..][..lanes];
            Sums::new(weight, lanes).at_node(&[], node.mean(), false)
        };

        let medians = (!context.search.directions.is_empty()).then(|| {
            let order = self.order.iter().copied();
            [medians(&node.by_target, order.clone()), medians(&node.by_target, order.rev())]
        });
        let keeps_direction = |count: usize| {
            medians.as_ref().is_none_or(|[left, right]| {
                context.keeps_to(spot.turn.column(), [left[count - 1], right[size - count - 1]])
            })
        };
        let weight = |position: &u32| node.addends[*position as usize][0];
        let (mut ticks, mut legal) = (self.order[..first].iter().map(weight).sum(), 0);
        for (count, step) in (first..).zip(cuts) {
            if scope.is_legal(entries[step], ticks) && keeps_direction(count) {
                let left = node.layout.grid.number(ticks);
                let sides =
                    [sums(left, forward, count), sums(scope.weight - left, backward, size - count)];
                let split =
                    Partition::new(sums(scope.weight, forward, size), scope.impurity, &sides);
                let score = match context.scoring {
                    Scoring::Terms(terms) => {
                        split.decrease(|side| terms.impurity(side.weight(), side.lanes()[0]))
                    }
                    _ => context.search.criterion.score(split),
                };
                leaders.offer(spot.at(step, entries[step]), score, left);
                legal += 1;
            }
            ticks += weight(&self.order[count]);
        }
        legal
    }

    /// Writes the statistic of the prefixes of the order, and returns its number of lanes.
    fn measure(&mut self, context: &Context<'_>) -> usize {
        let lanes =
            if let Scoring::Prefixes(statistic) = context.scoring { statistic.lanes() } else { 1 };
        for prefixes in &mut self.prefixes {
            let out = prefixes.room(self.order.len() * lanes);
            match context.scoring {
                Scoring::Prefixes(statistic) => {
                    statistic.prefixes(&context.node.by_target, &self.order, out)
                }
                Scoring::Terms(terms) => {
                    let mut out = out.iter_mut();
                    let positions = self.order.iter().map(|&position| position as usize);
                    self.terms.sum(context.node, terms, positions, |sum| {
                        _ = out.next().map(|out| *out = sum)
                    });
                }
                Scoring::Cells => {}
            }
            self.order.reverse();
        }
        lanes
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
