//! The rows that cuts divide: the node's, or only some of them. It scores cuts a batch at a time.

use dt_core::criterion::Sums;

use super::goal::{Goal, Scoring};
use crate::buffer::Buffer;
use crate::kernels::bound::{Gauge, UNIT};
use crate::kernels::score::Cuts;
use crate::kernels::walk::Classes;
use crate::kernels::{Pair, entry};
use crate::node::{Form, Node};

/// The most cuts that are screened at a time, and that are scored at a time: enough to pay for a
/// call, and few enough to stay in cache.
pub(super) const MOST_SCREENED: usize = 512;
pub(super) const MOST_SCORED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Scope {
    /// Their sums and impurity.
    pub(super) weight: f64,
    lanes: Buffer<f64>,
    pub(super) impurity: f64,
    /// Their share of the node's weight, which scores are multiplied by; and the rest of it.
    pub(super) share: f64,
    pub(super) left_out: f64,
    /// The least weight of a side, and the most.
    legal: [i64; 2],
    pub(super) gauge: Gauge,
    pub(super) classes: Classes,
    /// The bound that a cut needs for each unit of score; 0 if the criterion promises nothing.
    pub(super) per_score: f64,
    /// Whether the bounds come from [`boxes`](super::boxes), and not from the variance.
    pub(super) by_boxes: bool,
    /// The batch, as in [`Cuts`], and its scores.
    pub(super) lefts: Buffer<[f64; MOST_SCORED]>,
    spare: Buffer<f64>,
    pub(super) scores: [f64; MOST_SCORED],
}

impl Scope {
    /// Makes it the rows of a cell. Unless it `sets_limits`, the earlier ones stay.
    #[inline(always)]
    pub(super) fn set(&mut self, goal: &Goal<'_>, total: &[i64], sets_limits: bool) {
        let (node, objective, all) = (goal.node, goal.objective, goal.node.total_weight());
        self.lefts.room(1 + node.layout.lanes);
        let lanes = self.lanes.room(node.layout.lanes);
        self.weight = node.decode(total, |lane, sum| lanes[lane] = sum);
        (self.share, self.left_out) = (self.weight / all, all - self.weight);
        if sets_limits {
            let least = goal.limits.of_side(self.weight / objective.classes as f64);
            let ticks = least / node.layout.grid.number(UNIT) * UNIT as f64;
            self.legal[0] =
                (ticks as i64).saturating_add(i64::from((ticks as i64 as f64) < ticks)).max(1);
        }
        self.legal[1] = node.layout.weight(total) - self.legal[0];
        // Counts are the same in ticks.
        let is_known =
            (node.counts && self.left_out == 0.0) || matches!(goal.scoring, Scoring::Prefixes(_));
        self.impurity = match self.weight {
            _ if is_known => node.impurity,
            0.0 => 0.0,
            weight => objective.criterion.impurity(node.sums(weight, lanes)),
        };
        self.set_gauge(goal, total);
    }

    /// Whether this weight on the left leaves enough on both sides.
    #[inline(always)]
    pub(super) fn admits(&self, left: i64) -> bool {
        (left >= self.legal[0]) & (left <= self.legal[1])
    }

    /// Whether there is a legal cut before the step of this mark. C4.5 charges for each.
    #[inline(always)]
    pub(super) fn is_legal(&self, mark: u32, left: i64) -> bool {
        entry::is_new(mark) & self.admits(left)
    }

    /// Puts the cell on a cut's left in one of the places of the batch.
    #[inline(always)]
    pub(super) fn write(&mut self, node: &Node, place: usize, left: &[i64]) {
        let (runs, place) = (&mut self.lefts[..=node.layout.lanes], place % MOST_SCORED);
        runs[0][place] = node.decode(left, |lane, sum| runs[1 + lane][place] = sum);
    }

    /// The same for the first few places, from cells that are pairs.
    #[inline(always)]
    pub(super) fn write_pairs(&mut self, node: &Node, lefts: impl Iterator<Item = Pair>) {
        let (places, grid) = ((0..MOST_SCORED).zip(lefts), node.layout.grid);
        match (node.layout.form, &mut self.lefts[..]) {
            (Form::TwoClasses, [weights, firsts, seconds]) => {
                for (place, [all, second]) in places {
                    let (all, second) = (grid.number(all), grid.number(second));
                    (weights[place], firsts[place], seconds[place]) = (all, all - second, second);
                }
            }
            _ => places.for_each(|(place, left)| self.write(node, place, &left)),
        }
    }

    /// Scores the first few places of the batch.
    pub(super) fn score(&mut self, goal: &Goal<'_>, count: usize) {
        let (whole, lefts) = (goal.node.sums(self.weight, &self.lanes), self.lefts.as_flattened());
        let spare = self.spare.room(2 * self.lanes.len());
        let cuts = Cuts { whole, impurity: self.impurity, lefts, stride: MOST_SCORED, spare };
        goal.objective.criterion.0.scores(cuts, &mut self.scores[..count]);
    }

    #[inline(always)]
    fn set_gauge(&mut self, goal: &Goal<'_>, total: &[i64]) {
        let (node, layout, criterion) = (goal.node, &goal.node.layout, &goal.objective.criterion.0);
        let (weight, unit, sums) =
            (layout.weight(total), layout.grid.number(UNIT), node.sums(self.weight, &self.lanes));
        let (per_weight, rounding) = ((weight as f64).recip(), i32::from(!node.whole_weights));
        let (lane, mean) = ((total[1] as f64 / UNIT as f64).abs(), total[1] as f64 * per_weight);
        // s and w are each cut short by up to a unit, and three `f32`s of up to S are rounded.
        let cut_short = f64::from(rounding | i32::from(layout.form == Form::Lanes))
            + f64::from(rounding) * mean.abs();
        let slack = (cut_short + 2.0 * f64::from(f32::EPSILON) * lane + 1e-9) as f32;
        let units = (weight / UNIT) as i32;
        let legal = self.legal.map(|ticks| (ticks.saturating_add(UNIT - 1) >> 32) as i32);
        self.gauge =
            Gauge { weight: units, legal, rounding: rounding as f32, mean: mean as f32, slack };

        let factors = self.classes.factors.room(layout.slots);
        let factor = match (layout.form, layout.slots, goal.scoring) {
            // Two classes have the same variance.
            (Form::TwoClasses, ..) => {
                criterion.factors(sums, factors).then(|| factors[0] + factors[1])
            }
            (Form::Lanes, 2, Scoring::Cells) => (criterion.factors(sums, &mut factors[..1]))
                .then(|| factors[0] * (node.grids[0].number(UNIT) / unit).powi(2)),
            (Form::Lanes, 2, _) => None,
            (Form::Lanes, ..) => Some(self.classes.set_for_lanes(goal, sums, total).recip()),
            (Form::Classes, ..) => {
                let (is_promised, mut squares) = (criterion.factors(sums, factors), 0.0);
                let means = self.classes.means.room(layout.slots);
                for ((factor, mean), &sum) in factors.iter_mut().zip(means).zip(total) {
                    let has_say = is_promised && sum > 0;
                    *factor = if has_say { *factor / (UNIT as f64 * UNIT as f64) } else { 0.0 };
                    *mean = sum as f64 * per_weight;
                    squares += *factor * sum as f64 * sum as f64;
                }
                // A numerator is a sum of so many terms, and never above this sum of squares.
                self.classes.slack =
                    8.0 * f64::EPSILON * (MOST_SCREENED + layout.slots) as f64 * squares + 1e-18;
                is_promised.then_some(1.0)
            }
        };
        self.by_boxes = factor.is_none() && layout.slots == 2 && goal.objective.shortcuts.concave;
        let factor = if self.by_boxes { Some(self.impurity.abs()) } else { factor };
        self.per_score = factor.filter(|factor| factor.is_normal()).map_or(0.0, f64::recip);
    }
}

impl Classes {
    /// Takes the slots of a cell of several lanes for its classes. Returns the bound that a cut
    /// needs for each unit of score, or 0 if the criterion promises nothing.
    #[inline(never)]
    fn set_for_lanes(&mut self, goal: &Goal<'_>, sums: Sums<'_>, total: &[i64]) -> f64 {
        /// No sum of ticks is further from 0.
        const MOST_TICKS: f64 = i64::MAX as f64;
        let node = goal.node;
        let by_lane = self.means.zeros(node.summed.last().map_or(0, |last| last + 1));
        let is_promised = goal.objective.criterion.0.factors(sums, by_lane);
        let (factors, unit) = (self.factors.zeros(total.len()), node.layout.grid.number(UNIT));
        for (factor, &lane) in factors[1..].iter_mut().zip(&node.summed) {
            *factor = by_lane[lane] * (node.grids[lane].number(UNIT) / unit / UNIT as f64).powi(2);
        }
        // Whatever the size of the targets, a numerator must fit an `f32`.
        let largest = factors.iter().sum::<f64>() * MOST_TICKS * MOST_TICKS;
        let fits = is_promised && largest.is_normal();
        let scale = if fits { (MOST_TICKS / UNIT as f64).powi(2) / largest } else { 0.0 };
        factors.iter_mut().for_each(|it| *it = if scale > 0.0 { *it * scale } else { 0.0 });
        let means = self.means.room(total.len()).iter_mut().zip(total);
        means.for_each(|(mean, &sum)| *mean = sum as f64 / total[0] as f64);
        self.slack = 8.0 * f64::EPSILON * (MOST_TICKS / UNIT as f64).powi(2);
        scale
    }
}
