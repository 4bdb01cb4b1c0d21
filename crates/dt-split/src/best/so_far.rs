//! What is known of a node's splits so far, from the cuts that wait to the best of each column.

use dt_core::criterion::Choice;
use dt_core::internal::C45_SLACK;

use super::cut::{Candidate, Cut, Shape, Turn};
use super::goal::Goal;
use super::prefixes::Prefixes;
use super::scope::{MOST_SCORED, Scope};
use super::screen::Screen;
use super::ties;
use crate::buffer::Buffer;
use crate::kernels::score;
use crate::monotonic;

/// The winning column may be a margin below the best, its cut a margin below that column's best,
/// and either may have been rounded to 0. A cut further below than this cannot matter.
const MARGINS: f64 = 4.0;

/// The best split of a node so far. Each thread has one, and offers it columns in rising turns.
#[derive(Debug, Default)]
pub(crate) struct Best {
    pub(super) scope: Scope,
    /// Whether any column waits: in the screen, in the queue or among the candidates.
    pub(super) is_waiting: bool,
    pub(super) screen: Screen,
    /// The cuts that passed the screen. They are scored together, as the scope's batch.
    queue: [Cut; MOST_SCORED],
    queued: usize,
    /// The scored cuts that may yet prove the best of their column.
    candidates: Vec<Candidate>,
    /// The highest score of those or of earlier columns, and how close to it a cut is tied.
    highest: f64,
    margin: f64,
    /// The best split of each column that mattered; and if the highest score wins, that score.
    pub(super) splits: Vec<ColumnSplit>,
    pub(super) best_score: Option<f64>,

    /// The number of legal cuts of the last scan, where C4.5 charges for them.
    pub(super) legal_cuts: usize,
    /// Whether any score was NaN. One that was found without a scan is to be noted here too.
    pub(crate) met_nan: bool,
    /// A bit for each [`Technique`](crate::scan::Technique) that was used.
    pub(crate) techniques: u32,
    pub(super) prefixes: Prefixes,
    pub(super) cells: [Buffer<i64>; 3],
}

#[derive(Debug)]
pub(super) struct ColumnSplit {
    pub(super) turn: Turn,
    pub(super) shape: Shape,
    pub(super) score: f64,
    pub(super) gain: f64,
}

impl Best {
    /// The score that a column must come near in order to matter, of those that do not wait.
    #[inline]
    pub(super) fn to_beat(&self) -> f64 {
        self.best_score.unwrap_or(f64::NEG_INFINITY)
    }

    /// Starts on cuts that matter only if they score about `to_beat` or more.
    #[inline]
    pub(super) fn begin(&mut self, goal: &Goal<'_>, to_beat: f64) {
        let margin = if goal.charges_thresholds { C45_SLACK } else { goal.margin };
        (self.margin, self.highest) = (margin / self.scope.share, to_beat / self.scope.share);
        self.legal_cuts = 0;
    }

    /// The least score that can still matter.
    #[inline]
    pub(super) fn floor(&self) -> f64 {
        (self.highest - MARGINS * self.margin).max(f64::MIN)
    }

    /// Queues a cut, unless it leaves too little weight on a side or breaks a monotonic constraint.
    #[inline(always)]
    pub(super) fn queue(&mut self, goal: &Goal<'_>, cut: Cut, left: &[i64]) {
        if !self.scope.admits(goal.node.layout.weight(left))
            || !goal.is_monotonic(cut.turn.column(), || monotonic::values(goal.node, left))
        {
            return;
        } else if self.queued == MOST_SCORED {
            self.score_queue(goal);
        }
        let place = self.queued % MOST_SCORED;
        self.scope.write(goal.node, place, left);
        (self.queue[place], self.queued) = (cut, place + 1);
    }

    pub(super) fn score_queue(&mut self, goal: &Goal<'_>) {
        let count @ 1.. = std::mem::take(&mut self.queued) else { return };
        self.score_batch(goal, count, |best, place| best.queue[place]);
    }

    /// Scores the first few places of the scope's batch. `cut` names those that can matter.
    #[inline(always)]
    pub(super) fn score_batch(
        &mut self,
        goal: &Goal<'_>,
        count: usize,
        mut cut: impl FnMut(&Self, usize) -> Cut,
    ) {
        self.scope.score(goal, count);
        let (highest, met_nan) = score::highest(&self.scope.scores[..count]);
        let floor = self.floor().max(highest - MARGINS * self.margin);
        self.met_nan |= met_nan;
        for place in 0..if highest >= floor { count.min(MOST_SCORED) } else { 0 } {
            let score = self.scope.scores[place];
            if score >= floor {
                self.consider(cut(self, place), score, self.scope.lefts[0][place]);
            }
        }
    }

    /// Makes a candidate of a cut with this weight on its `left`, if its score can matter.
    #[inline(always)]
    pub(super) fn consider(&mut self, cut: Cut, score: f64, left: f64) {
        self.met_nan |= score.is_nan();
        if score >= self.floor() {
            if score - MARGINS * self.margin > self.highest {
                self.candidates.clear();
            }
            self.highest = self.highest.max(score);
            let weights = [left, self.scope.weight - left, self.scope.left_out];
            self.candidates.push(Candidate { cut, score, weights });
        }
    }

    /// Shows `visit` the best candidate of each column, scored as a split of the whole node, and
    /// forgets them all.
    #[inline(always)]
    pub(super) fn take_candidates(&mut self, mut visit: impl FnMut(&mut Self, Candidate)) {
        let mut all = std::mem::take(&mut self.candidates);
        if !all.is_sorted_by_key(|it| it.cut.order()) {
            all.sort_unstable_by_key(|it| it.cut.order());
        }
        for own in all.chunk_by(|a, b| a.cut.turn.number == b.cut.turn.number) {
            if let Some(best) = Choice::highest(own.iter().map(|it| it.score), self.margin) {
                visit(self, Candidate { score: best.score * self.scope.share, ..own[best.index] });
            }
        }
        all.clear();
        self.candidates = all;
    }

    /// Keeps a column's best split if it can matter. It competes with its gain less a `charge`.
    #[inline(always)]
    pub(super) fn keep(
        &mut self,
        goal: &Goal<'_>,
        turn: Turn,
        (gain, charge): (f64, f64),
        shape: impl FnOnce() -> Shape,
    ) {
        let gain = ties::gain(gain, goal.margin);
        let score = gain - charge;
        if score > self.to_beat() {
            self.best_score = goal.objective.shortcuts.highest_wins.then_some(score);
            self.splits.push(ColumnSplit { turn, shape: shape(), score, gain });
        }
    }
}
