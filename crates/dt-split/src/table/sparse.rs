//! The order of a column that is mostly 0. Only the other rows are listed.

use dt_core::internal::{Runs, Sparse};

use crate::member::Member;

#[derive(Debug)]
pub(crate) struct SparseColumn {
    /// The value of each rank, and the rank of 0.
    pub(crate) values: Box<[f64]>,
    pub(crate) zero: u32,
    /// The row and rank of each value that is not 0: in the order of ranks, and then in that of rows.
    entries: Box<[[u32; 2]]>,
}

impl SparseColumn {
    /// Of the `counted` rows, which are those that `counts` admits.
    pub(super) fn new(column: &Sparse, counts: &impl Fn(usize) -> bool, counted: usize) -> Self {
        let own = column.entries().filter(|&(row, _)| counts(row as usize));
        let count = own.clone().count();
        let mut values = Vec::with_capacity(count + 1);
        values.extend(own.clone().map(|it| it.1).filter(|it| !it.is_nan()));
        values.extend((count < counted).then_some(0.0));
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let rank = |value: f64| values.partition_point(|&it| it < value || value.is_nan()) as u32;
        let mut entries = Vec::with_capacity(2 * count);
        entries.extend(own.map(|(row, value)| [row, rank(value)]));
        entries.extend_from_within(..);
        entries[..count].sort_by_key(|&[_, rank]| rank);
        Self { zero: rank(0.0), values: values.into(), entries: entries.into() }
    }

    #[inline(always)]
    pub(crate) fn by_rank(&self) -> &[[u32; 2]] {
        &self.entries[..self.entries.len() / 2]
    }

    fn by_row(&self) -> &[[u32; 2]] {
        &self.entries[self.entries.len() / 2..]
    }

    pub(super) fn has_missing(&self) -> bool {
        self.by_rank().last().is_some_and(|&[_, rank]| rank as usize == self.values.len())
    }

    #[inline(never)]
    pub(super) fn rank(&self, row: u32) -> u32 {
        let found = self.by_row().binary_search_by_key(&row, |&[row, _]| row);
        found.map_or(self.zero, |at| self.by_row()[at][1])
    }

    /// Writes each member's rank. Whichever list is shorter is looked up in the other.
    pub(super) fn gather(&self, members: &[Member], out: &mut [u32]) {
        if members.len() <= self.by_row().len() || !members.is_sorted_by(|a, b| a.row < b.row) {
            return out.iter_mut().zip(members).for_each(|(out, it)| *out = self.rank(it.row));
        }
        out.fill(self.zero);
        for &[row, rank] in self.by_row() {
            if let Ok(position) = members.binary_search_by_key(&row, |it| it.row) {
                out[position] = rank;
            }
        }
    }
}

/// For each row, the sparse columns in which it is not 0, with its rank there.
pub(super) fn columns_by_row<'a>(
    columns: impl Iterator<Item = (usize, &'a SparseColumn)> + Clone,
) -> Runs<[u32; 2]> {
    Runs::new(columns.flat_map(|(column, sparse)| {
        sparse.by_row().iter().map(move |&[row, rank]| (row as usize, [column as u32, rank]))
    }))
}
