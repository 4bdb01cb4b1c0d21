//! When two numbers count as equal.

/// Scores this close, as a share of the node's impurity, are tied. Without a margin, rounding
/// would choose among splits that are equally good.
pub const TIE_MARGIN: f64 = 1e-12;

/// The slack in C4.5's comparisons of weights and gains: fractions do not add up exactly.
pub const C45_SLACK: f64 = 1e-6;

/// The first of the weights or probabilities that are tied, up to rounding, for the highest.
#[inline]
pub fn first_highest(mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let highest = weights.clone().reduce(f64::max)?;
    weights.position(|weight| weight >= highest * (1.0 - TIE_MARGIN))
}
