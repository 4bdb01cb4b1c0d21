//! How much worse one tree does on its out-of-bag rows when a column is shuffled among them.

use std::cell::RefCell;

use dt_core::internal::{Random, brier_of, first_highest, rows_with_weight};
use dt_core::measures::weighted_variance;
use dt_core::metrics::Metric;
use dt_core::{Dataset, Task};
use dt_model::Nodes;

use crate::left_out::LeftOut;

pub(crate) struct Shuffler<'a> {
    data: &'a Dataset,
    /// The rows that trees draw from.
    rows: Vec<usize>,
    /// The deviation of a numeric target, which puts squared errors in the units of R².
    spread: f64,
    by_brier: bool,
}

impl<'a> Shuffler<'a> {
    pub(crate) fn new(data: &'a Dataset, weights: &[f64], score: Option<Metric>) -> Self {
        let rows = rows_with_weight(weights);
        let target = |&row: &usize| Some((*data.target().amounts().get(row)?, data.weight(row)));
        let spread = weighted_variance(rows.iter().filter_map(target)).sqrt();
        let spread = if spread > 0.0 { spread } else { 1.0 };
        Self { data, rows, spread, by_brier: score == Some(Metric::Brier) }
    }

    /// How much worse the score gets, for each tested column in rising order. A derived column is
    /// shuffled with its source, and counts for that.
    ///
    /// A row's answer changes only with the columns on its own path, so only those are tried:
    /// the work does not grow with the width of the table.
    pub(crate) fn losses(&self, nodes: &Nodes, left_out: &LeftOut, seed: u64) -> Vec<(u32, f64)> {
        let rows: Vec<usize> = self.rows.iter().copied().filter(|&row| left_out.has(row)).collect();
        let total: f64 = rows.iter().map(|&row| self.data.weight(row)).sum();
        let mut donors = rows.clone();
        Random::new(seed).shuffle(&mut donors);

        let (schema, columns) = (self.data.schema(), self.data.table().columns());
        let mut losses = vec![None; schema.width()];
        for condition in nodes.iter().filter_map(|node| node.condition()) {
            schema.sources(condition.column()).for_each(|source| losses[source] = Some(0.0));
        }
        let mut answer = vec![0.0; self.data.schema().outputs()];
        let asked = RefCell::new(Vec::new());
        for (&row, &donor) in rows.iter().zip(&donors) {
            let own = |column: usize| {
                asked.borrow_mut().extend(schema.sources(column));
                columns[column].kept()[row]
            };
            let intact = self.loss(nodes, row, own, &mut answer);
            let mut asked = asked.borrow_mut();
            asked.sort_unstable();
            asked.dedup();
            for shuffled in asked.drain(..) {
                let given = |column: usize| {
                    columns[column].kept()[if column == shuffled { donor } else { row }]
                };
                let value = |column| schema.value(column, given);
                let rise = self.loss(nodes, row, value, &mut answer) - intact;
                *losses[shuffled].get_or_insert(0.0) += self.data.weight(row) / total * rise;
            }
        }
        (0..).zip(losses).filter_map(|(column, loss)| Some((column, loss?))).collect()
    }

    fn loss(
        &self,
        nodes: &Nodes,
        row: usize,
        value_of: impl Fn(usize) -> f64,
        answer: &mut [f64],
    ) -> f64 {
        answer.fill(0.0);
        nodes.add_answer(value_of, answer);
        let truth = self.data.target().value(row);
        match self.data.task() {
            Task::Classification if self.by_brier => brier_of(answer, truth as usize),
            Task::Classification => {
                f64::from(first_highest(answer.iter().copied()) != Some(truth as usize))
            }
            Task::Regression => {
                let miss = (answer[0] - truth) / self.spread;
                miss * miss
            }
        }
    }
}
