//! When two numbers count as equal, and so which class wins.

/// Scores this close, as a share of the node's impurity, are tied. Without a margin, rounding
/// would choose among splits that are equally good.
pub const TIE_MARGIN: f64 = 1e-12;

/// The rounding allowed in a sum of fractional weights, as a share of it.
pub const WEIGHT_SLACK: f64 = 1e-9;

/// The slack in C4.5's comparisons of weights and gains: fractions do not add up exactly.
pub const C45_SLACK: f64 = 1e-6;

/// The first of the weights or probabilities that are tied, up to rounding, for the highest.
#[inline]
pub fn first_highest(mut weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let highest = weights.clone().reduce(f64::max)?;
    weights.position(|weight| weight >= highest * (1.0 - TIE_MARGIN))
}

/// Of two classes, `class` is predicted where its probability is at least `least`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct CutOff {
    pub class: usize,
    pub least: f64,
}

impl CutOff {
    /// The lowest probability that reaches the cut-off, up to rounding.
    #[inline]
    pub fn lowest(self) -> f64 {
        self.least * (1.0 - TIE_MARGIN)
    }
}

/// The class that these probabilities predict: by the cut-off, or else the likeliest.
#[inline]
pub fn predicted_class(shares: &[f64], cut_off: Option<CutOff>) -> usize {
    match cut_off {
        Some(cut) if shares[cut.class] >= cut.lowest() => cut.class,
        Some(cut) => 1 - cut.class,
        None => first_highest(shares.iter().copied()).unwrap_or(0),
    }
}
