//! The charge for a column of many levels, whose best subset always looks good.
//!
//! Among k levels of pure noise, a subset of n rows explains up to about (k − 2)/(n − 1) of the
//! variance. Other criteria have no such law, so under all of them the subset is judged by the
//! variance that it explains, and loses the same share of its score. For squared error, and for
//! Gini with two classes, that subtracts (k − 2)/(n − 1) of the node's impurity.

use crate::search::Context;

/// A column with more levels than this pays the charge.
pub(crate) const MOST_FREE_LEVELS: usize = 64;

/// The share of a subset's score that chance accounts for: 1 or more if it accounts for all.
/// `goes_left` tells the side of each of the node's rows, which have `levels` levels.
pub(super) fn share(at: &Context<'_>, levels: usize, goes_left: impl Fn(usize) -> bool) -> f64 {
    if levels <= 2 {
        return 0.0;
    }
    let node = at.node;
    let total: f64 = node.weights.iter().sum();
    let rows = || node.weights.iter().map(|weight| weight / total).enumerate();
    let left: f64 = rows().filter(|&(row, _)| goes_left(row)).map(|(_, weight)| weight).sum();
    // A row's weight within its side, which is negative on the right.
    let signed = |(row, weight): (usize, f64)| weight / (left - f64::from(!goes_left(row)));

    // Classes become a number: their place along the line from one side's shares to the other's.
    let mut places = vec![0.0; node.class_totals().len()];
    if !places.is_empty() {
        rows().for_each(|row| places[node.labels[row.0] as usize] += signed(row));
    }
    let number = |row: usize| match node.targets.get(row) {
        None => places[node.labels[row] as usize],
        // A median answers only to the side that a target is on.
        Some(&target) if at.criterion.predicts_medians() => {
            f64::from(target > node.value()) - f64::from(target < node.value())
        }
        Some(target) => target - node.mean(),
    };
    let mean: f64 = rows().map(|(row, weight)| weight * number(row)).sum();
    let deviation = |row: usize| number(row) - mean;
    let variance: f64 = rows().map(|(row, weight)| weight * deviation(row) * deviation(row)).sum();
    let apart: f64 = rows().map(|row| signed(row) * deviation(row.0)).sum();
    let explained = left * (1.0 - left) * apart * apart / variance;

    // Uneven weights are worth fewer rows (Kish), and more classes offer more lines to choose.
    let count = rows().map(|(_, weight)| weight * weight).sum::<f64>().recip();
    let choice = 1.0 + (places.len().saturating_sub(2) as f64 / levels as f64).sqrt();
    let by_chance = (levels - 2) as f64 * choice * choice / (count - 1.0);
    if explained > 0.0 && count > 1.0 { at.rules.level_charge * by_chance / explained } else { 1.0 }
}
