//! A table is predicted in parallel blocks of rows, each through one tree after another.

use dt_core::BoundTable;
use rayon::prelude::*;

use super::{average, descend};
use crate::ModelRef;

/// The values and answers of a block. A larger block makes more use of a tree while it is in
/// cache, until the block itself no longer is.
const BLOCK_NUMBERS: usize = 1 << 18;
/// Fewer descents than this are done before another thread could help.
const FEWEST_DESCENTS: usize = 2048;

/// Every row's probabilities or number, row after row.
pub(super) fn answers(model: ModelRef<'_>, table: &BoundTable) -> Vec<f64> {
    let rows = block_rows(model, table);
    let mut answers = vec![0.0; table.rows() * model.width()];
    let blocks = answers.par_chunks_mut(rows * model.width()).enumerate();
    blocks.for_each(|(block, sums)| answer_block(model, table, block * rows, sums));
    answers
}

/// A summary of each row's answer, without holding all the answers at once.
pub(super) fn summaries(
    model: ModelRef<'_>,
    table: &BoundTable,
    summary: impl Fn(&[f64]) -> u32 + Sync,
) -> Vec<u32> {
    let (rows, width) = (block_rows(model, table), model.width());
    let mut summaries = vec![0; table.rows()];
    summaries.par_chunks_mut(rows).enumerate().for_each(|(block, summaries)| {
        let mut sums = vec![0.0; summaries.len() * width];
        answer_block(model, table, block * rows, &mut sums);
        summaries
            .iter_mut()
            .zip(sums.chunks(width))
            .for_each(|(out, answer)| *out = summary(answer));
    });
    summaries
}

fn block_rows(model: ModelRef<'_>, table: &BoundTable) -> usize {
    let tested = model.tested_columns().iter().filter(|&&tested| tested).count();
    let most = (BLOCK_NUMBERS / (tested + model.width())).max(64);
    let blocks = table.rows().div_ceil(most).max(1).next_multiple_of(rayon::current_num_threads());
    table.rows().div_ceil(blocks).max(FEWEST_DESCENTS.div_ceil(model.trees().len()).min(most))
}

/// Answers as many rows from `first` on as `sums` has room for.
fn answer_block(model: ModelRef<'_>, table: &BoundTable, first: usize, sums: &mut [f64]) {
    descend::rows_through_trees(model, table, first, sums);
    average(sums, model.trees().len());
}
