//! The short decimal that a threshold stands for.
//!
//! A model does not keep the training values next to a threshold, so any real rounding could pass
//! one of them. Only the error of binary arithmetic is taken off: the threshold between 0.1 and
//! 0.2 is 0.15000000000000002, or 0.15000000223517418 if they were 32-bit floats.

/// A decimal that is this many digits shorter, and yet within the error, is no coincidence.
const SAVED_DIGITS: usize = 4;
/// A longer decimal would not have come back from 32 bits as it was typed.
const SINGLE_DIGITS: usize = 7;
/// The last bit of a midpoint of two 32-bit floats is at least this share of its first.
const SINGLE_GRAIN: f64 = 1.0 / (1 << 27) as f64;
/// No greater power of ten is exact in 64 bits.
const GREATEST_EXACT_POWER: f64 = 1e22;

/// For a threshold that lies halfway between two training values.
pub(super) fn of_midpoint(threshold: f64) -> f64 {
    let error = error(threshold);
    let roundings = (1..=digits(threshold).saturating_sub(SAVED_DIGITS)).rev();
    let roundings = roundings.map(|digits| rounded(threshold, digits));
    // Arithmetic hits a number such as 1 or 2.5 exactly, so a near miss is another number.
    let is_exact =
        |short: f64| short.abs() <= GREATEST_EXACT_POWER && (short * 64.0).fract() == 0.0;
    match roundings.take_while(|short| (short - threshold).abs() <= error).last() {
        Some(short) if !is_exact(short) => short,
        _ => threshold,
    }
}

/// For a threshold that is a training value itself, perhaps in its 32-bit form.
pub(super) fn of_value(threshold: f64) -> f64 {
    let single = threshold as f32;
    let short = single.to_string().parse().unwrap_or(threshold);
    let most = digits(threshold).saturating_sub(SAVED_DIGITS).min(SINGLE_DIGITS);
    if f64::from(single) == threshold && digits(short) <= most { short } else { threshold }
}

/// How far binary arithmetic may have moved a threshold: by its last bit that is set, or by half
/// a step of a 32-bit float if it has so few bits that it came from those.
pub(super) fn error(threshold: f64) -> f64 {
    let bits = threshold.abs().to_bits();
    let first = f64::from_bits(bits & f64::INFINITY.to_bits());
    let last = threshold.abs() - f64::from_bits(bits & bits.wrapping_sub(1));
    if last >= first * SINGLE_GRAIN { first * f64::from(f32::EPSILON) / 2.0 } else { last }
}

/// The nearest number of so many significant digits.
pub(super) fn rounded(value: f64, digits: usize) -> f64 {
    let rounded = format!("{value:.*e}", digits - 1).parse().ok();
    rounded.filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value)
}

/// The significant digits that it takes to write a number exactly.
fn digits(value: f64) -> usize {
    format!("{value:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count()
}
