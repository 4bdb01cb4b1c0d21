//! One series of rounds, on all the training rows or those of a fold.

use std::sync::Mutex;

use dt_core::internal::{Fold, Random, mix};
use dt_core::{Observer, Result};
use dt_model::internal::{Credit, exp};
use dt_model::{Link, Nodes};
use dt_split::internal::{lock, vectorised};
use rayon::prelude::*;

use crate::derivatives::{Scores, diverged};
use crate::held_back::HeldBack;
use crate::problem::{Problem, add_answers};
use crate::tree::Grower;

pub(crate) struct Run<'a> {
    problem: &'a Problem<'a>,
    /// Each row's weight, which is 0 if it is held back; and the rows that have any.
    weights: Vec<f64>,
    rows: Vec<u32>,
    /// For each of the model's scores, that of every row; and under softmax its exponential.
    scores: Vec<[Vec<f64>; 2]>,
    round: usize,
    /// How many threads may work on one tree.
    threads: usize,
    growers: Mutex<Vec<Grower<'a>>>,
    /// The training loss before the first new round, or that of the start alone if it is higher.
    first_loss: f64,
    pub(crate) held_back: Option<HeldBack<'a>>,
}

impl<'a> Run<'a> {
    /// A run on all rows or on the training rows of a `fold`, as one of so many `runs` at a time.
    pub(crate) fn new(
        problem: &'a Problem<'a>,
        (fold, start): (Option<&Fold>, &[f64]),
        held_back: Option<HeldBack<'a>>,
        runs: usize,
    ) -> Self {
        let all = problem.weights();
        let weights = fold.map_or_else(|| all.to_vec(), |fold| fold.training_weights(all));
        let rows = (0..weights.len() as u32).filter(|&row| weights[row as usize] > 0.0).collect();
        let with_exps = |scores: Vec<f64>| {
            let exps = if problem.link == Link::Softmax {
                scores.iter().map(|&it| exp(it)).collect()
            } else {
                Vec::new()
            };
            [scores, exps]
        };
        let scores: Vec<_> =
            problem.earlier_scores(start, &problem.data).into_iter().map(with_exps).collect();
        let threads = rayon::current_num_threads().div_ceil(runs * scores.len());
        let round = problem.earlier.map_or(0, |model| model.rounds());
        let mut run = Self {
            problem,
            weights,
            rows,
            scores,
            round,
            threads,
            growers: Mutex::default(),
            first_loss: 0.0,
            held_back,
        };
        let of_start = run.training_loss(|score, _| start[score]);
        run.first_loss = run.training_loss(|score, row| run.scores[score][0][row]).max(of_start);
        run
    }

    /// The loss on a sample of the training rows.
    fn training_loss(&self, score: impl Fn(usize, usize) -> f64 + Sync) -> f64 {
        const SAMPLE: usize = 4096;
        let rows = self.rows.iter().step_by(self.rows.len().div_ceil(SAMPLE).max(1));
        let rows = Vec::from_iter(rows.map(|&row| row as usize));
        self.problem.total_loss(&self.problem.data, &rows, score)[0]
    }

    /// Refuses rounds that have left their own rows far worse off than they found them, as steps do
    /// that keep overshooting.
    pub(crate) fn check_convergence(&self) -> Result<()> {
        const MOST_RISE: f64 = 10.0;
        let rise = self.training_loss(|score, row| self.scores[score][0][row]) - self.first_loss;
        if self.first_loss != 0.0 && rise > MOST_RISE * self.first_loss.abs() {
            Err(diverged())
        } else {
            Ok(())
        }
    }

    /// Grows the next tree of each score.
    pub(crate) fn round(&mut self, observer: &dyn Observer) -> Result<Vec<(Nodes, Credit)>> {
        let (problem, seed, first) = (
            self.problem,
            mix(self.problem.settings.seed, self.round as u64),
            self.round * self.scores.len(),
        );
        let (per_total, drawn) = (self.per_total(), self.draw(seed));
        let (rows, others) =
            drawn.as_ref().map_or((&self.rows[..], &[][..]), |(rows, others)| (rows, others));
        let grow = |(number, [scores, exps]): (usize, &mut [Vec<f64>; 2])| {
            observer.check()?;
            let spare = lock(&self.growers).pop();
            let mut grower = spare.unwrap_or_else(|| Grower::new(problem, self.threads));
            let own = Scores {
                number,
                own: if exps.is_empty() { scores } else { exps },
                per_total: &per_total,
            };
            grower.derivatives.find(problem.aim(), own, &self.weights, self.threads > 1)?;
            let (nodes, mut credit) =
                grower.grow(rows, problem.typical[number], mix(seed, number as u64), scores)?;
            lock(&self.growers).push(grower);
            if !others.is_empty() {
                add_answers(&nodes, &problem.data, others, scores);
            }
            vectorised!(for (out, &score) in exps.iter_mut().zip(&*scores) {
                *out = exp(score)
            });
            credit.index = (first + number) as u32;
            Ok((nodes, credit))
        };
        let trees: Vec<Result<_>> = self.scores.par_iter_mut().enumerate().map(grow).collect();
        let trees: Vec<_> = trees.into_iter().collect::<Result<_>>()?;
        self.held_back.iter_mut().for_each(|it| it.add(&trees));
        self.round += 1;
        Ok(trees)
    }

    /// Under softmax, the reciprocal of each row's sum of exponentials.
    fn per_total(&self) -> Vec<f64> {
        const BLOCK: usize = 2048;
        let mut totals = vec![0.0; self.scores[0][1].len()];
        totals.par_chunks_mut(BLOCK).enumerate().for_each(|(block, totals)| {
            for [_, exps] in &self.scores {
                totals
                    .iter_mut()
                    .zip(&exps[block * BLOCK..])
                    .for_each(|(total, own)| *total += own);
            }
            totals.iter_mut().for_each(|total| *total = total.recip());
        });
        totals
    }

    /// Unless the round takes all rows: those that it draws, and the others.
    fn draw(&self, seed: u64) -> Option<(Vec<u32>, Vec<usize>)> {
        let (count, mut random) = (self.rows.len(), Random::new(!seed));
        let wanted = ((self.problem.settings.sample_fraction.unwrap_or(1.0) * count as f64).round()
            as usize)
            .max(1);
        (wanted < count).then(|| {
            let (mut drawn, mut others) =
                (Vec::with_capacity(wanted), Vec::with_capacity(count - wanted));
            for (seen, &row) in self.rows.iter().enumerate() {
                if random.below(count - seen) < wanted - drawn.len() {
                    drawn.push(row)
                } else {
                    others.push(row as usize)
                }
            }
            (drawn, others)
        })
    }
}
