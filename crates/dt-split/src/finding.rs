use crate::scan::Cut;

/// One column's best split, before the columns are compared.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    /// The column's place in the order that breaks ties.
    pub(crate) turn: usize,
    pub(crate) column: usize,
    /// What the columns are compared by.
    pub(crate) score: f64,
    /// The score before C4.5's charge for a threshold.
    pub(crate) gain: f64,
    pub(crate) shape: Shape,
}

/// How a split divides the rows, in terms of the column's keys.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// At a threshold, which is given if it was drawn and else lies between two neighbours.
    Threshold(Cut, Option<f64>),
    /// The keys present at the node, of which the first `left` go left.
    Subset { keys: Vec<u32>, left: usize, weights: [f64; 3] },
    /// A branch for each of these keys.
    Multiway { keys: Vec<u32>, weights: Vec<f64> },
    /// A branch up to each of these keys, and one above them.
    Intervals { keys: Vec<u32>, weights: Vec<f64> },
}

impl Shape {
    /// The weight of each branch, and then of the rows that go down all of them.
    pub(crate) fn weights(&self) -> &[f64] {
        match self {
            Self::Threshold(Cut { weights, .. }, _) | Self::Subset { weights, .. } => weights,
            Self::Multiway { weights, .. } | Self::Intervals { weights, .. } => weights,
        }
    }
}

/// The best split of a node, before its rows are divided.
#[derive(Debug)]
#[doc(hidden)]
pub struct Winner {
    pub(crate) column: usize,
    pub(crate) shape: Shape,
    /// As [`Split::score`](crate::Split::score) and [`Split::gain`](crate::Split::gain).
    pub score: f64,
    pub gain: f64,
}
