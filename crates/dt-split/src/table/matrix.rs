//! The ranks of the columns that have few values, stored twice: by column for large nodes, and by
//! row for those whose rows are so scattered that one cache line should serve many columns.

use rayon::prelude::*;

use super::ranks::{Ranks, gather};
use crate::member::Member;

/// A node with fewer rows than a column has cache lines finds each row in a line of its own.
const LINE_BYTES: usize = 64;
/// A node reads its rows once for each column, so they must stay in cache in between.
const MOST_NODE_BYTES: usize = 8 << 20;
/// The rows that are copied together, so that what they write stays in cache.
const TILE_ROWS: usize = 256;

#[derive(Debug)]
pub(crate) enum Matrix {
    Bytes(Layouts<u8>),
    Shorts(Layouts<u16>),
}

#[derive(Debug)]
pub(crate) struct Layouts<T> {
    by_column: Vec<Vec<T>>,
    by_row: Vec<T>,
}

impl Matrix {
    pub(super) fn new(columns: Vec<Ranks>) -> Self {
        if columns.iter().all(|ranks| matches!(ranks, Ranks::Bytes(_))) {
            let bytes = |ranks| if let Ranks::Bytes(bytes) = ranks { Some(bytes) } else { None };
            return Self::Bytes(Layouts::new(columns.into_iter().filter_map(bytes).collect()));
        }
        let shorts = |ranks| match ranks {
            Ranks::Bytes(bytes) => bytes.into_iter().map(u16::from).collect(),
            Ranks::Shorts(shorts) => shorts,
            Ranks::Words(words) => words.into_iter().map(|rank| rank as u16).collect(),
        };
        Self::Shorts(Layouts::new(columns.into_iter().map(shorts).collect()))
    }

    #[inline(always)]
    pub(super) fn rank(&self, index: usize, row: usize) -> u32 {
        match self {
            Self::Bytes(it) => it.by_row[row * it.by_column.len() + index].into(),
            Self::Shorts(it) => it.by_row[row * it.by_column.len() + index].into(),
        }
    }

    #[inline(always)]
    pub(super) fn gather(&self, index: usize, members: &[Member], out: &mut [u32]) {
        match self {
            Self::Bytes(layouts) => layouts.gather(index, members, out),
            Self::Shorts(layouts) => layouts.gather(index, members, out),
        }
    }
}

/// The items of some columns, row by row.
pub fn by_row<T: Copy + Default + Send + Sync>(columns: &[impl AsRef<[T]> + Sync]) -> Vec<T> {
    let (width, mut all) =
        (columns.len(), vec![T::default(); columns.iter().map(|it| it.as_ref().len()).sum()]);
    all.par_chunks_mut(TILE_ROWS * width.max(1)).enumerate().for_each(|(tile, cells)| {
        for (index, column) in columns.iter().enumerate() {
            let rows = cells.chunks_exact_mut(width).zip(&column.as_ref()[tile * TILE_ROWS..]);
            rows.for_each(|(row, &item)| row[index] = item);
        }
    });
    all
}

impl<T: Copy + Default + Into<u32> + Send + Sync> Layouts<T> {
    fn new(by_column: Vec<Vec<T>>) -> Self {
        Self { by_row: by_row(&by_column), by_column }
    }

    /// Writes each member's rank, from the layout that is cheaper for so many members.
    #[inline(always)]
    fn gather(&self, index: usize, members: &[Member], out: &mut [u32]) {
        let (ranks, width) = (&self.by_column[index][..], self.by_column.len());
        let is_scattered = members.len() * LINE_BYTES < size_of_val(ranks)
            && members.len() * width * size_of::<T>() < MOST_NODE_BYTES;
        if is_scattered {
            let (ranks, places) = (&self.by_row[index..], out.iter_mut().zip(members));
            places.for_each(|(out, it)| *out = ranks[it.row as usize * width].into());
        } else {
            gather(ranks, members, out);
        }
    }
}
