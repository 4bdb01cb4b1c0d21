//! The rows of a table, gathered by their values.

use crate::Dataset;
use crate::fingerprint::absorb;
use crate::parallel::*;
use crate::random::mix;

/// The rows that are hashed at a time, which stay in the cache.
const BLOCK: usize = 4096;

/// A row, after the hashes of its values and of its targets.
pub(super) type Hashed = (u64, u64, u32);

/// The rows that have weight. Those with the same values, a *combination*, are neighbours, and
/// within it those with the same targets.
pub(super) struct Combinations(Vec<Hashed>);

impl Combinations {
    pub(super) fn of(data: &Dataset) -> Self {
        let (mut hashes, mut dense) = (vec![1; data.rows()], Vec::new());
        for (at, column) in (0..data.stored_given()).map(|at| data.table().stored_column(at)) {
            match column.kept().sparse() {
                Some(sparse) => sparse.entries().for_each(|(row, value)| {
                    hashes[row as usize] = absorb(mix(hashes[row as usize], at as u64), value);
                }),
                None => dense.push(column),
            }
        }
        hashes.par_chunks_mut(BLOCK).enumerate().for_each(|(block, hashes)| {
            for column in &dense {
                let rows = hashes.iter_mut().zip(&column.values()[block * BLOCK..]);
                rows.for_each(|(hash, &value)| *hash = absorb(*hash, value));
            }
        });
        let target = |row| data.targets().fold(1, |hash, (_, it)| absorb(hash, it.value(row)));
        let rows = data.rows_with_weight().into_iter();
        let mut rows = Vec::from_iter(rows.map(|row| (hashes[row], target(row), row as u32)));
        rows.par_sort_unstable();
        Self(rows)
    }

    pub(super) fn rows(&self) -> usize {
        self.0.len()
    }

    /// The rows of each combination.
    pub(super) fn alike(&self) -> impl Iterator<Item = &[Hashed]> + Clone {
        self.0.chunk_by(|a, b| a.0 == b.0)
    }

    /// The rows of each combination and target.
    pub(super) fn identical(&self) -> impl Iterator<Item = &[Hashed]> + Clone {
        self.0.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
    }

    /// Whether the table has one row for each combination and target, as `GROUP BY` leaves it, and
    /// several targets for many of its combinations.
    pub(super) fn are_tallies(&self, data: &Dataset) -> bool {
        /// The share of the weight that such combinations must hold.
        const LEAST_SHARED: f64 = 0.2;
        /// A numeric target must have so many rows for each of its values.
        const ROWS_PER_TARGET: usize = 4;

        let weight = |row: &Hashed| data.weight(row.2 as usize);
        let shared: f64 = self.alike().filter(|rows| rows.len() > 1).flatten().map(weight).sum();
        let targets = || distinct(self.0.iter().map(|row| row.1).collect());
        self.identical().count() == self.rows()
            && shared >= LEAST_SHARED * self.0.iter().map(weight).sum::<f64>()
            && (data.target().classes().is_some() || targets() * ROWS_PER_TARGET <= self.rows())
    }
}

pub(super) fn distinct(mut keys: Vec<u64>) -> usize {
    keys.sort_unstable();
    keys.dedup();
    keys.len()
}
