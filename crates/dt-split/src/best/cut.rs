//! Where a split is, and what it scores.

use dt_core::{Condition, Missing};

use super::ties;

/// A column, and its place in the order that breaks ties.
#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    pub number: u32,
    pub column: u32,
}

impl Turn {
    /// Some columns in the table's order.
    pub fn in_order(columns: std::ops::Range<usize>) -> impl Iterator<Item = Self> {
        columns.map(|column| Self { number: column as u32, column: column as u32 })
    }

    #[inline(always)]
    pub(crate) fn column(self) -> usize {
        self.column as usize
    }
}

/// A division of a column's scan before a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cut {
    pub(crate) turn: Turn,
    /// The first step on the right, and its *mark*: an entry of a list, or a rank.
    pub(crate) step: u32,
    pub(crate) mark: u32,
    /// Where the missing values go; `None` if there are none.
    pub(crate) missing: Option<Missing>,
}

impl Cut {
    #[inline(always)]
    pub(super) fn first(turn: Turn, missing: Option<Missing>) -> Self {
        Self { turn, step: 0, mark: 0, missing }
    }

    /// The cut that is this many steps further.
    #[inline(always)]
    pub(super) fn at(self, steps: usize, mark: u32) -> Self {
        Self { step: self.step + steps as u32, mark, ..self }
    }

    /// The order that breaks ties: by column, then by step, with missing values on the right first.
    #[inline(always)]
    pub(super) fn order(&self) -> (u32, u32, bool) {
        (self.turn.number, self.step, self.missing == Some(Missing::Left))
    }
}

/// A cut that has been scored.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Candidate {
    pub(crate) cut: Cut,
    pub(crate) score: f64,
    /// The weights on the left, on the right, and going both ways.
    pub(crate) weights: [f64; 3],
}

impl Candidate {
    /// Where it sends missing values. If the node had none, they follow most of its weight.
    #[inline]
    pub(crate) fn missing(&self, is_fractional: bool) -> Missing {
        self.cut.missing.unwrap_or(if is_fractional {
            Missing::Both
        } else {
            ties::heavier(&self.weights)
        })
    }
}

/// How a split divides the rows.
#[derive(Debug)]
pub(crate) enum Shape {
    /// At a step of the column's scan.
    Cut(Candidate),
    /// As a condition says, with the weight of each branch and then of what goes down them all.
    Given(Condition, Vec<f64>),
}

/// The best split of a node, as [`Split::score`](crate::Split::score) and
/// [`Split::gain`](crate::Split::gain). Its shape stays in the workspace.
#[derive(Clone, Copy, Debug)]
pub struct Winner {
    pub score: f64,
    pub gain: f64,
    pub(super) index: usize,
}
