//! Shards that are on other machines.

use std::sync::{Arc, Mutex};

use dt_core::{Error, Result};
use dt_split::internal::{Ticks, lock, subtract};

use super::orders::{Answer, Order, Orders};
use crate::extent::Extent;
use crate::search::{Bounds, Division, Root, Shards, Step, add_up};

/// The way to those who hold the rows of a run. They keep them until the next run is loaded.
pub trait Workers: Send {
    /// Has each [obey](super::Worker::obey), and returns their answers.
    fn ask(&mut self, orders: &Orders) -> Result<Vec<Answer>>;
}

/// Clones speak to the same workers, who grow one tree at a time.
#[derive(Clone)]
pub(crate) struct Away(Arc<Mutex<Line>>);

struct Line {
    workers: Box<dyn Workers>,
    waiting: Vec<Order>,
    failure: Option<Error>,
}

impl Away {
    pub(crate) fn new(workers: Box<dyn Workers>) -> Self {
        Self(Arc::new(Line { workers, waiting: Vec::new(), failure: None }.into()))
    }

    pub(crate) fn begin(&self, seed: u64) {
        self.tell(Order::Begin(seed));
    }

    pub(crate) fn total_loss(&self) -> Result<f64> {
        Ok(self.ask(Order::Loss)?.loss)
    }

    fn tell(&self, order: Order) {
        lock(&self.0).waiting.push(order);
    }

    fn ask(&self, order: Order) -> Result<Answer> {
        let Line { workers, waiting, failure } = &mut *lock(&self.0);
        failure.clone().map_or(Ok(()), Err)?;
        waiting.push(order);
        let answers = workers.ask(&Orders(std::mem::take(waiting)));
        let all =
            answers.and_then(|each| each.into_iter().reduce(Answer::and).ok_or(Error::NoRows));
        all.inspect_err(|error| *failure = Some(error.clone()))
    }

    fn ask_for_cells(&self, order: Order, cells: &mut [i64]) -> Result<Answer> {
        let answer = self.ask(order)?;
        Error::check_length("a worker's answer", answer.cells.len(), cells.len())?;
        cells.copy_from_slice(&answer.cells);
        Ok(answer)
    }
}

impl Shards for Away {
    fn measure(&mut self, number: usize, steps: [f64; 2]) -> Result<Extent> {
        Ok(self.ask(Order::Measure(number, steps))?.extent)
    }

    fn start(&mut self, root: &Root, histograms: &mut [i64]) -> Result<Ticks> {
        let answer = self.ask_for_cells(Order::Start(*root), histograms)?;
        Ok(answer.steps().fold(Ticks::default(), |sum, step| sum + step.1))
    }

    fn divide(&mut self, division: Division, histograms: Option<[&mut [i64]; 2]>) -> Result<()> {
        match histograms {
            Some([own, parent]) if !own.is_empty() => {
                self.ask_for_cells(Order::Divide(division, true), own)?;
                subtract(parent, own);
            }
            _ => self.tell(Order::Divide(division, false)),
        }
        Ok(())
    }

    fn steps(&self, node: usize, column: usize, steps: &mut Vec<Step>) {
        steps.extend(self.ask(Order::Steps { node, column }).unwrap_or_default().steps());
        add_up(steps);
    }

    fn squares(&self, node: usize, mean: f64) -> u128 {
        self.ask(Order::Squares { node, mean }).unwrap_or_default().squares
    }

    fn sums(&mut self, leaves: &[usize], bounds: Bounds) -> Result<Vec<i64>> {
        Ok(self.ask(Order::Sums(leaves.into(), bounds))?.cells)
    }

    fn refit(&self, _: usize) -> Option<f64> {
        None
    }

    fn add(&mut self, leaves: &[usize], values: &[f64]) {
        self.tell(Order::Add(leaves.into(), values.into()));
    }
}
