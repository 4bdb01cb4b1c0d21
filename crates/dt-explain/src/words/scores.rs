//! Scores and weights as tables show them.

use dt_model::Metric;

use super::decimals_for;

/// Nearer than this to 0 or 1, a score differs from it only by rounding.
const ROUNDING: f64 = 1e-10;

/// A share, or bits: a number whose natural size is about 1. It gets four decimals, or as many as
/// show two digits of its distance from 0 or 1.
pub fn fixed(number: f64) -> String {
    let distance = number.abs().min((1.0 - number).abs());
    match number.abs() {
        ..ROUNDING => "0.0000".into(),
        ..1e6 if distance < ROUNDING => format!("{number:.4}"),
        ..1e6 => format!("{number:.*}", decimals_for(distance).max(4)),
        _ => super::number(number),
    }
}

/// As [`fixed`], with a dash for a number that is not defined.
pub(crate) fn fixed_or_dash(number: Option<f64>) -> String {
    number.map_or_else(|| "-".into(), fixed)
}

/// A weight of rows. It is usually a whole count, which keeps all its digits.
pub fn weight(weight: f64) -> String {
    if weight.fract() == 0.0 && weight < 1e15 { weight.to_string() } else { super::number(weight) }
}

/// A metric's value. Errors are in the target's unit, so they have any size.
pub fn metric_value(metric: Metric, value: f64) -> String {
    match metric {
        Metric::MeanSquaredError
        | Metric::RootMeanSquaredError
        | Metric::MeanAbsoluteError
        | Metric::Deviance
        | Metric::Pinball
        | Metric::Huber => super::number(value),
        _ => fixed(value),
    }
}
