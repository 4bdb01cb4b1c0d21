//! A node's rows in one column's order, in either of two forms.
//!
//! Both are a series of *steps*, each of which adds to a cell. A cut comes before a step, so the
//! sum of the earlier steps is what lies on its left. The gaps come last, as one more value.

mod ahead;
mod choice;
pub(crate) mod entry;
mod histogram;
mod kept;
mod scratch;
mod sparse;
mod subtraction;

use std::ops::Range;

pub(crate) use ahead::Ahead;
pub(crate) use choice::Chooser;
pub use choice::{ScanKind, Technique};
pub(crate) use histogram::Histogram;
pub(crate) use kept::{Kept, Map};
pub(crate) use scratch::Scratch;

use crate::node::{Node, add};

#[derive(Clone, Copy)]
pub(crate) enum Scan<'a> {
    /// An [`entry`] for each member.
    List(&'a [u32]),
    Histogram(Histogram<'a>),
}

impl Scan<'_> {
    /// The number of steps.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::List(entries) => entries.len(),
            Self::Histogram(histogram) => histogram.len,
        }
    }

    /// Whether all rows are alike. One value and gaps are not.
    #[inline(always)]
    pub(crate) fn is_constant(&self) -> bool {
        match self {
            Self::List(entries) => !entries[1..].iter().rev().any(|&it| entry::is_new(it)),
            Self::Histogram(histogram) => histogram.is_constant,
        }
    }

    #[inline(always)]
    pub(crate) fn has_gaps(&self) -> bool {
        match self {
            Self::List(entries) => entries.last().is_some_and(|&last| entry::is_gap(last)),
            Self::Histogram(histogram) => histogram.has_gaps,
        }
    }

    /// The number of steps before the gaps.
    pub(crate) fn known(&self) -> usize {
        match self {
            Self::List(entries) => entries.partition_point(|&it| !entry::is_gap(it)),
            Self::Histogram(histogram) => histogram.len - 1,
        }
    }

    /// The number of rows before a step.
    pub(crate) fn rows_before(&self, step: usize) -> usize {
        match self {
            Self::List(_) => step,
            Self::Histogram(histogram) => histogram.rows_before[step] as usize,
        }
    }

    /// The first step that has this many rows before it.
    pub(crate) fn step_after(&self, rows: usize) -> usize {
        match self {
            Self::List(_) => rows,
            Self::Histogram(histogram) => histogram.step_after(rows),
        }
    }

    /// Adds some steps to a cell.
    pub(crate) fn add(&self, node: &Node, steps: Range<usize>, cell: &mut [i64]) {
        match self {
            Self::List(entries) => {
                node.add(entries[steps].iter().map(|&it| entry::position(it)), cell)
            }
            Self::Histogram(histogram) => {
                histogram.cells(steps).chunks_exact(cell.len()).for_each(|own| add(cell, own));
            }
        }
    }
}
