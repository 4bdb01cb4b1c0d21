use super::{Metric, OwnLoss, Scored};
use crate::measures::weighted_variance;

/// One row of a numeric target.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// Its target.
    pub truth: f64,
    /// Its prediction.
    pub predicted: f64,
    /// How much it counts.
    pub weight: f64,
}

/// `outcomes` must not be empty.
pub(super) fn scores(mut outcomes: Vec<Outcome>, own: Option<OwnLoss>) -> Vec<Scored> {
    outcomes.sort_by(|a, b| a.truth.total_cmp(&b.truth));
    let own = own.filter(|&loss| loss != OwnLoss::Absolute).and_then(|it| it.score(&outcomes));

    // Scaling by a power of two loses nothing, and keeps squares of 1e200 or 1e-200 in range.
    let magnitudes = outcomes.iter().map(|row| row.truth.abs().max(row.predicted.abs()));
    let (_, exponent) = libm::frexp(magnitudes.fold(0.0, f64::max));
    for row in &mut outcomes {
        row.truth = libm::scalbn(row.truth, -exponent);
        row.predicted = libm::scalbn(row.predicted, -exponent);
    }
    let squared = mean(&outcomes, |row| (row.truth - row.predicted) * (row.truth - row.predicted));
    let absolute = mean(&outcomes, |row| (row.truth - row.predicted).abs());
    let variance = weighted_variance(outcomes.iter().map(|row| (row.truth, row.weight)));
    let median = quantile(&outcomes, 0.5);
    let deviation = mean(&outcomes, |row| (row.truth - median).abs());

    let r2 =
        |error: f64| if variance > 0.0 { 1.0 - error / variance } else { (error == 0.0).into() };
    let unscaled = |metric, value, baseline, power: i32| {
        let unscale = |number| libm::scalbn(number, power * exponent);
        Scored::new(metric, unscale(value), unscale(baseline))
    };
    let usual = [
        Scored::new(Metric::R2, r2(squared), r2(variance)),
        unscaled(Metric::RootMeanSquaredError, squared.sqrt(), variance.sqrt(), 1),
        unscaled(Metric::MeanAbsoluteError, absolute, deviation, 1),
        unscaled(Metric::MeanSquaredError, squared, variance, 2),
    ];
    usual.into_iter().chain(own).collect()
}

pub(super) fn mean(outcomes: &[Outcome], of: impl Fn(&Outcome) -> f64) -> f64 {
    outcomes.iter().map(|row| row.weight * of(row)).sum::<f64>()
        / outcomes.iter().map(|row| row.weight).sum::<f64>()
}

pub(super) fn quantile(sorted: &[Outcome], level: f64) -> f64 {
    weighted_quantile(sorted.iter().map(|row| (row.truth, row.weight)), level)
}

/// Of rising values with their weights, the least that has this share of the weight at or below it.
pub fn weighted_quantile(mut sorted: impl Iterator<Item = (f64, f64)> + Clone, level: f64) -> f64 {
    let (wanted, mut below) = (level * sorted.clone().map(|row| row.1).sum::<f64>(), 0.0);
    let reached = sorted.find(|row| {
        below += row.1;
        below >= wanted
    });
    reached.map_or(f64::NAN, |row| row.0)
}
