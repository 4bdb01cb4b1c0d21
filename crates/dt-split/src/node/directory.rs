//! Finds a node's members among the values of a sparse column, at a cost that follows those values.

use dt_core::internal::Runs;

use crate::member::Member;
use crate::table::{RankedTable, SparseColumn};

/// Linking one of a member's values costs as much as looking so many rows up.
const LINKING: f64 = 2.0;
/// With more links than this for each column, they do not stay in cache.
const MOST_LINKS: f64 = 2.0;

/// A large node looks each of a column's rows up. A small one has few values, so it links those of each
/// column beforehand, and then also knows which columns are all 0.
#[derive(Debug, Default)]
pub(crate) struct Directory {
    /// For each row, `base` plus its position. Each node has its own range of numbers, so that nothing
    /// is erased.
    positions: Vec<u32>,
    base: u32,
    size: u32,
    /// Whether there are sparse columns and [`find`](Self::find) works, which it may not if a row is
    /// a member twice.
    pub(crate) is_usable: bool,
    pub(crate) is_linked: bool,
    /// For each column its last link, if it has a bit in `live`. A column that is not sparse always has.
    heads: Vec<u32>,
    live: Vec<u64>,
    always_live: Vec<u64>,
    links: Vec<Link>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    position: u32,
    rank: u32,
    /// It is past the end in a column's first.
    earlier: u32,
}

impl Directory {
    /// Enters the members of a node that is to search `wanted` columns.
    #[inline(always)]
    pub(crate) fn enter(&mut self, table: &RankedTable, members: &[Member], wanted: usize) {
        let filled = table.filled.as_ref();
        self.is_usable = filled.is_some_and(|filled| self.write((table, filled), members, wanted));
    }

    #[inline(never)]
    fn write(
        &mut self,
        (table, filled): (&RankedTable, &Runs<[u32; 2]>),
        members: &[Member],
        wanted: usize,
    ) -> bool {
        let width = table.width();
        (self.base, self.size) = (self.base + self.size, members.len() as u32);
        if self.positions.len() != table.rows() || self.base > u32::MAX / 2 {
            (self.base, self.positions) = (1, vec![0; table.rows()]);
            (self.heads, self.always_live) = (vec![0; width], vec![0; width.div_ceil(64)]);
            for column in (0..width).filter(|&it| table.column(it).sparse().is_none()) {
                self.always_live[column / 64] |= 1 << (column % 64);
            }
        }
        let (all, width) = (filled.count() as f64, width as f64);
        let values = all * members.len() as f64 / table.counted_rows as f64;
        // The share of the columns that are drawn before enough have a value.
        let drawn = (wanted as f64 / values.min(width)).min(1.0);
        self.is_linked = LINKING * values < drawn * all && values < MOST_LINKS * width;
        if self.is_linked {
            self.link(filled, members);
            return true;
        }
        let mut is_repeated = false;
        for (member, entry) in members.iter().zip(self.base..) {
            let earlier = std::mem::replace(&mut self.positions[member.row as usize], entry);
            is_repeated |= earlier >= self.base;
        }
        !is_repeated
    }

    fn link(&mut self, filled: &Runs<[u32; 2]>, members: &[Member]) {
        self.live.clone_from(&self.always_live);
        self.links.clear();
        for (member, position) in members.iter().zip(0..) {
            for &[column, rank] in filled.of(member.row as usize) {
                let (column, is_live) = (column as usize, self.may_have_values(column));
                let head = std::mem::replace(&mut self.heads[column], self.links.len() as u32);
                let earlier = if is_live { head } else { u32::MAX };
                self.links.push(Link { position, rank, earlier });
                self.live[column / 64] |= 1 << (column % 64);
            }
        }
    }

    /// Whether a column may be other than 0 in some member.
    #[inline(always)]
    pub(crate) fn may_have_values(&self, column: u32) -> bool {
        !self.is_linked || self.live[column as usize / 64] >> (column % 64) & 1 == 1
    }

    /// Writes the position and the rank of each member that is not 0 in a column, by rank, and returns
    /// how many they are. `found` has room for one more than the members.
    #[inline(always)]
    pub(crate) fn find(
        &self,
        column: usize,
        sparse: &SparseColumn,
        found: &mut [[u32; 2]],
    ) -> usize {
        let mut count = 0;
        if !self.is_linked {
            for &[row, rank] in sparse.by_rank() {
                found[count] = [self.positions[row as usize].wrapping_sub(self.base), rank];
                count += usize::from(found[count][0] < self.size);
            }
        } else if self.may_have_values(column as u32) {
            let mut next = self.heads[column];
            while let Some(link) = self.links.get(next as usize) {
                (found[count], count, next) = ([link.position, link.rank], count + 1, link.earlier);
            }
            found[..count].sort_unstable_by_key(|&[_, rank]| rank);
        }
        count
    }
}
