//! The mean and the moments of some rows, each a weight and a target.

/// The target of the first of the heaviest rows, or `otherwise` if there are none.
#[inline(always)]
pub(crate) fn heaviest(rows: impl Iterator<Item = (f64, f64)>, otherwise: f64) -> f64 {
    rows.fold((0.0, otherwise), |best, it| if it.0 > best.0 { it } else { best }).1
}

/// Their weight, their mean, and whether all the targets are equal. The `origin` is a target that
/// has weight: measured from that, a large offset costs no digits.
#[inline(always)]
pub(crate) fn weighted_mean(
    rows: impl Iterator<Item = (f64, f64)>,
    origin: f64,
) -> (f64, f64, bool) {
    let (mut total, mut excess, mut differing) = (0.0, 0.0, 0);
    for (weight, target) in rows {
        differing |= (target - origin).to_bits();
        total += weight;
        excess += weight * (target - origin);
    }
    (total, origin + excess / total, f64::from_bits(differing) == 0.0)
}

/// What a row adds to the two lanes of [`Moments`](dt_core::criterion::Statistic::Moments).
#[inline(always)]
pub(crate) fn moment(weight: f64, target: f64, mean: f64) -> [f64; 2] {
    let first = weight * (target - mean);
    [first, first * (target - mean)]
}
