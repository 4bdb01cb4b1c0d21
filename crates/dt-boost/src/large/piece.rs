//! Some rows as a run keeps them.

use serde::{Deserialize, Serialize};

use crate::search::BinnedColumn;

/// A byte for most cells, and the target.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Piece {
    /// How many there are.
    pub rows: usize,
    pub(super) columns: Vec<BinnedColumn>,
    pub(super) classes: Vec<u16>,
    pub(super) numbers: Vec<f64>,
    /// Unless all are 1.
    pub(super) weights: Option<Vec<f64>>,
    /// Those before the first round, unless every row has the same.
    pub(super) scores: Vec<f64>,
}

impl Piece {
    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        let of_column =
            |it: &BinnedColumn| it.stored.as_ref().map_or(self.rows, |it| 5 * it.rows.len());
        let numbers =
            self.numbers.len() + self.scores.len() + self.weights.as_ref().map_or(0, Vec::len);
        self.columns.iter().map(of_column).sum::<usize>() + 2 * self.classes.len() + 8 * numbers
    }

    /// Adds the rows of an `other`. The first time, it makes room for so many `rows` in all.
    pub(crate) fn append(&mut self, other: &Self, rows: usize) {
        fn append<T: Copy>(all: &mut Vec<T>, more: &[T], each: usize, rows: usize) {
            all.reserve_exact((rows * more.len() / each).saturating_sub(all.len()));
            all.extend_from_slice(more);
        }
        if other.rows == 0 {
            return;
        }
        let first = self.rows;
        self.rows += other.rows;
        self.columns
            .iter_mut()
            .zip(&other.columns)
            .for_each(|(own, it)| own.append(it, first, rows));
        append(&mut self.classes, &other.classes, other.rows, rows);
        append(&mut self.numbers, &other.numbers, other.rows, rows);
        append(&mut self.scores, &other.scores, other.rows, rows);
        if let Some(more) = &other.weights {
            append(self.weights.get_or_insert_with(|| vec![1.0; first]), more, other.rows, rows);
        }
        self.weights.iter_mut().for_each(|all| all.resize(self.rows, 1.0));
    }
}
