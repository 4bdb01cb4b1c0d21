//! How a column keeps its numbers: all of them, or only those that are not 0.

use std::borrow::Cow;
use std::ops::Index;
use std::sync::{Arc, LazyLock, OnceLock};

/// A column that is fuller than one row in so many keeps every value, which is quicker to search.
const LEAST_ROWS_PER_ENTRY: usize = 8;

/// A number for each row. Clones share them.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Values {
    Dense(Arc<Vec<f64>>),
    Sparse(Arc<Sparse>),
}

/// The rows that are not 0, in rising order, and their values. A missing value is one of them.
#[derive(Debug)]
#[doc(hidden)]
pub struct Sparse {
    pub rows: Vec<u32>,
    pub values: Vec<f64>,
    len: usize,
    /// Every row's value, once somebody has asked for a slice of them.
    filled: OnceLock<Vec<f64>>,
}

impl Default for &Values {
    fn default() -> Self {
        static NONE: LazyLock<Values> = LazyLock::new(|| Vec::new().into());
        &NONE
    }
}

impl From<Vec<f64>> for Values {
    fn from(values: Vec<f64>) -> Self {
        Self::Dense(Arc::new(values))
    }
}

impl Values {
    /// A column of `len` rows from `(row, value)` pairs in any order, whose rows must be below that.
    /// The values of one row are added up.
    pub fn from_entries(len: usize, mut entries: Vec<(u32, f64)>) -> Self {
        let mut all = (Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()));
        all.extend(summed(&mut entries));
        let (mut rows, mut values) = all;
        rows.shrink_to_fit();
        values.shrink_to_fit();
        let is_full = rows.len() * LEAST_ROWS_PER_ENTRY > len;
        let own = Self::Sparse(Arc::new(Sparse { rows, values, len, filled: OnceLock::new() }));
        if is_full { own.to_dense().into_owned().into() } else { own }
    }

    /// Some runs of rows, one after another.
    pub fn joined(parts: &[Self]) -> Self {
        if parts.iter().all(|part| part.sparse().is_none()) {
            return Vec::from_iter(parts.iter().map(Self::as_slice)).concat().into();
        }
        let (mut len, mut entries) = (0, Vec::new());
        for part in parts {
            entries.extend(part.entries().map(|(row, value)| (len as u32 + row, value)));
            len += part.rows();
        }
        Self::from_entries(len, entries)
    }

    pub fn rows(&self) -> usize {
        match self {
            Self::Dense(values) => values.len(),
            Self::Sparse(sparse) => sparse.len,
        }
    }

    #[inline]
    pub fn sparse(&self) -> Option<&Sparse> {
        if let Self::Sparse(sparse) = self { Some(sparse) } else { None }
    }

    /// The values that take room. Any others are 0.
    pub fn stored(&self) -> &[f64] {
        self.sparse().map_or_else(|| self.as_slice(), |sparse| &sparse.values)
    }

    /// The rising rows that are not 0, and their values.
    pub fn entries(&self) -> impl Iterator<Item = (u32, f64)> + Clone {
        let rows = self.sparse().map(|sparse| &sparse.rows);
        let stored = self.stored().iter().copied().enumerate().filter(|it| it.1 != 0.0);
        stored.map(move |(at, value)| (rows.map_or(at as u32, |rows| rows[at]), value))
    }

    /// Every row's value. A sparse column keeps this copy from then on.
    #[inline]
    pub fn as_slice(&self) -> &[f64] {
        match self {
            Self::Dense(values) => values,
            Self::Sparse(sparse) => sparse.filled.get_or_init(|| self.to_dense().into_owned()),
        }
    }

    /// Every row's value, in a copy that a sparse column does not keep.
    pub fn to_dense(&self) -> Cow<'_, [f64]> {
        let Some(sparse) = self.sparse() else { return self.as_slice().into() };
        let mut all = vec![0.0; sparse.len];
        sparse.entries().for_each(|(row, value)| all[row as usize] = value);
        all.into()
    }

    pub(crate) fn select(&self, selection: &Selection<'_>) -> Self {
        let Some(sparse) = self.sparse() else {
            let values = self.as_slice();
            return Vec::from_iter(selection.rows.iter().map(|&row| values[row])).into();
        };
        let copies = |(row, value)| selection.places_of(row).map(move |place| (place, value));
        Self::from_entries(selection.rows.len(), sparse.entries().flat_map(copies).collect())
    }
}

/// The total of each place among some entries, in rising order, where it is not 0.
pub(crate) fn summed(entries: &mut [(u32, f64)]) -> impl Iterator<Item = (u32, f64)> {
    entries.sort_by_key(|entry| entry.0);
    let totals = entries.chunk_by(|a, b| a.0 == b.0);
    let totals = totals.map(|same| (same[0].0, same.iter().map(|it| it.1).sum::<f64>()));
    totals.filter(|it| it.1 != 0.0)
}

impl Index<usize> for Values {
    type Output = f64;

    #[inline]
    fn index(&self, row: usize) -> &f64 {
        match self {
            Self::Dense(values) => &values[row],
            Self::Sparse(it) => {
                it.rows.binary_search(&(row as u32)).map_or(&0.0, |at| &it.values[at])
            }
        }
    }
}

impl Sparse {
    pub fn entries(&self) -> impl Iterator<Item = (u32, f64)> + Clone {
        self.rows.iter().copied().zip(self.values.iter().copied())
    }
}

/// Rows to take from each column of a table, in any order and perhaps more than once.
pub(crate) struct Selection<'a> {
    rows: &'a [usize],
    /// The places of each row among `rows`, once a sparse column has asked.
    places: OnceLock<Runs<u32>>,
}

impl<'a> Selection<'a> {
    pub(crate) fn new(rows: &'a [usize]) -> Self {
        Self { rows, places: OnceLock::new() }
    }

    fn places_of(&self, row: u32) -> impl Iterator<Item = u32> {
        let places = self.places.get_or_init(|| Runs::new(self.rows.iter().copied().zip(0..)));
        places.of(row as usize).iter().copied()
    }
}

/// Items grouped by a small number, each group in the order in which they came.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Runs<T> {
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Runs<T> {
    pub fn new(items: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut next = vec![0];
        items.clone().for_each(|(group, _)| {
            next.resize(next.len().max(group + 2), 0);
            next[group + 1] += 1;
        });
        (1..next.len()).for_each(|group| next[group] += next[group - 1]);
        let mut runs =
            Self { items: vec![T::default(); next[next.len() - 1]], starts: next.clone() };
        items.for_each(|(group, item)| {
            runs.items[next[group]] = item;
            next[group] += 1;
        });
        runs
    }

    /// No group yet, and room for so many `items`.
    pub(crate) fn with_capacity(items: usize) -> Self {
        Self { starts: vec![0], items: Vec::with_capacity(items) }
    }

    pub(crate) fn push(&mut self, group: impl Iterator<Item = T>) {
        self.items.extend(group);
        self.starts.push(self.items.len());
    }

    #[inline]
    pub fn of(&self, group: usize) -> &[T] {
        self.starts.get(group..group + 2).map_or(&[], |ends| &self.items[ends[0]..ends[1]])
    }

    /// The items of all groups.
    pub fn count(&self) -> usize {
        self.items.len()
    }
}
