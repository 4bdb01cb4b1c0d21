//! The other end: one process's share of a run.

use std::fmt;
use std::sync::Arc;

use dt_core::Result;

use super::coding::Coding;
use super::orders::{Answer, Order, Orders};
use super::piece::Piece;
use crate::part::{Part, Threads};
use crate::search::Shards;

/// Its state follows from its pieces and its orders, so one that is lost can be made again.
pub struct Worker {
    part: Arc<Part>,
    shards: Threads,
    /// The length of a node's histograms.
    length: usize,
}

impl Worker {
    /// Each of its `pieces` comes after so many of the run's `rows`. It works on the current rayon pool.
    ///
    /// # Errors
    /// If they are too many.
    pub fn new(coding: &Coding, pieces: &[(&Piece, usize)], rows: usize) -> Result<Self> {
        let (mut all, own) = (coding.empty(), pieces.iter().map(|it| it.0.rows).sum());
        pieces.iter().for_each(|(piece, _)| all.append(piece, own));
        let places = pieces.iter().map(|&(piece, first)| first..first + piece.rows);
        let part = Arc::new(coding.part(all, places.collect(), rows)?);
        Ok(Self {
            shards: Threads::new(Arc::clone(&part), rayon::current_num_threads()),
            part,
            length: 0,
        })
    }

    /// Carries out some orders. One that `catches_up` on old ones skips the work that only answers them.
    ///
    /// # Errors
    /// If the fit has diverged.
    pub fn obey(&mut self, orders: Orders, catches_up: bool) -> Result<Answer> {
        orders
            .0
            .into_iter()
            .try_fold(Answer::default(), |_, order| self.carry_out(order, !catches_up))
    }

    fn carry_out(&mut self, order: Order, is_heard: bool) -> Result<Answer> {
        let (shards, mut answer) = (&mut self.shards, Answer::default());
        match order {
            Order::Begin(seed) => self.part.begin(seed, true)?,
            Order::Measure(number, steps) => answer.extent = shards.measure(number, steps)?,
            Order::Start(root) => {
                self.length = self.part.cells() * root.packing().words;
                let mut cells = vec![0; self.length];
                let total = shards.start(&root, &mut cells)?;
                answer = Answer { cells, ..Answer::of_steps([(0, total)]) };
            }
            Order::Divide(division, true) if is_heard => {
                answer.cells = vec![0; self.length];
                shards.divide(division, Some([&mut answer.cells, &mut []]))?;
            }
            Order::Divide(division, _) => shards.divide(division, None)?,
            Order::Add(leaves, values) => shards.add(&leaves, &values),
            _ if !is_heard => {}
            Order::Loss => answer.loss = self.part.total_loss(),
            Order::Steps { node, column } => {
                let mut steps = Vec::new();
                shards.steps(node, column, &mut steps);
                answer = Answer::of_steps(steps);
            }
            Order::Squares { node, mean } => answer.squares = shards.squares(node, mean),
            Order::Sums(leaves, bounds) => answer.cells = shards.sums(&leaves, bounds)?,
        }
        Ok(answer)
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker").finish_non_exhaustive()
    }
}
