//! Seeded tables of any shape, for the criterion benchmarks and the `measure` program.
#![forbid(unsafe_code)]

use std::fmt::Write;

use dt_core::internal::Random;
use dt_core::ndarray::{Array2, ArrayView1};
use dt_core::{Column, Dataset, Result, Table, Target};

/// The share of rows whose class is drawn at random, so that trees grow deep.
const NOISE: f64 = 0.1;

/// Uniform columns, of which the first two decide the target.
#[derive(Debug)]
pub struct Synthetic {
    x: Array2<f32>,
    /// In [0, 1).
    signal: Vec<f64>,
}

impl Synthetic {
    /// A table of at least two columns, whose values are nearly all different.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self::with_distinct(rows, columns, 1 << 24)
    }

    /// A table whose columns have at most `distinct` values.
    pub fn with_distinct(rows: usize, columns: usize, distinct: usize) -> Self {
        let mut random = Random::new(0);
        let value = || random.below(distinct) as f32 / distinct as f32;
        let x = Array2::from_shape_simple_fn((rows, columns), value);
        let signal = |row: ArrayView1<'_, f32>| {
            let clean = (f64::from(row[0]) + f64::from(row[1])) / 2.0;
            if random.unit() < NOISE { random.unit() } else { clean }
        };
        Self { signal: x.rows().into_iter().map(signal).collect(), x }
    }

    fn labels(&self, classes: usize) -> impl Iterator<Item = i64> {
        self.signal.iter().map(move |signal| (signal * classes as f64) as i64)
    }

    /// With the target cut into this many classes.
    pub fn classes(&self, classes: usize) -> Result<Dataset> {
        Dataset::classification(self.x.view(), self.labels(classes))
    }

    /// With the target as it is.
    pub fn numbers(&self) -> Result<Dataset> {
        Dataset::regression(self.x.view(), &self.signal)
    }

    /// With this many classes, and every column as text.
    pub fn text(&self, classes: usize) -> Result<Dataset> {
        let text = |(at, values): (usize, ArrayView1<'_, f32>)| {
            Column::categorical(format!("x{at}"), values.iter().map(f32::to_string))
        };
        let columns = self.x.columns().into_iter().enumerate().map(text).collect();
        self.labelled(Table::new(columns)?, classes)
    }

    /// Two classes, and each column's values scattered over so many sparse columns, by their size.
    pub fn sparse(&self, spread: usize) -> Result<Dataset> {
        let (rows, width) = self.x.dim();
        let column = |((_, at), &value): ((usize, usize), &f32)| {
            at * spread + (f64::from(value) * spread as f64) as usize
        };
        let indices = Vec::from_iter(self.x.indexed_iter().map(column));
        let starts = Vec::from_iter((0..=rows).map(|row| row * width));
        let values = Vec::from_iter(self.x.iter().copied());
        self.labelled(Table::from_csr(width * spread, &starts, &indices, &values)?, 2)
    }

    fn labelled(&self, table: Table, classes: usize) -> Result<Dataset> {
        Dataset::new(table, "y", Target::from_labels(self.labels(classes))?)
    }

    /// The same table with a tenth of its cells missing.
    pub fn with_missing(mut self) -> Self {
        let mut random = Random::new(1);
        self.x.iter_mut().filter(|_| random.below(10) == 0).for_each(|cell| *cell = f32::NAN);
        self
    }

    /// As CSV, with a first column `level` of this many levels and a last column of classes.
    pub fn csv(&self, levels: usize, classes: usize) -> String {
        let names: String = (0..self.x.ncols()).map(|column| format!("x{column},")).collect();
        let mut text = format!("level,{names}class\n");
        for (index, (row, label)) in self.x.rows().into_iter().zip(self.labels(classes)).enumerate()
        {
            // Writing to a `String` cannot fail.
            let _ = write!(text, "L{},", index % levels);
            let _ = row.iter().try_for_each(|value| write!(text, "{value},"));
            let _ = writeln!(text, "C{label}");
        }
        text
    }
}
