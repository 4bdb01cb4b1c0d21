//! A table is predicted in parallel blocks of rows.

use dt_core::internal;
use dt_core::internal::parallel::*;
use dt_core::{Observer, Result};

use super::kernel::Kernel;
use super::source::Source;
use crate::Model;

/// Less work than this many descents is done before another thread could help.
const FEWEST_DESCENTS: usize = 4096;
/// In descents: what a row costs by itself, and how many values and answers cost as much as one.
const DESCENTS_PER_ROW: usize = 16;
const NUMBERS_PER_DESCENT: usize = 8;

impl Model {
    /// Unless this is true, that many rows are predicted without a call to rayon, if they need no
    /// binding: they are sparse rows, or an array of floats in standard order.
    #[doc(hidden)]
    pub fn is_worth_threads(&self, rows: usize) -> bool {
        let numbers = self.schema().full_width() + self.width;
        let per_row = DESCENTS_PER_ROW + self.splits().len() + numbers / NUMBERS_PER_DESCENT;
        rows > 1 && rows.saturating_mul(per_row) > FEWEST_DESCENTS
    }
}

pub(super) struct Batch<'a> {
    model: &'a Model,
    source: &'a Source<'a>,
    kernel: Kernel<'a>,
    observer: &'a dyn Observer,
}

impl<'a> Batch<'a> {
    pub(super) fn new(
        model: &'a Model,
        source: &'a Source<'a>,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { model, source, kernel: Kernel::choose(model, source), observer }
    }

    /// Every row's probabilities or number, row after row.
    pub(super) fn answers(&self) -> Result<Vec<f64>> {
        let width = self.model.width;
        let mut answers = self.zeros(width)?;
        self.for_each_block(&mut answers, width, |first, sums, keys| {
            self.answer(first, sums, keys)
        })?;
        Ok(answers)
    }

    /// Every row's scores, before the link.
    #[cfg(feature = "ndarray")]
    pub(super) fn scores(&self) -> Result<Vec<f64>> {
        let (combination, width) = (self.model.combination(), self.model.width);
        let count = combination.start.len();
        let mut scores = self.zeros(count)?;
        self.for_each_block(&mut scores, count, |first, scores, keys| {
            let mut sums = vec![0.0; scores.len() / count * width];
            self.add(first, &mut sums, keys)?;
            for (scores, sums) in scores.chunks_mut(count).zip(sums.chunks(width)) {
                scores.copy_from_slice(&sums[..count]);
                combination.scores(scores);
            }
            Ok(())
        })?;
        Ok(scores)
    }

    /// A summary of each row's answer, without holding all the answers at once.
    pub(super) fn summaries(&self, summary: impl Fn(&[f64]) -> u32 + Sync) -> Result<Vec<u32>> {
        let (mut summaries, width) = (self.zeros(1)?, self.model.width);
        self.for_each_block(&mut summaries, 1, |first, summaries, keys| {
            let mut sums = vec![0.0; summaries.len() * width];
            self.answer(first, &mut sums, keys)?;
            let answers = summaries.iter_mut().zip(sums.chunks(width));
            answers.for_each(|(out, answer)| *out = summary(answer));
            Ok(())
        })?;
        Ok(summaries)
    }

    fn zeros<T: Copy + Default + Send + Sync>(&self, per_row: usize) -> Result<Vec<T>> {
        match self.source.rows {
            rows if self.model.is_worth_threads(rows) => {
                internal::zeros(&[(rows, "rows"), (per_row, "outputs")])
            }
            rows => Ok(vec![T::default(); rows * per_row]),
        }
    }

    /// Shows `work` each block's first row, its part of `out`, and room for a kernel's keys.
    fn for_each_block<T: Send>(
        &self,
        out: &mut [T],
        per_row: usize,
        work: impl Fn(usize, &mut [T], &mut Vec<u32>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (all, most) = (self.source.rows, self.kernel.block_rows(self.model, self.source));
        if !self.model.is_worth_threads(all) {
            let (mut blocks, mut keys) = (out.chunks_mut(most * per_row).enumerate(), Vec::new());
            return blocks.try_for_each(|(block, out)| work(block * most, out, &mut keys));
        }
        let rows = all.div_ceil(all.div_ceil(most).next_multiple_of(current_num_threads()));
        let blocks = out.par_chunks_mut(rows * per_row).enumerate();
        blocks.try_for_each_init(Vec::new, |keys, (block, out)| work(block * rows, out, keys))
    }

    /// Answers as many rows from `first` on as `sums` has room for.
    fn answer(&self, first: usize, sums: &mut [f64], keys: &mut Vec<u32>) -> Result<()> {
        self.add(first, sums, keys).map(|()| self.model.finish(sums))
    }

    fn add(&self, first: usize, sums: &mut [f64], keys: &mut Vec<u32>) -> Result<()> {
        self.kernel.add_answers((self.model, self.source), first, sums, keys, self.observer);
        if let Some(offset) = self.model.offset {
            let width = self.model.width;
            let values = self.source.column(offset.column, first..first + sums.len() / width);
            let mut rows = values.iter().zip(sums.chunks_mut(width));
            rows.try_for_each(|(&value, sums)| self.model.add_offset(offset, value, sums))?;
        }
        self.observer.check()
    }
}
