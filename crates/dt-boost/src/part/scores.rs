//! What lasts from round to round.

use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

use dt_core::Result;
use dt_core::internal::mix;
use dt_model::Link;
use dt_model::internal::exp;
use dt_split::internal::lock;
use rayon::prelude::*;

use super::draw::Draw;
use super::shares::Shares;
use crate::AnyLoss;
use crate::aim::Aim;
use crate::derivatives::{Inputs, Targets};
use crate::loss::Batch;
use crate::search::BinnedTable;

/// The rows that are worked on at a time.
const BLOCK: usize = 2048;

/// What is known of the rows before the first round.
pub(crate) struct Facts {
    pub(crate) table: Arc<BinnedTable>,
    pub(crate) loss: AnyLoss,
    pub(crate) link: Link,
    pub(crate) has_vector_leaves: bool,
    /// Each row's class or number. The other is empty.
    pub(crate) classes: Vec<u16>,
    pub(crate) numbers: Vec<f64>,
    pub(crate) weights: Option<Vec<f64>>,
    /// Those that have weight, unless all do.
    pub(crate) rows: Option<Vec<u32>>,
    /// The same rows, if the loss needs them so.
    pub(crate) batch: Option<Arc<Batch>>,
    pub(crate) draw: Draw,
}

/// The scores that one tree of a round adds to, row by row, and if other trees need them their exponentials.
pub(super) struct Scores {
    pub(super) own: Vec<f64>,
    pub(super) exps: Vec<f64>,
}

/// What the trees of one round share.
#[derive(Default)]
pub(super) struct Round {
    /// Of each row that has weight.
    pub(super) is_drawn: Option<Vec<bool>>,
    pub(super) shares: Option<Shares>,
    /// With a tree for each class, the reciprocal of each row's sum of exponentials.
    per_total: Vec<f64>,
    of_batch: Option<[Vec<f64>; 2]>,
}

pub(crate) struct Part {
    pub(super) facts: Facts,
    pub(super) scores: Vec<Mutex<Scores>>,
    /// How many scores of a row each tree adds to.
    pub(super) width: usize,
    round: RwLock<Round>,
}

impl Part {
    /// Each row has so many of `all` the scores.
    pub(crate) fn new(facts: Facts, all: Vec<f64>, count: usize) -> Self {
        let of_class = |class: usize| {
            let own = Vec::from_iter(all.iter().skip(class).step_by(count).copied());
            Scores { exps: own.iter().map(|&it| exp(it)).collect(), own }.into()
        };
        let scores = if facts.link == Link::Softmax && !facts.has_vector_leaves {
            (0..count).map(of_class).collect()
        } else {
            vec![Scores { own: all, exps: Vec::new() }.into()]
        };
        let round =
            Round { shares: facts.has_vector_leaves.then(Shares::default), ..<_>::default() };
        Self { facts, width: count / scores.len(), scores, round: round.into() }
    }

    /// Those of a node's histograms.
    pub(crate) fn cells(&self) -> usize {
        self.facts.table.cells
    }

    /// The scores of some rows, row by row.
    pub(crate) fn scores_of(&self, rows: impl Iterator<Item = usize>) -> Vec<f64> {
        let all = Vec::from_iter(self.scores.iter().map(lock));
        let of_row = |row| all.iter().flat_map(move |it| &it.own[row * self.width..][..self.width]);
        rows.flat_map(of_row).copied().collect()
    }

    /// The sum of the rows' losses, each times its weight.
    pub(crate) fn total_loss(&self) -> f64 {
        let Facts { loss, link, classes, numbers, weights, .. } = &self.facts;
        let weight = |&row: &usize| weights.as_ref().map_or(1.0, |all| all[row]);
        let target =
            |&row: &usize| numbers.get(row).copied().unwrap_or_else(|| classes[row].into());
        let count = classes.len().max(numbers.len());
        let of_block = |first: usize| {
            let rows = Vec::from_iter((first..count).take(BLOCK).filter(|row| weight(row) > 0.0));
            let aim = Aim { loss, link: *link, targets: &Vec::from_iter(rows.iter().map(target)) };
            let weights = Vec::from_iter(rows.iter().map(weight));
            aim.total_loss(&self.scores_of(rows.into_iter()), &weights)
        };
        (0..count).step_by(BLOCK).map(of_block).sum()
    }

    /// Begins a round, on several threads if asked.
    pub(crate) fn begin(&self, seed: u64, in_parallel: bool) -> Result<()> {
        let Facts { loss, classes, rows, batch, draw, .. } = &self.facts;
        let round = &mut *self.round.write().unwrap_or_else(PoisonError::into_inner);
        round.is_drawn = draw.take(seed);
        self.find_per_total(&mut round.per_total);
        if let Some(shares) = &mut round.shares {
            let scores = &lock(&self.scores[0]).own;
            shares.find((scores, self.width), classes, mix(!seed, 0), in_parallel);
        }
        if let Some((batch, loss)) = batch.as_ref().zip(loss.batch()) {
            let scores = self.scores_of(rows.iter().flatten().map(|&row| row as usize));
            round.of_batch = Some(batch.derive(loss, &scores)?);
        }
        Ok(())
    }

    fn find_per_total(&self, totals: &mut Vec<f64>) {
        let all = Vec::from_iter(self.scores.iter().map(lock));
        let all = Vec::from_iter(all.iter().map(|it| &it.exps[..]));
        totals.resize(all[0].len(), 0.0);
        totals.par_chunks_mut(BLOCK).enumerate().for_each(|(block, totals)| {
            totals.fill(0.0);
            for exps in &all {
                totals
                    .iter_mut()
                    .zip(&exps[block * BLOCK..])
                    .for_each(|(total, own)| *total += own);
            }
            totals.iter_mut().for_each(|total| *total = total.recip());
        });
    }

    pub(super) fn round(&self) -> RwLockReadGuard<'_, Round> {
        self.round.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `work` with what the derivatives of the round's tree of this `number` follow from.
    pub(super) fn with_inputs<R>(&self, number: usize, work: impl FnOnce(&Inputs<'_>) -> R) -> R {
        let (facts, round, scores) = (&self.facts, self.round(), lock(&self.scores[number]));
        let (link, targets, scores) = match (&round.shares, facts.link) {
            (Some(it), _) => (Link::Identity, Targets::Class(&it.halves, 1), &it.of_half),
            (_, link @ Link::Softmax) => {
                (link, Targets::Class(&facts.classes, number as u16), &scores.exps)
            }
            (_, link @ Link::Logistic) => (link, Targets::Class(&facts.classes, 1), &scores.own),
            (_, link) => (link, Targets::Numbers(&facts.numbers), &scores.own),
        };
        let given = round.of_batch.as_ref().zip(facts.rows.as_deref());
        let given = given.map(|(all, rows)| (all, rows, number));
        let (loss, weights) = (&facts.loss, facts.weights.as_deref());
        work(&Inputs { loss, link, targets, weights, scores, per_total: &round.per_total, given })
    }
}
