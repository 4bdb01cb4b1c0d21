//! Seeded divisions of single rows, which keep each class's share.

use super::Fold;
use crate::random::Random;

pub(super) fn split(rows: &[usize], classes: &[u32], fraction: f64, seed: u64) -> Fold {
    let count = rows.len();
    let held = ((fraction * count as f64).round() as usize).clamp(1, count - 1);
    // Evenly spaced picks give every class its share, to within one row.
    let (mut test, mut due) = (Vec::new(), count / 2);
    for row in shuffled_within_classes(rows, classes, seed) {
        due += held;
        test.extend((due >= count).then_some(row));
        due %= count;
    }
    Fold::new(test, Vec::new())
}

pub(super) fn folds(rows: &[usize], classes: &[u32], folds: usize, seed: u64) -> Vec<Fold> {
    let order = shuffled_within_classes(rows, classes, seed);
    let test = |fold: usize| order[fold..].iter().step_by(folds).copied().collect();
    (0..folds).map(|fold| Fold::new(test(fold), Vec::new())).collect()
}

fn shuffled_within_classes(rows: &[usize], classes: &[u32], seed: u64) -> Vec<usize> {
    let mut order = rows.to_vec();
    Random::new(seed).shuffle(&mut order);
    order.sort_by_key(|&row| classes.get(row));
    order
}
