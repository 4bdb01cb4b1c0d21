use std::f64::consts::SQRT_2;

use dt_core::criterion::C45_SLACK;
use dt_model::ClassTotal;

use crate::collapse::errors;

/// How many more errors a simpler tree may be expected to make, and still win.
const PRICE_OF_SIMPLICITY: f64 = 0.1;

pub(super) fn is_about_as_good(simpler: f64, other: f64) -> bool {
    simpler < other + PRICE_OF_SIMPLICITY + C45_SLACK
}

/// The pessimistic estimate of a leaf's errors.
#[derive(Clone, Copy)]
pub(super) struct Estimator {
    confidence: f64,
    /// A standard normal variable exceeds this with probability `confidence`.
    z: f64,
}

impl Estimator {
    pub(super) fn new(confidence: f64) -> Self {
        // Beyond 40 standard deviations the tail is below the least f64.
        let (mut z, mut step) = (0.0, 40.0);
        for _ in 0..64 {
            step /= 2.0;
            if libm::erfc((z + step) / SQRT_2) / 2.0 > confidence {
                z += step;
            }
        }
        Self { confidence, z }
    }

    pub(super) fn errors(self, weight: f64, classes: &[ClassTotal]) -> f64 {
        let errors = errors(classes);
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
