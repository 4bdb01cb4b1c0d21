//! A node's histograms of all the narrow and sparse columns. They hold running sums, which subtract as the
//! cells would.

use dt_split::internal::bins::{self, CELLS};
use dt_split::internal::{Ticks, add, run_each, subtract, vectorised};

use super::nodes::BinnedSearch;
use super::running::{Step, accumulate};
use super::table::BLOCK;

impl BinnedSearch<'_> {
    /// Fills a node's histograms, and takes them out of those of its `parent`, which are then its
    /// sibling's.
    pub(super) fn fill(
        &mut self,
        node: usize,
        rows: usize,
        parent: Option<&mut [i64]>,
    ) -> Vec<i64> {
        let (table, words) = (self.table, self.packing.words);
        let mut all = self.spare.pop().unwrap_or_default();
        all.resize(table.cells * words, 0);
        let (dense, sparse) = all.split_at_mut(table.narrow.len() * CELLS * words);
        let (of_dense, of_sparse) = parent.map(|all| all.split_at_mut(dense.len())).unzip();
        self.fill_dense((node, rows), dense, of_dense);
        self.fill_sparse(node, sparse, of_sparse);
        all
    }

    fn fill_sparse(&self, node: usize, mut all: &mut [i64], mut parent: Option<&mut [i64]>) {
        let (words, in_parallel) = (self.packing.words, self.is_worth_threads(all.len()));
        let blocks = self.table.sparse.iter().filter_map(|block| {
            let length = ..block.cells * words;
            let parent = parent.as_mut().and_then(|rest| rest.split_off_mut(length));
            Some((block, all.split_off_mut(length)?, parent))
        });
        run_each(in_parallel, blocks, |(block, cells, parent)| match words {
            1 => block.fill::<1>(self.rows(node), &self.addends, cells, parent),
            _ => block.fill::<2>(self.rows(node), &self.addends, cells, parent),
        });
    }

    fn fill_dense(
        &mut self,
        (node, rows): (usize, usize),
        all: &mut [i64],
        parent: Option<&mut [i64]>,
    ) {
        let (table, words, addends) = (self.table, self.packing.words, &self.addends[..]);
        let used = |column: usize| table.columns[column].cells() * words;
        let clear = |cells: &mut [i64], columns: &[usize]| {
            let histograms = cells.chunks_mut(CELLS * words).zip(columns);
            histograms.for_each(|(cells, &column)| cells[..used(column)].fill(0));
        };
        let fill = if words == 1 { fill::<1> } else { fill::<2> };
        // Threads share the blocks or, if there is only one, the rows.
        let in_parallel = self.is_worth_threads(rows * table.narrow.len() + all.len());
        let by_shards = table.blocks.len() == 1 && self.is_worth_threads(rows * table.narrow.len());
        run_each(by_shards, self.shards.iter_mut().filter(|_| by_shards), |shard| {
            let mut cells = std::mem::take(&mut shard.cells);
            cells.resize(all.len(), 0);
            clear(&mut cells, &table.narrow);
            fill(shard.rows(node), &table.blocks[0], addends, &mut cells);
            shard.cells = cells;
        });
        let length = BLOCK * CELLS * words;
        let mut parents = parent.into_iter().flat_map(|all| all.chunks_mut(length));
        let blocks = all.chunks_mut(length).zip(table.narrow.chunks(BLOCK)).zip(&table.blocks);
        let blocks =
            blocks.map(|((cells, columns), codes)| (cells, columns, codes, parents.next()));
        let by_blocks = in_parallel && table.blocks.len() > 1;
        run_each(by_blocks, blocks, |(cells, columns, codes, mut parent)| {
            clear(cells, columns);
            for shard in self.shards.iter().filter(|_| !by_shards) {
                fill(shard.rows(node), codes, addends, cells);
            }
            vectorised! {
                for (at, &column) in columns.iter().enumerate() {
                    let own = at * CELLS * words..at * CELLS * words + used(column);
                    let cells = &mut cells[own.clone()];
                    for shard in self.shards.iter().filter(|_| by_shards) {
                        add(cells, &shard.cells[own.clone()]);
                    }
                    if words == 1 { accumulate::<1>(cells) } else { accumulate::<2>(cells) }
                    if let Some(parent) = &mut parent {
                        subtract(&mut parent[own], cells);
                    }
                }
            }
        });
    }

    /// A node's running sums from those of a column on, if that keeps a histogram.
    #[inline]
    pub(super) fn sums_of(&self, node: usize, column: usize) -> Option<&[i64]> {
        Some(&self.nodes[node].histograms[self.table.places[column]? * self.packing.words..])
    }

    /// Writes the codes that a node has in a column, in rising order, with their cells.
    pub(super) fn steps(&self, node: usize, column: usize, steps: &mut Vec<Step>) {
        let (own, packing) = (&self.table.columns[column], &self.packing);
        steps.clear();
        let Some(sums) = self.sums_of(node, column) else {
            let rows =
                self.rows(node).map(|row| (own.codes.of(row), packing.unpack(&self.addends, row)));
            if own.bins <= 4 * self.nodes[node].total.rows as usize {
                steps.extend((0..=own.bins as u32).map(|code| (code, Ticks::default())));
                rows.for_each(|(code, addend)| {
                    steps[code as usize].1 = steps[code as usize].1 + addend
                });
                return steps.retain(|step| step.1.rows > 0);
            }
            steps.extend(rows);
            steps.sort_unstable_by_key(|step| step.0);
            return steps.dedup_by(|next, kept| {
                kept.1 = if next.0 == kept.0 { kept.1 + next.1 } else { kept.1 };
                next.0 == kept.0
            });
        };
        let (mut before, mut count) = (Ticks::default(), 0);
        steps.resize(own.bins + 1, Step::default());
        for code in 0..=own.bins {
            let sum = packing.unpack(sums, code);
            steps[count] = (code as u32, sum - before);
            (count, before) = (count + usize::from(sum.rows > before.rows), sum);
        }
        steps.truncate(count);
    }
}

fn fill<const WORDS: usize>(rows: &[u32], codes: &[u8], addends: &[i64], cells: &mut [i64]) {
    let histograms = cells.as_chunks_mut().0.as_chunks_mut().0;
    bins::fill::<WORDS>(rows, codes, addends.as_chunks().0, histograms);
}
