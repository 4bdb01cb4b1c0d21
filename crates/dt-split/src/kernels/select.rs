//! Finds the rows whose bins are in a set. Few are.

use super::isa::{Isa, Level};

/// A set has room for this many bins.
pub(crate) const MOST_BINS: usize = 2048;
const WORDS: usize = MOST_BINS / 32;

/// A bit for each bin.
pub(crate) struct BinSet([u32; WORDS]);

impl BinSet {
    /// The bins whose entry in `list` passes the test.
    #[inline(always)]
    pub(crate) fn of<T: Copy>(list: &[T], test: impl Fn(T) -> bool) -> Self {
        let mut words = [0; WORDS];
        for (word, entries) in words.iter_mut().zip(list.chunks(32)) {
            for (bit, &entry) in entries.iter().enumerate() {
                *word |= u32::from(test(entry)) << bit;
            }
        }
        Self(words)
    }
}

/// Writes the positions of the `bins` that are in `set` to the front of `out`, and counts them.
pub(crate) fn positions(isa: Isa, bins: &[u32], set: &BinSet, out: &mut [u32]) -> usize {
    let out = &mut out[..bins.len()];
    match isa.level() {
        Level::Portable => portable(bins, set, out, 0, 0),
        // SAFETY: an `Isa` is one that the processor has.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { x86::avx2(bins, set, out) },
        // SAFETY: as above, and `out` is as long as `bins`.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => unsafe { x86::avx512(bins, set, out) },
    }
}

/// Goes on from position `start`, before which `count` were found.
fn portable(bins: &[u32], set: &BinSet, out: &mut [u32], start: usize, mut count: usize) -> usize {
    for (position, &bin) in bins.iter().enumerate().skip(start) {
        out[count] = position as u32;
        count += (set.0[bin as usize / 32 % WORDS] >> (bin % 32) & 1) as usize;
    }
    count
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{BinSet, WORDS, portable};

    /// Makes a bit for each of 32 rows, and then takes a step for each bit that is set.
    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub(super) fn avx2(bins: &[u32], set: &BinSet, out: &mut [u32]) -> usize {
        let (blocks, mut count) = (bins.as_chunks::<32>().0, 0);
        for (block, bins) in (0..).zip(blocks) {
            let mut found = 0;
            for (part, bins) in bins.as_chunks::<8>().0.iter().enumerate() {
                // SAFETY: the chunk is one vector long.
                let bins = unsafe { _mm256_loadu_si256(bins.as_ptr().cast()) };
                let last = _mm256_set1_epi32(WORDS as i32 - 1);
                let index = _mm256_and_si256(_mm256_srli_epi32::<5>(bins), last);
                // SAFETY: no index is beyond the last word.
                let words = unsafe { _mm256_i32gather_epi32::<4>(set.0.as_ptr().cast(), index) };
                let to_sign = _mm256_andnot_si256(bins, _mm256_set1_epi32(31));
                let signs = _mm256_castsi256_ps(_mm256_sllv_epi32(words, to_sign));
                found |= (_mm256_movemask_ps(signs) as u32) << (8 * part);
            }
            while found != 0 {
                out[count] = 32 * block + found.trailing_zeros();
                (count, found) = (count + 1, found & (found - 1));
            }
        }
        portable(bins, set, out, 32 * blocks.len(), count)
    }

    /// The set fits in four registers, and the positions are compressed without a branch.
    ///
    /// # Safety
    /// `out` must be as long as `bins`.
    #[target_feature(enable = "popcnt,avx512f")]
    pub(super) unsafe fn avx512(bins: &[u32], set: &BinSet, out: &mut [u32]) -> usize {
        // SAFETY: the set is four vectors long.
        let [a, b, c, d] = unsafe { std::mem::transmute::<[u32; WORDS], [__m512i; 4]>(set.0) };
        let mut positions = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        let (first, mut count) = (|lanes: usize| ((1u32 << lanes) - 1) as u16, 0);
        for bins in bins.chunks(16) {
            let present = first(bins.len());
            // SAFETY: the mask covers the chunk alone.
            let bins = unsafe { _mm512_maskz_loadu_epi32(present, bins.as_ptr().cast()) };
            let index = _mm512_srli_epi32::<5>(bins);
            let words = _mm512_mask_blend_epi32(
                _mm512_test_epi32_mask(index, _mm512_set1_epi32(32)),
                _mm512_permutex2var_epi32(a, index, b),
                _mm512_permutex2var_epi32(c, index, d),
            );
            let bits = _mm512_rolv_epi32(_mm512_set1_epi32(1), bins);
            let found = _mm512_mask_test_epi32_mask(present, words, bits);
            let (packed, more) =
                (_mm512_maskz_compress_epi32(found, positions), found.count_ones());
            // SAFETY: no more positions are written than there are bins.
            unsafe {
                _mm512_mask_storeu_epi32(
                    out.as_mut_ptr().add(count).cast(),
                    first(more as usize),
                    packed,
                );
            }
            count += more as usize;
            positions = _mm512_add_epi32(positions, _mm512_set1_epi32(16));
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use dt_core::random::Random;

    use super::*;

    #[test]
    fn every_instruction_set_finds_the_rows_that_a_filter_does() {
        let mut random = Random::new(1);
        for rows in 0..200 {
            let (count, share) = (1 + random.below(MOST_BINS), random.unit());
            let is_in: Vec<bool> = (0..count).map(|_| random.unit() < share).collect();
            let bins: Vec<u32> = (0..rows).map(|_| random.below(count) as u32).collect();
            let expected: Vec<u32> =
                (0..rows).filter(|&at| is_in[bins[at as usize] as usize]).collect();
            for (name, isa) in Isa::available() {
                let mut out = vec![0; bins.len()];
                let found = positions(isa, &bins, &BinSet::of(&is_in, |is_in| is_in), &mut out);
                assert_eq!(out[..found], expected, "{rows} rows on {name}");
            }
        }
    }
}
