//! Weighted sums of two columns that tell the targets apart: Fisher's discriminants of each pair.
//!
//! Where columns are strongly correlated, the target often lies in what one leaves of the other, which
//! a tree could only follow in many small steps.

use dt_core::Cross;

use crate::training::Training;

/// So many sums are taken, and one more for each score.
const SUMS: usize = 8;
/// The most sums that a column is in.
const MOST_USES: usize = 5;
/// A numeric target is cut into so many classes.
const SLICES: usize = 8;
/// Added to each column's variance within the classes, as a share of its whole variance.
const RIDGE: f64 = 1e-4;

/// The covariances of a pair: the first column's, that of both, and the second's.
type Covariances = [f64; 3];

/// The best sums of these columns, by some rows.
pub(super) fn best(
    training: &Training<'_>,
    columns: &[usize],
    rows: &[usize],
) -> Vec<([usize; 2], Cross)> {
    let classes = classes(training, rows);
    let of_column = |&column: &usize| {
        let all = training.columns[column].kept();
        let (values, deviation) = standardised(rows.iter().map(|&row| all[row]).collect());
        (class_means(&values, &classes), values, deviation)
    };
    let own = Vec::from_iter(columns.iter().map(of_column));
    let between = Vec::from_iter(own.iter().map(|it| mean_product(&it.0, &it.0)));
    let mut sums = Vec::new();
    for (a, b) in (0..own.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let between = [between[a], mean_product(&own[a].0, &own[b].0), between[b]];
        for (worth, factor) in of_pair(between, mean_product(&own[a].1, &own[b].1)) {
            // Four digits are enough, and keep the column's name short.
            let factor = format!("{:.3e}", factor * own[a].2 / own[b].2).parse();
            let factor = factor.ok().filter(|it: &f64| it.is_normal() && worth > 0.0);
            sums.extend(factor.map(|factor| (worth, [a, b], factor)));
        }
    }
    sums.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut uses = vec![0; own.len()];
    sums.retain(|(_, pair, _)| {
        let has_room = pair.iter().all(|&it| uses[it] < MOST_USES);
        pair.iter().for_each(|&it| uses[it] += usize::from(has_room));
        has_room
    });
    let sums = sums.into_iter().take(SUMS + training.start.len());
    sums.map(|(_, pair, factor)| (pair.map(|it| columns[it]), Cross::Sum(factor))).collect()
}

/// The two discriminants of standardised columns with this `correlation`: what each is worth, and its
/// factor on the second column. It is worth less the more it resembles either column.
fn of_pair(between: Covariances, correlation: f64) -> [(f64, f64); 2] {
    let [a, both, b] = between;
    let within: Covariances = [1.0 + RIDGE - a, correlation - both, 1.0 + RIDGE - b];
    // The ratios of the variance between the classes to that within them solve a quadratic.
    let square = within[0] * within[2] - within[1] * within[1];
    let half = (a * within[2] + b * within[0]) / 2.0 - both * within[1];
    let root = (half * half - square * (a * b - both * both)).max(0.0).sqrt();
    [half + root, half - root].map(|it| it / square).map(|ratio| {
        let factor = (ratio * within[0] - a) / (both - ratio * within[1]);
        let variance = 1.0 + factor * (2.0 * correlation + factor);
        let likeness = (1.0 + factor * correlation).abs().max((correlation + factor).abs());
        (libm::log1p(ratio) * (1.0 - likeness * likeness / variance), factor)
    })
}

/// Each row's class, or the slice of the targets that it is in.
fn classes(training: &Training<'_>, rows: &[usize]) -> Vec<usize> {
    let targets = || rows.iter().map(|&row| training.problem.net(row)[0]);
    if training.problem.data.target().classes().is_some() {
        return targets().map(|class| class as usize).collect();
    }
    let mut rising = Vec::from_iter(targets());
    rising.sort_unstable_by(f64::total_cmp);
    targets().map(|own| rising.partition_point(|&it| it < own) * SLICES / rows.len()).collect()
}

/// For each row, the mean value of its class.
fn class_means(values: &[f64], classes: &[usize]) -> Vec<f64> {
    let mut sums = vec![[0.0; 2]; classes.iter().max().map_or(0, |last| last + 1)];
    for (value, &class) in values.iter().zip(classes) {
        sums[class] = [sums[class][0] + value, sums[class][1] + 1.0];
    }
    classes.iter().map(|&class| sums[class][0] / sums[class][1]).collect()
}

/// Values with a mean of 0 and a variance of 1, where missing ones are 0; and their deviation before.
pub(super) fn standardised(mut values: Vec<f64>) -> (Vec<f64>, f64) {
    let known = || values.iter().filter(|it| it.is_finite());
    let mean = known().sum::<f64>() / known().count() as f64;
    values.iter_mut().for_each(|it| *it = if it.is_finite() { *it - mean } else { 0.0 });
    let deviation = mean_product(&values, &values).sqrt();
    values.iter_mut().for_each(|value| *value /= deviation);
    (values, deviation)
}

pub(super) fn mean_product(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>() / a.len() as f64
}
