//! A logarithm without branches or calls, so that a loop over cuts can take several at once.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// The terms of the series that reach the last digit.
const TERMS: usize = 11;
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// log₂ of a positive, normal number, to within a few units in the last place.
#[inline(always)]
pub(super) fn log2(number: f64) -> f64 {
    // The number is 2^exponent × m, with m between √½ and √2.
    let (one, low) = (1f64.to_bits(), FRAC_1_SQRT_2.to_bits());
    let shifted = number.to_bits().wrapping_add(one - low);
    let m = f64::from_bits(low + shifted % (1 << FRACTION_BITS));
    // A whole number in the low bits of 2⁵² is cheaper to convert than by a cast.
    let whole = (1u64 << FRACTION_BITS) as f64;
    let exponent = f64::from_bits(whole.to_bits() | shifted >> FRACTION_BITS) - (whole + 1023.0);

    // ln m = 2 (s + s³/3 + s⁵/5 + …)
    let s = (m - 1.0) / (m + 1.0);
    let mut series = 0.0;
    for term in (0..TERMS).rev() {
        series = series * (s * s) + 2.0 * LOG2_E / (2 * term + 1) as f64;
    }
    exponent + s * series
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn it_agrees_with_the_library_and_is_exact_on_powers_of_two() {
        let mut random = Random::new(1);
        for exponent in -1000..1000 {
            let power = 2f64.powi(exponent);
            assert_eq!(log2(power), f64::from(exponent));
            for number in [power * (1.0 + random.unit()), random.unit(), 1.0 - random.unit() * 1e-9]
            {
                let expected = libm::log2(number);
                assert!((log2(number) - expected).abs() <= 4.0 * f64::EPSILON * expected.abs());
            }
        }
    }
}
