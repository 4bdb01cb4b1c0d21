//! Divisions that test on later rows only. `times` has the rows of each time, from the earliest.

use super::Fold;

pub(super) fn split(times: &[Vec<usize>], fraction: f64) -> Fold {
    let first = nearest_cut(&rows_before(times), 1.0 - fraction).clamp(1, times.len() - 1);
    Fold::new(times[first..].concat(), Vec::new())
}

pub(super) fn folds(times: &[Vec<usize>], folds: usize) -> Vec<Fold> {
    let (periods, before) = (folds.min(times.len() - 1) + 1, rows_before(times));
    let mut cuts = vec![0];
    for period in 1..=periods {
        let even = nearest_cut(&before, period as f64 / periods as f64);
        // Every period needs a time of its own.
        cuts.push(even.clamp(cuts[period - 1] + 1, times.len() - (periods - period)));
    }
    let fold =
        |cuts: &[usize]| Fold::new(times[cuts[0]..cuts[1]].concat(), times[cuts[1]..].concat());
    cuts[1..].windows(2).map(fold).collect()
}

/// The number of rows before each time, and then that of all.
fn rows_before(times: &[Vec<usize>]) -> Vec<f64> {
    let mut before = vec![0.0];
    times.iter().enumerate().for_each(|(at, rows)| before.push(before[at] + rows.len() as f64));
    before
}

/// The time that has most nearly this share of the rows before it.
fn nearest_cut(before: &[f64], share: f64) -> usize {
    let wanted = share * before[before.len() - 1];
    let above = before.partition_point(|&rows| rows < wanted).clamp(1, before.len() - 1);
    above - usize::from(wanted - before[above - 1] < before[above] - wanted)
}
