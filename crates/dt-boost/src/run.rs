//! One series of rounds, on all the training rows or those of a fold.

use std::sync::Mutex;

use dt_core::internal::{Random, mix};
use dt_core::{Observer, Result};
use dt_model::Link;
use dt_model::internal::exp;
use dt_split::internal::{lock, vectorised};
use rayon::prelude::*;

use crate::derivatives::{Aim, Scores};
use crate::grown::Round;
use crate::held_back::HeldBack;
use crate::plan::Plan;
use crate::routing::add_answers;
use crate::shares::Shares;
use crate::tree::Grower;

pub(crate) struct Run<'a> {
    plan: &'a Plan<'a>,
    /// For each tree of a round: the scores that it adds to, row by row, and if other trees need them
    /// their exponentials.
    scores: Vec<[Vec<f64>; 2]>,
    /// How many scores of a row that is.
    width: usize,
    shares: Option<Shares>,
    held_back_scores: Vec<f64>,
    round: usize,
    /// How many threads may work on one tree.
    threads: usize,
    growers: Mutex<Vec<Grower<'a>>>,
}

impl<'a> Run<'a> {
    /// One of so many `runs` at a time.
    pub(crate) fn new(plan: &'a Plan<'a>, runs: usize) -> Result<Self> {
        let (problem, training, count) = (plan.problem, plan.training, plan.problem.start.len());
        let all = problem.earlier_scores(&training.start, &problem.data)?;
        let of_class = |class: usize| {
            let scores = Vec::from_iter(all[class..].iter().step_by(count).copied());
            let exps = scores.iter().map(|&it| exp(it)).collect();
            [scores, exps]
        };
        let scores = if problem.link == Link::Softmax && !plan.has_vector_leaves() {
            (0..count).map(of_class).collect()
        } else {
            vec![[all, Vec::new()]]
        };
        let held_back = training.held_back.as_ref().map(|rows| rows.first_scores.clone());
        Ok(Self {
            plan,
            width: count / scores.len(),
            shares: plan.has_vector_leaves().then(Shares::default),
            held_back_scores: held_back.unwrap_or_default(),
            round: problem.earlier.map_or(0, |model| model.rounds()),
            threads: rayon::current_num_threads().div_ceil(runs * scores.len()),
            growers: Mutex::default(),
            scores,
        })
    }

    /// The rows that are held back, with their scores.
    pub(crate) fn held_back(&self) -> Option<(&HeldBack<'_>, &[f64])> {
        Some((self.plan.training.held_back.as_ref()?, &self.held_back_scores))
    }

    /// The scores of some rows, row by row.
    pub(crate) fn scores_of(&self, rows: &[usize]) -> Vec<f64> {
        let of_row = |&row: &usize| {
            self.scores.iter().flat_map(move |[all, _]| &all[row * self.width..][..self.width])
        };
        rows.iter().flat_map(of_row).copied().collect()
    }

    pub(crate) fn round(&mut self, observer: &dyn Observer) -> Result<Round> {
        let Plan { problem, training, recipe, .. } = *self.plan;
        let seed = mix(recipe.seed, self.round as u64);
        let (per_total, drawn) = (self.per_total(), self.draw(seed));
        let (rows, others) =
            drawn.as_ref().map_or((&training.rows[..], &[][..]), |(rows, others)| (rows, others));
        if let Some(shares) = &mut self.shares {
            shares.find(&self.scores[0][0], &problem.targets, mix(!seed, 0), self.threads > 1);
        }
        let of_batch = training.batch.as_ref().zip(problem.loss.batch());
        let of_batch = of_batch
            .map(|(batch, loss)| batch.derive(loss, &self.scores_of(&training.sample(usize::MAX))));
        let of_batch = of_batch.transpose()?;
        let grow = |(number, [scores, exps]): (usize, &mut [Vec<f64>; 2])| {
            observer.check()?;
            let spare = lock(&self.growers).pop();
            let mut grower = spare.unwrap_or_else(|| Grower::new(self.plan, self.threads));
            let (aim, own, typical) = match &self.shares {
                Some(Shares { of_half, in_half, .. }) => {
                    let aim = Aim { link: Link::Identity, targets: in_half, ..problem.aim() };
                    (aim, of_half, [1.0, 0.25].map(|it| it * problem.unit_weight))
                }
                None if exps.is_empty() => (problem.aim(), &*scores, problem.typical[number]),
                None => (problem.aim(), &*exps, problem.typical[number]),
            };
            let own = Scores { number, own, per_total: &per_total };
            match &of_batch {
                Some(all) => grower.derivatives.take(aim, all, &training.rows, number)?,
                None => grower.derivatives.find(aim, own, &training.weights, self.threads > 1)?,
            }
            let sample = (rows, mix(seed, number as u64));
            let tree = grower.grow(sample, typical, self.shares.as_ref(), scores)?;
            lock(&self.growers).push(grower);
            if !others.is_empty() {
                add_answers(&tree.0, &training.columns, others.into(), (scores, self.width));
            }
            vectorised!(for (out, &score) in exps.iter_mut().zip(&*scores) {
                *out = exp(score)
            });
            Ok(tree)
        };
        let trees: Vec<Result<_>> = self.scores.par_iter_mut().enumerate().map(grow).collect();
        let round: Round = trees.into_iter().collect::<Result<_>>()?;
        training.held_back.iter().for_each(|rows| rows.add(&round, &mut self.held_back_scores));
        self.round += 1;
        Ok(round)
    }

    /// With a tree for each class, the reciprocal of each row's sum of exponentials.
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
    fn draw(&self, seed: u64) -> Option<(Vec<u32>, Vec<u32>)> {
        let Plan { training, recipe, .. } = self.plan;
        let (count, mut random) = (training.rows.len(), Random::new(!seed));
        let wanted = ((recipe.settings.sample_fraction.unwrap_or(1.0) * count as f64).round()
            as usize)
            .max(1);
        (wanted < count).then(|| {
            let (mut drawn, mut others) =
                (Vec::with_capacity(wanted), Vec::with_capacity(count - wanted));
            for (seen, &row) in training.rows.iter().enumerate() {
                if random.below(count - seen) < wanted - drawn.len() {
                    drawn.push(row)
                } else {
                    others.push(row)
                }
            }
            (drawn, others)
        })
    }
}
