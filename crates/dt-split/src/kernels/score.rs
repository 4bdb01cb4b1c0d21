//! Calls the criterion in loops. This is the only code that is generic over it.

use std::sync::Arc;

use dt_core::criterion::{Partition, Statistic, Sums};
use dt_core::{Dataset, Result, SplitCriterion};

use super::isa::vectorised;

/// With a higher gain per variance, an upper bound could overflow.
const MOST_FACTOR: f64 = 1e18;

/// Some cuts through the rows that sum to `whole`.
pub(crate) struct Cuts<'a> {
    pub(crate) whole: Sums<'a>,
    pub(crate) impurity: f64,
    /// What lies on their left: a run of `stride` for the weight, and then one for each lane.
    pub(crate) lefts: &'a [f64],
    pub(crate) stride: usize,
    /// Room for the lanes of two sides.
    pub(crate) spare: &'a mut [f64],
}

pub(crate) trait Scorer: SplitCriterion {
    fn suited_to(&self, data: &Dataset) -> Result<Option<Arc<dyn Scorer>>>;
    fn scores(&self, cuts: Cuts<'_>, out: &mut [f64]);
    /// Writes the gain per variance of the first few lanes, and tells whether each has one.
    fn factors(&self, whole: Sums<'_>, out: &mut [f64]) -> bool;
}

impl<C: SplitCriterion> Scorer for C {
    fn suited_to(&self, data: &Dataset) -> Result<Option<Arc<dyn Scorer>>> {
        Ok(self.for_rows(data)?.map(|own| Arc::new(own) as _))
    }

    fn scores(&self, mut cuts: Cuts<'_>, out: &mut [f64]) {
        // With the number of lanes fixed, the criterion's loops unroll and that over the cuts vectorises.
        macro_rules! fixed {
            ($lanes:literal) => {
                vectorised!(by_counts(self, &cuts, [&mut [0.0; $lanes], &mut [0.0; $lanes]], out))
            };
        }
        match (matches!(self.statistic(), Statistic::Classes), cuts.whole.lanes().len()) {
            (_, 2) => fixed!(2),
            (true, 4) => fixed!(4),
            (true, 8) => fixed!(8),
            (true, 12) => fixed!(12),
            (_, lanes) => {
                let (left, right) = std::mem::take(&mut cuts.spare).split_at_mut(lanes);
                by_counts(self, &cuts, [left, &mut right[..lanes]], out);
            }
        }
    }

    fn factors(&self, whole: Sums<'_>, out: &mut [f64]) -> bool {
        out.iter_mut().enumerate().all(|(lane, out)| {
            *out = self.gain_per_variance(whole, lane).unwrap_or(f64::NAN);
            (0.0..MOST_FACTOR).contains(out) || (whole.lanes()[lane] == 0.0 && !out.is_nan())
        })
    }
}

/// The highest of some scores, and whether any is NaN.
#[inline(always)]
pub(crate) fn highest(scores: &[f64]) -> (f64, bool) {
    let higher = |a: f64, b: f64| if b > a { b } else { a };
    let (fours, rest) = scores.as_chunks::<4>();
    let (mut highest, mut nans) = ([f64::NEG_INFINITY; 4], [0u64; 4]);
    for four in fours {
        for lane in 0..4 {
            highest[lane] = higher(highest[lane], four[lane]);
            nans[lane] |= 0u64.wrapping_sub(four[lane].is_nan().into());
        }
    }
    let highest = higher(higher(highest[0], highest[2]), higher(highest[1], highest[3]));
    let so_far = (highest, (nans[0] | nans[2]) | (nans[1] | nans[3]) != 0);
    rest.iter().fold(so_far, |(highest, nan), &it| (higher(highest, it), nan | it.is_nan()))
}

/// Compiles the loop once for each answer to [`Sums::are_counts`].
#[inline(always)]
fn by_counts(
    criterion: &impl SplitCriterion,
    cuts: &Cuts,
    sides: [&mut [f64]; 2],
    out: &mut [f64],
) {
    if matches!(criterion.statistic(), Statistic::Classes) && cuts.whole.are_counts() {
        score(criterion, cuts, sides, true, out);
    } else {
        score(criterion, cuts, sides, false, out);
    }
}

#[inline(always)]
fn score(
    criterion: &impl SplitCriterion,
    &Cuts { whole, impurity, lefts, stride, .. }: &Cuts,
    [left, right]: [&mut [f64]; 2],
    are_counts: bool,
    out: &mut [f64],
) {
    let totals = &whole.lanes()[..left.len()];
    assert!(out.len() <= stride && (1 + left.len()) * stride <= lefts.len());
    for (cut, out) in out.iter_mut().enumerate() {
        // SAFETY: `cut < stride`, and the runs are at most 1 + `left.len()`, as was asserted.
        let read = |run: usize| unsafe { *lefts.get_unchecked(run * stride + cut) };
        for lane in 0..left.len() {
            (left[lane], right[lane]) = (read(1 + lane), totals[lane] - read(1 + lane));
        }
        let sums = |weight, lanes| whole.of_part(weight, lanes, are_counts);
        let sides = [sums(read(0), left), sums(whole.weight() - read(0), right)];
        *out = criterion.score(Partition::new(sums(whole.weight(), totals), impurity, &sides));
    }
}
