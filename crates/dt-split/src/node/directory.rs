//! Where a node has each row of the table, so that a sparse column costs only its own values.

use dt_core::internal::Runs;

use super::Member;
use crate::table::RankedTable;

/// Marking a column for one of a member's values costs this share of looking for one of its rows.
const MARKING: f64 = 0.5;

/// Nothing is erased between nodes. Each gets a range of numbers of its own, from `base`.
#[derive(Debug, Default)]
pub(crate) struct Directory {
    base: u32,
    size: u32,
    /// For each row, `base` plus its position.
    positions: Vec<u32>,
    /// If `has_marks`: `base` for each sparse column in which a member is not 0. The other columns
    /// have a higher mark than any node.
    marks: Vec<u32>,
    has_marks: bool,
}

impl Directory {
    /// Enters the members of a node that is to search `wanted` columns. Tells whether no row is
    /// among them twice.
    #[inline(always)]
    pub(crate) fn enter(&mut self, table: &RankedTable, members: &[Member], wanted: usize) -> bool {
        table.filled.as_ref().is_some_and(|filled| self.write((table, filled), members, wanted))
    }

    #[inline(never)]
    fn write(
        &mut self,
        (table, filled): (&RankedTable, &Runs<u32>),
        members: &[Member],
        wanted: usize,
    ) -> bool {
        (self.base, self.size) = (self.base + self.size, members.len() as u32);
        if self.positions.len() != table.rows() || self.base > u32::MAX / 2 {
            (self.base, self.positions) = (1, vec![0; table.rows()]);
            let mark = |column| if table.column(column).sparse().is_some() { 0 } else { u32::MAX };
            self.marks = (0..table.width()).map(mark).collect();
        }
        let mut is_repeated = false;
        for (member, entry) in members.iter().zip(self.base..) {
            let earlier = std::mem::replace(&mut self.positions[member.row as usize], entry);
            is_repeated |= earlier >= self.base;
        }
        // In a small node most columns are all 0, and many are drawn for each that counts.
        let values = filled.count() as f64 * members.len() as f64 / table.counted_rows() as f64;
        let drawn = (wanted as f64 / values.min(table.width() as f64)).min(1.0);
        self.has_marks =
            MARKING * values < drawn * filled.count() as f64 && values < 2.0 * table.width() as f64;
        for member in members.iter().take_while(|_| self.has_marks) {
            filled
                .of(member.row as usize)
                .iter()
                .for_each(|&it| self.marks[it as usize] = self.base);
        }
        !is_repeated
    }

    /// Whether a column is known to be 0 in every member.
    #[inline(always)]
    pub(crate) fn is_empty_in(&self, column: usize) -> bool {
        self.has_marks && self.marks[column] < self.base
    }

    /// A row's position, which is the size of the node or more unless it is a member.
    #[inline(always)]
    pub(crate) fn position(&self, row: u32) -> u32 {
        self.positions[row as usize].wrapping_sub(self.base)
    }
}
