//! How numbers are written for people.

use dt_explain::internal::decimals_for;
pub(crate) use dt_explain::internal::{counted, number as significant};

/// Nearer than this to 0 or 1, a score differs from it only by rounding.
const ROUNDING: f64 = 1e-10;

/// A share, or bits: a number whose natural size is about 1. It gets four decimals, or as many as
/// show two digits of its distance from 0 or 1.
pub(crate) fn fixed(number: f64) -> String {
    let distance = number.abs().min((1.0 - number).abs());
    match number.abs() {
        ..ROUNDING => "0.0000".into(),
        ..1e6 if distance < ROUNDING => format!("{number:.4}"),
        ..1e6 => format!("{number:.*}", decimals_for(distance).max(4)),
        _ => significant(number),
    }
}

/// As [`fixed`], with a dash for a number that is not defined.
pub(crate) fn fixed_or_dash(number: Option<f64>) -> String {
    number.map_or_else(|| "-".into(), fixed)
}

/// A weight of rows. It is usually a whole count, which keeps all its digits.
pub(crate) fn weight(weight: f64) -> String {
    if weight.fract() == 0.0 && weight < 1e15 { weight.to_string() } else { significant(weight) }
}
