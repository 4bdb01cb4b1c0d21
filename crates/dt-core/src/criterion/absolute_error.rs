use std::hint::select_unpredictable;

use super::{PrefixStatistic, Row, Shortcuts, SplitCriterion, Statistic, Sums};
use crate::internal::TIE_MARGIN;

/// Removing a row moves the median past at most the heaviest weight over the lightest. Up to
/// this ratio, walking there beats a logarithmic search.
const WALKABLE_WEIGHT_RATIO: f64 = 32.0;

/// The mean absolute deviation from the median. Leaves hold the weighted median.
#[derive(Clone, Copy, Debug, Default)]
pub struct AbsoluteError;

impl SplitCriterion for AbsoluteError {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Prefixes(self)
    }

    #[inline(always)]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        sums.shares().sum()
    }

    fn leaf_value(&self, rows: &mut dyn Iterator<Item = Row>) -> Option<f64> {
        let rows: Vec<Row> = rows.collect();
        let half = rows.iter().map(|row| row.weight).sum::<f64>() / 2.0;
        let reaching = |least: f64| {
            let mut below = 0.0;
            rows.iter().find(|row| {
                below += row.weight;
                below >= least
            })
        };
        // The two differ only where the weight halves exactly.
        let lower = reaching(half * (1.0 - TIE_MARGIN))?;
        let upper = reaching(half * (1.0 + TIE_MARGIN))?;
        Some(lower.target.midpoint(upper.target))
    }

    fn predicts_medians(&self) -> bool {
        true
    }

    fn name(&self) -> &str {
        "absolute-error"
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.highest_wins()
    }
}

impl PrefixStatistic for AbsoluteError {
    fn lanes(&self) -> usize {
        1
    }

    fn prefixes(&self, rows: &[Row], order: &[u32], out: &mut [f64]) {
        let Some(middle) = rows.get(rows.len() / 2) else { return };
        let weights = rows.iter().map(|row| row.weight);
        let (lightest, heaviest) =
            weights.fold((f64::INFINITY, 0.0f64), |(low, high), w| (low.min(w), high.max(w)));
        if heaviest <= lightest * WALKABLE_WEIGHT_RATIO {
            by_walking(rows, middle.target, order, out);
        } else {
            by_searching(rows, middle.target, order, out);
        }
    }
}

/// The weight of some rows, and the weighted sum of their centred targets.
#[derive(Clone, Copy, Default)]
struct Mass {
    weight: f64,
    sum: f64,
}

impl Mass {
    fn add(&mut self, weight: f64, value: f64) {
        self.weight += weight;
        self.sum += weight * value;
    }

    /// Σ w·|value − median| over these rows, of which `below` come before the median.
    fn deviation(self, below: Self, median: f64) -> f64 {
        (self.sum - 2.0 * below.sum) - median * (self.weight - 2.0 * below.weight)
    }
}

#[derive(Clone, Copy)]
struct Link {
    weight: f64,
    value: f64,
    previous: u32,
    next: u32,
}

/// Starts from all the rows in a sorted, linked list and removes them last to first, while a
/// pointer follows the median. The list has a weightless link at each end.
fn by_walking(rows: &[Row], centre: f64, order: &[u32], out: &mut [f64]) {
    let link = |at: u32, weight, value| Link {
        weight,
        value,
        previous: at.saturating_sub(1),
        next: at + 1,
    };
    let last = rows.len() as u32 + 1;
    let mut links = Vec::with_capacity(rows.len() + 2);
    links.push(link(0, 0.0, 0.0));
    links.extend(rows.iter().zip(1..).map(|(row, at)| link(at, row.weight, row.target - centre)));
    links.push(link(last, 0.0, 0.0));

    let (mut all, mut below, mut median) = (Mass::default(), Mass::default(), 1);
    links.iter().for_each(|link| all.add(link.weight, link.value));
    for (&position, out) in order.iter().zip(out).rev() {
        let half = all.weight / 2.0;
        loop {
            let here = links[median as usize];
            let down = (below.weight > half) & (here.previous != 0) | (median == last);
            let up = (below.weight + here.weight < half) & (here.next < last);
            if !(down | up) {
                *out = all.deviation(below, here.value);
                break;
            }
            let crossed = links[select_unpredictable(down, here.previous, median) as usize];
            below.add(crossed.weight * (1.0 - 2.0 * f64::from(down)), crossed.value);
            median = select_unpredictable(down, here.previous, here.next);
        }
        let at = position + 1;
        let gone = links[at as usize];
        links[gone.previous as usize].next = gone.next;
        links[gone.next as usize].previous = gone.previous;
        all.add(-gone.weight, gone.value);
        below.add(-gone.weight * f64::from(at < median), gone.value);
        median = select_unpredictable(at == median, gone.next, median);
    }
}

/// Adds the rows to a Fenwick tree over their sorted positions, and descends it to the median.
fn by_searching(rows: &[Row], centre: f64, order: &[u32], out: &mut [f64]) {
    let mut tree = vec![Mass::default(); rows.len() + 1];
    let mut all = Mass::default();
    for (&position, out) in order.iter().zip(out) {
        let row = rows[position as usize];
        all.add(row.weight, row.target - centre);
        let mut at = position as usize + 1;
        while at < tree.len() {
            tree[at].add(row.weight, row.target - centre);
            at += at & at.wrapping_neg();
        }
        let (mut below, mut median) = (Mass::default(), 0);
        for step in (0..=rows.len().ilog2()).rev().map(|bit| 1 << bit) {
            let at = median + step;
            if at < rows.len() && below.weight + tree[at].weight < all.weight / 2.0 {
                below =
                    Mass { weight: below.weight + tree[at].weight, sum: below.sum + tree[at].sum };
                median = at;
            }
        }
        *out = all.deviation(below, rows[median].target - centre);
    }
}
