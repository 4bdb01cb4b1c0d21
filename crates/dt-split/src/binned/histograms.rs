//! A node's histograms of all the narrow columns. They hold running sums, which subtract as the
//! cells would.

use super::BinnedSearch;
use super::rows::for_each;
use super::table::BLOCK;
use crate::kernels::bins::{self, CELLS};
use crate::kernels::isa::vectorised;
use crate::node::{add, subtract};

impl BinnedSearch<'_> {
    /// Fills a node's histograms, and takes them out of those of its `parent`, which are then its
    /// sibling's.
    pub(super) fn fill(
        &mut self,
        node: usize,
        rows: usize,
        parent: Option<&mut [i64]>,
    ) -> Vec<i64> {
        let (table, words, addends) = (self.table, self.packing.words, &self.addends[..]);
        let mut all = self.spare.pop().unwrap_or_default();
        all.resize(table.narrow.len() * CELLS * words, 0);
        let used = |column: usize| (table.columns[column].bins + 1).next_multiple_of(8) * words;
        let clear = |cells: &mut [i64], columns: &[usize]| {
            cells
                .chunks_mut(CELLS * words)
                .zip(columns)
                .for_each(|(cells, &it)| cells[..used(it)].fill(0));
        };
        let fill = |rows: &[u32], codes: &[u8], cells: &mut [i64]| match words {
            1 => bins::fill::<1>(
                rows,
                codes,
                addends.as_chunks().0,
                cells.as_chunks_mut().0.as_chunks_mut().0,
            ),
            _ => bins::fill::<2>(
                rows,
                codes,
                addends.as_chunks().0,
                cells.as_chunks_mut().0.as_chunks_mut().0,
            ),
        };
        // Threads share the blocks or, if there is only one, the rows.
        let in_parallel = self.is_worth_threads(rows * table.narrow.len() + all.len());
        let by_shards = table.blocks.len() == 1 && self.is_worth_threads(rows * table.narrow.len());
        for_each(by_shards, self.shards.iter_mut().filter(|_| by_shards), |shard| {
            let mut cells = std::mem::take(&mut shard.cells);
            cells.resize(all.len(), 0);
            clear(&mut cells, &table.narrow);
            fill(shard.rows(node), &table.blocks[0], &mut cells);
            shard.cells = cells;
        });
        let length = BLOCK * CELLS * words;
        let mut parents = parent.into_iter().flat_map(|all| all.chunks_mut(length));
        let blocks = all.chunks_mut(length).zip(table.narrow.chunks(BLOCK)).zip(&table.blocks);
        for_each(
            in_parallel && table.blocks.len() > 1,
            blocks.map(|it| (it, parents.next())),
            |(((cells, columns), codes), mut parent)| {
                clear(cells, columns);
                self.shards
                    .iter()
                    .filter(|_| !by_shards)
                    .for_each(|shard| fill(shard.rows(node), codes, cells));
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
            },
        );
        all
    }
}

#[inline(always)]
fn accumulate<const WORDS: usize>(cells: &mut [i64]) {
    let mut sum = [0; WORDS];
    for cells in cells.as_chunks_mut::<WORDS>().0.as_chunks_mut::<8>().0 {
        for cell in cells {
            add(&mut sum, cell);
            *cell = sum;
        }
    }
}
