//! The inner loops of boosting's search, on binned columns.

use super::isa::Isa;
use super::packing::{Packing, Ticks};
use super::{add, each, prefetch, read_ahead};
use crate::grid::Grid;

/// The cells of one histogram. A few more than a byte can number keep the first cells of many
/// columns from competing for one set of the cache.
pub const CELLS: usize = 264;
/// How many rows ahead the codes are asked for.
const AHEAD: usize = 32;

/// Adds some rows to the histograms of up to 32 columns. Their `codes` lie row by row, and end in
/// 8 spare bytes. `as_cell` makes a cell of an addend.
pub fn fill<const WORDS: usize, A: Copy, F: Fn(A) -> [i64; WORDS]>(
    rows: &[u32],
    codes: &[u8],
    (addends, as_cell): (&[A], F),
    histograms: &mut [[[i64; WORDS]; CELLS]],
) {
    let by_eights = [
        fill_by::<WORDS, 1, A, F>,
        fill_by::<WORDS, 2, A, F>,
        fill_by::<WORDS, 3, A, F>,
        fill_by::<WORDS, 4, A, F>,
    ];
    by_eights[(histograms.len() - 1) / 8](rows, codes, (addends, as_cell), histograms);
}

fn fill_by<const WORDS: usize, const EIGHTS: usize, A: Copy, F: Fn(A) -> [i64; WORDS]>(
    rows: &[u32],
    codes: &[u8],
    (addends, as_cell): (&[A], F),
    histograms: &mut [[[i64; WORDS]; CELLS]],
) {
    let (width, Some(&first)) = (histograms.len(), rows.first()) else { return };
    assert!(width.div_ceil(8) == EIGHTS);
    let read = |row: u32| {
        let own = codes[row as usize * width..][..8 * EIGHTS].as_chunks().0;
        (as_cell(addends[row as usize]), each::<_, EIGHTS>(|it| u64::from_le_bytes(own[it])))
    };
    let (mut next, last) = (read(first), rows.len() - 1);
    for at in 0..rows.len() {
        let later = rows[last.min(at + AHEAD)] as usize;
        prefetch(codes.as_ptr().wrapping_add(later * width));
        if EIGHTS > 1 {
            // A row may end in the next line of the cache.
            prefetch(codes.as_ptr().wrapping_add(later * width + 8 * EIGHTS - 1));
        }
        prefetch(addends.as_ptr().wrapping_add(later));
        // The next row is read before this one is written, as in `read_ahead`.
        let (addend, codes) = std::mem::replace(&mut next, read(rows[last.min(at + 1)]));
        for (eight, codes) in codes.into_iter().enumerate() {
            for (column, code) in (8 * eight..).zip(codes.to_le_bytes()) {
                if eight + 1 < EIGHTS || column < width {
                    // SAFETY: `column` is below `width`, by the assertion or the test.
                    let cell =
                        &mut unsafe { histograms.get_unchecked_mut(column) }[usize::from(code)];
                    let mut sum = *cell;
                    add(&mut sum, &addend);
                    *cell = sum;
                }
            }
        }
    }
}

/// Puts the rows that do not move first, and returns how many they are. Both sides keep their order.
#[inline(always)]
pub fn partition(rows: &mut [u32], moved: &mut [u32], moves: impl Fn(u32) -> bool) -> usize {
    assert!(moved.len() >= rows.len());
    let (count, start) = (rows.len(), moved.as_mut_ptr());
    let cells = std::cell::Cell::from_mut(rows).as_slice_of_cells();
    let (mut stayed, mut gone) = (0, 0);
    read_ahead::<8, _, _, _>(
        (cells, cells),
        |row, _| moves(row.get()),
        #[inline(always)]
        |moves, row| {
            // SAFETY: together they count the rows before this one.
            unsafe {
                start.add(gone).write(row.get());
                cells.get_unchecked(stayed).set(row.get());
            }
            (stayed, gone) = (stayed + usize::from(!moves), gone + usize::from(moves));
        },
    );
    rows[stayed..count].copy_from_slice(&moved[..gone]);
    stayed
}

/// What the worth of a cut depends on, in ticks.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub packing: Packing,
    pub total: Ticks,
    pub least: Ticks,
    pub l2: f32,
}

/// Writes Σ G²/(H + λ) over the sides of each cut, as the bits of an `f32`, or 0 if it is not
/// legal. Returns the highest. `start` plus one of the `sums` is the one-word cell on its left.
#[inline]
pub fn worths(
    isa: Isa,
    sums: &[[i64; 8]],
    start: i64,
    limits: &Limits,
    out: &mut [[u32; 8]],
) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::worths(sums, start, limits, out) };
    }
    let (Limits { packing, total, least, l2 }, _) = (*limits, isa);
    let worths = out.as_flattened_mut().iter_mut().zip(sums.as_flattened()).map(|(out, sum)| {
        let left = packing.unpack(&[sum.wrapping_add(start)], 0);
        let is_legal = [left, total - left]
            .iter()
            .all(|it| (it.rows >= least.rows) & (it.hessian >= least.hessian));
        let [[a, x], [b, y]] =
            [left, total - left].map(|it| [it.gradient as f32, it.hessian as f32 + l2]);
        *out = if is_legal { ((a * a * y + b * b * x) / (x * y)).to_bits() } else { 0 };
        *out
    });
    worths.fold(0, u32::max)
}

/// The same in full precision, for `sums` of two words that leave enough rows on either side.
#[inline(always)]
pub fn wide_worths(
    sums: &[[i64; 2]],
    start: Ticks,
    (limits, l2): (&Limits, f64),
    out: &mut [f64],
) -> f64 {
    let (Limits { packing, total, least, .. }, mut highest) = (*limits, 0);
    for (out, &[low, gradient]) in out.iter_mut().zip(sums) {
        let hessian = (low as u64 >> packing.count_bits) as i64;
        let left = Ticks { gradient, hessian, rows: 0 } + start;
        let worth = |side: Ticks| {
            let gradient = Grid::as_number(side.gradient);
            gradient * gradient / (Grid::as_number(side.hessian) + l2)
        };
        let right = total - left;
        let is_legal = (left.hessian >= least.hessian) & (right.hessian >= least.hessian);
        let bits = (worth(left) + worth(right)).to_bits() as i64 & -i64::from(is_legal);
        (*out, highest) = (f64::from_bits(bits as u64), highest.max(bits));
    }
    f64::from_bits(highest as u64)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::Limits;
    use crate::kernels::avx2::words;

    #[target_feature(enable = "avx2")]
    pub(super) fn worths(
        sums: &[[i64; 8]],
        start: i64,
        limits: &Limits,
        out: &mut [[u32; 8]],
    ) -> u32 {
        let (Limits { packing, total, least, l2 }, splat) =
            (*limits, |it: i64| _mm256_set1_epi32(it.min(i32::MAX.into()) as i32));
        let (count_bits, hessian_bits) = (packing.count_bits, packing.hessian_bits);
        let (start, l2, mut highest) = (_mm256_set1_epi64x(start), _mm256_set1_ps(l2), splat(0));
        let outside = |it, least, total| {
            _mm256_or_si256(
                _mm256_cmpgt_epi32(splat(least), it),
                _mm256_cmpgt_epi32(it, splat(total - least)),
            )
        };
        let low = |a, b| {
            _mm256_castps_si256(_mm256_shuffle_ps::<0x88>(
                _mm256_castsi256_ps(a),
                _mm256_castsi256_ps(b),
            ))
        };
        let high = |a, b| {
            _mm256_castps_si256(_mm256_shuffle_ps::<0xDD>(
                _mm256_castsi256_ps(a),
                _mm256_castsi256_ps(b),
            ))
        };
        let down = |it| _mm256_srlv_epi64(it, _mm256_set1_epi64x(count_bits.into()));
        for (out, &sums) in out.iter_mut().zip(sums) {
            // SAFETY: both are 64 bytes, of which any pattern is valid.
            let [first, second] = unsafe { std::mem::transmute::<[i64; 8], [__m256i; 2]>(sums) };
            let (first, second) = (_mm256_add_epi64(first, start), _mm256_add_epi64(second, start));
            let rows = _mm256_and_si256(low(first, second), splat((1 << count_bits) - 1));
            let hessian =
                _mm256_and_si256(low(down(first), down(second)), splat((1 << hessian_bits) - 1));
            let gradient = _mm256_srav_epi32(
                high(first, second),
                splat((count_bits + hessian_bits - 32).into()),
            );
            let (a, b) = (
                _mm256_cvtepi32_ps(gradient),
                _mm256_cvtepi32_ps(_mm256_sub_epi32(splat(total.gradient), gradient)),
            );
            let x = _mm256_add_ps(_mm256_cvtepi32_ps(hessian), l2);
            let y = _mm256_add_ps(
                _mm256_cvtepi32_ps(_mm256_sub_epi32(splat(total.hessian), hessian)),
                l2,
            );
            let both = _mm256_add_ps(
                _mm256_mul_ps(_mm256_mul_ps(a, a), y),
                _mm256_mul_ps(_mm256_mul_ps(b, b), x),
            );
            let illegal = _mm256_or_si256(
                outside(rows, least.rows, total.rows),
                outside(hessian, least.hessian, total.hessian),
            );
            let worths = _mm256_andnot_si256(
                illegal,
                _mm256_castps_si256(_mm256_div_ps(both, _mm256_mul_ps(x, y))),
            );
            // The shuffles left the middle two quarters in each other's place.
            (*out, highest) = (
                words(_mm256_permute4x64_epi64::<0xD8>(worths)),
                _mm256_max_epu32(highest, worths),
            );
        }
        words(highest).into_iter().fold(0, u32::max)
    }
}
