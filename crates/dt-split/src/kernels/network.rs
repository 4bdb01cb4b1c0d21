//! Makes the list of a few keys with Batcher's bitonic network, in which no branch depends on them.

use super::entry::{MISSING, NEW};
use super::isa::Isa;

/// The most keys, and the highest. A key and its position fit in one word.
pub(crate) const MOST_KEYS: u32 = 512;
pub(crate) const HIGHEST_KEY: u32 = i32::MAX as u32 / MOST_KEYS - 1;

/// Writes the entries of the first `count` keys, where a `missing` value has that key.
#[inline]
pub(crate) fn list(
    isa: Isa,
    keys: &[[u32; 8]],
    count: usize,
    missing: u32,
    entries: &mut [[u32; 8]],
) {
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::list(keys, count, missing, entries) };
    }
    let (words, mut before, _) = (&mut entries.as_flattened_mut()[..count], u32::MAX, isa);
    words
        .iter_mut()
        .zip(keys.as_flattened())
        .zip(0..)
        .for_each(|((word, key), at)| *word = key * MOST_KEYS + at);
    words.sort_unstable();
    for word in words {
        let key = *word / MOST_KEYS;
        *word = (*word % MOST_KEYS)
            | (NEW * u32::from(key != before))
            | (MISSING * u32::from(key == missing));
        before = key;
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{MISSING, MOST_KEYS, NEW};
    use crate::kernels::avx2::{from_words, words};

    const BITS: i32 = MOST_KEYS.ilog2() as i32;

    /// Puts each lane in order with the same lane of `others`. The `UPPER` lanes get the higher.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn exchange<const UPPER: i32>(own: __m256i, others: __m256i) -> __m256i {
        _mm256_blend_epi32::<UPPER>(_mm256_min_epi32(own, others), _mm256_max_epi32(own, others))
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn list(keys: &[[u32; 8]], count: usize, missing: u32, entries: &mut [[u32; 8]]) {
        let splat = |word: u32| _mm256_set1_epi32(word as i32);
        let pick = |it, lanes: [u32; 8]| _mm256_permutevar8x32_epi32(it, from_words(&lanes));
        let reversed = |it| pick(it, [7, 6, 5, 4, 3, 2, 1, 0]);
        let pairs = |it| exchange::<0xAA>(it, _mm256_shuffle_epi32::<0xB1>(it));
        let fours = |it| pairs(exchange::<0xCC>(it, _mm256_shuffle_epi32::<0x4E>(it)));
        let mut positions = from_words(&[0, 1, 2, 3, 4, 5, 6, 7]);
        for (out, keys) in entries.iter_mut().zip(keys) {
            let beyond =
                _mm256_srli_epi32::<1>(_mm256_cmpgt_epi32(positions, splat(count as u32 - 1)));
            let own = _mm256_or_si256(_mm256_slli_epi32::<BITS>(from_words(keys)), positions);
            let it = pairs(_mm256_max_epi32(own, beyond));
            let it = pairs(exchange::<0xCC>(it, _mm256_shuffle_epi32::<0x1B>(it)));
            (*out, positions) = (
                words(fours(exchange::<0xF0>(it, reversed(it)))),
                _mm256_add_epi32(positions, splat(8)),
            );
        }
        // Sorted runs of this many vectors are merged in pairs. Those past the end would be highest.
        let (vectors, mut run) = (entries.len(), 1);
        while run < vectors {
            let mut bit = run;
            while bit > 0 {
                let mut upper = bit;
                while upper < vectors {
                    let lower = upper ^ if bit == run { 2 * run - 1 } else { bit };
                    let turn = |it| if bit == run { reversed(it) } else { it };
                    let (low, high) =
                        (from_words(&entries[lower]), turn(from_words(&entries[upper])));
                    entries[lower] = words(_mm256_min_epi32(low, high));
                    entries[upper] = words(turn(_mm256_max_epi32(low, high)));
                    upper = (upper + 1) | bit;
                }
                bit /= 2;
            }
            for (own, it) in entries.iter_mut().map(|own| (from_words(own), own)) {
                *it = words(fours(exchange::<0xF0>(own, _mm256_permute2x128_si256::<1>(own, own))));
            }
            run *= 2;
        }
        let mut earlier = splat(u32::MAX);
        for (own, out) in entries.iter_mut().map(|own| (from_words(own), own)) {
            let keys = _mm256_srli_epi32::<BITS>(own);
            let shifted = pick(keys, [7, 0, 1, 2, 3, 4, 5, 6]);
            let before = _mm256_blend_epi32::<1>(shifted, std::mem::replace(&mut earlier, shifted));
            let is_new = _mm256_andnot_si256(_mm256_cmpeq_epi32(keys, before), splat(NEW));
            let is_missing =
                _mm256_and_si256(_mm256_cmpeq_epi32(keys, splat(missing)), splat(MISSING));
            *out = words(_mm256_or_si256(
                _mm256_and_si256(own, splat(MOST_KEYS - 1)),
                _mm256_or_si256(is_new, is_missing),
            ));
        }
    }
}
