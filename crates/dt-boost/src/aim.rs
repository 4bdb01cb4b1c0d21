//! The loss of some rows' scores.

use dt_model::Link;
use dt_model::internal::{exp, logistic};
use dt_split::internal::{run_each, vectorised};

use crate::AnyLoss;

/// The rows that are worked on at a time. Their sums are then added in order, whatever the threads.
const BLOCK: usize = 2048;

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
                let share =
                    |(all, &class): (&[f64], &f64)| all[class as usize] / sum_by_eights(all);
                losses = losses.chunks(width).zip(targets).map(share).collect();
                targets = &[1.0; BLOCK];
            }
            self.loss.score(targets, &mut losses);
            losses.iter_mut().zip(weights).for_each(|(loss, weight)| *loss *= weight);
            sum_by_eights(&losses)
        };
        let blocks = scores.chunks(BLOCK * width.max(1)).zip(self.targets.chunks(BLOCK));
        run_each(scores.len() > 8 * BLOCK, blocks.zip(weights.chunks(BLOCK)), block).iter().sum()
    }
}

/// The sum of some numbers, in an order that vectorises.
#[inline(always)]
fn sum_by_eights(numbers: &[f64]) -> f64 {
    let (eights, rest) = numbers.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for numbers in eights {
        sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
    }
    rest.iter().fold(sums.iter().sum(), |sum, number| sum + number)
}
