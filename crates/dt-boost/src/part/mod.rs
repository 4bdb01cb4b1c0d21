//! The rows that one process holds of a run: all of them, or those of one worker.
//!
//! A `Part` keeps their scores from round to round. Each tree that grows at a time has `Threads` of its own, with a
//! `Shard` for each. Those answer the search.

mod addends;
mod draw;
mod histograms;
mod leaves;
mod lists;
mod scores;
mod shard;
mod shares;
mod threads;
mod tree;

pub(crate) use draw::Draw;
pub(crate) use scores::{Facts, Part};
pub(crate) use threads::Threads;
