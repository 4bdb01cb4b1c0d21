//! How large the derivatives are, found so that the order and the division of the rows change no bit.
//!
//! Each magnitude is rounded to a whole number of *steps*, and those are added. The step follows from the
//! largest magnitude, which is known only afterwards. So that of the last tree is tried, and is nearly always right.

use dt_split::internal::{Sizes, vectorised};
use serde::{Deserialize, Serialize};

/// The most rows that are measured at once. With the bits of a magnitude, their sum fits in a word.
pub(crate) const MOST_ROWS: usize = 1 << 18;
const MOST_BITS: u64 = 44;
/// One step serves for a largest magnitude within so many powers of two.
const OCTAVES: u64 = 8;
/// From here on, the square of a sum could overflow.
const TOO_LARGE: f64 = 1e140;

/// Of the gradients, and of the hessians.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) largest: [f64; 2],
    steps: [u128; 2],
}

impl Extent {
    /// There is none if a number is NaN or too large, or a hessian is negative.
    pub(crate) fn of([gradients, hessians]: [&[f64]; 2], steps: [f64; 2]) -> Option<Self> {
        let (mut all, mut are_sound) = (Self::default(), true);
        for (gradients, hessians) in gradients.chunks(MOST_ROWS).zip(hessians.chunks(MOST_ROWS)) {
            let both = vectorised!([
                measure(gradients, steps[0], f64::abs),
                measure(hessians, steps[1], |it| it + 0.0)
            ]);
            // As bits, NaN and negative numbers are above all others.
            are_sound &= both.iter().all(|it| it[0] < TOO_LARGE.to_bits());
            let (largest, steps) =
                (both.map(|it| f64::from_bits(it[0])), both.map(|it| it[1].into()));
            all = all.and(Self { largest, steps });
        }
        are_sound.then_some(all)
    }

    /// That of the rows of both.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            largest: [0, 1].map(|it| self.largest[it].max(other.largest[it])),
            steps: [0, 1].map(|it| self.steps[it] + other.steps[it]),
        }
    }

    /// The steps that it should have been measured in. Their ranges end well away from 1, which is where the largest
    /// magnitude often lies.
    pub(crate) fn due_steps(&self) -> [f64; 2] {
        self.largest.map(|largest| {
            let above = ((largest.to_bits() >> 52) + 1 + OCTAVES / 2).next_multiple_of(OCTAVES);
            f64::from_bits((above - OCTAVES / 2).saturating_sub(MOST_BITS).max(1) << 52)
        })
    }

    /// Those of any so many of its `rows`, if it was measured in the due steps.
    pub(crate) fn sizes(&self, rows: usize) -> Sizes {
        let steps = self.due_steps();
        let totals = [0, 1].map(|it| (self.steps[it] as f64 + rows as f64 / 2.0) * steps[it]);
        Sizes { totals, largest: self.largest }
    }
}

/// The bits of the largest `magnitude`, and the steps of all.
#[inline(always)]
fn measure(numbers: &[f64], step: f64, magnitude: impl Fn(f64) -> f64) -> [u64; 2] {
    let origin = step * (1u64 << 52) as f64;
    let (mut largest, mut sum) = (0, 0u64);
    for own in numbers.iter().map(|&number| magnitude(number)) {
        largest = own.to_bits().max(largest);
        sum = sum.wrapping_add((own + origin).to_bits().wrapping_sub(origin.to_bits()));
    }
    [largest, sum]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_totals_bound_the_magnitudes_closely_in_any_division_of_the_rows() {
        for scale in [1e-200, 0.3, 1.0, 16.0, 1e100] {
            let numbers = Vec::from_iter((1..=1000).map(|it| scale * f64::from(it) / 1000.0));
            let steps = Extent::of([&numbers; 2].map(|it| &it[..]), [0.0; 2]).unwrap().due_steps();
            let totals = |length| {
                let parts = numbers.chunks(length).map(|it| Extent::of([it; 2], steps).unwrap());
                parts.fold(Extent::default(), Extent::and).sizes(1000).totals[0]
            };
            assert_eq!(totals(1000), totals(7));
            assert!((1.0..1.0 + 1e-9).contains(&(totals(7) / (500.5 * scale))), "{scale}");
        }
    }
}
