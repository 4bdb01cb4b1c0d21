//! The rank of a value among some rising thresholds: how many of them it is above.

use std::hint::select_unpredictable;

/// Writes that of each value, which for NaN is 0. The searches take their steps in turn, so that their waits overlap.
#[inline(always)]
pub(super) fn rank_each(thresholds: &[f64], values: &[f64], ranks: &mut [u32]) {
    const ABREAST: usize = 8;
    let Some(last) = thresholds.len().checked_sub(1) else { return ranks.fill(0) };
    for (ranks, values) in ranks.chunks_mut(ABREAST).zip(values.chunks(ABREAST)) {
        let padded = || std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0));
        let values: [f64; ABREAST] = values.first_chunk().copied().unwrap_or_else(padded);
        let (mut own, mut open) = ([0; ABREAST], last + 2);
        while open > 1 {
            let half = open / 2;
            for (rank, value) in own.iter_mut().zip(values) {
                *rank =
                    select_unpredictable(thresholds[*rank + half - 1] < value, *rank + half, *rank);
            }
            open -= half;
        }
        ranks.iter_mut().zip(own).for_each(|(rank, own)| *rank = own as u32);
    }
}
