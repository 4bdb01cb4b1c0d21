//! Fewer things to show, out of many that each have a weight.

use std::ops::Range;

/// The positions of the `most` greatest weights, in rising order. Of equals, the first are taken.
pub(crate) fn heaviest(weights: &[f64], most: usize) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..weights.len()).collect();
    positions.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
    positions.truncate(most);
    positions.sort_unstable();
    positions
}

/// Divides a list into `most` runs of about equal weight, or into its items if it has fewer.
pub(crate) fn even_runs(weights: &[f64], most: usize) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    let mut rest: f64 = weights.iter().sum();
    for later in (0..most.min(weights.len())).rev() {
        // Each run aims at its part of what is left, so one heavy item costs only one run.
        let aim = rest / (later + 1) as f64;
        let (mut end, mut sum) = (start + 1, weights[start]);
        while end + later < weights.len() && (later == 0 || sum + weights[end] / 2.0 <= aim) {
            sum += weights[end];
            end += 1;
        }
        runs.push(start..end);
        (start, rest) = (end, rest - sum);
    }
    runs
}
