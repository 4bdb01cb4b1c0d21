//! One series of rounds, on all the training rows or those of a fold.

use std::sync::Mutex;

use dt_core::internal::mix;
use dt_core::{Observer, Result};
use dt_split::internal::{lock, run_each};

use crate::grown::Round;
use crate::held_back::HeldBack;
use crate::part::Draw;
use crate::plan::Plan;
use crate::routing::add_answers;
use crate::rows::Rows;
use crate::tree::Grower;

/// The loss of so many training rows shows whether the steps overshoot.
const WATCHED_ROWS: usize = 4096;

pub(crate) struct Run<'a> {
    plan: &'a Plan<'a>,
    rows: Rows,
    /// How many of them a round draws, and how many trees it has.
    drawn: usize,
    trees: usize,
    held_back_scores: Vec<f64>,
    /// Of a large table: the scores of the sample, which only its watched rows keep up.
    sample_scores: Option<Vec<f64>>,
    round: usize,
    /// How many threads may work on one tree.
    threads: usize,
    growers: Mutex<Vec<Grower<'a>>>,
}

impl<'a> Run<'a> {
    /// One of so many `runs` at a time.
    pub(crate) fn new(plan: &'a Plan<'a>, runs: usize) -> Result<Self> {
        let (problem, training, (rows, count)) = (plan.problem, plan.training, Rows::new(plan)?);
        let trees = if plan.has_vector_leaves() { 1 } else { problem.start.len() };
        let held_back = training.held_back.as_ref().map(|rows| rows.first_scores.clone());
        let of_sample =
            problem.large.map(|_| problem.earlier_scores(&training.start, &problem.data));
        Ok(Self {
            plan,
            rows,
            drawn: Draw::count(plan.recipe.settings.sample_fraction, count),
            trees,
            held_back_scores: held_back.unwrap_or_default(),
            sample_scores: of_sample.transpose()?,
            round: problem.earlier.map_or(0, |model| model.rounds()),
            threads: rayon::current_num_threads().div_ceil(runs * trees),
            growers: Mutex::default(),
        })
    }

    /// The rows that are held back, with their scores.
    pub(crate) fn held_back(&self) -> Option<(&HeldBack<'_>, &[f64])> {
        Some((self.plan.training.held_back.as_ref()?, &self.held_back_scores))
    }

    /// The training rows whose scores it can tell: all, or those that are watched.
    pub(crate) fn known_rows(&self, wants_all: bool) -> Vec<usize> {
        let training = self.plan.training;
        if self.sample_scores.is_none() {
            return training.sample(if wants_all { usize::MAX } else { WATCHED_ROWS });
        }
        // Neighbours share lines of the cache, and in a sample are no more alike than any rows.
        let runs =
            training.rows.chunks(16).step_by(training.rows.len().div_ceil(WATCHED_ROWS).max(1));
        runs.flatten().map(|&row| row as usize).collect()
    }

    /// The scores of some of those, row by row.
    pub(crate) fn scores_of(&self, rows: &[usize]) -> Vec<f64> {
        let width = self.plan.problem.start.len();
        match (&self.rows, &self.sample_scores) {
            (_, Some(all)) => {
                rows.iter().flat_map(|row| &all[row * width..][..width]).copied().collect()
            }
            (Rows::Here(part), _) => part.scores_of(rows.iter().copied()),
            (Rows::Away(_), _) => Vec::new(),
        }
    }

    /// Whether the loss of all rows is lower than at the start, for which they are loaded again.
    pub(crate) fn has_learned(self) -> Result<bool> {
        let (plan, last) = (self.plan, self.rows.total_loss()?);
        drop(self);
        Ok(last < Rows::new(plan)?.0.total_loss()?)
    }

    pub(crate) fn round(&mut self, observer: &dyn Observer) -> Result<Round> {
        let Plan { problem, training, recipe, .. } = *self.plan;
        let seed = mix(recipe.seed, self.round as u64);
        self.rows.begin(seed, self.threads > 1)?;
        let grow = |number: usize| {
            observer.check()?;
            let spare = lock(&self.growers).pop();
            let new = || Grower::new(self.plan, self.rows.shards(self.threads), self.threads);
            let mut grower = spare.unwrap_or_else(new);
            let tree = grower.grow(number, self.drawn, mix(seed, number as u64))?;
            lock(&self.growers).push(grower);
            Ok(tree)
        };
        let in_parallel = self.trees > 1 && matches!(self.rows, Rows::Here(_));
        let round: Round =
            run_each(in_parallel, 0..self.trees, grow).into_iter().collect::<Result<_>>()?;
        training.held_back.iter().for_each(|rows| rows.add(&round, &mut self.held_back_scores));
        let watched = self.sample_scores.is_some().then(|| self.known_rows(false));
        if let Some((scores, watched)) = self.sample_scores.as_mut().zip(watched) {
            for (number, (nodes, _)) in round.iter().enumerate() {
                let rows = watched.iter().map(|&row| row as u32).collect();
                add_answers(
                    nodes,
                    &training.columns,
                    rows,
                    (&mut scores[number..], problem.start.len()),
                );
            }
        }
        self.round += 1;
        Ok(round)
    }
}
