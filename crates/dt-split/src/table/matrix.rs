//! The ranks of the columns that have few values, stored twice: by column for large nodes, and by
//! row for those whose rows are so scattered that one cache line should serve many columns.

use rayon::prelude::*;

use super::ranks::{Ranks, gather};
use crate::member::Member;

/// A node with fewer rows than one in so many bytes of a column reads by row: each cache line of the
/// column would be fetched for only a few of them.
const SCATTERED_BYTES: usize = 16;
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

/// One column in one layout. A row's rank is at its number times the stride.
#[derive(Clone, Copy)]
pub(crate) enum Strided<'a> {
    Bytes(&'a [u8], usize),
    Shorts(&'a [u16], usize),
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

    /// A column in the layout that is cheaper for a node of so many `rows`.
    #[inline(always)]
    pub(super) fn column(&self, index: usize, rows: usize) -> Strided<'_> {
        match self {
            Self::Bytes(layouts) => layouts.column(index, rows, Strided::Bytes),
            Self::Shorts(layouts) => layouts.column(index, rows, Strided::Shorts),
        }
    }
}

impl Strided<'_> {
    /// Writes each member's rank.
    #[inline(always)]
    pub(super) fn gather(self, members: &[Member], out: &mut [u32]) {
        match self {
            Self::Bytes(ranks, stride) => gather(ranks, stride, members, out),
            Self::Shorts(ranks, stride) => gather(ranks, stride, members, out),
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

impl<T: Copy + Default + Send + Sync> Layouts<T> {
    fn new(by_column: Vec<Vec<T>>) -> Self {
        Self { by_row: by_row(&by_column), by_column }
    }

    #[inline(always)]
    fn column<'a, S>(&'a self, index: usize, rows: usize, strided: fn(&'a [T], usize) -> S) -> S {
        let (ranks, width) = (&self.by_column[index][..], self.by_column.len());
        let is_scattered = rows * SCATTERED_BYTES < size_of_val(ranks)
            && rows * width * size_of::<T>() < MOST_NODE_BYTES;
        if is_scattered { strided(&self.by_row[index..], width) } else { strided(ranks, 1) }
    }
}
