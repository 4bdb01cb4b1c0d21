//! The search of a subtree of up to 64 rows, where most of a full tree's nodes are.
//!
//! Such a node has so few cuts that preparing it would take longer than scoring them all. So the
//! subtree's rows are copied once, and each of its [`nodes`](node) is a set of their positions, in
//! one word. A column's [`list`](lists) is made once too, and serves every node. No rows move.
//!
//! It finds the splits that the general search would, and its nodes' sums have the same bits.

mod batch;
mod lists;
mod node;
mod subtree;

pub(crate) use node::{MOST_CLASSES, MOST_LANES};
pub use subtree::{SmallCut, SmallSplit, Subtree};
