//! What travels between the search and its workers.

use dt_split::internal::{Ticks, add};
use serde::{Deserialize, Serialize};

use crate::extent::Extent;
use crate::search::{Bounds, Division, Root};

/// A call of `Shards`, the beginning of a round with this seed, or the question of the rows' total loss.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Order {
    Begin(u64),
    Loss,
    Measure(usize, [f64; 2]),
    Start(Root),
    /// With whether histograms are wanted.
    Divide(Division, bool),
    Steps {
        node: usize,
        column: usize,
    },
    Squares {
        node: usize,
        mean: f64,
    },
    Sums(Vec<usize>, Bounds),
    Add(Vec<usize>, Vec<f64>),
}

/// One message. Only its last order has an answer: the others have waited for it, to save their round trips.
#[derive(Debug, Serialize, Deserialize)]
pub struct Orders(pub(super) Vec<Order>);

/// That of one worker, or of several together.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    pub(super) extent: Extent,
    pub(super) cells: Vec<i64>,
    /// The root's total is a step too.
    pub(super) steps: Vec<(u32, [i64; 3])>,
    pub(super) squares: u128,
    pub(super) loss: f64,
}

impl Answer {
    pub(super) fn and(mut self, other: Self) -> Self {
        add(&mut self.cells, &other.cells);
        self.steps.extend(other.steps);
        Self {
            extent: self.extent.and(other.extent),
            squares: self.squares + other.squares,
            loss: self.loss + other.loss,
            ..self
        }
    }

    pub(super) fn of_steps(steps: impl IntoIterator<Item = (u32, Ticks)>) -> Self {
        let steps = steps.into_iter().map(|(code, it)| (code, [it.gradient, it.hessian, it.rows]));
        Self { steps: steps.collect(), ..Self::default() }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (u32, Ticks)> {
        self.steps
            .iter()
            .map(|&(code, [gradient, hessian, rows])| (code, Ticks { gradient, hessian, rows }))
    }
}
