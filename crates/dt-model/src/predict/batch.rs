//! A table is predicted in parallel blocks of rows, each through one tree after another.

use dt_core::internal;
use dt_core::{Observer, Result};
use rayon::prelude::*;

use super::descend;
use super::source::Source;
use crate::ModelRef;

/// The values and answers of a block. A larger block makes more use of a tree while it is in
/// cache, until the block itself no longer is.
const BLOCK_BYTES: usize = 512 << 10;
/// Fewer descents than this are done before another thread could help.
const FEWEST_DESCENTS: usize = 2048;

/// Every row's probabilities or number, row after row.
pub(super) fn answers(
    model: ModelRef<'_>,
    source: &Source<'_>,
    observer: &dyn Observer,
) -> Result<Vec<f64>> {
    let rows = block_rows(model, source);
    let mut answers = internal::zeros(&[(source.rows(model), "rows"), (model.width(), "outputs")])?;
    let blocks = answers.par_chunks_mut(rows * model.width()).enumerate();
    blocks
        .try_for_each(|(block, sums)| answer_block(model, source, block * rows, sums, observer))?;
    Ok(answers)
}

/// A summary of each row's answer, without holding all the answers at once.
pub(super) fn summaries(
    model: ModelRef<'_>,
    source: &Source<'_>,
    summary: impl Fn(&[f64]) -> u32 + Sync,
    observer: &dyn Observer,
) -> Result<Vec<u32>> {
    let (rows, width) = (block_rows(model, source), model.width());
    let mut summaries = vec![0; source.rows(model)];
    let blocks = summaries.par_chunks_mut(rows).enumerate();
    blocks.try_for_each(|(block, summaries)| {
        let mut sums = vec![0.0; summaries.len() * width];
        answer_block(model, source, block * rows, &mut sums, observer)?;
        summaries
            .iter_mut()
            .zip(sums.chunks(width))
            .for_each(|(out, answer)| *out = summary(answer));
        Ok(())
    })?;
    Ok(summaries)
}

fn block_rows(model: ModelRef<'_>, source: &Source<'_>) -> usize {
    let row_bytes = source.row_bytes(model) + size_of::<f64>() * model.width();
    let most = (BLOCK_BYTES / row_bytes).max(64);
    let needed = source.rows(model).div_ceil(most).max(1);
    let blocks = needed.next_multiple_of(rayon::current_num_threads());
    source.rows(model).div_ceil(blocks).max(FEWEST_DESCENTS.div_ceil(model.trees().len()).min(most))
}

/// Answers as many rows from `first` on as `sums` has room for.
fn answer_block(
    model: ModelRef<'_>,
    source: &Source<'_>,
    first: usize,
    sums: &mut [f64],
    observer: &dyn Observer,
) -> Result<()> {
    descend::rows_through_trees(model, source, first, sums, observer);
    observer.check()?;
    model.finish(sums);
    Ok(())
}
