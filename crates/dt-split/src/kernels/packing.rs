//! A gradient, a hessian and a count of rows in one word or two, so that a cell takes one addition
//! and its sums are the same in any order.

use std::ops::{Add, Sub};

use crate::grid::Grid;

/// One word serves only if a typical row gets this many ticks. Rounding then adds under a
/// thousandth to the variance of the sums.
const FEWEST_TICKS: f64 = 12.0;

/// A cell, unpacked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ticks {
    pub gradient: i64,
    pub hessian: i64,
    pub rows: i64,
}

impl Add for Ticks {
    type Output = Self;

    #[inline(always)]
    fn add(self, it: Self) -> Self {
        Self {
            gradient: self.gradient + it.gradient,
            hessian: self.hessian + it.hessian,
            rows: self.rows + it.rows,
        }
    }
}

impl Sub for Ticks {
    type Output = Self;

    #[inline(always)]
    fn sub(self, it: Self) -> Self {
        self + Self { gradient: -it.gradient, hessian: -it.hessian, rows: -it.rows }
    }
}

/// From the lowest bit: the count, the hessian, and in one word or the next the gradient.
#[derive(Clone, Copy, Debug, Default)]
pub struct Packing {
    pub words: usize,
    pub count_bits: u32,
    pub hessian_bits: u32,
    /// The ticks in a gradient of 1, and in a hessian of 1.
    pub scales: [f64; 2],
}

impl Packing {
    /// For so many rows, whose gradients and hessians have these sums of magnitudes, and these
    /// typical sizes. Without those a cell has two words, which give the gains of exact arithmetic.
    pub fn new(rows: usize, magnitudes: [f64; 2], typical: Option<[f64; 2]>) -> Self {
        let count_bits = rows.ilog2() + 1;
        // Rounding can add up to half a tick for each row.
        let scale = |bits: u32, magnitude: f64| {
            (((1u64 << bits) as f64 - rows as f64) / magnitude).min(1e300)
        };
        let hessian_bits = (63 - count_bits) / 2;
        let scales = [
            scale(63 - count_bits - hessian_bits, magnitudes[0]),
            scale(hessian_bits, magnitudes[1]),
        ];
        if typical.is_some_and(|own| (0..2).all(|it| scales[it] * own[it] >= FEWEST_TICKS)) {
            return Self { words: 1, count_bits, hessian_bits, scales };
        }
        let hessian_bits = (63 - count_bits).min(50);
        Self {
            words: 2,
            count_bits,
            hessian_bits,
            scales: [scale(50, magnitudes[0]), scale(hessian_bits, magnitudes[1])],
        }
    }

    /// Writes each row's addend.
    #[inline(always)]
    pub fn pack(self, [gradients, hessians]: [&[f64]; 2], out: &mut [i64]) {
        let ticks = |number: f64, scale: f64| Grid::rounded(number * scale);
        let rows = gradients.iter().zip(hessians);
        let rows = rows.map(|(&g, &h)| {
            [ticks(h, self.scales[1]) << self.count_bits | 1, ticks(g, self.scales[0])]
        });
        if self.words == 1 {
            let shift = self.count_bits + self.hessian_bits;
            out.iter_mut()
                .zip(rows)
                .for_each(|(out, [low, high])| *out = low.wrapping_add(high << shift));
        } else {
            out.as_chunks_mut().0.iter_mut().zip(rows).for_each(|(out, words)| *out = words);
        }
    }

    /// The cell at an index of some.
    #[inline(always)]
    pub fn unpack(&self, cells: &[i64], index: usize) -> Ticks {
        let (low, field) =
            (cells[index * self.words], |word: i64, bits: u32| word & ((1 << bits) - 1));
        let gradient = if self.words == 1 {
            low >> (self.count_bits + self.hessian_bits)
        } else {
            cells[2 * index + 1]
        };
        Ticks {
            gradient,
            hessian: field(low >> self.count_bits, self.hessian_bits),
            rows: field(low, self.count_bits),
        }
    }
}
