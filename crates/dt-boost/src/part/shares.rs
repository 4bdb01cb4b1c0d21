//! One tree for many classes, under the log loss.
//!
//! Each round divides the classes into two random halves, and its splits are those that best tell
//! the halves apart: a problem of two classes, which the usual search solves. Each leaf then takes
//! Newton's step for every class.

use dt_core::internal::Random;
use dt_model::internal::exp;
use dt_split::internal::{Grid, run_each, vectorised};

/// The rows that are worked on at a time.
const BLOCK: usize = 256;

/// What all rows' scores stand for.
#[derive(Default)]
pub(super) struct Shares {
    classes: usize,
    /// The probability of each class, row by row.
    all: Vec<f64>,
    /// For each row: the probability of the first half, and 1 if its class is in that and else 0.
    pub(super) of_half: Vec<f64>,
    pub(super) halves: Vec<u16>,
}

impl Shares {
    /// From the `scores` of rows of these classes, of which each has so many.
    pub(super) fn find(
        &mut self,
        (scores, width): (&[f64], usize),
        classes: &[u16],
        seed: u64,
        in_parallel: bool,
    ) {
        let mut half = Vec::from_iter((0..width).map(|class| (class % 2) as f64));
        Random::new(seed).shuffle(&mut half);
        self.classes = width;
        self.halves.clear();
        self.halves.extend(classes.iter().map(|&class| half[class as usize] as u16));
        self.all.resize(scores.len(), 0.0);
        self.of_half.resize(classes.len(), 0.0);
        let blocks = self.all.chunks_mut(BLOCK * width).zip(scores.chunks(BLOCK * width));
        let blocks = blocks.zip(self.of_half.chunks_mut(BLOCK));
        run_each(
            in_parallel && scores.len() > 64 * BLOCK,
            blocks,
            |((shares, scores), of_half)| {
                vectorised! {
                    shares.iter_mut().zip(scores).for_each(|(share, &score)| *share = exp(score));
                    for (shares, of_half) in shares.chunks_exact_mut(width).zip(of_half) {
                        let add = |[all, part]: [f64; 2], (it, half)| [all + it, part + it * half];
                        let [total, part] = shares.iter().zip(&half).fold([0.0; 2], add);
                        let per_total = total.recip();
                        shares.iter_mut().for_each(|share| *share *= per_total);
                        *of_half = (part * per_total).min(1.0);
                    }
                }
            },
        );
    }

    /// Adds the gradient and the hessian of each class in some rows to its `sums`.
    pub(super) fn sum(
        &self,
        rows: &[u32],
        (classes, weights): (&[u16], Option<&[f64]>),
        grid: Grid,
        sums: &mut [[i64; 2]],
    ) {
        vectorised!(for row in rows.iter().map(|&row| row as usize) {
            let weight = weights.map_or(1.0, |all| all[row]);
            for (sum, share) in sums.iter_mut().zip(&self.all[row * self.classes..]) {
                let weighted = weight * share;
                *sum =
                    [sum[0] + grid.ticks(weighted), sum[1] + grid.ticks(weighted * (1.0 - share))];
            }
            sums[classes[row] as usize][0] -= grid.ticks(weight);
        });
    }
}
