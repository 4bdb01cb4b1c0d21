//! Each training row, as predicted by the trees that did not draw it.

use std::ops::Range;

use dt_core::metrics::{Outcome, first_highest, headline};
use dt_core::ndarray::{Array2, ArrayView2};
use dt_core::{Dataset, Error, Observer, Result, Task};
use dt_model::{Forest, Nodes, Score, ScoreSource};
use rayon::prelude::*;

use crate::ForestLearner;
use crate::left_out::LeftOut;
use crate::sampling::Sampler;

/// The values and answers of a block of rows. A larger block reads each tree fewer times, and a
/// smaller one stays in the cache.
const BLOCK_NUMBERS: usize = 1 << 18;

/// The out-of-bag predictions for a forest's training rows.
#[derive(Clone, Debug)]
pub struct OutOfBag {
    predictions: Array2<f64>,
    score: Option<Score>,
}

impl OutOfBag {
    /// For each row, the probability of each class or the one number. It is NaN for a row that
    /// every tree drew.
    pub fn predictions(&self) -> ArrayView2<'_, f64> {
        self.predictions.view()
    }

    /// The accuracy or R² by row weight, over the rows that have a prediction, if any has.
    pub fn score(&self) -> Option<Score> {
        self.score
    }
}

impl ForestLearner {
    /// Predicts each row of `data` by the trees that did not draw it. The draws are repeated
    /// from the seed, so `forest` may also be merged from shards or loaded from a file.
    ///
    /// # Errors
    /// If `forest` was not grown from `data` with this learner's seed and sampling, or every
    /// tree got every row.
    pub fn out_of_bag(&self, forest: &Forest, data: &Dataset) -> Result<OutOfBag> {
        let (record, sampling) = (forest.record(), self.sampling());
        let agrees = |(name, value): &(String, String)| record.settings.get(name) == Some(value);
        if record.fingerprint != Some(data.fingerprint()) || !sampling.settings().iter().all(agrees)
        {
            let problem = "the forest was not grown from these rows with this seed and sampling";
            return Err(Error::Unsuitable(problem.into()));
        }
        let data = &data.with_schema(forest.schema())?;
        let weights = data.weights_times(record.class_weights.as_deref());
        let sampler = Sampler::new(sampling, data, &weights)?;
        if sampler.takes_every_row() {
            return Err(Error::setting("bootstrap", "is none, so no row is out of the bag"));
        }

        let left_out = |index: u32| LeftOut::new(&sampler.draw(index as usize));
        let trees = forest.trees().par_iter().zip(forest.credits());
        let voters = Voters(trees.map(|(nodes, credit)| (nodes, left_out(credit.index))).collect());
        let answers: Vec<f64> =
            blocks(data).flat_map_iter(|rows| voters.answers(data, rows)).collect();
        let score = score(data, &weights, &verdicts(data, &answers));
        let predictions = Array2::from_shape_vec((data.rows(), data.schema().outputs()), answers)
            .map_err(|error| Error::Unsuitable(error.to_string()))?;
        Ok(OutOfBag { predictions, score })
    }
}

/// A forest's trees in their order, each with the rows that it answers for.
pub(crate) struct Voters<'a>(pub(crate) Vec<(&'a Nodes, LeftOut)>);

impl Voters<'_> {
    /// The score alone, without holding rows × classes in memory.
    pub(crate) fn score(
        &self,
        data: &Dataset,
        weights: &[f64],
        observer: &dyn Observer,
    ) -> Result<Option<Score>> {
        let of_block = |rows| observer.check().map(|()| verdicts(data, &self.answers(data, rows)));
        let parts: Vec<Vec<f64>> = blocks(data).map(of_block).collect::<Result<_>>()?;
        Ok(score(data, weights, &parts.concat()))
    }

    /// Each row adds its trees in order, so how rows are divided into blocks changes no bit.
    fn answers(&self, data: &Dataset, rows: Range<usize>) -> Vec<f64> {
        let columns = data.table().columns().iter();
        let columns: Vec<&[f64]> = columns.map(|column| &column.values()[rows.clone()]).collect();
        let width = data.schema().outputs();
        let (mut sums, mut votes) = (vec![0.0; rows.len() * width], vec![0.0; rows.len()]);
        let mut voted_on = Vec::with_capacity(rows.len());
        for (nodes, left_out) in &self.0 {
            voted_on.clear();
            left_out.among(rows.clone()).for_each(|row| voted_on.push(row - rows.start));
            nodes.add_answers(&columns, &voted_on, width, &mut sums);
            voted_on.iter().for_each(|&row| votes[row] += 1.0);
        }
        for (sums, votes) in sums.chunks_mut(width).zip(votes) {
            sums.iter_mut().for_each(|sum| *sum /= votes);
        }
        sums
    }
}

fn blocks(data: &Dataset) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let rows = data.rows();
    let most = BLOCK_NUMBERS.div_ceil(data.table().columns().len() + data.schema().outputs());
    let size =
        rows.div_ceil(rayon::current_num_threads()).min(most).next_multiple_of(LeftOut::WORD);
    (0..rows).into_par_iter().step_by(size).map(move |first| first..rows.min(first + size))
}

/// Each row's number or likeliest class; NaN if it has no answer.
fn verdicts(data: &Dataset, answers: &[f64]) -> Vec<f64> {
    answers.chunks(data.schema().outputs()).map(|answer| verdict(data.task(), answer)).collect()
}

pub(crate) fn verdict(task: Task, answer: &[f64]) -> f64 {
    match task {
        Task::Regression => answer[0],
        Task::Classification => {
            first_highest(answer.iter().copied()).map_or(f64::NAN, |class| class as f64)
        }
    }
}

/// Scores the training rows, those with `weights`, that have a verdict.
fn score(data: &Dataset, weights: &[f64], verdicts: &[f64]) -> Option<Score> {
    let rows = (0..data.rows()).filter(|&row| weights[row] > 0.0 && !verdicts[row].is_nan());
    let outcome = |row| Outcome {
        truth: data.target().value(row),
        predicted: verdicts[row],
        weight: data.weight(row),
    };
    let (metric, value) = headline(data.task(), rows.clone().map(outcome))?;
    Some(Score::new(ScoreSource::OutOfBag, metric, value, rows.count() as u64))
}
