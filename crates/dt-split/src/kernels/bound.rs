//! Bounds each cut's score by the variance that it explains, which costs far less to find.
//!
//! Where a side has weight w of W, and a lane sums to s of S, the cut explains
//! (s − w·S/W)² / (w·(W − w)) of the lane's variance. That is found in `f32`, from the upper halves
//! of the ticks, and each number that they cut short is moved to its safe side.

use super::Pair;
use super::isa::Isa;

/// The bounds that are found at a time. They are the bits of `f32`s, which compare as the
/// numbers do, or negative where there is no cut.
pub(crate) type Eight = [i32; 8];

/// The ticks in one unit of an upper half.
pub(crate) const UNIT: i64 = 1 << 32;

/// Less this, the upper half of an `f64` is the leading bits of an `f32` that is just above it.
const REBIAS: i32 = ((1023 - 127) << 20) - 1;

/// The cell of a [point](of_points) of pairs.
#[inline(always)]
pub(crate) fn cell_of([weight, lane]: Pair) -> Pair {
    [weight - (UNIT - 1), lane]
}

/// The bound that is nearest to a number.
#[inline(always)]
pub(crate) fn bits(bound: f64) -> i32 {
    (bound.max(0.0) as f32 + 0.0).to_bits() as i32
}

/// What bounds depend on besides their points, in units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gauge {
    /// W, rounded down; and the weights on the left that could be legal, rounded up.
    pub(crate) weight: i32,
    pub(crate) legal: [i32; 2],
    /// 1 if weights are rounded at all, and else 0.
    pub(crate) rounding: f32,
    /// S/W, and more than the error in s − w·S/W.
    pub(crate) mean: f32,
    pub(crate) slack: f32,
}

/// Writes each point's bound, and returns the highest. A point is w + [`UNIT`] − 1, and s or
/// else, for many `CLASSES`, the numerator as an `f64`. Its mark has the top bit if it is a cut.
#[inline]
pub(crate) fn of_points<const CLASSES: bool>(
    isa: Isa,
    (points, marks): (&[[Pair; 8]], &[[u32; 8]]),
    gauge: &Gauge,
    out: &mut [Eight],
) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::of_points::<CLASSES>(points, marks, gauge, out) };
    }
    let (Gauge { weight, legal: [least, most], rounding, mean, slack }, mut highest, _) =
        (*gauge, -1, isa);
    let (points, marks, out) =
        (points.as_flattened(), marks.as_flattened(), out.as_flattened_mut());
    let mut lanes = [0; 64];
    for ((out, points), marks) in out.chunks_mut(64).zip(points.chunks(64)).zip(marks.chunks(64)) {
        for ((left, lane), point) in out.iter_mut().zip(&mut lanes).zip(points) {
            [*left, *lane] = point.map(|ticks| (ticks >> 32) as i32);
        }
        for ((out, &lane), &mark) in out.iter_mut().zip(&lanes).zip(marks) {
            let left = *out;
            let sides = [left as f32 - rounding, weight.wrapping_sub(left).max(0) as f32];
            let excess = (lane as f32 - sides[0] * mean).abs() + slack;
            let numerator = if CLASSES {
                f32::from_bits((lane.wrapping_sub(REBIAS) as u32) << 3)
            } else {
                excess * excess
            };
            let is_cut = (left >= least) & (left <= most) & ((mark as i32) < 0);
            *out = (numerator / (sides[0] * sides[1])).to_bits() as i32 | -i32::from(!is_cut);
            highest = highest.max(*out);
        }
    }
    highest
}

/// A bit for each of up to 64 bounds that is at least `floor`.
#[inline]
pub(crate) fn reaching(isa: Isa, bounds: &[Eight], floor: i32) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::reaching(bounds, floor) };
    }
    let _ = isa;
    let reach = |it: &Eight| {
        (0..8).fold(0u32, |bits, lane| bits | -i32::from(it[lane] >= floor) as u32 & 1 << lane)
    };
    bounds.iter().rev().fold(0, |bits, it| bits << 8 | u64::from(reach(it)))
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Eight, Gauge, Pair, REBIAS};
    use crate::kernels::avx2::{from_words, top_bits, words};

    #[target_feature(enable = "avx2")]
    pub(super) fn of_points<const CLASSES: bool>(
        points: &[[Pair; 8]],
        marks: &[[u32; 8]],
        gauge: &Gauge,
        out: &mut [Eight],
    ) -> i32 {
        let [weight, least, most] =
            [gauge.weight, gauge.legal[0], gauge.legal[1]].map(|it| _mm256_set1_epi32(it));
        let [rounding, mean, slack, sign] =
            [gauge.rounding, gauge.mean, gauge.slack, -0.0].map(|it| _mm256_set1_ps(it));
        let mut highest = _mm256_set1_epi32(-1);
        for (out, (&points, marks)) in out.iter_mut().zip(points.iter().zip(marks)) {
            // SAFETY: both are 128 bytes, of which any pattern is valid.
            let [a, b, c, d] = unsafe { transmute::<[Pair; 8], [__m256; 4]>(points) };
            // This leaves the even points in one half of a vector, and the odd in the other.
            let (ab, cd) = (_mm256_shuffle_ps::<0xDD>(a, b), _mm256_shuffle_ps::<0xDD>(c, d));
            let (left, lane) = (
                _mm256_castps_si256(_mm256_shuffle_ps::<0x88>(ab, cd)),
                _mm256_shuffle_ps::<0xDD>(ab, cd),
            );
            let light = _mm256_sub_ps(_mm256_cvtepi32_ps(left), rounding);
            let right = _mm256_cvtepi32_ps(_mm256_max_epi32(
                _mm256_sub_epi32(weight, left),
                _mm256_setzero_si256(),
            ));
            let excess = _mm256_sub_ps(
                _mm256_cvtepi32_ps(_mm256_castps_si256(lane)),
                _mm256_mul_ps(light, mean),
            );
            let excess = _mm256_add_ps(_mm256_andnot_ps(sign, excess), slack);
            let numerator = if CLASSES {
                _mm256_castsi256_ps(_mm256_slli_epi32::<3>(_mm256_sub_epi32(
                    _mm256_castps_si256(lane),
                    _mm256_set1_epi32(REBIAS),
                )))
            } else {
                _mm256_mul_ps(excess, excess)
            };
            let bounds = _mm256_castps_si256(_mm256_div_ps(numerator, _mm256_mul_ps(light, right)));
            let illegal =
                _mm256_or_si256(_mm256_cmpgt_epi32(least, left), _mm256_cmpgt_epi32(left, most));
            let bounds = _mm256_permutevar8x32_epi32(
                _mm256_or_si256(bounds, illegal),
                from_words(&[0, 4, 1, 5, 2, 6, 3, 7]),
            );
            let bounds = _mm256_or_si256(
                bounds,
                _mm256_cmpgt_epi32(from_words(marks), _mm256_set1_epi32(-1)),
            );
            (*out, highest) =
                (words(bounds).map(u32::cast_signed), _mm256_max_epi32(highest, bounds));
        }
        words(highest).into_iter().fold(-1, |highest, it| highest.max(it as i32))
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn reaching(bounds: &[Eight], floor: i32) -> u64 {
        let reach = |it: &Eight| {
            _mm256_cmpgt_epi32(
                from_words(&it.map(i32::cast_unsigned)),
                _mm256_set1_epi32(floor - 1),
            )
        };
        bounds.iter().rev().fold(0, |bits, it| bits << 8 | u64::from(top_bits(reach(it))))
    }
}
