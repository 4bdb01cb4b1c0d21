//! The losses of classes, counts and amounts. Each is half a deviance, so a perfect prediction has 0.

use dt_core::internal::{half_deviance, log_loss};
use dt_core::{Error, Result};

use super::{AnyLoss, Loss, Row};
use crate::Link;

/// The negative logarithm of the probability of a row's own class.
#[derive(Clone, Copy, Debug, Default)]
pub struct LogLoss;

impl Loss for LogLoss {
    fn value(&self, target: f64, probability: f64) -> f64 {
        log_loss(if target == 1.0 { probability } else { 1.0 - probability })
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, probability: f64) -> [f64; 2] {
        [probability - target, probability * (1.0 - probability)]
    }

    fn link(&self) -> Link {
        Link::Logistic
    }

    fn name(&self) -> &str {
        "log-loss"
    }
}

fn check_amounts(rows: &[Row], allows_zero: bool) -> Result<Option<AnyLoss>, String> {
    match rows.iter().find(|row| row.target < 0.0 || (row.target == 0.0 && !allows_zero)) {
        Some(row) if allows_zero => {
            Err(format!("targets may not be negative, but one is {}", row.target))
        }
        Some(row) => Err(format!("targets must be above 0, but one is {}", row.target)),
        None if rows.iter().all(|row| row.target == 0.0) => Err("all targets are 0".into()),
        None => Ok(None),
    }
}

/// For counts and rates. Targets may not be negative.
#[derive(Clone, Copy, Debug, Default)]
pub struct Poisson;

impl Loss for Poisson {
    fn value(&self, target: f64, mean: f64) -> f64 {
        half_deviance(1.0, target, mean)
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, mean: f64) -> [f64; 2] {
        [mean - target, mean]
    }

    fn link(&self) -> Link {
        Link::Exp
    }

    fn name(&self) -> &str {
        "poisson"
    }

    fn prepare(&self, rows: &[Row]) -> Result<Option<AnyLoss>, String> {
        check_amounts(rows, true)
    }
}

/// For amounts above 0 whose errors grow with them, such as the size of a claim.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gamma;

impl Loss for Gamma {
    fn value(&self, target: f64, mean: f64) -> f64 {
        half_deviance(2.0, target, mean)
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, mean: f64) -> [f64; 2] {
        [1.0 - target / mean, target / mean]
    }

    fn link(&self) -> Link {
        Link::Exp
    }

    fn name(&self) -> &str {
        "gamma"
    }

    fn prepare(&self, rows: &[Row]) -> Result<Option<AnyLoss>, String> {
        check_amounts(rows, false)
    }
}

/// For amounts that are often 0, such as a policy's claims in a year. Its power lies between
/// Poisson's 1 and gamma's 2, and is 1.5 by default.
#[derive(Clone, Copy, Debug)]
pub struct Tweedie(f64);

impl Tweedie {
    /// The loss for a variance that grows as this power of the mean.
    ///
    /// # Errors
    /// Unless it is between 1 and 2.
    pub fn new(power: f64) -> Result<Self> {
        let problem =
            || Error::setting("tweedie_power", format!("must be above 1 and below 2, not {power}"));
        (power > 1.0 && power < 2.0).then_some(Self(power)).ok_or_else(problem)
    }
}

impl Default for Tweedie {
    fn default() -> Self {
        Self(1.5)
    }
}

impl Loss for Tweedie {
    fn value(&self, target: f64, mean: f64) -> f64 {
        half_deviance(self.0, target, mean)
    }

    fn derivatives(&self, target: f64, mean: f64) -> [f64; 2] {
        let scale = libm::pow(mean, 1.0 - self.0);
        [scale * (mean - target), scale * ((2.0 - self.0) * mean + (self.0 - 1.0) * target)]
    }

    fn link(&self) -> Link {
        Link::Exp
    }

    fn name(&self) -> &str {
        "tweedie"
    }

    fn parameter(&self) -> Option<f64> {
        Some(self.0)
    }

    fn prepare(&self, rows: &[Row]) -> Result<Option<AnyLoss>, String> {
        check_amounts(rows, true)
    }
}
