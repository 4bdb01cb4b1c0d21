//! Rows that a run does not train on, and is scored by.

use dt_core::Dataset;
use dt_model::Nodes;
use dt_model::internal::Credit;
use rayon::prelude::*;

use crate::problem::{Problem, add_answers};

/// At most one row in so many is taken for wild, or a single one.
const ROWS_PER_WILD: usize = 100;
/// Among fewer rows, one may outweigh the rest without being wild.
const LEAST_ROWS: usize = 30;

pub(crate) struct HeldBack<'a> {
    problem: &'a Problem<'a>,
    /// They are under the problem's schema, and all have weight.
    data: Dataset,
    /// Those that are scored.
    rows: Vec<usize>,
    /// For each of the model's scores, that of every row.
    scores: Vec<Vec<f64>>,
}

impl<'a> HeldBack<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, start: &[f64], data: Dataset) -> Self {
        let (scores, rows) = (problem.earlier_scores(start, &data), (0..data.rows()).collect());
        let mut held_back = Self { problem, data, rows, scores };
        if held_back.data.target().classes().is_none() && held_back.rows.len() >= LEAST_ROWS {
            held_back.leave_out_wild_targets();
        }
        held_back
    }

    /// A target is wild if its loss at the start is above that of all ordinary rows together. The
    /// loss would then follow that one row, and say nothing of the rest.
    fn leave_out_wild_targets(&mut self) {
        let loss = |&row: &usize| {
            self.problem.loss_of(&self.data, row, |it| self.scores[it][row], &mut [0.0])
        };
        let losses = Vec::from_iter(self.rows.iter().map(loss));
        let (mut rising, ordinary) =
            (losses.clone(), losses.len() - losses.len().div_ceil(ROWS_PER_WILD));
        let total: f64 = rising.select_nth_unstable_by(ordinary, f64::total_cmp).0.iter().sum();
        if total > 0.0 {
            self.rows.retain(|&row| losses[row] <= total || losses[row].is_nan());
        }
    }

    /// Adds a round.
    pub(crate) fn add(&mut self, trees: &[(Nodes, Credit)]) {
        let add = |(scores, (nodes, _)): (&mut Vec<f64>, &(Nodes, _))| {
            add_answers(nodes, &self.data, &self.rows, scores)
        };
        self.scores.par_iter_mut().zip(trees).for_each(add);
    }

    /// The sum of the rows' losses times their weights, and that of the weights.
    pub(crate) fn loss(&self) -> [f64; 2] {
        self.problem.total_loss(&self.data, &self.rows, |score, row| self.scores[score][row])
    }
}
