//! An order of the categories that a node has, which can then be cut as a numeric column would be.

use dt_core::internal::Random;

use crate::kernels::read_ahead;
use crate::node::Node;

#[derive(Debug, Default)]
pub(super) struct Order {
    /// Each category's key in the order.
    pub(super) places: Vec<u32>,
    /// For each category: its weight, and the weighted sum of what it is ordered by.
    totals: Vec<[f64; 2]>,
    /// What each category is ordered by, and the category.
    measures: Vec<(f64, u32)>,
}

impl Order {
    /// Places each of `count` categories at 0 or 1 at random, with some at each.
    pub(super) fn draw(&mut self, mut random: Random, count: usize) {
        self.places.clear();
        while !(self.places.contains(&0) && self.places.contains(&1)) {
            self.places.clear();
            self.places.extend((0..count).map(|_| random.below(2) as u32));
        }
    }

    /// Orders them by their mean target, or by their share of the first class.
    pub(super) fn by_mean(&mut self, node: &Node, of_member: &[u32], count: usize) {
        let mut totals = std::mem::take(&mut self.totals);
        totals.clear();
        totals.resize(count, [0.0; 2]);
        let (mut targets, first) = (node.targets.iter(), *node.targets.first().unwrap_or(&0.0));
        read_ahead::<4, _, _, _>(
            (of_member, node.members()),
            |&category, _| category as usize,
            |category, it| {
                let value = targets.next().map_or(f64::from(it.class == 0), |own| own - first);
                let [weight, sum] = totals[category];
                totals[category] = [weight + it.weight, sum + it.weight * value];
            },
        );
        self.by(totals.iter().map(|[weight, sum]| sum / weight));
        self.totals = totals;
    }

    /// Places them in rising order of their measure. Measures that differ only by rounding are
    /// equal, and keep the order of their categories.
    pub(super) fn by(&mut self, measures: impl IntoIterator<Item = f64>) {
        let all = &mut self.measures;
        all.clear();
        all.extend(measures.into_iter().zip(0..));
        all.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let size = all[0].0.abs().max(all[all.len() - 1].0.abs());
        for equal in all.chunk_by_mut(|a, b| b.0 - a.0 <= 16.0 * f64::EPSILON * size) {
            equal.sort_unstable_by_key(|entry| entry.1);
        }
        self.places.resize(all.len(), 0);
        all.iter().zip(0..).for_each(|(it, place)| self.places[it.1 as usize] = place);
    }
}
