//! Passes over the rows of a grown tree's leaves.

use dt_split::internal::{Grid, at_each, each, run_each};

use super::nodes::BinnedSearch;

impl BinnedSearch<'_> {
    /// For each of some leaves, the sum of each of some amounts of its rows. They are found in
    /// full precision, and are the same in any order. `magnitudes` bound those of all rows.
    pub(crate) fn sums<const N: usize>(
        &self,
        leaves: &[usize],
        amounts: [&[f64]; N],
        magnitudes: [f64; N],
    ) -> Vec<[f64; N]> {
        let grids = magnitudes.map(Grid::holding);
        let amounts = amounts.map(|all| &all[..self.table.rows]);
        let parts = run_each(self.shards.len() > 1, self.shards.iter(), |shard| {
            let add = |sums: [i64; N], &row: &u32| {
                each(|it| sums[it] + grids[it].ticks(amounts[it][row as usize]))
            };
            Vec::from_iter(leaves.iter().map(|&leaf| shard.rows(leaf).iter().fold([0; N], add)))
        });
        let ticks = |leaf: usize, it: usize| parts.iter().map(|part| part[leaf][it]).sum();
        (0..leaves.len()).map(|leaf| each(|it| grids[it].number(ticks(leaf, it)))).collect()
    }

    /// Adds each leaf's value to the scores of its rows.
    pub(crate) fn add_values(&self, leaves: &[(usize, f64)], scores: &mut [f64]) {
        let length = self.shard_rows();
        let parts = self.shards.iter().zip(scores.chunks_mut(length)).enumerate();
        run_each(self.shards.len() > 1, parts, |(number, (shard, scores))| {
            let first = number * length;
            for &(leaf, value) in leaves {
                at_each(shard.rows(leaf), |row| row as usize - first, |at| scores[at] += value);
            }
        });
    }
}
