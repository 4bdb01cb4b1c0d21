//! The commonest numbers, such as `-12.345`, without a branch on their sign or length.
//!
//! Those branches cannot be predicted, and slow a general parser down. Up to 15 digits are an exact
//! `f64`, and so is their power of ten, so one division rounds correctly (Clinger, 1990). Every
//! other number is left to the library.

use wide::bytemuck::cast;
use wide::{i16x8, i32x4, u8x16};

const LANES: usize = 16;
/// By the place of the point: what the digits are divided by, once zeros have filled the lanes.
const DIVISORS: [f64; LANES] =
    [1e16, 1e15, 1e14, 1e13, 1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1];

/// The value and length of the digits, with any minus sign and point, that `window` starts with.
/// `None` if there are none, or they have a second point or take more than 15 bytes.
#[inline(always)]
pub(super) fn parse(window: &[u8; LANES + 1]) -> Option<(f64, usize)> {
    let [bytes, shifted] =
        [window.first_chunk()?, window.last_chunk()?].map(|it| u8x16::from_array(*it));
    let [digits, shifted] = [bytes, shifted].map(|bytes| bytes - u8x16::splat(b'0'));
    let is_digit = digits.min(u8x16::splat(9)).simd_eq(digits);
    let is_point = bytes.simd_eq(u8x16::splat(b'.'));
    let sign = u32::from(window[0] == b'-');
    let length = ((is_digit | is_point).to_bitmask() | sign).trailing_ones();
    let points = is_point.to_bitmask() & ((1 << length) - 1);
    let has_point = u32::from(points != 0);
    if length >= LANES as u32 || length == sign + has_point || points & points.wrapping_sub(1) != 0
    {
        return None;
    }
    let (point, length) = ((points | 1 << length).trailing_zeros() as usize, length as usize);
    // The sign becomes a zero, and the fraction closes up to the whole part.
    let closed = first_lanes(point).select(digits & is_digit, shifted);
    // The last lane is 0, so this is twice a number below 2⁵³, and still exact.
    let integer = join(closed & first_lanes(length - has_point as usize));
    // The sign goes in as a bit: a choice between two floats would be compiled to a branch.
    let divisor = f64::from_bits(DIVISORS[point].to_bits() | u64::from(sign) << 63);
    Some((integer as f64 / divisor, length))
}

/// The value of the first `length` bytes of `window`, if they are digits without a leading zero.
#[inline(always)]
pub(super) fn whole(window: &[u8; 8], length: usize) -> Option<u32> {
    const EACH: u64 = u64::MAX / 255;
    let unused = 8usize.wrapping_sub(length);
    let digits = (u64::from_le_bytes(*window) ^ (EACH * u64::from(b'0')))
        .wrapping_shl(8 * (unused % 8) as u32);
    let are_digits = (digits | digits.wrapping_add(6 * EACH)) & (0xF0 * EACH) == 0;
    let is_whole = are_digits & (unused < 8) & ((window[0] != b'0') | (length == 1));
    let join =
        |parts: u64, base: u64, bits: u32, mask: u64| (parts * base + (parts >> bits)) & mask;
    is_whole.then(|| {
        let fours =
            join(join(digits, 10, 8, 0x00FF_00FF_00FF_00FF), 100, 16, 0x0000_FFFF_0000_FFFF);
        join(fours, 10_000, 32, u32::MAX.into()) as u32
    })
}

/// A mask of the first `count` lanes.
#[inline]
fn first_lanes(count: usize) -> u8x16 {
    const EDGE: &[u8] = [[0xff; LANES], [0; LANES]].as_flattened();
    u8x16::from_array(EDGE[LANES - count..].first_chunk().copied().unwrap_or_default())
}

/// The number that has these digits. Each step joins neighbours.
#[inline]
fn join(digits: u8x16) -> i64 {
    let step = |parts: i16x8, base: i16| {
        parts.dot(i16x8::from_array([base, 1, base, 1, base, 1, base, 1]))
    };
    let narrow = |halves: [i32x4; 2]| i16x8::from_i32x8_saturate(cast(halves));
    let halves = [i16x8::from_u8x16_low(digits), i16x8::from_u8x16_high(digits)];
    let fours = step(narrow(halves.map(|half| step(half, 10))), 100);
    let [high, low, ..] = step(narrow([fours; 2]), 10_000).to_array();
    i64::from(high) * 100_000_000 + i64::from(low)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn only_up_to_eight_digits_without_a_leading_zero_are_whole(text in "[-./0-9:]?[0-9]{0,9}[./:é]?") {
            let number = text.parse::<u32>().ok().filter(|it| it.to_string() == text && text.len() <= 8);
            let found = whole(format!("{text},1234567").as_bytes().first_chunk().unwrap(), text.len());
            prop_assert_eq!(found, number);
        }

        #[test]
        fn a_number_has_the_standard_librarys_bits_unless_it_is_too_long(
            number in r"-?[0-9]{0,16}(\.[0-9]{0,12}){0,2}",
            rest in "[,/:e\né−][-.0-9é]{16}",
        ) {
            let text = format!("{number}{rest}");
            let found = parse(text.as_bytes().first_chunk().unwrap());
            let is_short = number.len() < LANES;
            let expected = number.parse::<f64>().ok().filter(|_| is_short);
            prop_assert_eq!(
                found.map(|(value, length)| (value.to_bits(), length)),
                expected.map(|value| (value.to_bits(), number.len()))
            );
        }
    }
}
