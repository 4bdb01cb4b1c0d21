//! The number that stands for a cut between two values.

use super::RankedTable;
use crate::rules::Rules;

/// How far above the midpoint C4.5 lets a training value be, as a share of the neighbours' size.
const C45_MIDPOINT_SLACK: f64 = 1e-15;

impl RankedTable {
    /// The threshold between two neighbouring values. If the upper is missing, only those go right.
    #[inline]
    pub(crate) fn threshold(&self, rules: &Rules, column: usize, lower: f64, upper: f64) -> f64 {
        if upper.is_nan() {
            return f64::INFINITY;
        }
        let midpoint = between(lower, upper);
        if !rules.is_c45() {
            return midpoint;
        }
        let size = lower.abs().max(upper.abs());
        let limit = if size.is_finite() { midpoint + C45_MIDPOINT_SLACK * size } else { midpoint };
        let value = self.value_up_to(column, limit.min(upper.next_down()));
        Some(in_either_width(value)).filter(|&wide| wide < upper).unwrap_or(value) + 0.0
    }
}

/// The midpoint of two values, or the lower if there is nothing between them.
#[inline]
pub fn between(lower: f64, upper: f64) -> f64 {
    // Adding 0 turns −0 into 0, so that the two give the same model.
    Some(lower.midpoint(upper)).filter(|it| (lower..upper).contains(it)).unwrap_or(lower) + 0.0
}

/// A decimal such as 0.1 is one number in 32 bits and another in 64. Given either, this is the
/// greater, so that a row at the threshold goes left however it was stored.
fn in_either_width(value: f64) -> f64 {
    let narrow = value as f32;
    let (single, double) = (f64::from(narrow), narrow.to_string().parse().unwrap_or(value));
    // A whole number that 32 bits cannot hold is another number there, not another form.
    if value.fract() != 0.0 && (value == single || value == double) {
        single.max(double)
    } else {
        value
    }
}
