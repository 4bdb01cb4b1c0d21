//! Target statistics and counts of text columns, and of pairs of them.
//!
//! A training row gets the statistic of the other folds, and so learns nothing of its own target. Those
//! folds keep groups and copies whole, and by time they are the earlier rows.

use std::sync::Arc;

use dt_core::internal::{mix, rows_with_weight};
use dt_core::{Derived, Measure, Result, Statistic};
use rayon::prelude::*;

use crate::problem::Problem;
use crate::training::{Learned, Training};

/// Up to so many categories, their subsets do better.
pub(crate) const FEW_CATEGORIES: usize = 16;
/// Each class needs a column of its own.
const MOST_CLASSES: usize = 10;
const FOLDS: usize = 5;
/// The least and the most rows of the overall mean that are added to a category's.
const PRIOR_ROWS: [f64; 2] = [0.2, 100.0];

/// In a table of counts a row is in every fold, so none can be kept from it. A sample has too few rows of each category.
pub(crate) fn takes_statistics(problem: &Problem<'_>, column: usize) -> bool {
    let categories = problem.data.schema().fields()[column].levels();
    categories.is_some_and(|all| all.names().len() > FEW_CATEGORIES)
        && !problem.orders.has(column)
        && problem.start.len() <= MOST_CLASSES
        && problem.data.counts().is_none()
        && problem.large.is_none()
}

/// The statistics by each of some `keys`: one column, or two.
pub(super) fn learn(training: &Training<'_>, keys: Vec<Vec<usize>>) -> Result<Vec<Learned>> {
    let (problem, rows) = (training.problem, rows_with_weight(&training.weights));
    if keys.is_empty() || rows.len() < 2 {
        return Ok(Vec::new());
    }
    let seed = mix(problem.settings.seed, 1);
    let folds = problem.data.fold_rows(&rows, FOLDS.min(rows.len()), seed)?.into_iter();
    let folds = folds.map(|fold| {
        [rows_with_weight(&fold.training_weights(&training.weights)), fold.test().into()]
    });
    let (targets, factors): (Vec<_>, Vec<_>) =
        (0..problem.targets.len()).map(|it| problem.net(it).into()).unzip();
    let usual = rows.iter().map(|&row| factors[row]).sum::<f64>() / rows.len() as f64;
    let weight = |(weight, factor): (&f64, f64)| weight * (factor / usual) / problem.unit_weight;
    let weights = training.weights.iter().zip(factors).map(weight).collect();
    let rows = Rows { targets: &targets, weights, all: rows, folds: folds.collect() };
    let measures = match problem.data.schema().class_count() as u32 {
        0 => vec![Measure::Mean],
        2 => vec![Measure::Share(1)],
        classes => (0..classes).map(Measure::Share).collect(),
    };
    let learn = |sources: Vec<usize>| {
        let keys = Keys::new(training, sources);
        let mut own = Vec::from_iter(measures.iter().filter_map(|&it| rows.mean(&keys, it)));
        // Unless the targets differ between the keys, they cannot depend on their counts.
        if !own.is_empty() {
            own.push(rows.count(&keys));
        }
        own
    };
    Ok(keys.into_par_iter().flat_map_iter(learn).collect())
}

/// The categories, or pairs of them, that several rows have. All *other* rows share one more key, so a
/// model keeps nothing about a single row, and new categories get what the rarest had.
struct Keys {
    sources: Vec<usize>,
    listed: Vec<[u32; 2]>,
    of_row: Vec<u32>,
}

impl Keys {
    fn new(training: &Training<'_>, sources: Vec<usize>) -> Self {
        let code = |at: usize, row: u32| {
            let Some(column) = sources.get(at).map(|&it| &training.problem.bins[it]) else {
                return Some(0);
            };
            Some(column.code(row as usize)).filter(|&code| (code as usize) < column.bins)
        };
        let keyed =
            |&row: &u32| Some((u64::from(code(0, row)?) << 32 | u64::from(code(1, row)?), row));
        let mut rows = Vec::from_iter(training.rows.iter().filter_map(keyed));
        rows.sort_unstable_by_key(|it| it.0);
        let shared = Vec::from_iter(rows.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() > 1));
        let mut of_row = vec![shared.len() as u32; training.weights.len()];
        for (key, rows) in (0..).zip(&shared) {
            rows.iter().for_each(|&(_, row)| of_row[row as usize] = key);
        }
        let listed =
            shared.iter().map(|rows| [(rows[0].0 >> 32) as u32, rows[0].0 as u32]).collect();
        Self { sources, listed, of_row }
    }
}

struct Rows<'a> {
    targets: &'a [f64],
    /// In rows.
    weights: Vec<f64>,
    all: Vec<usize>,
    /// Those that each fold learns from, and those that get what it learns.
    folds: Vec<[Vec<usize>; 2]>,
}

impl Rows<'_> {
    /// For each key, the weighted sum of an `amount` of some rows, and their weight.
    fn sums(&self, keys: &Keys, rows: &[usize], amount: impl Fn(usize) -> f64) -> Vec<[f64; 2]> {
        let mut sums = vec![[0.0; 2]; keys.listed.len() + 1];
        for &row in rows {
            let ([sum, total], weight) = (&mut sums[keys.of_row[row] as usize], self.weights[row]);
            (*sum, *total) = (*sum + weight * amount(row), *total + weight);
        }
        sums
    }

    fn total(&self, rows: &[usize], amount: impl Fn(usize) -> f64) -> f64 {
        rows.iter().map(|&row| self.weights[row] * amount(row)).sum()
    }

    /// Each key's mean, shrunk toward that of all by the ratio of the variance within the keys to that
    /// between them. There is none if they differ no more than chance would make them.
    fn mean(&self, keys: &Keys, measure: Measure) -> Option<Learned> {
        let target = |row: usize| match measure {
            Measure::Share(class) => f64::from(self.targets[row] == f64::from(class)),
            _ => self.targets[row],
        };
        let rows = self.total(&self.all, |_| 1.0);
        let mean = self.total(&self.all, target) / rows;
        let offset = |row| target(row) - mean;
        let mut sums = self.sums(keys, &self.all, offset);
        sums.retain(|[_, weight]| *weight > 0.0);
        let explained: f64 = sums.iter().map(|[sum, weight]| sum * sum / weight).sum();
        let unexplained = self.total(&self.all, |row| offset(row) * offset(row)) - explained;
        let within = unexplained / (self.all.len() - sums.len()).max(1) as f64;
        let spread = rows - sums.iter().map(|[_, weight]| weight * weight).sum::<f64>() / rows;
        let between = (explained - (sums.len() - 1) as f64 * within) / spread;
        let prior = (within / between).clamp(PRIOR_ROWS[0], PRIOR_ROWS[1]);
        let value = |[sum, weight]: [f64; 2]| mean + sum / (weight + prior);
        let means = |rows: &[usize]| self.sums(keys, rows, offset).into_iter().map(value).collect();
        (sums.len() > 1 && between > 0.0 && prior > 0.0).then(|| self.column(keys, measure, means))
    }

    /// A fold's counts are scaled up to all the rows.
    fn count(&self, keys: &Keys) -> Learned {
        let all = self.total(&self.all, |_| 1.0);
        self.column(keys, Measure::Count, |rows| {
            let scale = all / self.total(rows, |_| 1.0).max(f64::MIN_POSITIVE);
            let sums = self.sums(keys, rows, |_| scale);
            sums[..keys.listed.len()].iter().map(|[sum, _]| *sum).chain([0.0]).collect()
        })
    }

    /// The column whose value for each key is what `learn` makes of some rows.
    fn column(
        &self,
        keys: &Keys,
        measure: Measure,
        learn: impl Fn(&[usize]) -> Vec<f64>,
    ) -> Learned {
        // The earliest rows have none before them.
        let mut values = vec![learn(&[])[0]; self.weights.len()];
        for [others, own] in &self.folds {
            let learned = learn(others);
            own.iter().for_each(|&row| values[row] = learned[keys.of_row[row] as usize]);
        }
        let learned = learn(&self.all);
        let (entries, other) = (keys.listed.iter().copied(), learned[keys.listed.len()]);
        let statistic = Statistic::new(&keys.sources, measure, entries.zip(learned), other);
        (Derived::Statistic(Arc::new(statistic)), values)
    }
}
