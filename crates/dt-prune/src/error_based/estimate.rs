use std::f64::consts::SQRT_2;

use dt_core::internal::C45_SLACK;
use dt_model::ClassTotal;

use crate::collapse::errors;

/// How many more errors a simpler tree may be expected to make, and still win.
const PRICE_OF_SIMPLICITY: f64 = 0.1;

pub(super) fn is_about_as_good(simpler: f64, other: f64) -> bool {
    simpler < other + PRICE_OF_SIMPLICITY + C45_SLACK
}

/// Whether it is sure to lose, with room for rounding.
pub(super) fn is_far_worse(simpler: f64, other: f64) -> bool {
    simpler > other + 2.0 * PRICE_OF_SIMPLICITY
}

/// The pessimistic estimate of a leaf's errors.
#[derive(Clone, Copy)]
pub(super) struct Estimator {
    confidence: f64,
    /// A standard normal variable exceeds this with probability `confidence`.
    z: f64,
    /// The weight that counts as one row.
    pub(super) unit: f64,
}

impl Estimator {
    pub(super) fn new(confidence: f64, unit: f64) -> Self {
        // Beyond 40 standard deviations the tail is below the least f64.
        let (mut z, mut step) = (0.0, 40.0);
        for _ in 0..64 {
            step /= 2.0;
            if libm::erfc((z + step) / SQRT_2) / 2.0 > confidence {
                z += step;
            }
        }
        Self { confidence, z, unit }
    }

    /// Whether more rows never lower a leaf's estimate. At the lowest confidences, the exact limit
    /// for no errors can exceed the approximate one for one error.
    pub(super) fn only_rises(self) -> bool {
        self.confidence >= 1e-9
    }

    /// In rows.
    pub(super) fn errors(self, weight: f64, classes: &[ClassTotal]) -> f64 {
        let (weight, errors) = (weight / self.unit, errors(classes) / self.unit);
        if errors >= 1.0 {
            return self.upper_limit(weight, errors);
        }
        // The normal approximation is poor here, but the limit for no errors is known exactly.
        let without = weight * (1.0 - libm::pow(self.confidence, weight.recip()));
        without + errors * (self.upper_limit(weight, 1.0) - without)
    }

    /// Wilson's upper limit for `errors` among `n`, with a continuity correction.
    fn upper_limit(self, n: f64, errors: f64) -> f64 {
        if errors + 0.5 >= n {
            return n.max(errors);
        }
        let (rate, spread) = ((errors + 0.5) / n, self.z * self.z / n);
        let reach = self.z * ((rate * (1.0 - rate) + spread / 4.0) / n).sqrt();
        n * (rate + spread / 2.0 + reach) / (1.0 + spread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_only_rises_where_it_says_so() {
        let weights = || (-100..200).map(|step| 1.05f64.powi(step));
        for confidence in [1e-100, 1e-9, 0.01, 0.25, 0.5] {
            let estimator = Estimator::new(confidence, 1.0);
            let estimate = |[first, second]: [f64; 2]| {
                let classes = [(0, first), (1, second)];
                let classes = classes.map(|(class, weight)| ClassTotal { class, weight });
                estimator.errors(first + second, &classes)
            };
            let falls = weights().any(|other| {
                !weights().map(|own| estimate([own, other])).is_sorted_by(|a, b| *a <= b + 1e-9)
            });
            assert_eq!(estimator.only_rises(), !falls, "at {confidence}");
        }
    }
}
