//! Seeded divisions of a table of counts, as if each observation were a row of its own.

use super::Fold;
use crate::random::Random;

pub(super) fn split(rows: &[usize], counts: &[f64], fraction: f64, seed: u64) -> Option<Fold> {
    deal(rows, counts, &[fraction, 1.0 - fraction], seed)?.into_iter().next()
}

pub(super) fn folds(rows: &[usize], counts: &[f64], folds: usize, seed: u64) -> Option<Vec<Fold>> {
    deal(rows, counts, &vec![1.0; folds], seed)
}

/// Gives each observation to a fold, by these `odds`. `None` if they are too few for each to get one.
fn deal(rows: &[usize], counts: &[f64], odds: &[f64], seed: u64) -> Option<Vec<Fold>> {
    let (mut random, mut left) = (Random::new(seed), counts.to_vec());
    let fold = |at: usize| {
        let chance = odds[at] / odds[at..].iter().sum::<f64>();
        let fold = Fold::of_parts(rows.iter().map(|&row| {
            let held = random.binomial(left[row], chance);
            left[row] -= held;
            (row, [held, counts[row]])
        }));
        (!fold.test().is_empty()).then_some(fold)
    };
    (0..odds.len()).map(fold).collect()
}
