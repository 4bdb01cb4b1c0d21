//! The ranks of the columns that have few values, stored twice: by column for large nodes, and by
//! row for those whose rows are so scattered that one cache line should serve many columns.

use rayon::prelude::*;

use super::ranks::{Ranks, gather};
use crate::kernels::pages::prefer_huge_pages;
use crate::kernels::prefetch;
use crate::member::Member;

/// A node with fewer rows than one in so many bytes of a column reads by row: each cache line of the
/// column would be fetched for only a few of them.
const SCATTERED_BYTES: usize = 16;
/// What stays in cache. A node reads its rows once for each column, so they must stay there in between.
const CACHE_BYTES: usize = 8 << 20;
const LINE_BYTES: usize = 64;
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

/// One column in one layout.
#[derive(Clone, Copy)]
pub(crate) enum Strided<'a> {
    Bytes(View<'a, u8>),
    Shorts(View<'a, u16>),
}

#[derive(Clone, Copy)]
pub(crate) struct View<'a, T> {
    /// A row's rank is at its number times the stride.
    ranks: &'a [T],
    stride: usize,
    /// Whether the matrix is too large for the cache.
    pub(crate) is_cold: bool,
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
            Self::Bytes(layouts) => Strided::Bytes(layouts.column(index, rows)),
            Self::Shorts(layouts) => Strided::Shorts(layouts.column(index, rows)),
        }
    }
}

impl Strided<'_> {
    /// Writes each member's rank.
    #[inline(always)]
    pub(super) fn gather(self, members: &[Member], out: &mut [u32]) {
        match self {
            Self::Bytes(view) => gather(|row| view.rank(row), members, out),
            Self::Shorts(view) => gather(|row| view.rank(row), members, out),
        }
    }
}

impl<T: Copy + Into<u32>> View<'_, T> {
    #[inline(always)]
    pub(crate) fn rank(&self, row: u32) -> u32 {
        self.ranks[row as usize * self.stride].into()
    }

    /// Starts to bring the ranks of some members into the cache.
    #[inline(always)]
    pub(crate) fn fetch(&self, members: &[Member]) {
        let fetch = |row: usize| prefetch(self.ranks.as_ptr().wrapping_add(row * self.stride));
        let [first, .., last] = members else { return };
        let (span, rows_per_line) =
            (first.row as usize..last.row as usize + 1, LINE_BYTES / size_of::<T>());
        if self.stride == 1 && span.len() < rows_per_line * members.len() {
            span.step_by(rows_per_line).for_each(fetch);
        } else {
            members.iter().for_each(|member| fetch(member.row as usize));
        }
    }
}

/// The items of some columns, row by row, and then so many `spare` ones.
pub fn by_row<T: Copy + Default + Send + Sync>(
    columns: &[impl AsRef<[T]> + Sync],
    spare: usize,
) -> Vec<T> {
    let (width, count) = (columns.len(), columns.iter().map(|it| it.as_ref().len()).sum());
    let mut all = vec![T::default(); count + spare];
    prefer_huge_pages(&mut all);
    all[..count].par_chunks_mut(TILE_ROWS * width.max(1)).enumerate().for_each(|(tile, cells)| {
        for (index, column) in columns.iter().enumerate() {
            let rows = cells.chunks_exact_mut(width).zip(&column.as_ref()[tile * TILE_ROWS..]);
            rows.for_each(|(row, &item)| row[index] = item);
        }
    });
    all
}

impl<T: Copy + Default + Send + Sync> Layouts<T> {
    fn new(by_column: Vec<Vec<T>>) -> Self {
        Self { by_row: by_row(&by_column, 0), by_column }
    }

    #[inline(always)]
    fn column(&self, index: usize, rows: usize) -> View<'_, T> {
        let (ranks, width) = (&self.by_column[index][..], self.by_column.len());
        let is_scattered = rows * SCATTERED_BYTES < size_of_val(ranks)
            && rows * width * size_of::<T>() < CACHE_BYTES;
        let (ranks, stride) =
            if is_scattered { (&self.by_row[index..], width) } else { (ranks, 1) };
        View { ranks, stride, is_cold: size_of_val(&self.by_row[..]) > CACHE_BYTES }
    }
}
