//! Where the rows of a large table come from.

use dt_core::{Dataset, Error, Observer, Result, Schema};

use super::away::Workers;
use super::batches::Batches;
use super::census::Census;
use super::coding::Coding;
use super::piece::Piece;
use super::tally::Tally;

/// What a fit knows of a large table besides its sample.
#[derive(Clone, Copy)]
pub(crate) struct Large<'a> {
    pub(crate) census: &'a Census,
    pub(crate) source: &'a dyn Source,
}

/// Each call reads the whole table, under the schema of its sample.
pub trait Source: Sync {
    /// [Codes](Coding::code) the rows for a run.
    fn load(&self, coding: &Coding) -> Result<Loaded>;

    /// The sum of what a tally [finds](Tally::of_all) in all rows.
    fn tally(&self, tally: &Tally) -> Result<Vec<f64>>;
}

/// The rows of a run.
#[allow(missing_debug_implementations, reason = "workers need not be Debug")]
pub enum Loaded {
    /// In this process.
    Here(Piece),
    /// So many in all.
    Away(Box<dyn Workers>, usize),
}

/// The source of batches that this process reads itself.
pub(crate) struct Reader<'a> {
    pub(crate) batches: &'a dyn Batches,
    pub(crate) schema: &'a Schema,
    pub(crate) rows: usize,
    pub(crate) observer: &'a dyn Observer,
}

impl Batches for Reader<'_> {
    fn for_each(&self, visit: &mut dyn FnMut(Dataset) -> Result<()>) -> Result<()> {
        let mut rows = 0;
        self.batches.for_each(&mut |batch| {
            self.observer.check()?;
            rows += batch.weighted_rows();
            visit(batch.with_schema(self.schema)?)
        })?;
        let problem =
            || format!("the table had {} rows, and {rows} when it was read again", self.rows);
        if rows == self.rows { Ok(()) } else { Err(Error::Unsuitable(problem())) }
    }

    fn rows(&self) -> Option<usize> {
        Some(self.rows)
    }
}

impl Source for Reader<'_> {
    fn load(&self, coding: &Coding) -> Result<Loaded> {
        coding.code(self, 0).map(Loaded::Here)
    }

    fn tally(&self, tally: &Tally) -> Result<Vec<f64>> {
        tally.of_all(self)
    }
}
