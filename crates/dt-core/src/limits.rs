//! The largest tables and models that are accepted. Depth has no limit.

/// Rows of a table. A quarter as many can be trained on.
pub const ROWS: usize = u32::MAX as usize;
/// Columns of a table.
pub const COLUMNS: usize = 100_000;
/// Classes of a target.
pub const CLASSES: usize = 10_000;
/// Trees of a forest.
pub const TREES: usize = 1_000_000;
