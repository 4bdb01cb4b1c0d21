//! From a scan to its best cut. The side for the gaps, the least sizes, the ties and C4.5's charge
//! are all decided here, for lists and histograms alike.
//!
//! Most nodes are small, so the cuts of several columns may wait to be scored together: a column
//! is [heard](Judge::hear), and later the [verdicts](Judge::verdicts) are read.

mod batch;
mod bounds;
mod leaders;
mod prefixes;

use std::ops::Range;

use dt_core::Missing;

use crate::buffer::Buffer;
use crate::context::{Context, Least, Scoring};
use crate::scan::{List, Scan, Technique};
use crate::standings::Turn;
use batch::Batch;
use bounds::Bounds;
use leaders::{Leaders, Tag};
pub(crate) use prefixes::Terms;

/// A way to divide a node's rows in two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    /// The last step on the left.
    pub(crate) step: usize,
    /// Where the gaps go; `None` if there are none.
    pub(crate) missing: Option<Missing>,
    pub(crate) score: f64,
    /// The weights on the left, on the right, and going both ways.
    pub(crate) weights: [f64; 3],
}

/// The rows that cuts divide: the node's, or only some of them.
#[derive(Debug, Default)]
struct Scope {
    total: Buffer<f64>,
    weight: f64,
    impurity: f64,
    least: Least,
    /// Their share of the node's weight, which scores are multiplied by.
    share: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Judge {
    /// The columns that were heard since the last verdicts.
    turns: Vec<Turn>,
    batch: Batch,
    bounds: Bounds,
    prefixes: prefixes::Scratch,
    /// The cell of the current column's gaps, that of no rows, and one to work in.
    gaps: Buffer<f64>,
    zeros: Buffer<f64>,
    cell: Buffer<f64>,
    lanes: Buffer<f64>,
    /// A bit for each [`Technique`] that was used.
    pub(crate) techniques: u32,
}

impl Judge {
    /// Starts on columns whose cuts divide the whole node, and matter only if they score above
    /// `to_beat`.
    #[inline]
    pub(crate) fn begin(&mut self, context: &Context<'_>, to_beat: f64) {
        let Scope { total, weight, impurity, least, share } = &mut self.batch.scope;
        total.room(context.node.total.len()).copy_from_slice(&context.node.total);
        self.zeros.room(total.len());
        (*weight, *impurity, *share) = (context.weight, context.impurity, 1.0);
        *least = context.least(context.weight);
        self.turns.clear();
        self.batch.reset(context.node.layout.slots);
        self.batch.leaders.reset(context.cut_margin, to_beat);
    }

    /// Whether a column can wait for its verdict beside others.
    #[inline]
    pub(crate) fn can_wait(context: &Context<'_>, scan: &Scan<'_>) -> bool {
        Self::shares_batches(context) && (scan.gaps().is_empty() || !context.rules.is_fractional())
    }

    /// Columns share a batch only if their cuts compete by score alone.
    #[inline]
    fn shares_batches(context: &Context<'_>) -> bool {
        context.shortcuts.highest_wins && !context.charges_thresholds
    }

    /// Whether any column is waiting for its verdict.
    #[inline]
    pub(crate) fn is_busy(&self) -> bool {
        !self.turns.is_empty()
    }

    /// Takes in all the cuts of a column that is not constant.
    #[inline(always)]
    pub(crate) fn hear(&mut self, context: &Context<'_>, turn: Turn, scan: &Scan<'_>) {
        self.turns.push(turn);
        if scan.gaps().is_empty() {
            self.sweep(context, scan, scan.steps(), &[None]);
        } else {
            self.hear_with_gaps(context, scan, scan.steps());
        }
    }

    /// Whether the node is so small that a list without gaps can be [heard whole](Self::hear_whole).
    #[inline]
    pub(crate) fn takes_whole_lists(context: &Context<'_>) -> bool {
        Self::shares_batches(context)
            && matches!(context.scoring, Scoring::Cells)
            && Batch::fits(context.node)
            && !Bounds::apply(context, context.node.size() - 1)
    }

    /// As [`hear`](Self::hear), with nothing to decide first. Tells whether the list is not constant.
    #[inline(always)]
    pub(crate) fn hear_whole(
        &mut self,
        context: &Context<'_>,
        turn: Turn,
        entries: &[u32],
    ) -> bool {
        self.turns.push(turn);
        self.batch.add_list(context, entries, self.tag(None))
    }

    fn hear_with_gaps(&mut self, context: &Context<'_>, scan: &Scan<'_>, steps: Range<usize>) {
        let node = context.node;
        scan.add(node, scan.gaps(), self.gaps.filled(node.layout.slots, 0.0));
        let known = self.cell.room(node.layout.slots).iter_mut();
        known
            .zip(node.total.iter().zip(self.gaps.iter()))
            .for_each(|(known, (all, gaps))| *known = all - gaps);
        if context.rules.is_fractional() {
            self.narrow(context);
            self.batch.scope.least = context.least(self.batch.scope.weight);
            self.batch.leaders.rescale(self.batch.scope.share);
            return self.sweep(context, scan, steps, &[Some(Missing::Both)]);
        }
        if by_prefixes(context, scan).is_none() {
            // The gaps alone, against all the rest.
            let tag = self.tag(Some(Missing::Right)).at(steps.end - 1);
            self.batch.push(context, &self.cell, tag);
        }
        self.sweep(context, scan, steps, &[Some(Missing::Right), Some(Missing::Left)]);
    }

    /// Makes the rows of [`Judge::cell`] the scope.
    fn narrow(&mut self, context: &Context<'_>) {
        let sums = context.node.sums(&self.cell, self.lanes.room(context.node.layout.lanes));
        let scope = &mut self.batch.scope;
        scope.total.copy_from_slice(&self.cell);
        scope.weight = sums.weight();
        scope.impurity = if scope.weight > 0.0 { context.criterion.impurity(sums) } else { 0.0 };
        scope.share = scope.weight / context.weight;
    }

    #[inline]
    fn tag(&self, side: Option<Missing>) -> Tag {
        Tag::new(self.turns.len() - 1, side)
    }

    /// Takes in the cuts between some steps, with the gaps on each of these sides.
    #[inline(always)]
    fn sweep(
        &mut self,
        context: &Context<'_>,
        scan: &Scan<'_>,
        steps: Range<usize>,
        sides: &[Option<Missing>],
    ) {
        // No cut follows the last step.
        let cuts = steps.start..steps.end - 1;
        if let Some(list) = by_prefixes(context, scan) {
            let is_terms = matches!(context.scoring, Scoring::Terms(_));
            self.note(if is_terms { Technique::Terms } else { Technique::Prefixes });
            for &side in sides {
                let (tag, Batch { scope, leaders, .. }) = (self.tag(side), &mut self.batch);
                self.prefixes.sweep(context, scope, leaders, list, steps.clone(), tag);
            }
            return;
        }
        let is_bounded = Bounds::apply(context, cuts.len());
        if is_bounded {
            let technique = self.bounds.measure(context, scan, cuts.clone());
            self.note(technique);
        }
        for &side in sides {
            let (tag, Self { batch, bounds, gaps, zeros, .. }) = (self.tag(side), &mut *self);
            let start = if side == Some(Missing::Left) { gaps } else { zeros };
            if is_bounded {
                bounds.sweep(context, batch, scan, start, tag);
            } else {
                batch.extend(context, scan, cuts.clone(), start, tag);
            }
        }
    }

    #[inline]
    pub(crate) fn note(&mut self, technique: Technique) {
        self.techniques |= 1 << technique as u32;
    }

    /// Whether a split so far leaves no impurity, so that a later column could at most tie with it.
    /// It scores what is waiting only if that is likely, which is in the tiniest nodes.
    #[inline]
    pub(crate) fn is_unbeatable(&mut self, context: &Context<'_>) -> bool {
        let cuts = (context.node.size() - 1).min(8);
        if self.batch.waiting() >= cuts * cuts * cuts {
            self.batch.score(context);
        }
        let perfect = context.node.impurity() - context.margin / 64.0;
        context.shortcuts.concave && self.batch.leaders.highest() >= perfect
    }

    /// The best cut of each column that was heard, unless it cannot matter.
    #[inline]
    pub(crate) fn verdicts(&mut self, context: &Context<'_>, mut visit: impl FnMut(Turn, Cut)) {
        self.batch.score(context);
        let Scope { weight, share, .. } = self.batch.scope;
        for best in self.batch.leaders.best_of_each_column() {
            let weights = [best.left, weight - best.left, context.weight - weight];
            let (step, missing) = (best.tag.step(), best.tag.side());
            visit(
                self.turns[best.tag.column()],
                Cut { step, missing, score: best.score * share, weights },
            );
        }
        self.turns.clear();
    }

    fn verdict(&mut self, context: &Context<'_>) -> Option<Cut> {
        let mut best = None;
        self.verdicts(context, |_, cut| best = Some(cut));
        best
    }

    /// The best cut of one scan, unless it cannot score above `to_beat`.
    pub(crate) fn best_cut(
        &mut self,
        context: &Context<'_>,
        scan: &Scan<'_>,
        to_beat: f64,
    ) -> Option<Cut> {
        if scan.is_constant() {
            return None;
        }
        self.begin(context, to_beat);
        self.hear(context, Turn::default(), scan);
        self.verdict(context)
    }

    /// The best cut of only some steps of the last scan, under the limits of all of them.
    pub(crate) fn best_cut_within(
        &mut self,
        context: &Context<'_>,
        scan: &Scan<'_>,
        steps: Range<usize>,
    ) -> Option<Cut> {
        scan.add(context.node, steps.clone(), self.cell.filled(context.node.layout.slots, 0.0));
        self.narrow(context);
        self.batch.leaders.restart();
        self.turns.push(Turn::default());
        self.sweep(context, scan, steps, &[Some(Missing::Both)]);
        self.verdict(context)
    }

    /// The best of `count` cuts in any order. `step` changes the cell on the left to the next's.
    pub(crate) fn best_of(
        &mut self,
        context: &Context<'_>,
        to_beat: f64,
        count: usize,
        step: impl Fn(usize, &mut [f64]),
    ) -> Option<Cut> {
        self.begin(context, to_beat);
        self.turns.push(Turn::default());
        let (tag, left) = (self.tag(None), self.cell.filled(context.node.layout.slots, 0.0));
        for number in 0..count {
            step(number, left);
            self.batch.push(context, left, tag.at(number));
        }
        self.verdict(context)
    }

    /// What C4.5 charges the best cut of the last scan: the bits per unit of weight that it takes
    /// to name one of its legal cuts.
    pub(crate) fn charge(&mut self, context: &Context<'_>, scan: &Scan<'_>) -> f64 {
        let (node, Scope { weight, least, .. }) = (context.node, &self.batch.scope);
        // The step at which one end has gathered enough weight to be a side.
        let mut enough = |steps: &mut dyn Iterator<Item = usize>| {
            let cell = self.cell.filled(node.layout.slots, 0.0);
            let short = steps.take_while(|&step| {
                scan.add(node, step..step + 1, cell);
                !least.admits_weights(node.layout.weight(cell), *weight)
            });
            short.count()
        };
        let steps = scan.steps();
        let (low, high) = (enough(&mut steps.clone()), enough(&mut steps.clone().rev()));
        let legal = scan.cuts(steps.start + low..steps.end - 1 - high);
        libm::log2(legal as f64) / node.weight()
    }

    /// Notes a score that was found without a scan.
    pub(crate) fn check(&mut self, score: f64) {
        self.batch.leaders.met_nan |= score.is_nan();
    }

    /// Whether any score was NaN since the last call.
    pub(crate) fn met_nan(&mut self) -> bool {
        std::mem::take(&mut self.batch.leaders.met_nan)
    }
}

/// The scan, if it is a list whose cuts are not scored from cells.
#[inline(always)]
fn by_prefixes<'a>(context: &Context<'_>, scan: &'a Scan<'a>) -> Option<&'a List<'a>> {
    match (context.scoring, scan) {
        (Scoring::Prefixes(_) | Scoring::Terms(_), Scan::List(list)) => Some(list),
        _ => None,
    }
}
