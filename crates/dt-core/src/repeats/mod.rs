//! What it means that rows repeat. They may be copies of one observation, which must stay in one
//! fold; or a row may be a count of many observations, which are dealt to the folds one by one.

mod combinations;
mod copies;
mod counts;
mod near_duplicates;

use std::sync::{Arc, OnceLock};

use crate::Dataset;
use combinations::Combinations;

/// Weights are read as repeated rows only if a row then stands for at most so many, on average.
const MOST_REPEATS: f64 = 5.0;

type ForEachRow<T> = OnceLock<Option<Arc<Vec<T>>>>;

/// No lock is held during the search, since a thread that waits in it may take up other work.
fn found<T>(kept: &ForEachRow<T>, find: impl FnOnce() -> Option<Vec<T>>) -> Option<&[T]> {
    if kept.get().is_none() {
        _ = kept.set(find().map(Arc::new));
    }
    kept.get()?.as_deref().map(Vec::as_slice)
}

/// What a dataset has found out about its rows, each on first use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Repeats {
    copies: ForEachRow<u32>,
    counts: ForEachRow<f64>,
}

impl Repeats {
    /// For part of a table, whose counts are known.
    pub(crate) fn with_counts(counts: Option<Vec<f64>>) -> Self {
        Self { counts: counts.map(Arc::new).into(), ..Self::default() }
    }
}

/// They follow from the rest of a dataset.
impl PartialEq for Repeats {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[doc(hidden)]
impl Dataset {
    /// If some rows are copies of others: for each row, the first of its copies.
    pub fn copies(&self) -> Option<&[u32]> {
        found(&self.facts.repeats.copies, || {
            self.counts().map_or_else(|| copies::find(self), |_| None)
        })
    }

    /// If this is a table of counts: the observations that each row stands for.
    pub fn counts(&self) -> Option<&[f64]> {
        found(&self.facts.repeats.counts, || counts::find(self))
    }

    /// The number of rows that have weight, or in a table of counts their total.
    pub fn observations(&self) -> f64 {
        let count = |&row: &usize| self.counts().map_or(1.0, |counts| counts[row]);
        self.rows_with_weight().iter().map(count).sum()
    }

    /// The weight of one observation, in which every setting that counts rows by their weight is
    /// measured. It grows with the weights, so their scale changes no model.
    pub fn unit_weight(&self) -> f64 {
        let Some(weights) = self.weights() else { return 1.0 };
        let of_counts = |_| weights.iter().sum::<f64>() / self.observations();
        self.counts().map_or_else(|| unit_of(weights), of_counts)
    }

    /// Whether a sum of weights is anything but a count of rows.
    pub fn is_weighted(&self) -> bool {
        self.weights().unwrap_or_default().iter().any(|&weight| weight != 0.0 && weight != 1.0)
    }

    /// What chance explains of a table of counts, as a share of what it would if each row were a
    /// single observation of that weight.
    pub fn share_of_chance(&self) -> f64 {
        let squares = |counts: &[f64]| counts.iter().map(|count| count * count).sum::<f64>();
        self.counts().map_or(1.0, |counts| counts.iter().sum::<f64>() / squares(counts))
    }
}

/// The weight of one row among these: their divisor if they are small multiples of it, else their mean.
pub fn unit_of(weights: &[f64]) -> f64 {
    let mean = weights.iter().sum::<f64>() / weights.iter().filter(|&&it| it > 0.0).count() as f64;
    counts::common_divisor(weights).filter(|unit| mean <= MOST_REPEATS * unit).unwrap_or(mean)
}
