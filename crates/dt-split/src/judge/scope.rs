//! The rows that cuts divide: the node's, or only some of them.

use dt_core::criterion::Sums;

use super::screen::MOST_POINTS;
use crate::buffer::Buffer;
use crate::context::{Context, Scoring};
use crate::kernels::ceiling::{Gauge, UNIT};
use crate::kernels::walk::Classes;
use crate::node::Form;
use crate::scan::entry;

#[derive(Debug, Default)]
pub(super) struct Scope {
    /// Their sums and impurity.
    pub(super) weight: f64,
    pub(super) lanes: Buffer<f64>,
    pub(super) impurity: f64,
    /// Their share of the node's weight, which scores are multiplied by; and the rest of it.
    pub(super) share: f64,
    pub(super) left_out: f64,
    /// The least weight of a side, and the most.
    legal: [i64; 2],
    pub(super) gauge: Gauge,
    pub(super) classes: Classes,
    /// The ceiling that a cut needs for each unit of score; 0 if the criterion promises nothing.
    pub(super) per_score: f64,
    /// Whether the ceilings come from [`boxes`](super::boxes), and not from the variance.
    pub(super) by_boxes: bool,
}

impl Scope {
    /// Makes it the rows of a cell. Unless it `sets_limits`, the earlier ones stay.
    #[inline(always)]
    pub(super) fn set(&mut self, context: &Context<'_>, total: &[i64], sets_limits: bool) {
        let (node, search, all) = (context.node, context.search, context.weight());
        let lanes = self.lanes.room(node.layout.lanes);
        self.weight = node.decode(total, |lane, sum| lanes[lane] = sum);
        (self.share, self.left_out) = (self.weight / all, all - self.weight);
        if sets_limits {
            let per_class = self.weight / search.classes as f64;
            let least = search.rules.least(Some(per_class), node.scale).side();
            let ticks = least.max(context.chooser.rows_as_weight as f64)
                / node.layout.grid.number(UNIT)
                * UNIT as f64;
            self.legal[0] =
                (ticks as i64).saturating_add(i64::from((ticks as i64 as f64) < ticks)).max(1);
        }
        self.legal[1] = node.layout.weight(total) - self.legal[0];
        // Counts are the same in ticks.
        let is_known = (node.counts && self.left_out == 0.0)
            || matches!(context.scoring, Scoring::Prefixes(_));
        self.impurity = match self.weight {
            _ if is_known => node.impurity(),
            0.0 => 0.0,
            weight => search.criterion.impurity(node.sums(weight, lanes)),
        };
        self.set_gauge(context, total);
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

    #[inline(always)]
    fn set_gauge(&mut self, context: &Context<'_>, total: &[i64]) {
        let (node, layout, criterion) =
            (context.node, &context.node.layout, &context.search.criterion.0);
        let (weight, unit, sums) =
            (layout.weight(total), layout.grid.number(UNIT), node.sums(self.weight, &self.lanes));
        let (per_weight, rounding) = ((weight as f64).recip(), i32::from(!node.whole_weights));
        let (lane, mean) = ((total[1] as f64 / UNIT as f64).abs(), total[1] as f64 * per_weight);
        // s and w are each cut short by up to a unit, and three `f32`s of up to S are rounded.
        let cut_short = f64::from(rounding | i32::from(layout.form == Form::Lanes))
            + f64::from(rounding) * mean.abs();
        let slack = (cut_short + 2.0 * f64::from(f32::EPSILON) * lane + 1e-9) as f32;
        let (units, legal) = (
            (weight / UNIT) as i32,
            self.legal.map(|ticks| (ticks.saturating_add(UNIT - 1) >> 32) as i32),
        );
        self.gauge =
            Gauge { weight: units, legal, rounding: rounding as f32, mean: mean as f32, slack };

        let factors = self.classes.factors.room(layout.slots);
        let factor = match (layout.form, layout.slots, context.scoring) {
            // Two classes have the same variance.
            (Form::TwoClasses, ..) => {
                criterion.factors(sums, factors).then(|| factors[0] + factors[1])
            }
            (Form::Lanes, 2, Scoring::Cells) => (criterion.factors(sums, &mut factors[..1]))
                .then(|| factors[0] * (node.grids[0].number(UNIT) / unit).powi(2)),
            (Form::Lanes, 2, _) => None,
            (Form::Lanes, ..) => Some(self.classes.set_for_lanes(context, sums, total).recip()),
            (Form::Classes, ..) => {
                let (is_promised, mut squares) = (criterion.factors(sums, factors), 0.0);
                for ((factor, mean), &sum) in
                    factors.iter_mut().zip(self.classes.means.room(layout.slots)).zip(total)
                {
                    *factor = if is_promised && sum > 0 {
                        *factor / (UNIT as f64 * UNIT as f64)
                    } else {
                        0.0
                    };
                    *mean = sum as f64 * per_weight;
                    squares += *factor * sum as f64 * sum as f64;
                }
                // A numerator is a sum of so many terms, and never above this sum of squares.
                self.classes.slack =
                    8.0 * f64::EPSILON * (MOST_POINTS + layout.slots) as f64 * squares + 1e-18;
                is_promised.then_some(1.0)
            }
        };
        self.by_boxes = factor.is_none() && layout.slots == 2 && context.search.shortcuts.concave;
        let factor = if self.by_boxes { Some(self.impurity.abs()) } else { factor };
        self.per_score = factor.filter(|factor| factor.is_normal()).map_or(0.0, f64::recip);
    }
}

impl Classes {
    /// Takes the slots of a cell of several lanes for its classes. Returns the ceiling that a cut
    /// needs for each unit of score, or 0 if the criterion promises nothing.
    #[inline(never)]
    fn set_for_lanes(&mut self, context: &Context<'_>, sums: Sums<'_>, total: &[i64]) -> f64 {
        /// No sum of ticks is further from 0.
        const MOST_TICKS: f64 = i64::MAX as f64;
        let (node, factors) = (context.node, self.factors.zeros(total.len()));
        let is_promised = context.search.criterion.0.factors(sums, &mut factors[1..]);
        for (factor, grid) in factors[1..].iter_mut().zip(node.grids.iter()) {
            *factor *= (grid.number(UNIT) / node.layout.grid.number(UNIT) / UNIT as f64).powi(2);
        }
        // Whatever the size of the targets, a numerator must fit an `f32`.
        let largest = factors.iter().sum::<f64>() * MOST_TICKS * MOST_TICKS;
        let scale = if is_promised && largest.is_normal() {
            (MOST_TICKS / UNIT as f64).powi(2) / largest
        } else {
            0.0
        };
        factors.iter_mut().for_each(|it| *it = if scale > 0.0 { *it * scale } else { 0.0 });
        let means = self.means.room(total.len()).iter_mut().zip(total);
        means.for_each(|(mean, &sum)| *mean = sum as f64 / total[0] as f64);
        self.slack = 8.0 * f64::EPSILON * (MOST_TICKS / UNIT as f64).powi(2);
        scale
    }
}
