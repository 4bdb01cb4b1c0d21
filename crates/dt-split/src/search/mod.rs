//! The search of one node: its columns in turn, on one thread or several, and then its children.

mod ahead;
mod columns;
mod divide;
mod others;
mod small;
mod small_size;
mod tree;

pub use tree::Search;
