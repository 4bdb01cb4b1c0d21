//! The rows that a round learns from, drawn so that each row can tell by itself.

use std::ops::Range;

use dt_core::internal::Random;
use rayon::prelude::*;

/// So many of all the training rows, without replacement.
#[derive(Clone, Debug)]
pub(crate) struct Draw {
    wanted: usize,
    rows: usize,
    /// The positions among them of the rows that are here.
    places: Vec<Range<usize>>,
}

impl Draw {
    pub(crate) fn new(share: Option<f64>, rows: usize, places: Vec<Range<usize>>) -> Self {
        Self { wanted: Self::count(share, rows), rows, places }
    }

    /// How many of so many `rows` a round draws.
    pub(crate) fn count(share: Option<f64>, rows: usize) -> usize {
        ((share.unwrap_or(1.0) * rows as f64).round() as usize).max(1)
    }

    /// Whether each row is drawn, unless all are. Those are drawn that a seeded permutation puts first.
    pub(super) fn take(&self, seed: u64) -> Option<Vec<bool>> {
        if self.wanted >= self.rows {
            return None;
        }
        let bits = self.rows.next_power_of_two().ilog2();
        let mut random = Random::new(!seed);
        let keys = [(); 4].map(|()| random.bits());
        // Each step maps the numbers of so many bits one to one. Repeated, it comes back among the rows.
        let step = |it: u64, key: &u64| {
            let it = it.wrapping_mul(key | 1).wrapping_add(key >> 32) & ((1 << bits) - 1);
            it ^ it >> bits.div_ceil(2)
        };
        let is_drawn = |place: usize| {
            let mut place = place as u64;
            loop {
                place = keys.iter().fold(place, step);
                if place < self.rows as u64 {
                    return place < self.wanted as u64;
                }
            }
        };
        let mut all = Vec::new();
        for places in self.places.iter().cloned() {
            all.par_extend(places.into_par_iter().with_min_len(1 << 14).map(is_drawn));
        }
        Some(all)
    }
}

#[cfg(test)]
mod tests {
    use super::Draw;

    #[test]
    fn each_round_draws_its_share_and_each_row_as_often() {
        for rows in [3, 10, 64, 1000] {
            let (draw, mut times) =
                (Draw::new(Some(0.3), rows, vec![0..1, 1..rows]), vec![0.0; rows]);
            for seed in 0..2000 {
                let drawn = draw.take(dt_core::internal::mix(1, seed)).unwrap();
                assert_eq!(drawn.iter().filter(|&&it| it).count(), draw.wanted);
                times.iter_mut().zip(drawn).for_each(|(times, it)| *times += f64::from(it));
            }
            let due = draw.wanted as f64 / rows as f64;
            assert!(times.iter().all(|it| (it / 2000.0 - due).abs() < 0.05), "{rows}");
        }
    }
}
