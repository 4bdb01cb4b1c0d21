/// One row's [Brier score](crate::metrics::Metric::Brier), from the sum of its squared probabilities and the
/// probability of its own class.
#[inline]
pub fn brier(squares: f64, own: f64, classes: usize) -> f64 {
    let distance = (squares - 2.0 * own + 1.0).max(0.0);
    if classes == 2 { distance / 2.0 } else { distance }
}

/// The same from its probabilities, which a `class` beyond them has none of.
#[inline]
pub fn brier_of(shares: &[f64], class: usize) -> f64 {
    brier(
        shares.iter().map(|p| p * p).sum(),
        shares.get(class).copied().unwrap_or(0.0),
        shares.len(),
    )
}
