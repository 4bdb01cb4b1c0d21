//! The largest tables and models that are accepted. Depth has no limit.

/// Rows of a table. A quarter as many can be trained on.
pub const ROWS: usize = u32::MAX as usize;
/// Columns of an array, or of a file that has a cell for each.
pub const COLUMNS: usize = 100_000;
/// Columns of a sparse table, and so of any model.
pub const SPARSE_COLUMNS: usize = 1 << 21;
/// Classes of a target.
pub const CLASSES: usize = 10_000;
/// Trees of a forest.
pub const TREES: usize = 1_000_000;
