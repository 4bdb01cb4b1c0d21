//! When a node stays a leaf. A minimum is met by equality, whatever the rounding.

use dt_core::internal::{C45_SLACK, TIE_MARGIN, WEIGHT_SLACK};
use dt_split::Algorithm;
use dt_split::internal::{Node, NodeRows, Rules, Summary};

use crate::settings::Settings;

pub(super) struct Stopping<'a> {
    settings: &'a Settings,
    pub(super) rules: Rules,
    total_weight: f64,
    /// The least that a node needs to be split.
    least_rows: usize,
    least_weight: f64,
}

impl<'a> Stopping<'a> {
    pub(super) fn new(settings: &'a Settings, rows: &NodeRows) -> Self {
        let weights = rows.weights();
        let total_weight = weights.clone().sum();
        let rules = settings.rules(total_weight);
        let asked = settings.min_samples_split.unwrap_or(0);
        let (least_rows, least_weight) = match settings.algorithm {
            Algorithm::Cart => (asked.max(rules.least_rows.saturating_mul(2)), 0.0),
            Algorithm::C45 => (2, (asked as f64).max(2.0 * rules.c45_weight) - C45_SLACK),
            // Without the lightest row as a floor, fractions of rows would split without end.
            _ => (2, (asked as f64).max(2.0 * weights.fold(f64::INFINITY, f64::min))),
        };
        let least_weight = least_weight.max(2.0 * rules.least_weight) * (1.0 - WEIGHT_SLACK);
        Self { settings, rules, total_weight, least_rows, least_weight }
    }

    /// Whether a node is worth searching.
    #[inline(always)]
    pub(super) fn may_split(&self, node: &Summary, depth: usize) -> bool {
        !node.is_pure
            && self.levels_below(depth) > 0
            && node.size >= self.least_rows
            && node.weight >= self.least_weight
    }

    /// How many levels of nodes there may be below one of this depth.
    #[inline(always)]
    pub(super) fn levels_below(&self, depth: usize) -> usize {
        self.settings.max_depth.map_or(usize::MAX, |most| most.saturating_sub(depth))
    }

    /// Whether C4.5 takes a node for pure.
    pub(super) fn is_nearly_pure(&self, node: &Node) -> bool {
        self.settings.algorithm == Algorithm::C45
            && node.class_totals().any(|(_, weight)| node.weight - weight < C45_SLACK)
    }

    /// Whether a node's best split is made. CART takes one that gains nothing, as XOR needs it.
    #[inline(always)]
    pub(super) fn accepts(&self, (score, gain): (f64, f64), node: &Summary) -> bool {
        let slack = TIE_MARGIN * node.impurity.abs();
        (self.settings.algorithm == Algorithm::Cart || score > 0.0)
            && self.settings.min_gain.is_none_or(|least| score + slack >= least)
            && (self.settings.min_impurity_decrease)
                .is_none_or(|least| self.weighted(gain + slack, node.weight) >= least)
    }

    /// The gain of a node of this weight, times its share of the total.
    pub(super) fn weighted(&self, gain: f64, weight: f64) -> f64 {
        gain * (weight / self.total_weight)
    }
}
