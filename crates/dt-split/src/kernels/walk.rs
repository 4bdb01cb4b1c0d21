//! Walks a scan, and writes the [point](super::bound::of_points) before each step.

use super::bound::UNIT;
use super::entry::NEW;
use super::isa::{Isa, vectorised};
use super::{Pair, add, by_position, read_ahead};
use crate::buffer::Buffer;

/// Room for the points of some steps, and for their marks: entries, or ranks with [`NEW`] if they
/// have rows.
pub(crate) type Points<'a> = (&'a mut [Pair], &'a mut [u32]);

/// For many classes or lanes, the numerator is Σ factor·(s − w·mean)², and some slack for its rounding.
#[derive(Debug, Default)]
pub(crate) struct Classes {
    pub(crate) factors: Buffer<f64>,
    pub(crate) means: Buffer<f64>,
    pub(crate) slack: f64,
}

#[inline(always)]
fn point(weight: i64, numerator: f64) -> Pair {
    [weight + (UNIT - 1), numerator.to_bits() as i64]
}

/// Walks some entries from the point `left`, and returns the point after them.
#[inline(always)]
pub(crate) fn list_of_pairs(entries: &[u32], addends: &[Pair], left: Pair, out: Points) -> Pair {
    let (addend, mut left) = (by_position(addends), left);
    for ((point, mark), &entry) in out.0.iter_mut().zip(out.1).zip(entries) {
        (*point, *mark) = (left, entry);
        add(&mut left, &addend(entry));
    }
    left
}

/// What some entries add up to.
#[inline(always)]
pub(crate) fn sum_of_pairs<const N: usize>(entries: &[u32; N], addends: &[Pair]) -> Pair {
    let (addend, mut sums) = (by_position(addends), [[0; 2]; 2]);
    entries.iter().enumerate().for_each(|(at, &entry)| add(&mut sums[at % 2], &addend(entry)));
    let [mut all, other] = sums;
    add(&mut all, &other);
    all
}

/// As [`list_of_pairs`], for some cells whose ranks start at `first`.
#[inline(always)]
pub(crate) fn histogram_of_pairs(cells: &[Pair], first: u32, mut left: Pair, out: Points) -> Pair {
    for (((point, mark), cell), rank) in out.0.iter_mut().zip(out.1).zip(cells).zip(first..) {
        (*point, *mark) = (left, rank | (NEW * u32::from(cell[0] != 0)));
        add(&mut left, cell);
    }
    left
}

/// The numerators add up to Σf·s² − 2w·Σf·m·s + w²·Σf·m², and an entry changes one term of each.
pub(crate) fn list_of_classes(
    entries: &[u32],
    addends: &[Pair],
    classes: &Classes,
    left: &mut [i64],
    out: Points,
) {
    let (factors, means) = (&classes.factors[..left.len()], &classes.means[..left.len()]);
    let (mut weight, mut squares, mut cross, mut constant) = (0, classes.slack, 0.0, 0.0);
    for ((&sum, factor), mean) in left.iter().zip(factors).zip(means) {
        weight += sum;
        squares += factor * sum as f64 * sum as f64;
        cross += factor * mean * sum as f64;
        constant += factor * mean * mean;
    }
    let (addend, (points, marks)) = (by_position(addends), out);
    for ((point, mark), &entry) in points.iter_mut().zip(marks).zip(entries) {
        (*point, *mark) = (addend(entry), entry);
    }
    let points = std::cell::Cell::from_mut(points).as_slice_of_cells();
    vectorised! {
        let (mut weight, mut squares, mut cross, constant) = (weight, squares, cross, constant);
        read_ahead::<4, _, _, _>((points, points), |point, _| point.get()[1] as usize, #[inline(always)] |label, place| {
            let ([own, _], before) = (place.get(), weight as f64);
            let numerator = squares - before * ((cross + cross) - before * constant);
            place.set(point(weight, numerator));
            let scaled = own as f64 * factors[label];
            squares += scaled * (2 * left[label] + own) as f64;
            cross += scaled * means[label];
            left[label] += own;
            weight += own;
        });
    }
}

/// Walks steps of any lanes from the cell `left`. `cells` has what each step adds to it.
#[inline(always)]
pub(crate) fn of_lanes<'a>(
    cells: impl Iterator<Item = &'a [i64]>,
    lanes: &Classes,
    left: &mut [i64],
    points: &mut [Pair],
) {
    /// The factors keep a numerator below 2⁶¹. Its terms are rounded up to the last bit of this,
    /// since a sum of whole numbers vectorises and one of floats does not.
    const ORIGIN: f64 = (3u64 << 61) as f64;
    const LAST_BIT: f64 = 1024.0;
    let (factors, means) = (&lanes.factors[..], &lanes.means[..]);
    vectorised! {
        for (place, cell) in points.iter_mut().zip(cells) {
            let (ticks, weight, mut bits) = (left[0], left[0] as f64, left.len() as i64);
            for (((sum, own), factor), mean) in left.iter_mut().zip(cell).zip(factors).zip(means) {
                let term = factor * (float(*sum) - weight * mean).powi(2);
                bits += (term + ORIGIN).to_bits().wrapping_sub(ORIGIN.to_bits()) as i64;
                *sum = sum.wrapping_add(*own);
            }
            *place = point(ticks, lanes.slack + bits as f64 * LAST_BIT);
        }
    }
}

/// A lane's sum, exactly, in steps that AVX2 has. Its ticks are multiples of 2¹¹ below 2⁶².
#[inline(always)]
fn float(ticks: i64) -> f64 {
    /// The last bit of this is worth 2¹¹.
    const ORIGIN: f64 = (3u64 << 62) as f64;
    const HALF: i64 = 1 << 62;
    let bits = ((1u64 << 63) as f64).to_bits() + (ticks.wrapping_add(HALF) as u64 >> 11);
    f64::from_bits(bits) - ORIGIN
}

pub(crate) fn histogram_of_classes(
    isa: Isa,
    cells: &[i64],
    first: u32,
    classes: &Classes,
    left: &mut [i64],
    out: Points,
) {
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        let walk = [avx2::walk::<0>, avx2::walk::<1>, avx2::walk::<2>, avx2::walk::<3>];
        // SAFETY: the processor has AVX2.
        return unsafe {
            walk.get(left.len() / 4).unwrap_or(&walk[0])(cells, first, classes, left, out)
        };
    }
    let (steps, mut weight, _) =
        (cells.chunks_exact(left.len()).zip(first..), left.iter().sum(), isa);
    for ((place, mark), (cell, rank)) in out.0.iter_mut().zip(out.1).zip(steps) {
        let own: i64 = cell.iter().sum();
        (*place, *mark) = (point(weight, 1.0), rank);
        if own != 0 {
            let lanes = left.iter().zip(classes.means.iter()).zip(classes.factors.iter());
            let terms = lanes
                .map(|((&sum, mean), factor)| (sum as f64 - weight as f64 * mean).powi(2) * factor);
            (*place, *mark) = (point(weight, terms.sum::<f64>() + classes.slack), rank | NEW);
            add(left, cell);
            weight += own;
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Classes, NEW, Points, point};

    /// With the `FOURS` of a cell known, the loop over them unrolls. 0 stands for any number.
    #[target_feature(enable = "avx2")]
    pub(super) fn walk<const FOURS: usize>(
        cells: &[i64],
        first: u32,
        classes: &Classes,
        left: &mut [i64],
        out: Points,
    ) {
        let (mut weight, fours) =
            (left.iter().sum::<i64>(), if FOURS > 0 { FOURS } else { left.len() / 4 });
        let [factors, means] =
            [&classes.factors, &classes.means].map(|it| &it.as_chunks::<4>().0[..fours]);
        let (left, cells) = (&mut left.as_chunks_mut::<4>().0[..fours], cells.as_chunks::<4>().0);
        let (top, steps) =
            (_mm256_set1_pd((1u64 << 63) as f64), cells.chunks_exact(fours).zip(first..));
        // No instruction casts them, but the last 11 bits of a weight are 0 on every grid.
        let float = |ticks| {
            _mm256_sub_pd(
                _mm256_or_pd(_mm256_castsi256_pd(_mm256_srli_epi64::<11>(ticks)), top),
                top,
            )
        };
        for ((place, mark), (cell, rank)) in out.0.iter_mut().zip(out.1).zip(steps) {
            let (before, mut terms, mut own) = (
                _mm256_set1_pd(weight as f64),
                _mm256_set1_pd(classes.slack),
                _mm256_setzero_si256(),
            );
            for four in 0..fours {
                // SAFETY: all are 32 bytes, of which any pattern is valid.
                unsafe {
                    let [sums, addends] =
                        transmute::<[[i64; 4]; 2], [__m256i; 2]>([left[four], cell[four]]);
                    let [factors, means] =
                        transmute::<[[f64; 4]; 2], [__m256d; 2]>([factors[four], means[four]]);
                    let excess = _mm256_sub_pd(float(sums), _mm256_mul_pd(before, means));
                    terms =
                        _mm256_add_pd(terms, _mm256_mul_pd(_mm256_mul_pd(excess, excess), factors));
                    own = _mm256_add_epi64(own, addends);
                    left[four] = transmute::<__m256i, [i64; 4]>(_mm256_add_epi64(sums, addends));
                }
            }
            let terms =
                _mm_add_pd(_mm256_castpd256_pd128(terms), _mm256_extractf128_pd::<1>(terms));
            let own =
                _mm_add_epi64(_mm256_castsi256_si128(own), _mm256_extracti128_si256::<1>(own));
            let own = _mm_cvtsi128_si64(_mm_add_epi64(own, _mm_unpackhi_epi64(own, own)));
            *place = point(weight, _mm_cvtsd_f64(_mm_add_sd(terms, _mm_unpackhi_pd(terms, terms))));
            (*mark, weight) = (rank | (NEW * u32::from(own != 0)), weight + own);
        }
    }
}
