//! Each training row, as predicted by the trees that did not draw it.

use std::ops::Range;
use std::slice;

use dt_core::internal::{SparseRows, Unobserved, by_row, reserved};
use dt_core::metrics::{Evaluator, Metric};
use dt_core::ndarray::{Array2, ArrayView2};
use dt_core::{Dataset, Error, Observer, Result};
use dt_model::internal::Outputs;
use dt_model::{Forest, Model, Nodes, Record, Score, ScoreSource};
use rayon::prelude::*;

use crate::left_out::LeftOut;
use crate::sampling::{SampleSize, Sampler};
use crate::{Bootstrap, ForestLearner};

/// The values and answers of a block of rows. A larger block reads each tree fewer times, and a
/// smaller one stays in the cache.
const BLOCK_NUMBERS: usize = 1 << 18;
/// The blocks that are answered between two turns of scoring.
const BLOCKS_PER_THREAD: usize = 4;

/// The out-of-bag predictions for a forest's training rows.
#[derive(Clone, Debug)]
pub struct OutOfBag {
    predictions: Array2<f64>,
    scores: Vec<Score>,
}

impl OutOfBag {
    /// For each row, the probability of each class or the one number. It is NaN for a row that
    /// every tree drew.
    pub fn predictions(&self) -> ArrayView2<'_, f64> {
        self.predictions.view()
    }

    /// The [predictions](Self::predictions), without a copy.
    #[doc(hidden)]
    pub fn into_predictions(self) -> Array2<f64> {
        self.predictions
    }

    /// The accuracy or R² by row weight, over the rows that have a prediction, unless much of the
    /// weight has none.
    pub fn score(&self) -> Option<Score> {
        self.scores.first().copied()
    }

    /// That [score](Self::score), and for classes also the AUC, where it applies, and the log loss.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }
}

impl ForestLearner {
    /// Predicts each row of `data` by the trees that did not draw it. The draws are repeated
    /// from the seed, so `forest` may also be merged from shards or loaded from a file.
    ///
    /// # Errors
    /// If `forest` was not grown from `data` with this learner's seed and sampling, every
    /// tree got every row, or the rows are counts or have groups or times.
    pub fn out_of_bag(&self, forest: &Forest, data: &Dataset) -> Result<OutOfBag> {
        Ok(self.out_of_bag_of_each(slice::from_ref(forest), forest.trees(), data)?.remove(0))
    }

    /// The same for each of the targets that share these `trees`.
    #[doc(hidden)]
    pub fn out_of_bag_of_each(
        &self,
        models: &[Model],
        trees: &[Nodes],
        data: &Dataset,
    ) -> Result<Vec<OutOfBag>> {
        require_lone_rows("out_of_bag", data)?;
        let (forest, targets) = (&models[0], data.by_target()?);
        let (record, sampling) = (forest.record(), self.sampling());
        let agrees = |(name, value): &(String, String)| record.settings.get(name) == Some(value);
        let theirs = models.iter().map(|model| model.record().fingerprint);
        if theirs.ne(targets.iter().map(|data| Some(data.fingerprint())))
            || !sampling.settings().iter().all(agrees)
        {
            let problem = "the forest was not grown from these rows with this seed and sampling";
            return Err(Error::Unsuitable(problem.into()));
        }
        let targets =
            targets.iter().zip(models).map(|(data, model)| data.with_schema(model.schema()));
        let targets = targets.collect::<Result<Vec<_>>>()?;
        let copies = data.copies();
        let data = &targets[0];
        let weights = data.weights_times(record.class_weights.as_deref());
        let sampler = Sampler::new(sampling, data.target().codes(), &weights)?;
        if sampler.takes_every_row() {
            return Err(Error::setting("bootstrap", "is none, so no row is out of the bag"));
        }

        let draws = forest.credits().par_iter().map(|credit| sampler.draw(credit.index as usize));
        let left_out: Vec<_> = draws.map(|drawn| LeftOut::new(&drawn, copies)).collect();
        let voters = Voters::new(trees, &left_out, &targets);
        let room =
            |it: &Dataset| reserved(&[(it.rows(), "rows"), (it.schema().outputs(), "outputs")]);
        let mut each = targets.iter().map(room).collect::<Result<Vec<_>>>()?;
        let scores =
            voters.scores(&sampler, &weights, record, &Unobserved, |target, answers| {
                each[target].extend_from_slice(answers);
            })?;
        let found = |(answers, scores): (Vec<f64>, _)| {
            let width = answers.len() / data.rows();
            Ok(OutOfBag { predictions: by_row(answers, width)?, scores })
        };
        each.into_iter().zip(scores).map(found).collect()
    }

    /// Whether the out-of-bag predictions are spread as those for new rows will be. That takes many
    /// trees for each row, and as many for one row as for another: a heavy or repeated row is seldom left out.
    #[doc(hidden)]
    pub fn out_of_bag_is_typical(&self, forest: &Forest, data: &Dataset) -> bool {
        const LEAST_TREES: usize = 100;
        const ROWS_PER_COPY: usize = 20;
        let sampling = self.sampling();
        sampling.bootstrap == Bootstrap::Plain
            && matches!(sampling.size, SampleSize::Fraction(..=1.0))
            && forest.trees().len() >= LEAST_TREES
            && forest.record().class_weights.is_none()
            && data.weights().is_none()
            && data.held_back_by().is_none()
            && data.copies().is_none_or(|first| {
                let repeats = (0..).zip(first).filter(|(row, first)| row != *first);
                repeats.count() * ROWS_PER_COPY <= data.rows()
            })
    }
}

/// A tree draws single rows, so it has seen the group and the future of those that it leaves out.
/// Of a table of counts it leaves out only the rarest rows.
pub(crate) fn require_lone_rows(setting: &'static str, data: &Dataset) -> Result<()> {
    if data.counts().is_some() {
        let problem = "is not for a table of counts, of whose rows trees leave out only the rarest";
        return Err(Error::setting(setting, problem));
    }
    data.held_back_by().map_or(Ok(()), |(kind, column)| {
        let problem =
            format!("cannot respect the {kind} column {column:?}: trees draw single rows");
        Err(Error::setting(setting, problem))
    })
}

/// A forest's trees in their order, each with the rows that it answers for.
pub(crate) struct Voters<'a> {
    trees: Vec<(&'a Nodes, &'a LeftOut)>,
    /// The same rows for each target.
    targets: &'a [Dataset],
    outputs: Outputs,
    sparse: Option<SparseRows>,
}

impl<'a> Voters<'a> {
    pub(crate) fn new(
        trees: &'a [Nodes],
        left_out: impl IntoIterator<Item = &'a LeftOut>,
        targets: &'a [Dataset],
    ) -> Self {
        let sparse = targets[0].table().sparse_rows();
        let outputs = Outputs::new(targets.iter().map(|data| &**data.schema()));
        Self { trees: trees.iter().zip(left_out).collect(), targets, outputs, sparse }
    }

    /// The share of the rows that these trees would answer for, if all were of the mean weight.
    fn usual_share(&self, sampler: &Sampler<'_>) -> f64 {
        1.0 - libm::pow(sampler.usual_chance(), self.trees.len() as f64)
    }

    /// The scores of each target. No more than some blocks of rows × outputs are held, and `keep` is
    /// shown each in turn with its target.
    pub(crate) fn scores(
        &self,
        sampler: &Sampler<'_>,
        weights: &[f64],
        record: &Record,
        observer: &dyn Observer,
        mut keep: impl FnMut(usize, &[f64]),
    ) -> Result<Vec<Vec<Score>>> {
        let mut scorers =
            Vec::from_iter(self.targets.iter().map(|it| Scorer::new(it, weights, record)));
        let blocks = blocks(&self.targets[0], self.outputs.width());
        for blocks in blocks.chunks(BLOCKS_PER_THREAD * rayon::current_num_threads()) {
            observer.check()?;
            let answers: Vec<Vec<f64>> =
                blocks.par_iter().map(|rows| self.answers(rows.clone())).collect();
            for (rows, answers) in blocks.iter().zip(answers) {
                for (target, own) in self.outputs.parts(answers).into_iter().enumerate() {
                    scorers[target].add(rows.clone(), &own)?;
                    keep(target, &own);
                }
            }
        }
        Ok(scorers.into_iter().map(|it| it.finish(self.usual_share(sampler))).collect())
    }

    /// Each row adds its trees in order, so how rows are divided into blocks changes no bit.
    fn answers(&self, rows: Range<usize>) -> Vec<f64> {
        let width = self.outputs.width();
        let (mut sums, mut votes) = (vec![0.0; rows.len() * width], vec![0.0; rows.len()]);
        if let Some(sparse) = &self.sparse {
            sparse.for_each(rows.clone(), |row, values| {
                let at = row - rows.start;
                for (nodes, _) in self.trees.iter().filter(|(_, left_out)| left_out.has(row)) {
                    nodes.add_answer(|column| values[column], &mut sums[at * width..][..width]);
                    votes[at] += 1.0;
                }
            });
        } else {
            let columns = self.targets[0].table().columns().iter();
            let columns: Vec<&[f64]> =
                columns.map(|column| &column.values()[rows.clone()]).collect();
            let mut voted_on = Vec::with_capacity(rows.len());
            for (nodes, left_out) in &self.trees {
                voted_on.clear();
                left_out.among(rows.clone()).for_each(|row| voted_on.push(row - rows.start));
                nodes.add_answers(|row, column| columns[column][row], &voted_on, width, &mut sums);
                voted_on.iter().for_each(|&row| votes[row] += 1.0);
            }
        }
        for (sums, votes) in sums.chunks_mut(width).zip(votes) {
            sums.iter_mut().for_each(|sum| *sum /= votes);
        }
        sums
    }
}

fn blocks(data: &Dataset, width: usize) -> Vec<Range<usize>> {
    let rows = data.rows();
    let most = BLOCK_NUMBERS.div_ceil(data.table().width() + width);
    let size =
        rows.div_ceil(rayon::current_num_threads()).min(most).next_multiple_of(LeftOut::WORD);
    (0..rows).step_by(size).map(|first| first..rows.min(first + size)).collect()
}

/// Scores the answers for the training rows, those with `weights`, in the order of the rows.
struct Scorer<'a> {
    data: &'a Dataset,
    weights: &'a [f64],
    evaluator: Evaluator,
    /// The part of the `weights` that has had an answer.
    answered: f64,
}

impl<'a> Scorer<'a> {
    fn new(data: &'a Dataset, weights: &'a [f64], record: &Record) -> Self {
        let classes = data.schema().classes().cloned();
        let of_numbers = || Evaluator::regression_by(record.own_loss());
        let evaluator = classes.map_or_else(of_numbers, Evaluator::classification);
        Self { data, weights, evaluator, answered: 0.0 }
    }

    fn add(&mut self, rows: Range<usize>, answers: &[f64]) -> Result<()> {
        let weight = |(row, answer): (usize, &[f64])| {
            let counts = self.weights[row] > 0.0 && !answer[0].is_nan();
            if counts { self.data.weight(row) } else { 0.0 }
        };
        let each = answers.chunks(self.data.schema().outputs());
        let weights: Vec<f64> = rows.clone().zip(each).map(weight).collect();
        let answered = self.weights[rows.clone()].iter().zip(&weights).filter(|it| *it.1 > 0.0);
        self.answered += answered.map(|it| it.0).sum::<f64>();
        let truth = self.data.target().select(&Vec::from_iter(rows));
        self.evaluator.add(&truth, answers, Some(&weights))
    }

    /// None unless about the `usual` share of the weight had an answer. Heavy and repeated rows are
    /// seldom left out, and a score without them would be that of another table.
    fn finish(self, usual: f64) -> Vec<Score> {
        const LEAST_OF_USUAL: f64 = 0.7;
        if self.answered < LEAST_OF_USUAL * usual * self.weights.iter().sum::<f64>() {
            return Vec::new();
        }
        let Ok(found) = self.evaluator.finish() else { return Vec::new() };
        let score = |metric| {
            let value = found.get(metric)?;
            Some(Score::new(ScoreSource::OutOfBag, metric, value, found.rows() as u64))
        };
        let own = found.own_metric().and_then(|it| Score::of(ScoreSource::OutOfBag, &found, it));
        [found.metric(), Metric::Auc, Metric::LogLoss]
            .into_iter()
            .filter_map(score)
            .chain(own)
            .collect()
    }
}
