//! From a cut between two ranks to a threshold between two values.

use crate::radix;
use crate::search::Search;

/// How far above the midpoint C4.5 lets a training value be, as a share of the neighbours' size.
const C45_MIDPOINT_SLACK: f64 = 1e-15;

/// A node's rows that are nearest to a cut, one on each side.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Neighbours {
    pub(crate) column: usize,
    /// The lowest key that goes right.
    pub(crate) first: u32,
    /// As [`Parted::nearest`](crate::kernels::partition::Parted::nearest).
    pub(crate) nearest: [u64; 2],
}

impl Search<'_> {
    /// The threshold between two neighbours. Their values are seldom in cache, so it is quickest
    /// to ask for many in a row.
    #[inline]
    pub fn threshold(&self, neighbours: Neighbours) -> f64 {
        let Neighbours { column, first, nearest: [lower, upper] } = neighbours;
        let rank = |item| radix::key(item).wrapping_add(first);
        if rank(upper) >= self.table.column(column).distinct {
            return f64::INFINITY;
        }
        let value = |item| self.table.value(column, rank(item), radix::position(item));
        let (lower, upper) = (value(lower), value(upper));
        let midpoint = lower.midpoint(upper);
        let midpoint = if (lower..upper).contains(&midpoint) { midpoint } else { lower };
        // Adding 0 turns −0 into 0, so that the two give the same model.
        if !self.rules.is_c45() {
            return midpoint + 0.0;
        }
        let size = lower.abs().max(upper.abs());
        let limit = if size.is_finite() { midpoint + C45_MIDPOINT_SLACK * size } else { midpoint };
        let value = self.table.floor(column, limit.min(upper.next_down())).1;
        Some(in_either_width(value)).filter(|&wide| wide < upper).unwrap_or(value) + 0.0
    }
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
