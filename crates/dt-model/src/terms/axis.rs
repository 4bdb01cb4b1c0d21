//! One side of a table: the ranges or categories of a column that its trees tell apart.

use dt_core::{Condition, Derived, Route, Schema};

/// Its *cells* are the column's categories, or the ranges that end at its thresholds and the one beyond.
/// Missing values have one more, the last.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Axis {
    pub column: usize,
    /// Rising, and not infinite.
    pub thresholds: Vec<f64>,
    pub(super) categories: Option<usize>,
}

impl Axis {
    /// The column that stands for a tested one. A statistic of one column only tells its categories apart.
    pub(super) fn column_for(tested: usize, schema: &Schema) -> usize {
        match schema.all_fields()[tested].derived() {
            Some(own @ Derived::Statistic(_)) if own.sources().len() == 1 => own.sources()[0],
            _ => tested,
        }
    }

    pub(super) fn new(column: usize, schema: &Schema) -> Self {
        let categories = schema.all_fields()[column].levels().map(|all| all.names().len());
        Self { column, thresholds: Vec::new(), categories }
    }

    /// Takes note of a test on a path, which may be of another column. The thresholds are then to be [sorted](Self::sort).
    pub(super) fn note(&mut self, test: &Condition) {
        if let &Condition::Threshold { column, threshold: threshold @ ..f64::INFINITY, .. } = test
            && column == self.column
        {
            self.thresholds.push(threshold);
        }
    }

    pub(super) fn sort(&mut self) {
        self.thresholds.sort_by(f64::total_cmp);
        self.thresholds.dedup();
    }

    pub fn cells(&self) -> usize {
        self.categories.unwrap_or(self.thresholds.len() + 1) + 1
    }

    pub fn cell_of(&self, value: f64) -> usize {
        match self.categories {
            _ if value.is_nan() => self.cells() - 1,
            Some(_) => value as usize,
            None => self.thresholds.partition_point(|&threshold| value > threshold),
        }
    }

    /// A value that lies in a cell.
    pub(super) fn value_in(&self, cell: usize) -> f64 {
        match self.categories {
            _ if cell == self.cells() - 1 => f64::NAN,
            Some(_) => cell as f64,
            None => self.thresholds.get(cell).copied().unwrap_or(f64::INFINITY),
        }
    }

    /// The cells that take each of some branches, as far as those test this axis.
    pub(super) fn passing(&self, path: &[(Condition, usize)], schema: &Schema) -> Vec<usize> {
        let mut cells = Vec::from_iter(0..self.cells());
        for (test, branch) in
            path.iter().filter(|it| Self::column_for(it.0.column(), schema) == self.column)
        {
            cells.retain(|&cell| {
                let own = self.value_in(cell);
                let value = if test.column() == self.column {
                    own
                } else {
                    schema.value(test.column(), |_| own)
                };
                test.route(value) == Route::Branch(*branch)
            });
        }
        cells
    }
}
