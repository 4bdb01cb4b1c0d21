//! Each row's gradient and hessian for one score.

use dt_core::{Error, Result};
use dt_model::Link;
use dt_model::internal::{exp, logistic};
use dt_split::internal::{run_each, vectorised};

use crate::AnyLoss;

/// The rows that are worked on at a time. Their sums are then added in order, whatever the threads.
const BLOCK: usize = 2048;
/// The most rows that a typical size is taken from.
const SAMPLE: usize = 1024;

#[derive(Default)]
pub(crate) struct Derivatives {
    pub(crate) gradients: Vec<f64>,
    pub(crate) hessians: Vec<f64>,
    /// The sums of their magnitudes.
    pub(crate) magnitudes: [f64; 2],
}

/// A loss, and each row's number or class.
#[derive(Clone, Copy)]
pub(crate) struct Aim<'a> {
    pub(crate) loss: &'a AnyLoss,
    pub(crate) link: Link,
    pub(crate) targets: &'a [f64],
}

impl Aim<'_> {
    /// The sum of the rows' losses times their `weights`, from their `scores` row by row.
    pub(crate) fn total_loss(self, scores: &[f64], weights: &[f64]) -> f64 {
        let width = scores.len() / self.targets.len().max(1);
        let block = |((scores, mut targets), weights): ((&[f64], &[f64]), &[f64])| {
            let mut losses = scores.to_vec();
            vectorised!(match self.link {
                Link::Exp | Link::Softmax => losses.iter_mut().for_each(|it| *it = exp(*it)),
                Link::Logistic => losses.iter_mut().for_each(|it| *it = logistic(*it)),
                _ => {}
            });
            if self.link == Link::Softmax {
                let share = |(all, &class): (&[f64], &f64)| all[class as usize] / magnitude(all);
                losses = losses.chunks(width).zip(targets).map(share).collect();
                targets = &[1.0; BLOCK];
            }
            self.loss.score(targets, &mut losses);
            losses.iter_mut().zip(weights).for_each(|(loss, weight)| *loss *= weight);
            sum_by_eights(&losses, |it| it)
        };
        let blocks = scores.chunks(BLOCK * width.max(1)).zip(self.targets.chunks(BLOCK));
        run_each(scores.len() > 8 * BLOCK, blocks.zip(weights.chunks(BLOCK)), block).iter().sum()
    }
}

/// One of the scores of all rows. Under softmax it comes as its exponential, with the reciprocal of
/// each row's sum of those.
#[derive(Clone, Copy)]
pub(crate) struct Scores<'a> {
    pub(crate) number: usize,
    pub(crate) own: &'a [f64],
    pub(crate) per_total: &'a [f64],
}

impl Derivatives {
    pub(crate) fn find(
        &mut self,
        aim: Aim<'_>,
        scores: Scores<'_>,
        weights: &[f64],
        in_parallel: bool,
    ) -> Result<()> {
        self.gradients.resize(weights.len(), 0.0);
        self.hessians.resize(weights.len(), 0.0);
        let block = |(block, (gradients, hessians)): (usize, (&mut [f64], &mut [f64]))| {
            let rows = block * BLOCK..block * BLOCK + gradients.len();
            let (mut targets, mut indicators) = (&aim.targets[rows.clone()], None);
            vectorised! {
                let predictions = gradients.iter_mut().zip(&scores.own[rows.clone()]);
                match aim.link {
                    Link::Exp => for (out, &score) in predictions { *out = exp(score) },
                    Link::Logistic => for (out, &score) in predictions { *out = logistic(score) },
                    Link::Softmax => {
                        for ((out, own), per_total) in predictions.zip(&scores.per_total[rows.clone()]) {
                            *out = (own * per_total).min(1.0);
                        }
                        for (out, &class) in indicators.insert([0.0; BLOCK]).iter_mut().zip(targets) {
                            *out = f64::from(class == scores.number as f64);
                        }
                    }
                    _ => for (out, &score) in predictions { *out = score },
                }
            }
            if let Some(indicators) = &indicators {
                targets = indicators;
            }
            aim.loss.derive(targets, &weights[rows], gradients, hessians);
            magnitudes(gradients, hessians)
        };
        let blocks = self.gradients.chunks_mut(BLOCK).zip(self.hessians.chunks_mut(BLOCK));
        let sums = run_each(in_parallel && weights.len() > 4 * BLOCK, blocks.enumerate(), block);
        self.magnitudes = [0, 1].map(|it| sums.iter().map(|sums| sums[it]).sum());
        self.check(aim)
    }

    /// Takes those for the score of this `number` from `all` that a batch loss gave for some `rows`.
    pub(crate) fn take(
        &mut self,
        aim: Aim<'_>,
        all: &[Vec<f64>; 2],
        rows: &[u32],
        number: usize,
    ) -> Result<()> {
        for (own, all) in [&mut self.gradients, &mut self.hessians].into_iter().zip(all) {
            own.resize(aim.targets.len(), 0.0);
            let given = all[number..].iter().step_by(all.len() / rows.len());
            rows.iter().zip(given).for_each(|(&row, &it)| own[row as usize] = it);
        }
        self.magnitudes = magnitudes(&self.gradients, &self.hessians);
        self.check(aim)
    }

    fn check(&self, aim: Aim<'_>) -> Result<()> {
        if self.magnitudes.iter().all(|&it| it < 1e150) { Ok(()) } else { Err(self.fault(aim)) }
    }

    fn fault(&self, aim: Aim<'_>) -> Error {
        let rows = self.gradients.iter().zip(&self.hessians).zip(aim.targets);
        let fault = rows.filter_map(|((gradient, &hessian), target)| match hessian {
            _ if gradient.is_nan() || hessian.is_nan() => {
                Some(format!("a derivative is NaN at the target {target}"))
            }
            ..0.0 => Some(format!("the hessian is negative at the target {target}")),
            _ => None,
        });
        { fault }.next().map_or_else(diverged, |fault| aim.loss.error(fault))
    }

    /// How far a gradient usually is from the commonest, and the usual hessian. A few wild rows
    /// change neither.
    pub(crate) fn typical(&self, rows: &[u32]) -> [f64; 2] {
        let sample = |all: &[f64]| {
            Vec::from_iter(
                rows.iter().step_by(rows.len().div_ceil(SAMPLE)).map(|&row| all[row as usize]),
            )
        };
        let median = |mut numbers: Vec<f64>| {
            numbers.sort_unstable_by(f64::total_cmp);
            numbers.get(numbers.len() / 2).copied().unwrap_or(0.0)
        };
        let (gradients, middle) = (sample(&self.gradients), median(sample(&self.gradients)));
        let distances = gradients.iter().map(|it| (it - middle).abs()).filter(|&it| it > 0.0);
        [median(distances.collect()), median(sample(&self.hessians))]
    }
}

/// That of the hessians is NaN if one is negative.
#[inline(always)]
fn magnitudes(gradients: &[f64], hessians: &[f64]) -> [f64; 2] {
    let is_negative = vectorised!(hessians.iter().fold(false, |any, &it| any | (it < 0.0)));
    [magnitude(gradients), if is_negative { f64::NAN } else { magnitude(hessians) }]
}

pub(crate) fn diverged() -> Error {
    Error::Unsuitable(
        "the fit diverged; lower the learning rate, raise l2, or give the loss a larger hessian"
            .into(),
    )
}

#[inline(always)]
pub(crate) fn magnitude(numbers: &[f64]) -> f64 {
    sum_by_eights(numbers, f64::abs)
}

/// The sum of a `term` of each number, in an order that vectorises.
#[inline(always)]
fn sum_by_eights(numbers: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let (eights, rest) = numbers.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for numbers in eights {
        sums.iter_mut().zip(numbers).for_each(|(sum, &number)| *sum += term(number));
    }
    rest.iter().fold(sums.iter().sum(), |sum, &number| sum + term(number))
}
