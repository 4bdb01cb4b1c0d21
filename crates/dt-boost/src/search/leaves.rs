//! Passes over the rows of a grown tree's leaves.

use dt_split::internal::{Grid, at_each, each, run_each, vectorised};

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

    /// Adds each leaf's `values` to the `scores` of its rows. A node and a row each have so many.
    pub(crate) fn add_values(
        &self,
        leaves: &[usize],
        (values, width): (&[f64], usize),
        scores: &mut [f64],
    ) {
        let length = self.shard_rows();
        let parts = self.shards.iter().zip(scores.chunks_mut(length * width)).enumerate();
        run_each(self.shards.len() > 1, parts, |(number, (shard, scores))| {
            let place = |row: u32| row as usize - number * length;
            for &leaf in leaves {
                match values[leaf * width..][..width] {
                    [value] => at_each(shard.rows(leaf), place, |at| scores[at] += value),
                    ref own => vectorised!(for &row in shard.rows(leaf) {
                        let scores = scores[place(row) * width..].iter_mut();
                        scores.zip(own).for_each(|(score, value)| *score += value);
                    }),
                }
            }
        });
    }
}
