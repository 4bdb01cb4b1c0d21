//! How numbers are written for people.

pub(crate) use dt_explain::{counted, number as significant};

/// A share, or bits: a number whose natural size is about 1.
pub(crate) fn fixed(number: f64) -> String {
    match number.abs() {
        ..5e-5 => "0.0000".into(),
        ..1e6 => format!("{number:.4}"),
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
