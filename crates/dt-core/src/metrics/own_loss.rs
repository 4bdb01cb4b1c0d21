//! The losses that a model may have been fitted by, other than the squared error.

use super::regression::{mean, quantile};
use super::{Metric, Outcome, Scored};

/// Halvings of the range of Huber's best constant. The error of its loss is the square of its own.
const BISECTIONS: usize = 32;

/// What a model of numbers minimised, and so is also scored by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OwnLoss {
    /// The absolute error.
    Absolute,
    /// Tweedie's deviance with this power, which is 1 for Poisson's and 2 for gamma's.
    Deviance(f64),
    /// The pinball loss of this quantile.
    Pinball(f64),
    /// Huber's loss with this δ.
    Huber(f64),
}

impl OwnLoss {
    /// The mean of this loss.
    pub fn metric(self) -> Metric {
        match self {
            Self::Absolute => Metric::MeanAbsoluteError,
            Self::Deviance(_) => Metric::Deviance,
            Self::Pinball(_) => Metric::Pinball,
            Self::Huber(_) => Metric::Huber,
        }
    }

    /// The loss of one row. It is not finite where a deviance does not allow the numbers.
    #[inline]
    pub fn value(self, target: f64, prediction: f64) -> f64 {
        let error = prediction - target;
        match self {
            Self::Absolute => error.abs(),
            Self::Deviance(power) => 2.0 * half_deviance(power, target, prediction),
            Self::Pinball(level) => error * if error < 0.0 { -level } else { 1.0 - level },
            Self::Huber(delta) => {
                let limited = error.max(-delta).min(delta);
                limited * (error - limited / 2.0)
            }
        }
    }

    /// `None` if the loss of some row is not finite. `sorted` rises by its targets.
    pub(super) fn score(self, sorted: &[Outcome]) -> Option<Scored> {
        let constant = self.best_constant(sorted);
        let value = mean(sorted, |row| self.value(row.truth, row.predicted));
        let baseline = mean(sorted, |row| self.value(row.truth, constant));
        // Rounding can take a deviance below 0.
        value.is_finite().then(|| Scored::new(self.metric(), value.max(0.0), baseline.max(0.0)))
    }

    fn best_constant(self, sorted: &[Outcome]) -> f64 {
        match self {
            Self::Absolute => quantile(sorted, 0.5),
            Self::Deviance(_) => mean(sorted, |row| row.truth),
            Self::Pinball(level) => quantile(sorted, level),
            // It is within δ of the median, where the slope of the mean loss changes its sign.
            Self::Huber(delta) => {
                let median = quantile(sorted, 0.5);
                let mut low = (median - delta).max(sorted[0].truth);
                let mut high = (median + delta).min(sorted[sorted.len() - 1].truth);
                for _ in 0..BISECTIONS {
                    let middle = low.midpoint(high);
                    let slope = mean(sorted, |row| (middle - row.truth).max(-delta).min(delta));
                    *(if slope < 0.0 { &mut low } else { &mut high }) = middle;
                }
                low.midpoint(high)
            }
        }
    }
}

/// Half of [`OwnLoss::Deviance`], which is what boosting descends.
#[inline]
pub fn half_deviance(power: f64, target: f64, mean: f64) -> f64 {
    match power {
        1.0 if target < 0.0 || mean < 0.0 => f64::NAN,
        1.0 => crate::criterion::poisson::deviance(target, mean),
        2.0 => libm::log(mean) - libm::log(target) + target / mean - 1.0,
        _ if target == mean => 0.0,
        _ => {
            let (one, two) = (1.0 - power, 2.0 - power);
            libm::pow(target, two) / (one * two)
                + libm::pow(mean, one) * (mean / two - target / one)
        }
    }
}

/// One row's [log loss](Metric::LogLoss), from the probability of its own class.
#[inline]
pub fn log_loss(own: f64) -> f64 {
    -libm::log(own.max(f64::EPSILON))
}
