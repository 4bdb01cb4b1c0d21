//! Each row's gradient and hessian for one score.

use std::ops::Range;

use dt_core::{Error, Result, Target, limits};
use dt_model::Link;
use dt_model::internal::exp;
use dt_split::internal::vectorised;

use crate::AnyLoss;
use crate::extent::Extent;

/// The rows that are worked on at a time.
const BLOCK: usize = 512;
static ONES: [f64; BLOCK] = [1.0; BLOCK];
/// The most rows that a typical size is taken from.
const SAMPLE: usize = 1024;

/// Those of a range of rows.
#[derive(Default)]
pub(crate) struct Derivatives {
    pub(crate) rows: Range<usize>,
    pub(crate) gradients: Vec<f64>,
    pub(crate) hessians: Vec<f64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Targets<'a> {
    Numbers(&'a [f64]),
    /// Each row's class, and the one that counts as 1 where the others count as 0.
    Class(&'a [u16], u16),
}

/// What the derivatives follow from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub(crate) loss: &'a AnyLoss,
    pub(crate) link: Link,
    pub(crate) targets: Targets<'a>,
    pub(crate) weights: Option<&'a [f64]>,
    /// Under softmax they come as their exponentials, with the reciprocal of each row's sum of those.
    pub(crate) scores: &'a [f64],
    pub(crate) per_total: &'a [f64],
    pub(crate) given: Option<Given<'a>>,
}

/// What a batch loss gave for some rows, and the number of this score among each row's.
pub(crate) type Given<'a> = (&'a [Vec<f64>; 2], &'a [u32], usize);

impl Derivatives {
    pub(crate) fn find(&mut self, inputs: &Inputs<'_>, rows: Range<usize>) {
        self.gradients.resize(rows.len(), 0.0);
        self.hessians.resize(rows.len(), 0.0);
        self.rows = rows;
        if let Some((all, rows, number)) = inputs.given {
            return self.take(all, rows, number);
        }
        let blocks = self.gradients.chunks_mut(BLOCK).zip(self.hessians.chunks_mut(BLOCK));
        let mut indicators = [0.0; BLOCK];
        for (first, (gradients, hessians)) in (self.rows.start..).step_by(BLOCK).zip(blocks) {
            let rows = first..first + gradients.len();
            vectorised! {
                let predictions = gradients.iter_mut().zip(&inputs.scores[rows.clone()]);
                match inputs.link {
                    Link::Exp => for (out, &score) in predictions { *out = exp(score) },
                    // In one loop, the two divisions would wait for each other.
                    Link::Logistic => {
                        predictions.for_each(|(out, &score)| *out = exp(-score));
                        gradients.iter_mut().for_each(|it| *it = 1.0 / (1.0 + *it));
                    }
                    Link::Softmax => {
                        for ((out, own), per_total) in predictions.zip(&inputs.per_total[rows.clone()]) {
                            *out = (own * per_total).min(1.0);
                        }
                    }
                    _ => for (out, &score) in predictions { *out = score },
                }
                if let Targets::Class(all, own) = inputs.targets {
                    for (out, &class) in indicators.iter_mut().zip(&all[rows.clone()]) {
                        *out = f64::from(class == own);
                    }
                }
            }
            let targets = match inputs.targets {
                Targets::Numbers(all) => &all[rows.clone()],
                Targets::Class(..) => &indicators,
            };
            let weights = inputs.weights.map_or(&ONES[..], |all| &all[rows]);
            inputs.loss.derive(targets, weights, gradients, hessians);
        }
    }

    fn take(&mut self, all: &[Vec<f64>; 2], rows: &[u32], number: usize) {
        let [first, end] = [self.rows.start, self.rows.end]
            .map(|edge| rows.partition_point(|&row| (row as usize) < edge));
        for (own, all) in [&mut self.gradients, &mut self.hessians].into_iter().zip(all) {
            own.fill(0.0);
            let width = all.len() / rows.len();
            for at in first..end {
                own[rows[at] as usize - self.rows.start] = all[at * width + number];
            }
        }
    }

    pub(crate) fn both(&self) -> [&[f64]; 2] {
        [&self.gradients, &self.hessians]
    }

    /// Their extent in these `steps`.
    ///
    /// # Errors
    /// If one is NaN or too large, or a hessian is negative.
    pub(crate) fn extent(&self, inputs: &Inputs<'_>, steps: [f64; 2]) -> Result<Extent> {
        Extent::of(self.both(), steps).ok_or_else(|| self.fault(inputs))
    }

    fn fault(&self, inputs: &Inputs<'_>) -> Error {
        let target = |row: usize| match inputs.targets {
            Targets::Numbers(all) => all[row],
            Targets::Class(all, _) => all[row].into(),
        };
        let mut rows = self.gradients.iter().zip(&self.hessians).zip(self.rows.clone());
        let fault = rows.find_map(|((gradient, &hessian), row)| match hessian {
            _ if gradient.is_nan() || hessian.is_nan() => {
                Some(format!("a derivative is NaN at the target {}", target(row)))
            }
            ..0.0 => Some(format!("the hessian is negative at the target {}", target(row))),
            _ => None,
        });
        fault.map_or_else(diverged, |fault| inputs.loss.error(fault))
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

pub(crate) fn diverged() -> Error {
    Error::Unsuitable(
        "the fit diverged; lower the learning rate, raise l2, or give the loss a larger hessian"
            .into(),
    )
}

/// Each row's class, of which there are few enough for 16 bits.
pub(crate) fn classes_of(target: &Target) -> Vec<u16> {
    const { assert!(limits::CLASSES <= u16::MAX as usize) };
    target.codes().iter().map(|&class| class as u16).collect()
}
