//! From the cells of a column to its best cut, by the gain in G²/(H + λ).

use dt_core::internal::{Isa, Random, TIE_MARGIN};
use dt_split::internal::bins::{self, CELLS, Limits};
use dt_split::internal::{Ticks, share_by_chance, vectorised};
use dt_tree::internal::MOST_THRESHOLDS;

use super::running::{RunningSums, Step};

/// A category is ordered as if it had this many more rows, of the node's own kind.
const SMOOTHING_ROWS: f64 = 10.0;

/// So many cuts to draw, and what draws them.
pub(super) type Draws = (usize, Random);

#[derive(Clone, Debug)]
pub(super) struct Cut {
    /// In ticks.
    pub(super) gain: f64,
    pub(super) left: Ticks,
    pub(super) shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// The last code on the left, and whether the missing values go there too.
    Threshold { last: u32, missing_left: bool },
    /// The codes on the left, and those on the right.
    Subset([Vec<u32>; 2]),
}

/// What all the cuts of a node are scored by.
pub(super) struct Scope {
    pub(super) limits: Limits,
    pub(super) l2: f64,
    /// The least and most that the node's values may be, if any column has a monotonic constraint.
    pub(super) bounds: Option<[f64; 2]>,
}

impl Scope {
    /// A side's best value, in ticks of gradient for each of hessian.
    #[inline]
    pub(super) fn value(&self, side: Ticks) -> f64 {
        let value = -(side.gradient as f64) / (side.hessian as f64 + self.l2);
        self.bounds.map_or(value, |[least, most]| value.max(least).min(most))
    }

    /// Twice what that value takes off the loss.
    #[inline]
    pub(super) fn worth(&self, side: Ticks) -> f64 {
        let (gradient, hessian) = (side.gradient as f64, side.hessian as f64 + self.l2);
        match self.bounds.map(|_| self.value(side)) {
            Some(value) => -value * (2.0 * gradient + hessian * value),
            None => gradient * gradient / hessian,
        }
    }

    /// The worth of both sides; 0 if one is too small, or they go against the `direction`.
    #[inline(always)]
    fn of_cut(&self, left: Ticks, direction: i8) -> f64 {
        let (right, least) = (self.limits.total - left, self.limits.least);
        let is_legal = left.rows.min(right.rows) >= least.rows
            && left.hessian.min(right.hessian) >= least.hessian
            && (direction == 0
                || f64::from(direction) * (self.value(right) - self.value(left)) > 0.0);
        if is_legal { self.worth(left) + self.worth(right) } else { 0.0 }
    }

    fn cut(&self, left: Ticks, direction: i8, shape: Shape) -> Option<Cut> {
        let (both, own) = (self.of_cut(left, direction), self.worth(self.limits.total));
        let gain = both - own;
        (both > 0.0 && gain > TIE_MARGIN * both).then_some(Cut { gain, left, shape })
    }

    /// The best cut after any of some steps: its place among them, its left, and whether that has
    /// the `missing` values. Of tied cuts the first wins, with those on the right.
    fn sweep(
        &self,
        steps: &[Step],
        missing: Ticks,
        direction: i8,
        tries: impl Fn(usize) -> bool,
    ) -> Option<(usize, Ticks, bool)> {
        let (mut left, mut highest, mut best) = (Ticks::default(), 0.0, None);
        for (at, &(_, cell)) in steps.iter().enumerate() {
            left = left + cell;
            let count = usize::from(tries(at)) << u32::from(missing.rows > 0);
            for missing_left in [false, true].into_iter().take(count) {
                let left = if missing_left { left + missing } else { left };
                let worth = self.of_cut(left, direction);
                if worth > highest * (1.0 + TIE_MARGIN) {
                    (highest, best) = (worth, Some((at, left, missing_left)));
                }
            }
        }
        best
    }

    /// The best threshold. A cut after the last step sets the missing values against all the rest.
    pub(super) fn threshold(&self, steps: &[Step], of_missing: u32, direction: i8) -> Option<Cut> {
        let (known, missing) = match steps.split_last()? {
            (&(code, missing), known) if code == of_missing => (known, missing),
            _ => (steps, Ticks::default()),
        };
        let (at, left, missing_left) = self.sweep(known, missing, direction, |_| true)?;
        self.cut(left, direction, Shape::Threshold { last: known[at].0, missing_left })
    }

    /// The best of some thresholds that are drawn. They fall among the bins that leave enough rows on
    /// either side, so none is wasted. `highest` is the worth to beat.
    #[inline]
    pub(super) fn drawn_threshold(
        &self,
        (sums, bins): (&(impl RunningSums + ?Sized), usize),
        direction: i8,
        (count, random): &mut Draws,
        highest: &mut f64,
    ) -> Option<Cut> {
        let (Limits { packing, total, least, .. }, end) = (self.limits, bins.checked_sub(1)?);
        let known = sums.up_to(&packing, end);
        let missing = total - known;
        let least = (least.rows - missing.rows).max(1);
        let first = sums.reach(&packing, end, least);
        let choices = sums.reach(&packing, end, known.rows - least + 1).saturating_sub(first);
        let mut best = None;
        let mut offer = |last: usize, left: Ticks, missing_left: bool, worth: f64| {
            if worth > *highest {
                (*highest, best) = (worth, Some((last as u32, left, missing_left)));
            }
        };
        for _ in 0..choices.min(*count) {
            let last = first + random.below(choices);
            let left = sums.up_to(&packing, last);
            offer(last, left, false, self.of_cut(left, direction));
            if missing.rows > 0 {
                offer(last, left + missing, true, self.of_cut(left + missing, direction));
            }
        }
        if missing.rows > 0 {
            offer(end, known, false, self.of_cut(known, direction));
        }
        let (last, left, missing_left) = best?;
        self.cut(left, direction, Shape::Threshold { last, missing_left })
    }

    /// The best threshold without directions, from the running `sums` of a histogram of one word,
    /// a vector at a time. `highest` is the worth to beat, as [`bins::worths`] gives it.
    #[inline]
    pub(super) fn threshold_of_sums(
        &self,
        sums: &[i64],
        bins: usize,
        highest: &mut u32,
        worths: &mut [[u32; 8]; CELLS / 8],
    ) -> Option<Cut> {
        let missing = sums[bins].wrapping_sub(sums[bins.checked_sub(1)?]);
        let (eights, mut best) = (&sums.as_chunks().0[..bins.div_ceil(8)], None);
        for start in [0, missing].into_iter().take(1 + usize::from(missing != 0)) {
            let own = bins::worths(Isa::chosen(), eights, start, &self.limits, worths);
            if own > *highest {
                // Past the last bin, the sums are those of all rows. With the missing values once
                // more, they are no cut.
                let known = &worths.as_flattened()[..bins];
                let own = if start == 0 { own } else { known.iter().copied().fold(0, u32::max) };
                if let Some(last) =
                    known.iter().position(|&it| it == own).filter(|_| own > *highest)
                {
                    (*highest, best) = (own, Some((last, start)));
                }
            }
        }
        let (last, start) = best?;
        let left = self.limits.packing.unpack(&[sums[last].wrapping_add(start)], 0);
        self.cut(left, 0, Shape::Threshold { last: last as u32, missing_left: start != 0 })
    }

    /// The same from a histogram of two words. `highest` is the worth to beat.
    pub(super) fn threshold_of_wide_sums(
        &self,
        sums: &[i64],
        bins: usize,
        highest: &mut f64,
        worths: &mut [f64; CELLS],
    ) -> Option<Cut> {
        let (Limits { packing, total, least, .. }, last) = (self.limits, bins.checked_sub(1)?);
        let missing = total - sums.up_to(&packing, last);
        let mut best = None;
        for start in [Ticks::default(), missing].into_iter().take(1 + usize::from(missing.rows > 0))
        {
            // Only these bins leave enough rows on either side.
            let [first, end] = [least.rows, total.rows - least.rows + 1]
                .map(|rows| sums.reach(&packing, bins, rows - start.rows));
            let (cells, worths) = (sums.as_chunks().0.get(first..end)?, &mut worths[first..end]);
            let own = vectorised!(bins::wide_worths(cells, start, (&self.limits, self.l2), worths));
            if own > *highest * (1.0 + TIE_MARGIN) {
                let at = worths.iter().position(|it| it * (1.0 + TIE_MARGIN) >= own)?;
                (*highest, best) = (worths[at], Some((first + at, start)));
            }
        }
        let (last, start) = best?;
        let shape = Shape::Threshold { last: last as u32, missing_left: start.rows > 0 };
        self.cut(sums.up_to(&packing, last) + start, 0, shape)
    }

    /// The best subset of some categories, of which the missing values are one; or the best of
    /// some that are drawn.
    pub(super) fn subset(&self, steps: &mut [Step], mut draws: Option<&mut Draws>) -> Option<Cut> {
        let total = self.limits.total;
        if let Some((_, random)) = &mut draws {
            random.shuffle(steps);
        } else {
            let mean = total.gradient as f64 / total.hessian as f64;
            let more = SMOOTHING_ROWS * total.hessian as f64 / total.rows as f64;
            let leaning = |(_, it): &Step| {
                (mean * it.hessian as f64 - it.gradient as f64) / (it.hessian as f64 + more)
            };
            steps.sort_by(|a, b| leaning(a).total_cmp(&leaning(b)));
        }
        let tries = drawn_among(steps.len(), draws);
        let (at, left, _) = self.sweep(steps, Ticks::default(), 0, tries)?;
        let sides =
            [&steps[..=at], &steps[at + 1..]].map(|side| side.iter().map(|step| step.0).collect());
        self.cut(left, 0, Shape::Subset(sides))
    }

    /// What a subset of `present` categories gains by chance.
    /// `squares` gives the sum of the rows' squared gradients about the node's value.
    pub(super) fn by_chance(&self, present: usize, squares: impl FnOnce() -> f64) -> f64 {
        let (rows, hessian) = (self.limits.total.rows as f64, self.limits.total.hessian as f64);
        share_by_chance(present, 1.0, rows) * squares() * rows / hessian
    }
}

/// Whether to try the cut after one of so many steps. Without draws, each is tried.
fn drawn_among(steps: usize, draws: Option<&mut Draws>) -> impl Fn(usize) -> bool + use<> {
    let drawn = draws.map(|(count, random)| {
        let mut drawn = [usize::MAX; MOST_THRESHOLDS];
        drawn[..*count].fill_with(|| random.below(steps.saturating_sub(1).max(1)));
        drawn
    });
    move |at| drawn.is_none_or(|drawn| drawn.contains(&at))
}
