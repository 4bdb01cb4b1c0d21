//! The rows of a growing tree, in one or more shards for each thread.

use std::sync::Arc;

use super::addends::Addends;
use super::scores::Part;
use super::shard::Shard;
use crate::search::FEWEST_CELLS;

/// A node's rows are seldom spread evenly, so a thread that is done takes another shard. There are up to so many for
/// each thread, if they can have so many rows. Every shard adds the clearing and summing of its histograms.
const MOST_SHARDS: usize = 8;
const SHARD_ROWS: usize = 1 << 18;

pub(crate) struct Threads {
    pub(super) part: Arc<Part>,
    /// Which of the round's trees it is.
    pub(super) number: usize,
    pub(super) shards: Vec<Shard>,
    pub(super) addends: Addends,
}

impl Threads {
    /// At most so many.
    pub(crate) fn new(part: Arc<Part>, threads: usize) -> Self {
        let (table, rows) = (&part.facts.table, part.facts.table.rows);
        let threads = threads.min(rows.saturating_mul(table.columns.len()) / FEWEST_CELLS).max(1);
        let each =
            if threads > 1 { (rows / threads / SHARD_ROWS).clamp(1, MOST_SHARDS) } else { 1 };
        let count = threads * each;
        let shards = (0..count).map(|it| Shard::new(rows * it / count..rows * (it + 1) / count));
        Self { shards: shards.collect(), part, number: 0, addends: Addends::default() }
    }

    pub(super) fn are_several(&self) -> bool {
        self.shards.len() > 1
    }

    pub(super) fn are_worth_it(&self, cells: usize) -> bool {
        self.are_several() && cells >= FEWEST_CELLS
    }

    /// The number of a node's rows that are here.
    pub(super) fn size(&self, node: usize) -> usize {
        self.shards.iter().map(|shard| shard.drawn.of(node).len()).sum()
    }

    pub(super) fn rows(&self, node: usize) -> impl Iterator<Item = usize> {
        self.shards.iter().flat_map(move |shard| shard.drawn.of(node)).map(|&row| row as usize)
    }
}
