//! The rows of a large table that early stopping holds back. Each row can tell by itself.

use dt_core::Dataset;
use dt_core::internal::{Fold, Random, SAMPLE_ROWS, is_sampled, mix};
use serde::{Deserialize, Serialize};

/// The most that is held back of the table, and of its sample.
const OF_TABLE: f64 = 0.1;
const OF_SAMPLE: f64 = 0.5;

/// Only rows of the sample are scored, and so as a rule only those are held back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Holding {
    rows: usize,
    seed: u64,
    /// The copies of a row must stay together, so then its values decide.
    has_copies: bool,
}

impl Holding {
    /// For a table of so many `rows`, with the fold that this makes of its `sample`.
    pub(crate) fn new(sample: &Dataset, rows: usize, seed: u64) -> (Self, Fold) {
        let own = Self { rows, seed, has_copies: sample.copies().is_some() };
        let ranks = (0..rows).filter(|&rank| is_sampled(rank, rows));
        let holds = own.among(sample);
        let held = ranks.enumerate().filter(|&(row, rank)| holds(row, rank));
        (own, Fold::new(held.map(|it| it.0).collect(), Vec::new()))
    }

    /// Whether a row of a `batch` is held back, given its rank in the table.
    pub(super) fn among(self, batch: &Dataset) -> impl Fn(usize, usize) -> bool + use<> {
        let hashes = self.has_copies.then(|| batch.row_hashes());
        let of_sample = (OF_TABLE * self.rows as f64 / SAMPLE_ROWS as f64).min(OF_SAMPLE);
        let chance = move |key| Random::new(mix(self.seed, key)).unit();
        move |row, rank| match &hashes {
            Some(hashes) => chance(hashes[row]) < OF_TABLE,
            None => is_sampled(rank, self.rows) && chance(rank as u64) < of_sample,
        }
    }
}
