//! The sample of a large table, from which boosting takes its bins.
//!
//! Whether a row is in it follows from its *rank*, which is its position among the rows that have weight, and
//! from their number. So it is the same however the table is cut into batches, and only shrinks as more come.

use crate::fingerprint::absorb;
use crate::random::{Random, mix};
use crate::values::Values;
use crate::{Column, Dataset, Error, Result, Table, Target};

/// A table of more rows is *large*, and its sample has about so many.
pub const SAMPLE_ROWS: usize = 1 << 17;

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
        let rows = self.weighted_rows();
        if rows <= SAMPLE_ROWS {
            return Ok(None);
        }
        let ranked = (0..self.rows()).filter(|&row| self.weight(row) > 0.0).enumerate();
        let sampled = ranked.filter(|&(rank, _)| is_sampled(rank, rows)).map(|it| it.1);
        self.with_learned_levels()?.select(&Vec::from_iter(sampled)).map(Some)
    }

    /// Whether a model whose record has this [fingerprint](Self::fingerprint) learned from these rows. One that
    /// never held them all has that of their sample.
    pub fn has_fingerprint(&self, recorded: Option<u64>) -> bool {
        let of_sample = || Some(self.sample().ok()??.fingerprint());
        recorded.is_some_and(|it| it == self.fingerprint() || Some(it) == of_sample())
    }

    /// The rows of some `parts` that have one schema, with their first target and their weights.
    pub fn joined(parts: Vec<Self>) -> Result<Self> {
        let schema = parts.first().ok_or(Error::NoRows)?.schema().clone();
        let targets = || parts.iter().map(Self::target);
        let target = match schema.classes().cloned() {
            Some(classes) => {
                Target::from_codes(classes, targets().flat_map(Target::codes).copied().collect())?
            }
            None => Target::from_numbers(targets().flat_map(Target::amounts).copied()),
        };
        let weights = parts.iter().any(|part| part.weights().is_some());
        let weights = weights.then(|| parts.iter().flat_map(|it| it.weights_times(None)));
        let weights = weights.map(Vec::from_iter);
        let mut columns = vec![Vec::new(); schema.width()];
        for part in parts {
            columns
                .iter_mut()
                .zip(part.given_columns())
                .for_each(|(all, it)| all.push(it.kept().clone()));
        }
        let columns = schema.fields().iter().zip(columns);
        let columns =
            columns.map(|(field, parts)| Column::of(field.clone(), Values::joined(&parts)));
        let table = Table::with_rows(columns.collect(), target.rows())?;
        let data = Self::for_scoring(table, schema.target_name(), target)?.with_schema(&schema)?;
        weights.into_iter().try_fold(data, Self::with_weights)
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
