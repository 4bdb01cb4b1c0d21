//! Passes over the rows of a grown tree's leaves. They go a window at a time, whose rows then stay in the cache.

use dt_model::internal::exp;
use dt_split::internal::{Grid, add, at_each, lock, run_each, vectorised};

use super::lists::take_below;
use super::scores::Scores;
use super::shard::{Shard, derivatives};
use super::threads::Threads;
use crate::derivatives::Inputs;
use crate::search::Bounds;

impl Threads {
    /// The sums are found in full precision, and are the same in any order.
    pub(super) fn sum_leaves(&mut self, leaves: &[usize], bounds: Bounds) -> Vec<i64> {
        let (part, grids) = (&*self.part, bounds.derivatives.map(Grid::holding));
        let (facts, round, length) = (&part.facts, part.round(), 2 * part.width + 1);
        let (shares, weights) = (round.shares.as_ref(), facts.weights.as_deref());
        let of_shard = |shard: &mut Shard, inputs: &Inputs<'_>| {
            let mut all = vec![0; leaves.len() * length];
            let mut lists = Vec::from_iter(leaves.iter().map(|&leaf| shard.drawn.of(leaf)));
            for window in shard.windows() {
                let (first, end, kept) = (window.start, window.end, &mut shard.derivatives);
                let own = shares.is_none().then(|| derivatives(kept, inputs, window).both());
                for (sums, rest) in all.chunks_mut(length).zip(&mut lists) {
                    let rows = take_below(rest, end);
                    if let Some(both) = own {
                        add(sums, &sum(rows, first, both, grids));
                    } else if let Some(shares) = shares {
                        shares.sum(
                            rows,
                            (&facts.classes, weights),
                            grids[0],
                            sums.as_chunks_mut().0,
                        );
                    }
                    if let Some((all, total)) = weights.zip(bounds.weight) {
                        sums[length - 1] += sum(rows, 0, [all], [Grid::holding(total)])[0];
                    }
                }
            }
            all
        };
        let (in_parallel, shards) = (self.shards.len() > 1, self.shards.iter_mut());
        let each = part.with_inputs(self.number, |inputs| {
            run_each(in_parallel, shards, |shard| of_shard(shard, inputs))
        });
        let mut all = vec![0; leaves.len() * length];
        each.iter().for_each(|own| add(&mut all, own));
        all
    }

    pub(super) fn add_values(&self, leaves: &[usize], values: &[f64]) {
        let (width, Scores { own, exps }) =
            (self.part.width, &mut *lock(&self.part.scores[self.number]));
        let (mut own, mut exps) = (&mut own[..], &mut exps[..]);
        let shards = self.shards.iter().map(|shard| {
            let own = own.split_off_mut(..shard.range.len() * width).unwrap_or_default();
            (shard, own, exps.split_off_mut(..shard.range.len()).unwrap_or_default())
        });
        run_each(self.are_several(), shards, |(shard, scores, exps)| {
            let place = |row: u32| row as usize - shard.range.start;
            let both = |&leaf: &usize| [&shard.drawn, &shard.others].map(|it| (leaf, it.of(leaf)));
            let mut lists =
                Vec::from_iter(leaves.iter().flat_map(both).filter(|it| !it.1.is_empty()));
            for window in shard.windows() {
                for (leaf, rest) in &mut lists {
                    let rows = take_below(rest, window.end);
                    match values[*leaf * width..][..width] {
                        [value] => at_each(rows, place, |at| scores[at] += value),
                        ref own => vectorised!(for &row in rows {
                            let scores = scores[place(row) * width..].iter_mut();
                            scores.zip(own).for_each(|(score, value)| *score += value);
                        }),
                    }
                }
            }
            vectorised!(exps.iter_mut().zip(&*scores).for_each(|(out, &score)| *out = exp(score)));
        });
    }
}

/// The ticks of some `amounts` of some rows, which start with those of the `first`.
#[inline]
fn sum<const N: usize>(
    rows: &[u32],
    first: usize,
    amounts: [&[f64]; N],
    grids: [Grid; N],
) -> [i64; N] {
    let (amounts, mut sums) = (amounts.map(|all| &all[..amounts[0].len()]), [0; N]);
    for &row in rows {
        (0..N).for_each(|it| sums[it] += grids[it].ticks(amounts[it][row as usize - first]));
    }
    sums
}
