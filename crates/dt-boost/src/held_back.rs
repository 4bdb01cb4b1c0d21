//! Rows that a run does not train on, and is scored by.

use std::sync::Arc;

use dt_core::{Column, Dataset, Error, Result};

use crate::aim::Aim;
use crate::derivatives::diverged;
use crate::grown::Tree;
use crate::loss::Batch;
use crate::problem::{Problem, targets_of};
use crate::routing::add_answers;

/// At most one row in so many is taken for wild, or a single one.
const ROWS_PER_WILD: usize = 100;
/// Among fewer rows, one may outweigh the rest without being wild.
const LEAST_ROWS: usize = 30;

/// Their *scores* are kept by each run, row by row.
pub(crate) struct HeldBack<'a> {
    problem: &'a Problem<'a>,
    /// They are under the problem's schema, and all have weight.
    pub(crate) data: Dataset,
    /// Those of `data`, and then any more that the runs derive.
    pub(crate) columns: Vec<Column>,
    targets: Vec<f64>,
    weights: Vec<f64>,
    total_weight: f64,
    batch: Option<Arc<Batch>>,
    /// The scores before the first new round.
    pub(crate) first_scores: Vec<f64>,
}

impl<'a> HeldBack<'a> {
    pub(crate) fn new(problem: &'a Problem<'a>, start: &[f64], data: Dataset) -> Result<Self> {
        let all = Self::of_all(problem, start, data)?;
        let ordinary = all.ordinary_rows();
        if ordinary.len() == all.data.rows() {
            return Ok(all);
        }
        Self::of_all(problem, start, all.data.select(&ordinary)?)
    }

    fn of_all(problem: &'a Problem<'a>, start: &[f64], data: Dataset) -> Result<Self> {
        let weights = data.weights_times(None);
        Ok(Self {
            problem,
            columns: data.table().columns().into(),
            targets: targets_of(&data),
            total_weight: weights.iter().sum(),
            batch: problem.batch(&data, &weights)?,
            weights,
            first_scores: problem.earlier_scores(start, &data)?,
            data,
        })
    }

    /// A target is wild if its loss at the start is above that of all ordinary rows together. The
    /// loss would then follow that one row, and say nothing of the rest.
    fn ordinary_rows(&self) -> Vec<usize> {
        let mut rows = Vec::from_iter(0..self.data.rows());
        if self.data.target().classes().is_some() || self.batch.is_some() || rows.len() < LEAST_ROWS
        {
            return rows;
        }
        let mut losses = self.first_scores.clone();
        losses.chunks_mut(1).for_each(|score| self.problem.link.apply(score));
        self.problem.loss.score(&self.targets, &mut losses);
        let (mut rising, ordinary) =
            (losses.clone(), losses.len() - losses.len().div_ceil(ROWS_PER_WILD));
        let total: f64 = rising.select_nth_unstable_by(ordinary, f64::total_cmp).0.iter().sum();
        if total > 0.0 {
            rows.retain(|&row| losses[row] <= total || losses[row].is_nan());
        }
        rows
    }

    /// Row by row, the number or the probabilities that some scores predict.
    pub(crate) fn answers(&self, scores: &[f64]) -> Vec<f64> {
        let (width, outputs) = (self.problem.start.len(), self.data.schema().outputs());
        let mut answers = vec![0.0; self.data.rows() * outputs];
        for (answer, scores) in answers.chunks_mut(outputs).zip(scores.chunks(width)) {
            answer[..width].copy_from_slice(scores);
            self.problem.link.apply(answer);
        }
        answers
    }

    /// The loss of some scores, or what takes its place, times the rows' weight.
    fn total_loss(&self, scores: &[f64]) -> Result<Option<f64>> {
        let mean = match (&self.problem.scorer, self.batch.as_ref().zip(self.problem.loss.batch()))
        {
            (Some(scorer), _) => scorer.0(&self.data, &self.answers(scores))?,
            (_, Some((batch, loss))) => Some(batch.mean_loss(loss, scores, &self.first_scores)?),
            _ => {
                let aim = Aim { targets: &self.targets, ..self.problem.aim() };
                return Ok(Some(aim.total_loss(scores, &self.weights)));
            }
        };
        Ok(mean.map(|mean| mean * self.total_weight))
    }

    /// The loss after each of some rounds.
    pub(crate) fn curve(&self, rounds: impl IntoIterator<Item: AsRef<[Tree]>>) -> Result<Vec<f64>> {
        let (mut scores, mut curve) = (self.first_scores.clone(), Vec::new());
        for round in rounds {
            self.add(round.as_ref(), &mut scores);
            curve.extend(mean_loss([(self, &scores[..])])?);
        }
        Ok(curve)
    }

    pub(crate) fn add(&self, round: &[Tree], scores: &mut [f64]) {
        for (number, (nodes, _)) in round.iter().enumerate() {
            let own = (&mut scores[number..], self.problem.start.len());
            add_answers(nodes, &self.columns, (0..self.data.rows() as u32).collect(), own);
        }
    }
}

/// The mean loss of the rows of some parts, each with its scores. Without parts there is none.
pub(crate) fn mean_loss<'a>(
    parts: impl IntoIterator<Item = (&'a HeldBack<'a>, &'a [f64])>,
) -> Result<Option<f64>> {
    let (mut loss, mut weight, mut last) = (0.0, 0.0, None);
    for (rows, scores) in parts {
        if let Some(own) = rows.total_loss(scores)? {
            (loss, weight) = (loss + own, weight + rows.total_weight);
        }
        last = Some(&rows.problem.loss);
    }
    match (last, loss / weight) {
        (None, _) => Ok(None),
        _ if weight == 0.0 => {
            Err(Error::setting("metric", "does not apply to this target, or to the held-back rows"))
        }
        (Some(loss), mean) if mean.is_nan() => Err(loss.error("its value is NaN")),
        (_, mean) if mean.is_infinite() => Err(diverged()),
        (_, mean) => Ok(Some(mean)),
    }
}
