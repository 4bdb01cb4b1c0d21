//! How any model turns its trees' answers into a prediction.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use dt_core::{Error, Result};

/// From *scores*, the sums of a model's trees, to its prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Link {
    /// The scores are the prediction.
    #[default]
    Identity,
    /// One score, the logarithm of a positive number.
    Exp,
    /// One score, the log odds of the second of two classes.
    Logistic,
    /// A score for each class: the logarithm of its probability, but for a term that all share.
    Softmax,
    /// A score for each of several quantiles. They are sorted, so that they never cross.
    Sort,
    /// Each score is the log odds of a number from 0 to 1, or of one class against the rest. This link and those
    /// below are only in imported models.
    Sigmoid,
    /// One score, which predicts ln(1 + eˣ).
    Softplus,
    /// One score, which predicts its square under its own sign.
    Square,
    /// One score, which predicts 1 if it is above 0, and else 0.
    Step,
}

impl Link {
    /// Turns the scores at the start of `answer` into a number, quantiles, or a probability for each class.
    #[doc(hidden)]
    #[inline]
    pub fn apply(self, answer: &mut [f64]) {
        match (self, answer) {
            (Self::Exp, [score]) => *score = exp(*score),
            (Self::Logistic, [first, second]) => {
                [*first, *second] = [logistic(-*first), logistic(*first)]
            }
            (Self::Softmax, scores) => {
                let highest = scores.iter().copied().fold(f64::MIN, f64::max);
                scores.iter_mut().for_each(|score| *score = exp(*score - highest));
                let total: f64 = scores.iter().sum();
                scores.iter_mut().for_each(|score| *score /= total);
            }
            (Self::Sort, scores) => scores.sort_unstable_by(f64::total_cmp),
            (Self::Sigmoid, scores) => {
                scores.iter_mut().for_each(|score| *score = logistic(*score))
            }
            (Self::Softplus, [score]) => *score = libm::log1p(exp(*score)),
            (Self::Square, [score]) => *score *= score.abs(),
            (Self::Step, [score]) => *score = f64::from(*score > 0.0),
            _ => {}
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Identity => "identity",
            Self::Exp => "exp",
            Self::Logistic => "logistic",
            Self::Softmax => "softmax",
            Self::Sort => "sort",
            Self::Sigmoid => "sigmoid",
            Self::Softplus => "softplus",
            Self::Square => "square",
            Self::Step => "step",
        })
    }
}

impl FromStr for Link {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        use Link::*;
        let known = [Identity, Exp, Logistic, Softmax, Sort, Sigmoid, Softplus, Square, Step];
        let link = known.into_iter().find(|link| link.to_string() == name);
        link.ok_or_else(|| Error::InvalidModel(format!("there is no link {name:?}")))
    }
}

/// How a model combines its trees: score = start + Σ answers / divisor, and then the link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Combination<'a> {
    /// Empty where the trees are averaged, and the scores start at 0.
    pub start: &'a [f64],
    /// Either each tree answers for all scores, and this is 1; or there is a tree for each score in turn.
    pub trees_per_round: usize,
    pub divisor: f64,
    pub link: Link,
}

impl Combination<'_> {
    /// The first score that a tree adds to.
    #[inline]
    pub fn score_of(&self, tree: usize) -> usize {
        if self.trees_per_round > 1 { tree % self.trees_per_round } else { 0 }
    }

    /// Those of so many `scores` that a tree adds to.
    pub fn scores_of(&self, tree: usize, scores: usize) -> Range<usize> {
        self.score_of(tree)..self.score_of(tree) + scores / self.trees_per_round
    }

    /// Turns the sums of the trees' answers for a row into its scores.
    #[inline]
    pub fn scores(&self, sums: &mut [f64]) {
        sums.iter_mut().for_each(|sum| *sum /= self.divisor);
        sums.iter_mut().zip(self.start).for_each(|(sum, start)| *sum += start);
    }
}

/// Powers of e beyond this are taken for this one, so that sums of them stay finite.
#[doc(hidden)]
pub const MOST_EXPONENT: f64 = 690.0;

/// eˣ to within a few roundings. It is plain arithmetic, so it vectorises and gives the same bits
/// everywhere.
#[doc(hidden)]
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    /// Adding it leaves the nearest whole number in the low bits.
    const WHOLE: f64 = 1.5 * (1u64 << 52) as f64;
    /// ln 2 in two parts. Whole multiples of the first are exact.
    const LN_2: [f64; 2] = [0.693_359_375, -2.121_944_400_546_905_8e-4];
    let x = x.clamp(-MOST_EXPONENT, MOST_EXPONENT);
    let twos = x * std::f64::consts::LOG2_E + WHOLE;
    let rest = x - (twos - WHOLE) * LN_2[0] - (twos - WHOLE) * LN_2[1];
    // Padé's approximant of degree 6, (even + odd) / (even − odd), which is exact to 10⁻¹⁸ here.
    let square = rest * rest;
    let even = 665_280.0 + square * (75_600.0 + square * (840.0 + square));
    let odd = rest * (332_640.0 + square * (10_080.0 + square * 42.0));
    (1.0 + (odd + odd) / (even - odd)) * f64::from_bits(twos.to_bits().wrapping_add(1023) << 52)
}

#[doc(hidden)]
#[inline(always)]
pub fn logistic(score: f64) -> f64 {
    1.0 / (1.0 + exp(-score))
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_is_within_a_few_roundings_of_the_standard_one() {
        for x in (-68_000..68_000).map(|it| f64::from(it) * 0.010_1) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 4.0 * f64::EPSILON, "{x}");
        }
    }
}
