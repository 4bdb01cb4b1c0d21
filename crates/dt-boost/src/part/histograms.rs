//! A node's histograms of all the narrow and sparse columns. They hold running sums, which subtract as the
//! cells would.

use dt_split::internal::bins::CELLS;
use dt_split::internal::{add, run_each, subtract, vectorised};

use super::shard::Shard;
use super::threads::Threads;
use crate::search::{BLOCK, BinnedTable, accumulate};

impl Threads {
    /// Writes `all` of a node's histograms, and takes them out of those of its `parent`, which are then its
    /// sibling's. Before that, each shard must `make` the node out of so many `rows` in all.
    pub(super) fn fill(
        &mut self,
        node: usize,
        (rows, make): (usize, impl Fn(&mut Shard) + Sync),
        all: &mut [i64],
        parent: Option<&mut [i64]>,
    ) {
        let (table, addends) = (&*self.part.facts.table, &self.addends);
        let (words, in_parallel) = (addends.packing.words, self.are_worth_it(8 * rows));
        // Threads share the blocks or, if there is only one, the rows.
        let by_shards = table.blocks.len() == 1 && self.are_worth_it(rows * table.narrow.len() / 3);
        run_each(in_parallel || by_shards, self.shards.iter_mut(), |shard| {
            make(shard);
            if by_shards {
                shard.cells.resize(table.narrow.len() * CELLS * words, 0);
                clear(&mut shard.cells, &table.narrow, table, words);
                addends.fill(shard.drawn.of(node), &table.blocks[0], &mut shard.cells);
            }
        });
        let (dense, sparse) = all.split_at_mut(table.narrow.len() * CELLS * words);
        let (of_dense, of_sparse) = parent.map(|all| all.split_at_mut(dense.len())).unzip();
        self.fill_dense((node, by_shards), dense, of_dense);
        self.fill_sparse(node, sparse, of_sparse);
    }

    fn fill_sparse(&self, node: usize, mut all: &mut [i64], mut parent: Option<&mut [i64]>) {
        let (words, in_parallel) = (self.addends.packing.words, self.are_worth_it(all.len()));
        let blocks = self.part.facts.table.sparse.iter().filter_map(|block| {
            let length = ..block.cells * words;
            let parent = parent.as_mut().and_then(|rest| rest.split_off_mut(length));
            Some((block, all.split_off_mut(length)?, parent))
        });
        run_each(in_parallel, blocks, |(block, cells, parent)| match words {
            1 => block.fill::<1>(self.rows(node), |row| self.addends.cell(row), cells, parent),
            _ => block.fill::<2>(self.rows(node), |row| self.addends.cell(row), cells, parent),
        });
    }

    /// If they were filled `by_shards`, only those are added up.
    fn fill_dense(
        &self,
        (node, by_shards): (usize, bool),
        all: &mut [i64],
        parent: Option<&mut [i64]>,
    ) {
        let (table, addends) = (&*self.part.facts.table, &self.addends);
        let words = addends.packing.words;
        let used = |column: usize| table.columns[column].cells() * words;
        let in_parallel = self.are_worth_it(self.size(node) * table.narrow.len() + all.len());
        let length = BLOCK * CELLS * words;
        let mut parents = parent.into_iter().flat_map(|all| all.chunks_mut(length));
        let blocks = all.chunks_mut(length).zip(table.narrow.chunks(BLOCK)).zip(&table.blocks);
        let blocks =
            blocks.map(|((cells, columns), codes)| (cells, columns, codes, parents.next()));
        let by_blocks = in_parallel && table.blocks.len() > 1;
        run_each(by_blocks, blocks, |(cells, columns, codes, mut parent)| {
            clear(cells, columns, table, words);
            for shard in self.shards.iter().filter(|_| !by_shards) {
                addends.fill(shard.drawn.of(node), codes, cells);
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
}

/// The histograms of some narrow `columns`.
fn clear(cells: &mut [i64], columns: &[usize], table: &BinnedTable, words: usize) {
    for (cells, &column) in cells.chunks_mut(CELLS * words).zip(columns) {
        cells[..table.columns[column].cells() * words].fill(0);
    }
}
