//! A criterion, and the target that it scores.

mod erased;
mod joint;

use dt_core::Dataset;
use dt_core::criterion::{Shortcuts, Statistic};

pub use erased::Criterion;
pub(crate) use joint::Joint;

/// A criterion and a target, with the criterion's answers that hold for every node.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Objective<'a> {
    /// The target: its numbers, or how many classes it has.
    pub(crate) numbers: &'a [f64],
    pub(crate) classes: usize,
    pub(crate) criterion: &'a Criterion,
    pub(crate) statistic: Statistic<'a>,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) is_in_bits: bool,
}

impl<'a> Objective<'a> {
    pub fn new(data: &'a Dataset, criterion: &'a Criterion) -> Self {
        Self {
            classes: data.schema().class_count(),
            ..Self::of_numbers(data.target().amounts(), criterion)
        }
    }

    /// With these numbers for a target.
    pub fn of_numbers(numbers: &'a [f64], criterion: &'a Criterion) -> Self {
        Self {
            numbers,
            classes: 0,
            criterion,
            statistic: criterion.statistic(),
            shortcuts: criterion.shortcuts(),
            is_in_bits: criterion.is_in_bits(),
        }
    }
}
