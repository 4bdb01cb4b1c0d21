//! One upper bound for a whole stretch of a long list of two classes. It needs only the stretch's sum,
//! so most cuts of a large node are never [screened](super::screen) one by one.

use crate::kernels::Pair;

/// The entries of a stretch. More are quicker to pass over, and have a looser bound.
pub(super) const ENTRIES: usize = 32;
/// In a shorter list, too few stretches are ruled out to pay for their sums.
pub(super) const SHORTEST_LIST: usize = 1024;

/// The weight of a node, and the share of its second class.
#[derive(Clone, Copy)]
pub(super) struct Whole {
    weight: f64,
    share: f64,
}

impl Whole {
    pub(super) fn new(total: &[i64]) -> Self {
        Self { weight: total[0] as f64, share: total[1] as f64 / total[0] as f64 }
    }

    /// Whether some cut of a stretch may have a [bound](crate::kernels::bound) that is `needed`. The
    /// stretch adds the cell `own` to the one on its `left`.
    #[inline(always)]
    pub(super) fn may_reach(self, left: Pair, own: Pair, needed: f64) -> bool {
        let [before, after] = [left[0], left[0] + own[0]].map(|ticks| ticks as f64);
        let (seconds, firsts) = (own[1] as f64, (own[0] - own[1]) as f64);
        // At the extremes, all the stretch's rows of one class come before any of the other.
        let start = left[1] as f64 - before * self.share;
        let excess = (start + seconds * (1.0 - self.share)).max(firsts * self.share - start);
        let rounding = 8.0 * f64::EPSILON * self.weight;
        let sides = |left: f64| left * (self.weight - left - rounding);
        (excess + rounding).powi(2) >= needed * sides(before).min(sides(after))
    }
}
