use dt_core::BoundTable;
use rayon::prelude::*;

use crate::ModelRef;

pub(super) fn answers(model: ModelRef<'_>, table: &BoundTable) -> Vec<f64> {
    let mut answers = vec![0.0; table.rows() * model.width()];
    answers.par_chunks_mut(model.width()).enumerate().for_each(|(row, sums)| {
        for nodes in model.trees() {
            nodes.add_answer(|column| table.value(row, column), sums);
        }
        super::average(sums, model.trees().len());
    });
    answers
}

pub(super) fn summaries(
    model: ModelRef<'_>,
    table: &BoundTable,
    summary: fn(&[f64]) -> u32,
) -> Vec<u32> {
    answers(model, table).chunks(model.width()).map(summary).collect()
}
