//! The sample of a large table, from which boosting takes its bins.
//!
//! Whether a row is in it follows from its *rank*, which is its position among the rows that have weight, and
//! from their number. So it is the same however the table is cut into batches, and only shrinks as more come.

use crate::fingerprint::absorb;
use crate::random::{Random, mix};
use crate::{Dataset, Result};

/// A table of more rows is *large*, and its sample has about so many.
pub const SAMPLE_ROWS: usize = 100_000;

/// Whether the row of this `rank` is in the sample of so many `rows`.
#[inline]
pub fn is_sampled(rank: usize, rows: usize) -> bool {
    Random::new(rank as u64).unit() * (rows as f64) < SAMPLE_ROWS as f64
}

#[doc(hidden)]
impl Dataset {
    /// The number of rows that have weight.
    pub fn weighted_rows(&self) -> usize {
        self.weights().map_or(self.rows(), |all| all.iter().filter(|&&it| it > 0.0).count())
    }

    /// Its sample, with the categories of all rows, if it is large.
    pub fn sample(&self) -> Result<Option<Self>> {
        (self.weighted_rows() > SAMPLE_ROWS).then(|| self.sampled()).transpose()
    }

    fn sampled(&self) -> Result<Self> {
        let rows = self.weighted_rows();
        let ranked = (0..self.rows()).filter(|&row| self.weight(row) > 0.0).enumerate();
        let sampled = ranked.filter(|&(rank, _)| is_sampled(rank, rows)).map(|it| it.1);
        self.with_learned_levels()?.select(&Vec::from_iter(sampled))
    }

    /// Whether a model whose record has this [fingerprint](Self::fingerprint) learned from these rows. One that
    /// never held them all has that of their sample.
    pub fn has_fingerprint(&self, recorded: Option<u64>) -> bool {
        let of_sample =
            || (self.rows() > SAMPLE_ROWS).then(|| self.sampled().ok())?.map(|it| it.fingerprint());
        recorded.is_some_and(|it| it == self.fingerprint() || Some(it) == of_sample())
    }

    /// A hash of each row's values, which its copies share in any batch.
    pub fn row_hashes(&self) -> Vec<u64> {
        let mut hashes = vec![0; self.rows()];
        for (at, column) in (0..).zip(self.given_columns()) {
            for (row, value) in column.kept().entries() {
                hashes[row as usize] = absorb(mix(hashes[row as usize], at), value);
            }
        }
        hashes
    }
}
