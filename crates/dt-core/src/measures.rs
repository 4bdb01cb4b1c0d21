//! The textbook measures of impurity, as plain functions.
//!
//! A set of rows is given by the weight, or count, of each class in it, and a split by one such
//! list for each branch. Logarithms are base 2. A set without weight measures 0.
//!
//! ```
//! use dt_core::measures::{entropy, gain, gain_ratio};
//!
//! // Of 15 loans, 6 were refused and 9 granted. All 6 applicants with a house got theirs.
//! let by_house = [[6.0, 3.0], [0.0, 6.0]];
//! assert!((entropy(&[6.0, 9.0]) - 0.971).abs() < 1e-3);
//! assert!((gain(&by_house) - 0.420).abs() < 1e-3);
//! assert!((gain_ratio(&by_house) - 0.433).abs() < 1e-3);
//! ```

use crate::SplitCriterion;
use crate::criterion::{Entropy, Gini, SquaredError, Sums};
use crate::internal::TIE_MARGIN;

/// H(D): the bits that it takes to name a row's class.
pub fn entropy(classes: &[f64]) -> f64 {
    impurity(&Entropy::new(), classes)
}

/// 1 − Σp²: the chance that two random rows differ in class.
pub fn gini(classes: &[f64]) -> f64 {
    impurity(&Gini, classes)
}

/// H(D|A): the weighted mean of the branches' entropies.
pub fn conditional_entropy(branches: &[impl AsRef<[f64]>]) -> f64 {
    remaining(entropy, branches)
}

/// The information gain, H(D) − H(D|A).
pub fn gain(branches: &[impl AsRef<[f64]>]) -> f64 {
    decrease(entropy, branches)
}

/// The entropy of the branches' sizes.
pub fn split_information(branches: &[impl AsRef<[f64]>]) -> f64 {
    entropy(&sizes(branches))
}

/// The gain over the split information, or 0 where that is 0.
pub fn gain_ratio(branches: &[impl AsRef<[f64]>]) -> f64 {
    let information = split_information(branches);
    if information > 0.0 { gain(branches) / information } else { 0.0 }
}

/// The Gini impurity of all the rows, less the weighted mean of the branches'.
pub fn gini_decrease(branches: &[impl AsRef<[f64]>]) -> f64 {
    decrease(gini, branches)
}

/// The mean squared distance of the values from their mean.
pub fn variance(values: &[f64]) -> f64 {
    weighted_variance(values.iter().map(|&value| (value, 1.0)))
}

/// The [`variance`] of `(value, weight)` pairs.
#[doc(hidden)]
pub fn weighted_variance(rows: impl IntoIterator<Item = (f64, f64), IntoIter: Clone>) -> f64 {
    let rows = rows.into_iter().filter(|&(_, weight)| weight != 0.0);
    let Some((first, _)) = rows.clone().next() else { return 0.0 };
    let total: f64 = rows.clone().map(|(_, weight)| weight).sum();
    // Measured from the first value, equal values have a mean that is exactly theirs.
    let offsets = rows.clone().map(|(value, weight)| (value - first) * (weight / total));
    let mean = first + offsets.sum::<f64>();
    let moments = rows.fold([0.0; 2], |[sum, squares], (value, weight)| {
        let (distance, share) = (value - mean, weight / total);
        [sum + share * distance, squares + share * distance * distance]
    });
    SquaredError.impurity(Sums::new(1.0, &moments))
}

fn impurity(criterion: &impl SplitCriterion, classes: &[f64]) -> f64 {
    let total: f64 = classes.iter().sum();
    if total == 0.0 { 0.0 } else { criterion.impurity(Sums::new(total, classes)).abs() }
}

pub(crate) fn sizes(branches: &[impl AsRef<[f64]>]) -> Vec<f64> {
    branches.iter().map(|branch| branch.as_ref().iter().sum()).collect()
}

fn remaining(measure: fn(&[f64]) -> f64, branches: &[impl AsRef<[f64]>]) -> f64 {
    let sizes = sizes(branches);
    let total: f64 = sizes.iter().sum();
    let parts = branches.iter().zip(sizes).map(|(branch, size)| size * measure(branch.as_ref()));
    if total == 0.0 { 0.0 } else { parts.sum::<f64>() / total }
}

fn decrease(measure: fn(&[f64]) -> f64, branches: &[impl AsRef<[f64]>]) -> f64 {
    let mut classes = Vec::new();
    for branch in branches.iter().map(AsRef::as_ref) {
        classes.resize(classes.len().max(branch.len()), 0.0);
        classes.iter_mut().zip(branch).for_each(|(total, weight)| *total += weight);
    }
    decrease_from(&classes, measure, branches)
}

pub(crate) fn decrease_from(
    classes: &[f64],
    measure: fn(&[f64]) -> f64,
    branches: &[impl AsRef<[f64]>],
) -> f64 {
    let before = measure(classes);
    let decrease = before - remaining(measure, branches);
    if decrease <= TIE_MARGIN * before { 0.0 } else { decrease }
}
