//! Rows that a run does not train on, and is scored by.

use dt_core::Dataset;
use dt_model::internal::Credit;
use dt_model::{Link, Nodes};
use rayon::prelude::*;

use crate::fit::{Problem, add_answers};

pub(crate) struct HeldBack<'a> {
    problem: &'a Problem<'a>,
    /// They are under the problem's schema, and all have weight.
    data: Dataset,
    rows: Vec<usize>,
    /// For each of the model's scores, that of every row.
    scores: Vec<Vec<f64>>,
}

impl<'a> HeldBack<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, start: &[f64], data: Dataset) -> Self {
        Self {
            problem,
            scores: problem.earlier_scores(start, &data),
            rows: (0..data.rows()).collect(),
            data,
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
        const BLOCK: usize = 1024;
        let (problem, target) = (self.problem, self.data.target());
        let of_block = |rows: &[usize]| {
            let mut answer = vec![0.0; problem.data.schema().class_count().max(1)];
            rows.iter().fold([0.0; 2], |[loss, weight], &row| {
                answer.iter_mut().zip(&self.scores).for_each(|(out, scores)| *out = scores[row]);
                problem.link.apply(&mut answer);
                let own = match problem.link {
                    Link::Softmax => problem.loss.value(1.0, answer[target.codes()[row] as usize]),
                    _ => problem.loss.value(target.value(row), answer[answer.len() - 1]),
                };
                [loss + self.data.weight(row) * own, weight + self.data.weight(row)]
            })
        };
        let parts: Vec<_> = self.rows.par_chunks(BLOCK).map(of_block).collect();
        [0, 1].map(|it| parts.iter().map(|part| part[it]).sum())
    }
}
