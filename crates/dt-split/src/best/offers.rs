//! All that the layers above may ask of the [`Best`].

use std::ops::Range;

use dt_core::internal::C45_SLACK;
use dt_core::{Missing, Result};

use super::cut::{Candidate, Cut, Shape, Turn, Winner};
use super::goal::Goal;
use super::so_far::Best;
use super::ties;
use crate::kernels::subtract;
use crate::scan::{Scan, Technique};
use crate::table::RankedTable;

impl Best {
    /// Starts on a node.
    #[inline(always)]
    pub(crate) fn start(&mut self, goal: &Goal<'_>) {
        self.splits.clear();
        (self.best_score, self.met_nan) = (None, false);
        self.scope.set(goal, &goal.node.total, true);
        self.techniques |= u32::from(self.scope.per_score > 0.0) * Technique::Screen.bit();
    }

    /// Takes in every threshold of a numeric column, and tells whether it has any.
    #[inline(always)]
    pub(crate) fn offer_scan(&mut self, goal: &Goal<'_>, turn: Turn, scan: Scan<'_>) -> bool {
        if scan.is_constant() {
            return false;
        }
        // A column can wait if it competes by nothing but its score on all the rows.
        let is_by_score = goal.objective.shortcuts.highest_wins && !goal.charges_thresholds;
        if is_by_score && !leaves_out_missing(goal, &scan) {
            if !self.is_waiting {
                self.is_waiting = true;
                self.begin(goal, self.to_beat());
            }
            self.sweep_all(goal, turn, scan);
        } else {
            self.offer_alone(goal, turn, scan);
        }
        true
    }

    #[inline(never)]
    fn offer_alone(&mut self, goal: &Goal<'_>, turn: Turn, scan: Scan<'_>) {
        let to_beat = self.score(goal);
        let Some(best) = self.best_cut(goal, turn, scan, to_beat) else { return };
        // C4.5 charges the bits per unit of weight that it takes to name one of the legal cuts.
        let charge =
            goal.charges_thresholds.then(|| libm::log2(self.legal_cuts as f64) / goal.node.weight);
        if charge.is_none_or(|charge| best.score - charge > C45_SLACK) {
            self.keep(goal, turn, (best.score, charge.unwrap_or(0.0)), || Shape::Cut(best));
        }
    }

    /// Takes in the best split of a column, which the caller found.
    #[inline(always)]
    pub(crate) fn offer_split(
        &mut self,
        goal: &Goal<'_>,
        turn: Turn,
        gain: f64,
        shape: impl FnOnce() -> Shape,
    ) {
        self.flush(goal);
        self.keep(goal, turn, (gain, 0.0), shape);
    }

    /// The score that a further column must come near in order to matter.
    #[inline]
    pub(crate) fn score(&mut self, goal: &Goal<'_>) -> f64 {
        self.flush(goal);
        self.to_beat()
    }

    /// The best cut of one scan, unless it cannot score about `to_beat`. It is not kept.
    pub(crate) fn best_cut(
        &mut self,
        goal: &Goal<'_>,
        turn: Turn,
        scan: Scan<'_>,
        to_beat: f64,
    ) -> Option<Candidate> {
        if scan.is_constant() {
            None
        } else if leaves_out_missing(goal, &scan) {
            self.best_cut_within(goal, turn, scan, 0..scan.known(), to_beat)
        } else {
            self.alone(goal, to_beat, |best| best.sweep_all(goal, turn, scan))
        }
    }

    /// The same among the rows of only some steps, as if the others went both ways. The limits are
    /// those of all the known rows.
    pub(crate) fn best_cut_within(
        &mut self,
        goal: &Goal<'_>,
        turn: Turn,
        scan: Scan<'_>,
        steps: Range<usize>,
        to_beat: f64,
    ) -> Option<Candidate> {
        self.flush(goal);
        let (node, known, [cell, outside, _]) = (goal.node, 0..scan.known(), &mut self.cells);
        let mut set_scope = |steps: &Range<usize>, sets_limits| {
            cell.room(node.layout.slots).copy_from_slice(&node.total);
            scan.add(node, 0..steps.start, outside.zeros(cell.len()));
            scan.add(node, steps.end..scan.len(), outside);
            subtract(cell, outside);
            self.scope.set(goal, cell, sets_limits);
        };
        set_scope(&known, true);
        if steps != known {
            set_scope(&steps, false);
        }
        let first = Cut::first(turn, Some(Missing::Both));
        let best = self.alone(goal, to_beat, |best| best.sweep(goal, scan, steps, first));
        self.scope.set(goal, &node.total, true);
        best
    }

    /// The same among `count` cuts in any order. `step` changes the cell on the left to the next's,
    /// and returns the number of its rows.
    pub(crate) fn best_of(
        &mut self,
        goal: &Goal<'_>,
        (turn, to_beat): (Turn, f64),
        count: usize,
        mut step: impl FnMut(usize, &mut [i64]) -> usize,
    ) -> Option<Candidate> {
        self.alone(goal, to_beat, |best| {
            let mut cell = std::mem::take(&mut best.cells[0]);
            let left = cell.zeros(goal.node.layout.slots);
            for number in 0..count {
                let rows = step(number, left);
                if goal.limits.rows.as_ref().is_none_or(|legal| legal.contains(&rows)) {
                    best.queue(goal, Cut::first(turn, None).at(number, 0), left);
                }
            }
            best.score_queue(goal);
            best.cells[0] = cell;
        })
    }

    /// Takes over the splits that another thread found.
    pub(crate) fn absorb(&mut self, goal: &Goal<'_>, other: &mut Self) {
        other.flush(goal);
        self.met_nan |= other.met_nan;
        self.splits.append(&mut other.splits);
        self.splits.sort_unstable_by_key(|split| split.turn.number);
    }

    /// The best split of the node, as the criterion chooses among the columns.
    #[inline(always)]
    pub(crate) fn winner(&mut self, goal: &Goal, table: &RankedTable) -> Result<Option<Winner>> {
        self.flush(goal);
        if self.met_nan {
            return Err(goal.objective.criterion.score_is_nan());
        }
        let splits = self.splits.iter().map(|it| match &it.shape {
            Shape::Cut(candidate) => (it.turn.column(), it.score, &candidate.weights[..]),
            Shape::Given(_, weights) => (it.turn.column(), it.score, &weights[..]),
        });
        let choice = ties::choose(goal.objective, table, splits, goal.margin)?;
        Ok(choice.map(|it| Winner {
            score: it.score,
            gain: self.splits[it.index].gain,
            index: it.index,
        }))
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, winner: Winner) -> Shape {
        std::mem::replace(self.shape_of(winner), Shape::Cut(Candidate::default()))
    }

    #[inline(always)]
    pub(crate) fn shape_of(&mut self, winner: Winner) -> &mut Shape {
        &mut self.splits[winner.index].shape
    }

    /// The best of the cuts of one column that `sweep` takes in.
    #[inline(always)]
    fn alone(
        &mut self,
        goal: &Goal<'_>,
        to_beat: f64,
        sweep: impl FnOnce(&mut Self),
    ) -> Option<Candidate> {
        self.flush(goal);
        self.begin(goal, to_beat);
        sweep(self);
        self.score_pairs(goal);
        let mut found = None;
        self.take_candidates(|_, best| found = Some(best));
        found
    }

    /// Finishes the columns that wait.
    #[inline(always)]
    fn flush(&mut self, goal: &Goal<'_>) {
        if self.is_waiting {
            self.finish_waiting(goal);
        }
    }

    fn finish_waiting(&mut self, goal: &Goal<'_>) {
        self.is_waiting = false;
        self.score_pairs(goal);
        self.take_candidates(|all, it| {
            all.keep(goal, it.cut.turn, (it.score, 0.0), || Shape::Cut(it))
        });
    }
}

/// Whether a scan has missing values that go down both sides, so that only its known rows are cut.
#[inline(always)]
fn leaves_out_missing(goal: &Goal<'_>, scan: &Scan<'_>) -> bool {
    goal.limits.is_fractional && scan.has_missing()
}
