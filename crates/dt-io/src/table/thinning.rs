//! The rows by which a table is judged if it is too large to hold.

use dt_core::internal::{Random, SAMPLE_ROWS};

/// A table of up to so many cells is held whole, in 256 MiB.
pub(super) const MOST_CELLS: usize = 1 << 25;
/// After the head, at first one row in so many is kept.
const SPARSENESS: usize = 16;

/// Keeps a table's *head*, and ever fewer of the later rows. A sorted table still shows all that it has.
#[derive(Clone, Copy)]
pub(super) struct Thinning {
    head: usize,
}

impl Thinning {
    pub(super) const NONE: Self = Self { head: usize::MAX };

    /// For a table that may be held whole up to so many `rows`.
    pub(super) fn after(rows: usize) -> Self {
        Self { head: rows.max(SAMPLE_ROWS) }
    }

    pub(super) fn head_of(self, rows: usize) -> usize {
        rows.min(self.head)
    }

    pub(super) fn is_in_head(self, line: u64) -> bool {
        line as usize <= self.head
    }

    pub(super) fn keeps(self, line: u64) -> bool {
        self.is_in_head(line) || Random::new(line).below(line as usize) < self.head / SPARSENESS
    }
}
