//! What is counted over all the rows that have weight, because a sample could miss it.

use std::collections::BTreeMap;

use dt_core::{Column, Dataset};
use dt_split::internal::vectorised;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// It is the same however the rows are divided.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census {
    /// How many there are.
    pub rows: usize,
    /// The rows of each class, by its name.
    classes: BTreeMap<String, usize>,
    /// The lowest and the highest.
    pub(crate) weights: [f64; 2],
    pub(crate) targets: [f64; 2],
    /// For each given column.
    pub missing: Vec<usize>,
    pub(crate) nonzero: Vec<usize>,
}

impl Census {
    /// That of some rows.
    pub fn of(data: &Dataset) -> Self {
        let (weights, rows) = (data.weights().unwrap_or_default(), data.weighted_rows());
        let (are_all, counts) = (rows == data.rows(), |row: usize| data.weight(row) > 0.0);
        let of_column = |column: &Column| {
            let count = |values: &[f64]| {
                let add = |(missing, nonzero), it: &f64| {
                    (missing + usize::from(it.is_nan()), nonzero + usize::from(*it != 0.0))
                };
                vectorised!(values.iter().fold((0, 0), add))
            };
            let counted = column.kept().entries().filter(|it| counts(it.0 as usize)).map(|it| it.1);
            let (missing, nonzero) = if are_all {
                count(column.kept().stored())
            } else {
                count(&Vec::from_iter(counted))
            };
            // A category's code depends on its batch.
            (missing, if column.field().levels().is_some() { rows } else { nonzero })
        };
        let given = &data.table().columns()[..data.schema().width()];
        let (missing, nonzero) = given.par_iter().map(of_column).unzip();
        let (target, mut sizes) = (data.target(), vec![0; data.schema().class_count()]);
        let codes = target.codes().iter().enumerate().filter(|it| counts(it.0));
        codes.for_each(|(_, &class)| sizes[class as usize] += 1);
        let labels = target
            .classes()
            .iter()
            .flat_map(|it| it.labels())
            .map(ToString::to_string)
            .collect::<Vec<_>>();
        let numbers = target.amounts().iter().enumerate().filter(|it| counts(it.0));
        Self {
            rows,
            classes: labels.into_iter().zip(sizes).collect(),
            weights: range(weights.iter().copied().filter(|&it| it > 0.0)).unwrap_or([1.0; 2]),
            targets: range(numbers.map(|it| *it.1)).unwrap_or_default(),
            missing,
            nonzero,
        }
    }

    /// Adds that of other rows.
    pub fn add(&mut self, other: Self) {
        if self.rows == 0 || other.rows == 0 {
            *self = if self.rows == 0 { other } else { std::mem::take(self) };
            return;
        }
        self.rows += other.rows;
        other
            .classes
            .into_iter()
            .for_each(|(name, it)| *self.classes.entry(name).or_default() += it);
        for (own, other) in [(&mut self.weights, other.weights), (&mut self.targets, other.targets)]
        {
            *own = [own[0].min(other[0]), own[1].max(other[1])];
        }
        for (own, other) in [(&mut self.missing, other.missing), (&mut self.nonzero, other.nonzero)]
        {
            own.iter_mut().zip(other).for_each(|(own, other)| *own += other);
        }
    }

    /// The weight of each class: its rows, times their mean weight in the `sample`.
    pub(crate) fn class_totals(&self, sample: &Dataset) -> Vec<f64> {
        let (labels, all) =
            (sample.schema().classes().map_or(&[][..], |it| it.labels()), sample.rows());
        let usual = sample.weights_times(None).iter().sum::<f64>() / all as f64;
        let mut sums = vec![[0.0; 2]; labels.len()];
        for (row, &class) in sample.target().codes().iter().enumerate() {
            let [weight, rows] = &mut sums[class as usize];
            (*weight, *rows) = (*weight + sample.weight(row), *rows + 1.0);
        }
        let means =
            sums.into_iter().map(|[weight, rows]| if rows > 0.0 { weight / rows } else { usual });
        let counts =
            labels.iter().map(|it| self.classes.get(&it.to_string()).copied().unwrap_or(0));
        counts.zip(means).map(|(count, mean)| count as f64 * mean).collect()
    }

    /// At least the weight of all rows, after any class weights. There is none if each weighs 1.
    pub(crate) fn most_weight(&self, class_weights: Option<&[f64]>) -> Option<f64> {
        let factors = class_weights.and_then(|all| range(all.iter().copied())).unwrap_or([1.0; 2]);
        ([self.weights, factors] != [[1.0; 2]; 2])
            .then(|| self.rows as f64 * self.weights[1] * factors[1])
    }
}

fn range(numbers: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    numbers.map(|it| [it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
