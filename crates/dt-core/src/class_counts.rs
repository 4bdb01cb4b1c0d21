use std::collections::BTreeMap;

use crate::measures::{decrease_from, entropy, gini, sizes};

/// A split of a table's rows. It holds only the pairs of branch and class that occur, so that
/// nothing is categories × classes. Its decreases are those among the rows that have a branch,
/// times their share.
#[derive(Debug)]
#[doc(hidden)]
pub struct ClassCounts {
    /// For each branch, the weights of the classes that it has.
    branches: Vec<Vec<f64>>,
    /// The weight of each class in all the branches.
    classes: Vec<f64>,
    /// The weight of the rows without a branch.
    missing: f64,
}

impl ClassCounts {
    /// From each row's branch, class and weight. Branches may be numbered in any way.
    pub fn new(rows: impl Iterator<Item = (Option<u64>, u32, f64)>) -> Self {
        let (mut cells, mut missing) = (BTreeMap::<u64, BTreeMap<u32, f64>>::new(), 0.0);
        for (branch, class, weight) in rows {
            match branch {
                Some(branch) => {
                    *cells.entry(branch).or_default().entry(class).or_default() += weight
                }
                None => missing += weight,
            }
        }
        let mut classes = BTreeMap::<u32, f64>::new();
        for (&class, weight) in cells.values().flatten() {
            *classes.entry(class).or_default() += weight;
        }
        let branches = cells.into_values().map(|branch| branch.into_values().collect()).collect();
        Self { branches, classes: classes.into_values().collect(), missing }
    }

    pub fn gain(&self) -> f64 {
        self.decrease(entropy)
    }

    pub fn gini_decrease(&self) -> f64 {
        self.decrease(gini)
    }

    /// The rows without a branch count as one more.
    pub fn split_information(&self) -> f64 {
        entropy(&[sizes(&self.branches), vec![self.missing]].concat())
    }

    fn decrease(&self, measure: fn(&[f64]) -> f64) -> f64 {
        let known: f64 = self.classes.iter().sum();
        let share = if known > 0.0 { known / (known + self.missing) } else { 0.0 };
        share * decrease_from(&self.classes, measure, &self.branches)
    }
}
