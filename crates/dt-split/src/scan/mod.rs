//! A node's rows in one column's order, in either of two forms.
//!
//! Both are a series of *steps*, each of which adds to a cell. A cut comes before a step, so the
//! sum of the earlier steps is what lies on its left. Missing values come last, as one more.

mod histogram;
pub(crate) mod kept;
mod plan;
mod scratch;
mod sparse;
mod subtraction;

use std::ops::Range;

pub(crate) use histogram::Histogram;
pub(crate) use plan::Plan;
pub use plan::Technique;
pub(crate) use scratch::Scratch;

use crate::kernels::{add, entry};
use crate::node::Node;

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

    /// Whether all rows are alike. Missing differs from any value.
    #[inline(always)]
    pub(crate) fn is_constant(&self) -> bool {
        match self {
            Self::List(entries) => !entries[1..].iter().rev().any(|&it| entry::is_new(it)),
            Self::Histogram(histogram) => histogram.is_constant,
        }
    }

    #[inline(always)]
    pub(crate) fn has_missing(&self) -> bool {
        match self {
            Self::List(entries) => entries.last().is_some_and(|&last| entry::is_missing(last)),
            Self::Histogram(histogram) => histogram.has_missing,
        }
    }

    /// The number of steps before the missing values.
    pub(crate) fn known(&self) -> usize {
        match self {
            Self::List(entries) => entries.partition_point(|&it| !entry::is_missing(it)),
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
