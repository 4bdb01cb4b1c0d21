//! Which kernel serves a model, and the layouts that it keeps for them.

use std::sync::OnceLock;

use dt_core::{Observer, SparseRows};

use super::packed::Packed;
use super::source::{Source, Values};
use super::sweep::Sweep;
use super::{descend, sparse};
use crate::Model;

/// A sweep takes as long for one row as for a tile, so it pays only from this many.
const FEWEST_SWEPT_ROWS: usize = 16;
/// The values and answers of a block. A larger block makes more use of a tree while it is in
/// cache, until the block itself no longer is.
const BLOCK_BYTES: usize = 2 << 20;
/// A descent reads a row that is wider than this in scattered places, which nothing fetches ahead.
/// Its block must stay in a nearer cache.
const WIDE_ROW_BYTES: usize = 512;
const WIDE_BLOCK_BYTES: usize = 128 << 10;

/// Copies of a model's trees, each made on first use if it suits them. They are no part of the
/// model's value.
#[derive(Default)]
pub(crate) struct Layouts {
    packed: OnceLock<Option<Box<Packed>>>,
    sweep: OnceLock<Option<Box<Sweep>>>,
}

impl Clone for Layouts {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Layouts {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Layouts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let packed = matches!(self.packed.get(), Some(Some(_))).then_some("packed");
        let sweep = matches!(self.sweep.get(), Some(Some(_))).then_some("sweep");
        write!(f, "{:?}", Vec::from_iter(packed.into_iter().chain(sweep)))
    }
}

/// The cell is not held while `make` runs, since a forked child would wait for it for ever.
fn made<T>(cell: &OnceLock<Option<Box<T>>>, make: impl FnOnce() -> Option<T>) -> Option<&T> {
    if cell.get().is_none() {
        drop(cell.set(make().map(Box::new)));
    }
    cell.get()?.as_deref()
}

impl Model {
    pub(super) fn packed_if_made(&self) -> Option<&Packed> {
        self.layouts.packed.get()?.as_deref()
    }

    /// Makes the layout that single rows use, unless it is made or does not suit the model.
    pub(crate) fn pack(&self) {
        made(&self.layouts.packed, || {
            let is_worth_keys = descend::reads_most(self.trees(), self.schema().full_width());
            is_worth_keys.then(|| Packed::new(self))?
        });
    }
}

#[derive(Clone, Copy)]
pub(super) enum Kernel<'a> {
    Sweep(&'a Sweep),
    Packed(&'a Packed),
    Sparse(&'a SparseRows),
    Stored,
}

impl<'a> Kernel<'a> {
    /// The fastest that can take these rows through the model.
    pub(super) fn choose(model: &'a Model, source: &'a Source<'_>) -> Self {
        if let Values::Sparse(rows) = &source.values
            && !(sparse::are_worth_filling(rows) && model.schema().takes_numbers_as_given())
        {
            return Self::Sparse(rows);
        }
        if source.rows >= FEWEST_SWEPT_ROWS
            && let Some(sweep) = made(&model.layouts.sweep, || Sweep::new(model))
        {
            return Self::Sweep(sweep);
        }
        model.pack();
        model.packed_if_made().map_or(Self::Stored, Self::Packed)
    }

    /// The most rows of a block.
    pub(super) fn block_rows(self, model: &Model, source: &Source<'_>) -> usize {
        let values = match self {
            Self::Sweep(_) => return Sweep::BLOCK_ROWS,
            Self::Packed(packed) => packed.row_bytes(),
            Self::Sparse(_) => 0,
            Self::Stored => source.row_bytes(model),
        };
        let bytes = if values > WIDE_ROW_BYTES { WIDE_BLOCK_BYTES } else { BLOCK_BYTES };
        (bytes / (values + size_of::<f64>() * model.width)).max(32)
    }

    /// Adds the trees' answers for the rows from `first` on to `sums`, which has room for each.
    /// It stops short if the observer cancels.
    pub(super) fn add_answers(
        self,
        (model, source): (&Model, &Source<'_>),
        first: usize,
        sums: &mut [f64],
        keys: &mut Vec<u32>,
        observer: &dyn Observer,
    ) {
        match (self, &source.values) {
            (Self::Sparse(rows), _) => sparse::add_answers(model, rows, first, sums, observer),
            (_, Values::Sparse(rows)) => {
                let filled = rows.to_dense(first..first + sums.len() / model.width);
                let source = Source::whole(&filled, rows.columns());
                self.add_answers((model, &source), 0, sums, keys, observer);
            }
            (Self::Sweep(sweep), _) => sweep.add_answers(model, source, first, sums, observer),
            (Self::Packed(it), _) => it.add_answers(model, source, first, sums, keys, observer),
            (Self::Stored, _) => descend::rows_through_trees(model, source, first, sums, observer),
        }
    }
}
