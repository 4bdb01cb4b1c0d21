//! The one scan of a column's candidates. The paths differ only in how they add rows into cells;
//! the running sums, the side for missing rows, the limits and the ties are all here.

use dt_core::Missing;

use crate::buffer::Buffer;
use crate::kernels::isa::vectorised;
use crate::kernels::score::Cuts;
use crate::search::Context;

/// How many sums are scored at a time: enough to pay for the call, few enough to stay in cache.
const BATCH_SUMS: usize = 2048;

/// A way to divide a node's rows in two by their keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    /// Keys up to this one go left.
    pub(crate) key: u32,
    /// Where the missing rows go; `None` if there are none.
    pub(crate) missing: Option<Missing>,
    pub(crate) score: f64,
    /// The weights on the left, on the right, and going both ways.
    pub(crate) weights: [f64; 3],
}

#[derive(Debug, Default)]
pub(crate) struct Scan {
    /// The cell of the rows that cuts divide, and its impurity.
    total: Buffer<i64>,
    impurity: f64,
    weight: f64,
    /// The cell of the missing rows, and the sides to try them on.
    gaps: Buffer<i64>,
    sides: &'static [Option<Missing>],
    /// The known share of the node, which fractional scores are multiplied by.
    share: f64,
    least_weight: f64,
    margin: f64,
    /// A score below this cannot matter, because another column has a better one.
    floor: f64,
    best: f64,
    /// The cuts that were within the margin of the best when they were met.
    leaders: Vec<Cut>,
    pub(crate) met_nan: bool,
    /// How many were fed, if C4.5 will ask.
    legal_cuts: Option<usize>,
    /// The cell of the rows that are left of the next cut.
    pub(crate) running: Buffer<i64>,
    left: Buffer<i64>,
    scores: Buffer<f64>,
    lanes: Vec<f64>,
}

impl Scan {
    /// Starts on a column of the whole node. `gaps` is the cell of its missing rows, if any.
    pub(crate) fn begin(&mut self, at: &Context<'_>, gaps: Option<&[i64]>, floor: f64) {
        let lanes = at.node.lanes();
        self.total.room(lanes.slots).copy_from_slice(&lanes.total);
        self.running.filled(lanes.slots, 0);
        self.least_weight = at.least_weight;
        (self.impurity, self.weight, self.share) = (at.impurity, at.weight, 1.0);
        self.sides = &[None];
        self.legal_cuts = (at.charges_thresholds && at.is_sum).then_some(0);
        if let Some(gaps) = gaps {
            self.gaps.room(lanes.slots).copy_from_slice(gaps);
            self.sides = &[Some(Missing::Right), Some(Missing::Left)];
            if at.rules.is_fractional() {
                self.sides = &[Some(Missing::Both)];
                self.total.iter_mut().zip(gaps).for_each(|(total, gap)| *total -= gap);
                self.measure(at);
                self.least_weight = at.least_side(self.weight);
            }
        }
        (self.margin, self.floor) = (at.cut_margin / self.share, floor / self.share);
        self.best = f64::NEG_INFINITY;
        self.leaders.clear();
    }

    /// Starts again on a part of the column's known rows, under the same limits.
    pub(crate) fn narrow(&mut self, at: &Context<'_>, part: &[i64]) {
        self.total.copy_from_slice(part);
        self.measure(at);
        self.running.fill(0);
        (self.floor, self.best) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
        self.leaders.clear();
    }

    fn measure(&mut self, at: &Context<'_>) {
        self.lanes.resize(at.node.lanes().visible, 0.0);
        let sums = at.node.sums(&self.total, &mut self.lanes);
        self.weight = sums.weight();
        self.impurity = if self.weight > 0.0 { at.criterion.impurity(sums) } else { 0.0 };
        self.share = self.weight / at.weight;
    }

    /// The most cuts to score at a time.
    pub(crate) fn batch(slots: usize) -> usize {
        (BATCH_SUMS / slots).clamp(8, 256)
    }

    /// Moves each cell in turn to the left, and tries the cut after it, whose key is `key_of` the
    /// cell's number. An empty cell repeats the cut before it, and loses the tie.
    pub(crate) fn feed(&mut self, at: &Context<'_>, cells: &[i64], key_of: impl Fn(usize) -> u32) {
        let slots = at.node.lanes().slots;
        let batch = Self::batch(slots);
        for (index, cells) in cells.chunks(batch * slots).enumerate() {
            let count = cells.len() / slots;
            // Whole vectors; the padding repeats the last cut.
            let stride = count.next_multiple_of(4);
            running_sums(cells, &mut self.running, self.left.room(stride * slots), stride);
            for &side in self.sides {
                self.try_side(at, stride, count, side, &|cut| key_of(index * batch + cut));
            }
            if let Some(legal) = &mut self.legal_cuts {
                for (cell, &score) in cells.chunks_exact(slots).zip(self.scores.iter()) {
                    let has_rows = cell.iter().fold(0, |any, sum| any | sum) != 0;
                    *legal += usize::from(has_rows & (score > f64::NEG_INFINITY));
                }
            }
        }
    }

    fn try_side(
        &mut self,
        at: &Context<'_>,
        stride: usize,
        count: usize,
        side: Option<Missing>,
        key_of: &dyn Fn(usize) -> u32,
    ) {
        let mut scores = std::mem::take(&mut self.scores);
        scores.room(stride);
        let cuts = self.cuts(at, &self.left, stride, side);
        at.score(&cuts, &mut scores);
        let highest = highest(&scores);
        if highest.is_nan() {
            self.met_nan = true;
        } else if highest >= self.bar() {
            self.best = self.best.max(highest);
            let (lanes, bar) = (at.node.lanes(), self.bar());
            let gaps = if side == Some(Missing::Left) { lanes.weight(&self.gaps) } else { 0.0 };
            // Of a side's tied cuts the first wins, so only one that beats it can follow it.
            let mut leading = f64::NEG_INFINITY;
            for (cut, &score) in scores[..count].iter().enumerate() {
                if score >= bar && score > leading {
                    leading = score;
                    let slots = self.left[cut..].iter().step_by(stride).take(lanes.weight_slots());
                    self.offer(
                        at,
                        key_of(cut),
                        side,
                        score,
                        lanes.grids[0].decode(slots.sum()) + gaps,
                    );
                }
            }
        }
        self.scores = scores;
    }

    /// The cuts with these left sums, and the missing rows on this side.
    pub(crate) fn cuts<'a>(
        &'a self,
        at: &Context<'a>,
        left: &'a [i64],
        stride: usize,
        side: Option<Missing>,
    ) -> Cuts<'a> {
        let offset = if side == Some(Missing::Left) { &self.gaps } else { &at.node.lanes().zeros };
        let (impurity, least_weight) = (self.impurity, self.least_weight);
        Cuts { node: at.node, left, stride, offset, total: &self.total, impurity, least_weight }
    }

    /// The number of the column's legal cuts, if C4.5 charges for them and all were fed.
    pub(crate) fn legal_cuts(&self) -> Option<usize> {
        self.legal_cuts
    }

    /// Notes that the path will not feed every cut.
    pub(crate) fn skip_some(&mut self) {
        self.legal_cuts = None;
    }

    pub(crate) fn sides(&self) -> &'static [Option<Missing>] {
        self.sides
    }

    /// The least score that can still matter.
    pub(crate) fn bar(&self) -> f64 {
        (self.best - self.margin).max(self.floor).max(f64::MIN)
    }

    /// Considers one legal cut with this weight on its left.
    #[inline]
    pub(crate) fn offer(
        &mut self,
        at: &Context<'_>,
        key: u32,
        missing: Option<Missing>,
        score: f64,
        left: f64,
    ) {
        self.met_nan |= score.is_nan();
        if score >= self.bar() {
            self.best = self.best.max(score);
            let weights = [left, self.weight - left, at.weight - self.weight];
            self.leaders.push(Cut { key, missing, score, weights });
        }
    }

    /// Of the cuts tied for the best, the one with the lowest key, and missing rows on the right.
    pub(crate) fn finish(&self) -> Option<Cut> {
        let tied = self.leaders.iter().filter(|cut| cut.score >= self.best - self.margin);
        let cut = tied.min_by_key(|cut| (cut.key, cut.missing == Some(Missing::Left)))?;
        Some(Cut { score: cut.score * self.share, ..*cut })
    }
}

/// Adds each cell in turn to `running`, and writes the sums slot after slot, `stride` apart.
pub(crate) fn running_sums(cells: &[i64], running: &mut [i64], out: &mut [i64], stride: usize) {
    // Two slots at a time halves the passes over the cells.
    let slots = running.len();
    let (pairs, last) = running.as_chunks_mut::<2>();
    for (index, pair) in pairs.iter_mut().enumerate() {
        let (first, second) = out[2 * index * stride..][..2 * stride].split_at_mut(stride);
        let (mut sums, mut outs) = (*pair, first.iter_mut().zip(second));
        for (cell, (first, second)) in cells.chunks_exact(slots).zip(&mut outs) {
            sums = [sums[0] + cell[2 * index], sums[1] + cell[2 * index + 1]];
            (*first, *second) = (sums[0], sums[1]);
        }
        outs.for_each(|(first, second)| (*first, *second) = (sums[0], sums[1]));
        *pair = sums;
    }
    if let [running] = last {
        let (mut sum, mut outs) = (*running, out[(slots - 1) * stride..][..stride].iter_mut());
        for (cell, out) in cells.chunks_exact(slots).zip(&mut outs) {
            sum += cell[slots - 1];
            *out = sum;
        }
        outs.for_each(|out| *out = sum);
        *running = sum;
    }
}

/// The highest of a multiple of four scores, or NaN if any is.
pub(crate) fn highest(scores: &[f64]) -> f64 {
    vectorised! {
        let (mut highest, mut nan) = ([f64::NEG_INFINITY; 4], [0u64; 4]);
        for scores in scores.as_chunks::<4>().0 {
            for lane in 0..4 {
                highest[lane] = if scores[lane] > highest[lane] { scores[lane] } else { highest[lane] };
                nan[lane] |= if scores[lane].is_nan() { u64::MAX } else { 0 };
            }
        }
        if nan == [0; 4] { highest[0].max(highest[1]).max(highest[2].max(highest[3])) } else { f64::NAN }
    }
}
