//! From a scan to its best cut, for lists and histograms alike.
//!
//! Cuts meet the [`screen`], the few that could win are scored in the [`finals`], and the best of
//! those are the [`leaders`]. Only [`prefixes`] scores its cuts itself, and offers them all to the
//! leaders. Most nodes are small, so several columns may wait to go
//! through together: a column is [heard](Judge::hear), and later the
//! [verdicts](Judge::verdicts) are read.

mod boxes;
mod finals;
mod leaders;
mod prefixes;
mod scope;
mod screen;

use std::ops::Range;

use dt_core::Missing;
use dt_core::internal::first_highest;

use crate::buffer::Buffer;
use crate::context::{Context, Scoring};
use crate::node::subtract;
use crate::rules::Rules;
use crate::scan::{Scan, Technique};
use crate::standings::Turn;
use finals::Finals;
pub(crate) use leaders::Spot;
pub(crate) use prefixes::Terms;
use screen::Screen;

/// A way to divide a node's rows in two.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cut {
    pub(crate) spot: Spot,
    pub(crate) score: f64,
    /// The weights on the left, on the right, and going both ways.
    pub(crate) weights: [f64; 3],
}

impl Cut {
    /// Where it sends gaps. If the node had none, they follow most of its weight.
    #[inline]
    pub(crate) fn side_of_gaps(&self, rules: &Rules) -> Missing {
        self.spot.missing.unwrap_or(match first_highest(self.weights[..2].iter().copied()) {
            _ if rules.is_fractional() => Missing::Both,
            Some(0) => Missing::Left,
            _ => Missing::Right,
        })
    }
}

/// Whether a scan has gaps that go down both sides, so that only its known rows are cut.
#[inline(always)]
fn leaves_out_gaps(context: &Context<'_>, scan: &Scan<'_>) -> bool {
    context.search.rules.is_fractional() && scan.has_gaps()
}

#[derive(Debug, Default)]
pub(crate) struct Judge {
    screen: Screen,
    finals: Finals,
    prefixes: prefixes::Scratch,
    cell: Buffer<i64>,
    /// A bit for each [`Technique`] that was used.
    pub(crate) techniques: u32,
}

impl Judge {
    /// Starts on a node.
    #[inline(always)]
    pub(crate) fn open(&mut self, context: &Context<'_>) {
        self.finals.lefts.room(1 + context.node.layout.lanes);
        self.finals.scope.set(context, &context.node.total, true);
        self.techniques |= u32::from(self.finals.scope.per_score > 0.0) << Technique::Screen as u32;
        self.begin(context, f64::NEG_INFINITY);
    }

    /// Starts on columns whose cuts matter only if they score about `to_beat` or more.
    #[inline]
    pub(crate) fn begin(&mut self, context: &Context<'_>, to_beat: f64) {
        let share = self.finals.scope.share;
        self.finals.leaders.reset(context.cut_margin() / share, to_beat / share);
        self.screen.legal_cuts = 0;
    }

    /// Whether a column can wait for its verdict: if it competes by the score of all rows alone.
    #[inline(always)]
    pub(crate) fn can_wait(context: &Context<'_>, scan: &Scan<'_>) -> bool {
        context.search.by_score_alone && !leaves_out_gaps(context, scan)
    }

    /// Takes in all the cuts of a column that [can wait](Self::can_wait).
    #[inline(always)]
    pub(crate) fn hear(&mut self, context: &Context<'_>, turn: Turn, scan: Scan<'_>) {
        let is_plain = matches!(context.scoring, Scoring::Cells) && context.chooser.least_rows == 0;
        // With the gaps on the right, one cut sets them against all the rest.
        let first = Spot::of(turn, scan.has_gaps().then_some(Missing::Right));
        if is_plain && context.node.layout.slots == 2 {
            self.screen.pairs(context, &mut self.finals, scan, 0..scan.len(), [0; 2], first);
        } else {
            self.sweep(context, scan, 0..scan.len(), first);
        }
        if scan.has_gaps() {
            self.sweep(context, scan, 0..scan.known(), Spot::of(turn, Some(Missing::Left)));
        }
    }

    /// Takes in the cuts among some steps that leave enough rows on each side.
    #[inline(never)]
    fn sweep(&mut self, context: &Context<'_>, scan: Scan<'_>, steps: Range<usize>, spot: Spot) {
        let (node, mut cuts) = (context.node, steps.clone());
        let gaps = if spot.missing == Some(Missing::Left) { steps.end..scan.len() } else { 0..0 };
        if !gaps.is_empty() {
            cuts.start = scan.step_after(1);
        }
        if let Some(legal) = context.chooser.legal_rows() {
            let joining = scan.rows_before(gaps.end) - scan.rows_before(gaps.start);
            let step_with = |rows: usize| scan.step_after(rows.saturating_sub(joining));
            cuts = cuts.start.max(step_with(legal.start))..cuts.end.min(step_with(legal.end));
        }
        match (context.scoring, scan) {
            _ if cuts.is_empty() => {}
            (Scoring::Prefixes(_) | Scoring::Terms(_), Scan::List(entries)) => {
                let is_terms = matches!(context.scoring, Scoring::Terms(_));
                self.note(if is_terms { Technique::Terms } else { Technique::Prefixes });
                let (parts, finals) = ([gaps, steps], &mut self.finals);
                self.screen.legal_cuts +=
                    self.prefixes.sweep(context, finals, entries, parts, cuts, spot);
            }
            _ => {
                let left = self.cell.zeros(node.layout.slots);
                for steps in [gaps, steps.start..cuts.start] {
                    if !steps.is_empty() {
                        scan.add(node, steps, left);
                    }
                }
                match *left {
                    [weight, lane] => self.screen.pairs(
                        context,
                        &mut self.finals,
                        scan,
                        cuts,
                        [weight, lane],
                        spot,
                    ),
                    _ => self.screen.cells(context, &mut self.finals, scan, cuts, left, spot),
                }
            }
        }
    }

    /// The best cut of each column that was heard, unless it cannot matter.
    #[inline(always)]
    pub(crate) fn verdicts(&mut self, context: &Context<'_>, mut visit: impl FnMut(Cut)) {
        self.screen.settle_pairs(context, &mut self.finals);
        let scope = &self.finals.scope;
        self.finals.leaders.best_of_each_column(|best| {
            let weights = [best.left, scope.weight - best.left, scope.left_out];
            visit(Cut { spot: best.spot, score: best.score * scope.share, weights });
        });
    }

    fn verdict(&mut self, context: &Context<'_>) -> Option<Cut> {
        let mut best = None;
        self.verdicts(context, |cut| best = Some(cut));
        best
    }

    /// The best cut of one scan, unless it cannot score about `to_beat`. No column may be waiting.
    pub(crate) fn best_cut(
        &mut self,
        context: &Context<'_>,
        turn: Turn,
        scan: Scan<'_>,
        to_beat: f64,
    ) -> Option<Cut> {
        if scan.is_constant() {
            return None;
        }
        if !leaves_out_gaps(context, &scan) {
            self.begin(context, to_beat);
            self.hear(context, turn, scan);
            return self.verdict(context);
        }
        self.best_cut_within(context, turn, scan, 0..scan.known(), to_beat, true)
    }

    /// The best cut among the rows of only some steps, as if the others went both ways. With
    /// `are_all`, they are all the known ones; else they are part of them and have their limits.
    pub(crate) fn best_cut_within(
        &mut self,
        context: &Context<'_>,
        turn: Turn,
        scan: Scan<'_>,
        steps: Range<usize>,
        to_beat: f64,
        are_all: bool,
    ) -> Option<Cut> {
        let (node, cell) = (context.node, self.cell.room(context.node.layout.slots));
        let mut set_scope = |steps: Range<usize>, sets_limits| {
            cell.copy_from_slice(&node.total);
            for outside in [0..steps.start, steps.end..scan.len()] {
                let mut own = vec![0; cell.len()];
                scan.add(node, outside, &mut own);
                subtract(cell, &own);
            }
            self.finals.scope.set(context, cell, sets_limits);
        };
        set_scope(0..scan.known(), true);
        if !are_all {
            set_scope(steps.clone(), false);
        }
        self.begin(context, to_beat);
        self.sweep(context, scan, steps, Spot::of(turn, Some(Missing::Both)));
        let best = self.verdict(context);
        self.finals.scope.set(context, &node.total, true);
        best
    }

    /// The best of `count` cuts in any order. `step` changes the cell on the left to the next's,
    /// and returns the number of its rows.
    pub(crate) fn best_of(
        &mut self,
        context: &Context<'_>,
        (turn, to_beat): (Turn, f64),
        count: usize,
        mut step: impl FnMut(usize, &mut [i64]) -> usize,
    ) -> Option<Cut> {
        self.begin(context, to_beat);
        let left = self.cell.zeros(context.node.layout.slots);
        for number in 0..count {
            let rows = step(number, left);
            if context.chooser.legal_rows().is_none_or(|legal| legal.contains(&rows)) {
                self.finals.push(context, Spot::of(turn, None).at(number, 0), left);
            }
        }
        self.finals.score(context);
        self.verdict(context)
    }

    /// What C4.5 charges the last best cut: the bits per unit of weight that it takes to name one
    /// of its scan's legal cuts.
    pub(crate) fn charge(&self, context: &Context<'_>) -> f64 {
        libm::log2(self.screen.legal_cuts as f64) / context.node.weight()
    }

    #[inline]
    pub(crate) fn note(&mut self, technique: Technique) {
        self.techniques |= 1 << technique as u32;
    }

    /// Whether any score was NaN. One that was found without a scan is to be noted here too.
    #[inline]
    pub(crate) fn met_nan(&mut self) -> &mut bool {
        &mut self.finals.leaders.met_nan
    }
}
