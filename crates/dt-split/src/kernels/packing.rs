//! A gradient, a hessian and a count of rows in one word or two, so that a cell takes one addition
//! and its sums are the same in any order.

use std::ops::{Add, Sub};

use crate::grid::{Grid, power_of_two_below};

/// One word serves only if a typical row gets this many ticks. Rounding then adds under a
/// thousandth to the variance of the sums.
const FEWEST_TICKS: f64 = 12.0;
/// The bits that may count the rows of a block. A longer block is added to the totals less often, and
/// a shorter one leaves more bits for a row.
const BLOCK_BITS: [u32; 2] = [14, 11];

/// How large some rows' gradients and hessians are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sizes {
    /// At least the sums of their magnitudes.
    pub totals: [f64; 2],
    pub largest: [f64; 2],
}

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
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Packing {
    pub words: usize,
    pub count_bits: u32,
    pub hessian_bits: u32,
    /// The ticks in a gradient of 1, and in a hessian of 1.
    pub scales: [f64; 2],
    /// Where the rows are too many for one word, but a block of them is not.
    pub blocks: Option<Blocks>,
}

/// Rows that are summed in cells of one word, before those are added to cells of two. A row's addend is
/// then kept *short*: its gradient and its hessian in 16 bits each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocks {
    count_bits: u32,
    hessian_bits: u32,
}

impl Blocks {
    /// With the most ticks that a row's gradient and hessian may have.
    fn new(count_bits: u32) -> (Self, [f64; 2]) {
        let spare = 63 - 3 * count_bits;
        let most = [spare - spare / 2, spare / 2].map(|bits| ((1 << bits) - 1).into());
        (Self { count_bits, hessian_bits: count_bits + spare / 2 }, most)
    }

    /// The most rows of one.
    pub fn rows(self) -> usize {
        (1 << self.count_bits) - 1
    }

    /// A short addend as a block's cell.
    #[inline(always)]
    pub fn word(self, short: i32) -> i64 {
        let (gradient, hessian) = (i64::from(short >> 16), i64::from(short & 0xFFFF));
        ((gradient << self.hessian_bits) + hessian) << self.count_bits | 1
    }

    /// A block's cell as one of the `totals`.
    #[inline(always)]
    pub fn widened(self, word: i64, totals: &Packing) -> [i64; 2] {
        let Self { count_bits, hessian_bits } = self;
        let it = Packing { words: 1, count_bits, hessian_bits, ..*totals }.unpack(&[word], 0);
        [it.hessian << totals.count_bits | it.rows, it.gradient]
    }
}

impl Packing {
    /// For so many rows, whose gradients and hessians have these `sizes`, and usually these `typical`
    /// ones. Without those a cell has two words, which give the gains of exact arithmetic.
    pub fn new(rows: usize, sizes: Sizes, typical: Option<[f64; 2]>) -> Self {
        let Sizes { totals: magnitudes, largest } = sizes;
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
        let suffice = |scales: [f64; 2], most: [f64; 2]| {
            let is_fine =
                |own: [f64; 2], it: usize| scales[it] * own[it].min(most[it]) >= FEWEST_TICKS;
            typical.is_some_and(|own| is_fine(own, 0) && is_fine(own, 1))
        };
        if suffice(scales, [f64::INFINITY; 2]) {
            return Self { words: 1, count_bits, hessian_bits, scales, blocks: None };
        }
        let hessian_bits = (63 - count_bits).min(50);
        let scales = [scale(50, magnitudes[0]), scale(hessian_bits, magnitudes[1])];
        let wide = Self { words: 2, count_bits, hessian_bits, scales, blocks: None };
        let in_blocks = |bits| {
            let (blocks, most) = Blocks::new(bits);
            // In steps of two, they are nearly always those of the last tree.
            let scale = |it: usize, unit: f64| {
                power_of_two_below((most[it] / largest[it]).min(wide.scales[it]) * unit) / unit
            };
            let scales = [scale(0, typical?[0]), scale(1, typical?[1])];
            let means = magnitudes.map(|total| total / rows as f64);
            suffice(scales, means).then_some(Self { scales, blocks: Some(blocks), ..wide })
        };
        BLOCK_BITS.into_iter().find_map(in_blocks).unwrap_or(wide)
    }

    /// Writes each row's short addend.
    #[inline(always)]
    pub fn pack_short(self, [gradients, hessians]: [&[f64]; 2], out: &mut [i32]) {
        let ticks = |number: f64, it: usize| Grid::rounded(number * self.scales[it]);
        for ((out, &gradient), &hessian) in out.iter_mut().zip(gradients).zip(hessians) {
            *out = (ticks(gradient, 0) << 16 | ticks(hessian, 1)) as i32;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_block_of_the_largest_rows_fits_in_one_word() {
        for (largest, ticks) in [(1.997, [2045, 1022]), (511.9, [32_762, 32_762])] {
            let sizes = Sizes { totals: [1e7; 2], largest: [largest; 2] };
            let packing = Packing::new(10_000_000, sizes, Some([1.0; 2]));
            let (blocks, mut shorts) = (packing.blocks.unwrap(), [0; 2]);
            packing.pack_short([&[largest, -largest], &[largest; 2]], &mut shorts);
            for (short, sign) in shorts.into_iter().zip([1, -1]) {
                let rows = blocks.rows() as i64;
                let sum = packing.unpack(&blocks.widened(blocks.word(short) * rows, &packing), 0);
                let (gradient, hessian) = (sign * ticks[0] * rows, ticks[1] * rows);
                assert_eq!(sum, Ticks { gradient, hessian, rows });
            }
        }
    }
}
