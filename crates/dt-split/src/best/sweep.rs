//! From the cuts of a scan to candidates, for lists and histograms alike.

use std::ops::Range;

use dt_core::Missing;

use super::cut::{Cut, Turn};
use super::goal::{Goal, Scoring};
use super::scope::MOST_SCORED;
use super::so_far::Best;
use super::stretch::{self, Whole};
use crate::kernels::bound::{UNIT, bits};
use crate::kernels::isa::vectorised;
use crate::kernels::{Pair, add, subtract, walk};
use crate::node::Form;
use crate::scan::{Scan, Technique};

/// How far a bound must be below the least score that matters, as a share of that: twice what all
/// the `f32`s round off.
const NARROWING: f64 = 2e-6;
/// And as a share of the node's impurity. A score is a few dozen operations on numbers of that
/// size, so this is 10⁵ times its rounding.
const SAFETY: f64 = 1e-9;
/// An impurity of classes is made of shares, so its rounding does not shrink below that of this one.
const PUREST: f64 = 1e-4;

impl Best {
    /// Takes in all the cuts of a scan, with its missing values on either side.
    #[inline(always)]
    pub(super) fn sweep_all(&mut self, goal: &Goal<'_>, turn: Turn, scan: Scan<'_>) {
        let is_plain = matches!(goal.scoring, Scoring::Cells) && goal.limits.rows.is_none();
        // With the missing values on the right, one cut sets them against all the rest.
        let first = Cut::first(turn, scan.has_missing().then_some(Missing::Right));
        if is_plain && goal.node.layout.slots == 2 {
            match scan {
                Scan::List(entries) if entries.len() >= stretch::SHORTEST_LIST => {
                    self.by_stretches(goal, entries, first);
                }
                _ => self.by_pairs(goal, scan, 0..scan.len(), [0; 2], first),
            }
        } else {
            self.sweep(goal, scan, 0..scan.len(), first);
        }
        if scan.has_missing() {
            self.sweep(goal, scan, 0..scan.known(), Cut::first(turn, Some(Missing::Left)));
        }
    }

    /// Takes in the cuts among some steps that leave enough rows on each side.
    #[inline(never)]
    pub(super) fn sweep(&mut self, goal: &Goal, scan: Scan, steps: Range<usize>, first: Cut) {
        let (node, mut cuts) = (goal.node, steps.clone());
        let missing =
            if first.missing == Some(Missing::Left) { steps.end..scan.len() } else { 0..0 };
        if !missing.is_empty() {
            cuts.start = scan.step_after(1);
        }
        if let Some(legal) = &goal.limits.rows {
            let joining = scan.rows_before(missing.end) - scan.rows_before(missing.start);
            let step_with = |rows: usize| scan.step_after(rows.saturating_sub(joining));
            cuts = cuts.start.max(step_with(legal.start))..cuts.end.min(step_with(legal.end));
        }
        match (goal.scoring, scan) {
            _ if cuts.is_empty() => {}
            (Scoring::Prefixes(_) | Scoring::Terms(_), Scan::List(entries)) => {
                self.by_prefixes(goal, entries, [missing, steps], cuts, first);
            }
            _ => {
                let left = self.cells[0].zeros(node.layout.slots);
                for steps in [missing, steps.start..cuts.start] {
                    if !steps.is_empty() {
                        scan.add(node, steps, left);
                    }
                }
                match *left {
                    [weight, lane] => self.by_pairs(goal, scan, cuts, [weight, lane], first),
                    _ => self.by_cells(goal, scan, cuts, first),
                }
            }
        }
    }

    /// Screens cuts whose cells are pairs, from the one with `left` on its left. The screen holds
    /// their whole cells, so they can wait there for those of other scans.
    #[inline(always)]
    fn by_pairs(
        &mut self,
        goal: &Goal,
        scan: Scan,
        mut cuts: Range<usize>,
        left: Pair,
        first: Cut,
    ) {
        let mut point = [left[0] + (UNIT - 1), left[1]];
        loop {
            point = self.screen.take_pairs(goal.node, scan, &mut cuts, point, first);
            if cuts.is_empty() {
                return;
            }
            self.score_pairs(goal);
        }
    }

    /// The same for a whole list. Of two classes, it passes over each [`stretch`] that cannot matter.
    #[inline(never)]
    fn by_stretches(&mut self, goal: &Goal<'_>, entries: &[u32], first: Cut) {
        let (node, scan, mut left, mut done) = (goal.node, Scan::List(entries), [0; 2], 0);
        if node.layout.form == Form::TwoClasses && !self.scope.by_boxes && !goal.charges_thresholds
        {
            self.score_pairs(goal);
            let (whole, needed) = (Whole::new(&node.total), self.needed(goal));
            for stretch in
                entries.as_chunks::<{ stretch::ENTRIES }>().0.iter().take_while(|_| needed > 0.0)
            {
                let own = walk::sum_of_pairs(stretch, &node.addends);
                if whole.may_reach(left, own, needed) {
                    self.by_pairs(goal, scan, done..done + stretch.len(), left, first);
                }
                add(&mut left, &own);
                done += stretch.len();
            }
        }
        self.by_pairs(goal, scan, done..entries.len(), left, first);
    }

    /// The bound that a cut needs in order to matter.
    #[inline(always)]
    fn needed(&self, goal: &Goal<'_>) -> f64 {
        let least = if goal.objective.classes > 0 { PUREST } else { 0.0 };
        let safety = SAFETY * goal.node.impurity.abs().max(least);
        (self.floor() - safety) * (1.0 - NARROWING) * self.scope.per_score
    }

    pub(super) fn score_pairs(&mut self, goal: &Goal<'_>) {
        if self.screen.count == 0 {
            return;
        }
        if self.scope.per_score == 0.0 && goal.limits.directions.is_empty() {
            self.score_every_pair(goal);
        } else {
            self.score_screened(goal, |best, cut, left| best.queue(goal, cut, &left));
        }
    }

    /// Empties the screen without bounds, for a criterion that promises none.
    #[inline(never)]
    fn score_every_pair(&mut self, goal: &Goal<'_>) {
        let (count, mut walk, mut points) = (self.screen.count, 0, [0; MOST_SCORED]);
        vectorised! {
            for first in (0..count).step_by(MOST_SCORED) {
                let legal = self.screen.legal(first..count.min(first + MOST_SCORED), &self.scope, &mut points);
                self.scope.write_pairs(goal.node, legal.iter().map(|&point| self.screen.left(point)));
                self.legal_cuts += legal.len();
                self.score_batch(goal, legal.len(), |best, place| best.screen.cut(legal[place], &mut walk).0);
            }
        }
        self.screen.clear();
    }

    /// Screens and scores cuts with longer cells, from the one that has the first of the `cells` on
    /// its left. A cursor moves along the scan to each cut that passes, and sums its cell.
    fn by_cells(&mut self, goal: &Goal<'_>, scan: Scan<'_>, mut cuts: Range<usize>, first: Cut) {
        let (node, mut cells) = (goal.node, std::mem::take(&mut self.cells));
        let [left, cursor, between] = &mut cells;
        let cursor = cursor.room(left.len());
        while !cuts.is_empty() {
            let mut at = cuts.start;
            cursor.copy_from_slice(left);
            self.screen.take_cells((node, &self.scope.classes), scan, &mut cuts, left, first);
            self.score_screened(goal, |best, cut, _| {
                let step = cut.step as usize;
                if step < at {
                    scan.add(node, step..at, between.zeros(cursor.len()));
                    subtract(cursor, between);
                } else {
                    scan.add(node, at..step, cursor);
                }
                at = step;
                best.queue(goal, cut, cursor);
            });
        }
        self.cells = cells;
    }

    /// Empties the screen, and has `queue` pass on each cut whose bound could matter. The highest
    /// go first, as their scores mostly rule out all the rest.
    #[inline(always)]
    fn score_screened(&mut self, goal: &Goal<'_>, mut queue: impl FnMut(&mut Self, Cut, Pair)) {
        let (count, highest) = (self.screen.count, self.screen.bound(goal, &mut self.scope));
        if goal.charges_thresholds {
            self.legal_cuts += self.screen.count_legal(&self.scope);
        }
        let needed = |it: &Self| bits(it.needed(goal));
        let near_highest =
            bits(f64::from(f32::from_bits(highest as u32)) * (1.0 - 8.0 * NARROWING));
        let start = needed(self).max(if self.scope.per_score > 0.0 { near_highest } else { 0 });
        let mut range = start..highest + 1;
        while !range.is_empty() {
            let mut walk = 0;
            for first in (0..count.div_ceil(64)).map(|block| 64 * block) {
                let mut marked = self.screen.reaching(first, range.start);
                if range.end <= highest {
                    marked &= !self.screen.reaching(first, range.end);
                }
                while marked != 0 {
                    let point = first + marked.trailing_zeros() as usize;
                    marked &= marked - 1;
                    let (cut, left) = self.screen.cut(point, &mut walk);
                    queue(self, cut, left);
                }
            }
            self.score_queue(goal);
            range = needed(self)..range.start;
        }
        self.screen.clear();
    }

    /// Scores all the `cuts` of the rows in two `parts` of a list, without the screen.
    fn by_prefixes(
        &mut self,
        goal: &Goal<'_>,
        entries: &[u32],
        parts: [Range<usize>; 2],
        cuts: Range<usize>,
        first: Cut,
    ) {
        let is_terms = matches!(goal.scoring, Scoring::Terms(_));
        self.techniques |= if is_terms { Technique::Terms } else { Technique::Prefixes }.bit();
        let (node, before) = (goal.node, parts[0].len() + cuts.start - parts[1].start);
        self.prefixes.measure(goal, entries, parts);
        let weight = |position: &u32| node.addends[*position as usize][0];
        let mut ticks = self.prefixes.order[..before].iter().map(weight).sum();
        for (count, step) in (before..).zip(cuts) {
            if self.scope.is_legal(entries[step], ticks)
                && goal.is_monotonic(first.turn.column(), || self.prefixes.medians(count))
            {
                let left = node.layout.grid.number(ticks);
                let score = self.prefixes.score(goal, &self.scope, count, left);
                self.consider(first.at(step, entries[step]), score, left);
                self.legal_cuts += 1;
            }
            ticks += weight(&self.prefixes.order[count]);
        }
    }
}
