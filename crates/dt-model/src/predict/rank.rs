//! The rank of a value among some rising thresholds: how many of them it is above.
#![allow(unsafe_code)]

/// The values whose searches take their steps in turn, so that their waits overlap.
const ABREAST: usize = 256;

/// Writes that of each value, which for NaN is 0.
#[inline(always)]
pub fn rank_each(thresholds: &[f64], values: &[f64], ranks: &mut [u32]) {
    for (ranks, values) in ranks.chunks_mut(ABREAST).zip(values.chunks(ABREAST)) {
        ranks.fill(0);
        let mut open = thresholds.len() + 1;
        while open > 1 {
            let half = open / 2;
            for (rank, &value) in ranks.iter_mut().zip(values) {
                // SAFETY: a rank plus `open` is never more than at first, and `half` is less than `open`.
                let threshold = unsafe { *thresholds.get_unchecked(*rank as usize + half - 1) };
                *rank += u32::from(threshold < value).wrapping_neg() & half as u32;
            }
            open -= half;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rank_counts_the_thresholds_below_a_value() {
        let values = Vec::from_iter((-2..600).map(|it| f64::from(it) / 2.0).chain([f64::NAN]));
        for count in [0, 1, 2, 7, 254, 255, 256] {
            let (thresholds, mut ranks) =
                (Vec::from_iter((0..count).map(f64::from)), vec![9; values.len()]);
            super::rank_each(&thresholds, &values, &mut ranks);
            let below = |value| thresholds.iter().filter(|&it| it < value).count() as u32;
            assert_eq!(ranks, Vec::from_iter(values.iter().map(below)));
        }
    }
}
