//! What a split of one node must leave in its branches.

use std::ops::Range;

use dt_core::internal::{C45_SLACK, WEIGHT_SLACK};

use super::Node;
use crate::rules::Rules;

/// C4.5 asks a tenth of a class's average weight on each side of a cut, but no more than this.
const C45_MOST_ASKED: f64 = 25.0;

/// The rules of a tree as they apply to one node. Weights are at the node's scale, and are lowered
/// so that equality meets them despite rounding.
pub(crate) struct Limits<'a> {
    /// How many rows a cut may have on its left, where the scans must count them.
    pub(crate) rows: Option<Range<usize>>,
    /// Where each row weighs 1 they need not, and the fewest rows are this weight.
    rows_as_weight: f64,
    /// The least weight of every branch; and before scaling, that of two under C4.5.
    weight: f64,
    c45_weight: f64,
    scale: f64,
    pub(crate) is_c45: bool,
    /// Whether rows with a missing value go down every branch.
    pub(crate) is_fractional: bool,
    /// Each column's [monotonic constraint](crate::monotonic).
    pub(crate) directions: &'a [i8],
}

impl<'a> Limits<'a> {
    #[inline(always)]
    pub(crate) fn new(rules: &Rules, directions: &'a [i8], node: &Node) -> Self {
        Self { directions, ..Self::of(rules, node.size(), node.has_unit_weights(), node.scale) }
    }

    /// The same, for only the cuts that have this many rows on their left.
    pub(crate) fn within(self, rows: Range<usize>) -> Self {
        let both = |own: Range<usize>| own.start.max(rows.start)..own.end.min(rows.end);
        Self { rows: Some(self.rows.map_or(rows.clone(), both)), ..self }
    }

    /// Those of a [small](crate::small) node, which always counts its rows.
    #[inline(always)]
    pub(crate) fn of_small(rules: &Rules, size: usize) -> Self {
        Self::of(rules, size, false, 1.0)
    }

    #[inline(always)]
    fn of(rules: &Rules, size: usize, has_unit_weights: bool, scale: f64) -> Self {
        let least = if rules.least_rows > 1 { rules.least_rows.min(size) } else { 0 };
        let are_counted = least > 0 && !has_unit_weights;
        Self {
            rows: are_counted.then(|| least..size + 1 - least),
            rows_as_weight: if are_counted { 0.0 } else { least as f64 },
            weight: rules.least_weight * (1.0 - WEIGHT_SLACK) * scale,
            c45_weight: rules.c45_weight,
            scale,
            is_c45: rules.is_c45(),
            is_fractional: rules.is_fractional(),
            directions: &[],
        }
    }

    /// The least weight on each side of a cut. C4.5 asks more, the more there is `per_class`.
    #[inline]
    pub(crate) fn of_side(&self, per_class: f64) -> f64 {
        let asked = if self.is_c45 { 0.1 * per_class / self.scale } else { 0.0 };
        self.weight.max(self.of_two(asked.min(C45_MOST_ASKED))).max(self.rows_as_weight)
    }

    /// Whether a split may have branches of these weights.
    pub(crate) fn admits(&self, weights: &[f64]) -> bool {
        let heavy = weights.iter().filter(|&&weight| weight > 0.0 && weight >= self.of_two(0.0));
        heavy.count() >= 2 && weights.iter().all(|&weight| weight >= self.weight)
    }

    #[inline]
    fn of_two(&self, asked: f64) -> f64 {
        (asked.max(self.c45_weight) - C45_SLACK) * self.scale
    }
}
