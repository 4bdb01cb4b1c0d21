//! The losses that depend only on how far a prediction is from its target.

use dt_core::internal::{OwnLoss, TIE_MARGIN};
use dt_core::{Error, Result};

use super::{AnyLoss, Loss, Row};

/// Half the squared error, whose best prediction is the mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct SquaredError;

impl Loss for SquaredError {
    fn value(&self, target: f64, prediction: f64) -> f64 {
        (prediction - target) * (prediction - target) / 2.0
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
        [prediction - target, 1.0]
    }

    fn name(&self) -> &str {
        "squared-error"
    }
}

/// The target that has this share of the weight below it. If that falls exactly between two, it is
/// their midpoint.
fn quantile(rows: &mut [Row], level: f64) -> Option<f64> {
    quantiles(rows, level).map(|[lowest, highest]| lowest.midpoint(highest))
}

/// The lowest and the highest number that has this share of the weight below it.
fn quantiles(mut rows: &mut [Row], level: f64) -> Option<[f64; 2]> {
    let total: f64 = rows.iter().map(|row| row.weight).sum();
    let (mut wanted, margin, mut next) = (level * total, TIE_MARGIN * total, None);
    loop {
        let middle = rows.len().checked_sub(1)? / 2;
        let (lower, own, upper) =
            rows.select_nth_unstable_by(middle, |a, b| a.target.total_cmp(&b.target));
        let below: f64 = lower.iter().map(|row| row.weight).sum();
        if wanted <= below + margin && !lower.is_empty() {
            (rows, next) = (lower, Some(own.target));
        } else if wanted > below + own.weight + margin && !upper.is_empty() {
            (rows, wanted) = (upper, wanted - below - own.weight);
        } else {
            let next = upper.iter().map(|row| row.target).reduce(f64::min).or(next);
            let is_between = wanted >= below + own.weight - margin;
            return Some([own.target, next.filter(|_| is_between).unwrap_or(own.target)]);
        }
    }
}

/// The pinball loss, whose best prediction is a quantile. By default that is the median.
#[derive(Clone, Copy, Debug)]
pub struct Quantile(f64);

impl Quantile {
    /// The loss whose prediction has this share of the targets below it.
    ///
    /// # Errors
    /// Unless it is between 0 and 1.
    pub fn new(level: f64) -> Result<Self> {
        let problem =
            || Error::setting("quantile", format!("must be above 0 and below 1, not {level}"));
        (level > 0.0 && level < 1.0).then_some(Self(level)).ok_or_else(problem)
    }
}

impl Default for Quantile {
    fn default() -> Self {
        Self(0.5)
    }
}

impl Loss for Quantile {
    fn value(&self, target: f64, prediction: f64) -> f64 {
        OwnLoss::Pinball(self.0).value(target, prediction)
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
        let above = if prediction > target { 1.0 - self.0 } else { 0.0 };
        [if prediction < target { -self.0 } else { above }, 1.0]
    }

    fn name(&self) -> &str {
        "quantile"
    }

    fn parameter(&self) -> Option<f64> {
        Some(self.0)
    }

    fn start(&self, rows: &mut [Row]) -> f64 {
        quantile(rows, self.0).unwrap_or(0.0)
    }

    fn leaf(&self, rows: &mut [Row]) -> Option<f64> {
        quantile(rows, self.0)
    }
}

/// The absolute error, whose best prediction is the median.
#[derive(Clone, Copy, Debug, Default)]
pub struct AbsoluteError;

impl Loss for AbsoluteError {
    fn value(&self, target: f64, prediction: f64) -> f64 {
        (prediction - target).abs()
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
        [f64::from(prediction > target) - f64::from(prediction < target), 1.0]
    }

    fn name(&self) -> &str {
        "absolute-error"
    }

    fn start(&self, rows: &mut [Row]) -> f64 {
        quantile(rows, 0.5).unwrap_or(0.0)
    }

    fn leaf(&self, rows: &mut [Row]) -> Option<f64> {
        quantile(rows, 0.5)
    }
}

/// Half the squared error up to a distance δ, and growing linearly beyond, so that a wild target
/// pulls no harder than one at δ. By default δ is the distance from the median that nine tenths
/// of the other targets are within.
#[derive(Clone, Copy, Debug, Default)]
pub struct Huber(Option<f64>);

impl Huber {
    /// The loss with this δ.
    ///
    /// # Errors
    /// Unless it is finite and above 0.
    pub fn new(delta: f64) -> Result<Self> {
        let problem =
            || Error::setting("delta", format!("must be finite and above 0, not {delta}"));
        (delta > 0.0 && delta.is_finite()).then_some(Self(Some(delta))).ok_or_else(problem)
    }

    #[inline(always)]
    fn limited(&self, distance: f64) -> f64 {
        let delta = self.0.unwrap_or(f64::INFINITY);
        distance.max(-delta).min(delta)
    }
}

impl Loss for Huber {
    fn value(&self, target: f64, prediction: f64) -> f64 {
        OwnLoss::Huber(self.0.unwrap_or(f64::INFINITY)).value(target, prediction)
    }

    #[inline(always)]
    fn derivatives(&self, target: f64, prediction: f64) -> [f64; 2] {
        [self.limited(prediction - target), 1.0]
    }

    fn name(&self) -> &str {
        "huber"
    }

    fn parameter(&self) -> Option<f64> {
        self.0
    }

    fn prepare(&self, rows: &[Row]) -> Result<Option<AnyLoss>, String> {
        let mut rows = rows.to_vec();
        let median = self.start(&mut rows);
        rows.iter_mut().for_each(|row| row.target = (row.target - median).abs());
        rows.retain(|row| row.target > 0.0);
        Ok(Some(Self(self.0.or_else(|| quantile(&mut rows, 0.9))).into()))
    }

    fn start(&self, rows: &mut [Row]) -> f64 {
        quantile(rows, 0.5).unwrap_or(0.0)
    }

    /// One step from the median towards the best value, as Friedman proposed.
    fn leaf(&self, rows: &mut [Row]) -> Option<f64> {
        // Between two medians it takes the shortest step: in a leaf of two rows, one may be wild.
        let [lowest, highest] = quantiles(rows, 0.5)?;
        let (median, weight) =
            (lowest.max(0.0).min(highest), rows.iter().map(|row| row.weight).sum::<f64>());
        Some(
            median
                + rows
                    .iter()
                    .map(|row| row.weight * self.limited(row.target - median))
                    .sum::<f64>()
                    / weight,
        )
    }
}
