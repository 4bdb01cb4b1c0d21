//! The rows that one thread works on.

use std::ops::Range;

use super::lists::Lists;
use crate::derivatives::{Derivatives, Inputs};

/// A shard of up to so many rows keeps their derivatives while a tree grows. A larger one computes them whenever
/// they are needed, a *window* of rows at a time. That is as quick as fetching them, and takes no memory.
const MOST_KEPT: usize = 1 << 17;
const WINDOW: usize = 1 << 13;

/// A range of the table.
#[derive(Default)]
pub(super) struct Shard {
    pub(super) range: Range<usize>,
    /// The rows that the tree learns from, and those that were not drawn.
    pub(super) drawn: Lists,
    pub(super) others: Lists,
    /// Room for dividing them, and for its part of some histograms.
    pub(super) moved: Vec<u32>,
    pub(super) cells: Vec<i64>,
    pub(super) derivatives: Derivatives,
}

impl Shard {
    pub(super) fn new(range: Range<usize>) -> Self {
        Self { moved: vec![0; range.len()], range, ..Self::default() }
    }

    /// Gives node 0 those of its rows that are among the `weighted`, which may say whether each `is_drawn`.
    pub(super) fn reset(&mut self, weighted: Option<&[u32]>, is_drawn: Option<&[bool]>) {
        let before =
            |end| weighted.map_or(end, |it| it.partition_point(|&row| (row as usize) < end));
        let places = before(self.range.start)..before(self.range.end);
        let row = |place: usize| weighted.map_or(place as u32, |rows| rows[place]);
        let Some(is_drawn) = is_drawn else {
            self.others.reset([].into_iter());
            return match weighted {
                Some(rows) => self.drawn.reset(rows[places].iter().copied()),
                None => self.drawn.reset(places.start as u32..places.end as u32),
            };
        };
        self.drawn.reset(places.clone().filter(|&place| is_drawn[place]).map(row));
        self.others.reset(places.filter(|&place| !is_drawn[place]).map(row));
    }

    pub(super) fn windows(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (end, length) =
            (self.range.end, if self.range.len() > MOST_KEPT { WINDOW } else { MOST_KEPT });
        self.range.clone().step_by(length).map(move |first| first..end.min(first + length))
    }
}

/// The derivatives of a `window`, unless they are `kept` already.
pub(super) fn derivatives<'a>(
    kept: &'a mut Derivatives,
    inputs: &Inputs<'_>,
    window: Range<usize>,
) -> &'a Derivatives {
    if kept.rows != window {
        kept.find(inputs, window);
    }
    kept
}
