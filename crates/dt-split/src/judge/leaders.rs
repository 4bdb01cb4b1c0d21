//! The cuts that may yet prove the best.

use dt_core::Missing;
use dt_core::criterion::Choice;

use crate::standings::Turn;

/// The winning column may be a margin below the best, its cut a margin below that column's best,
/// and either may have been rounded to 0. A cut further below than this cannot matter.
const MARGINS: f64 = 4.0;

/// Where a cut is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub(crate) turn: Turn,
    /// The first step on the right, and its mark: an entry of a list, or a rank.
    pub(crate) step: u32,
    pub(crate) mark: u32,
    /// Where the gaps go; `None` if there are none.
    pub(crate) missing: Option<Missing>,
}

impl Spot {
    #[inline(always)]
    pub(super) fn of(turn: Turn, missing: Option<Missing>) -> Self {
        Self { turn, step: 0, mark: 0, missing }
    }

    /// The spot that is this many steps further.
    #[inline(always)]
    pub(super) fn at(self, steps: usize, mark: u32) -> Self {
        Self { step: self.step + steps as u32, mark, ..self }
    }

    /// The order that breaks ties: by column, then by step, and with the gaps on the right first.
    #[inline(always)]
    fn order(&self) -> (u32, u32, bool) {
        (self.turn.number, self.step, self.missing == Some(Missing::Left))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Leader {
    pub(super) spot: Spot,
    pub(super) score: f64,
    /// The weight on its left.
    pub(super) left: f64,
}

#[derive(Debug, Default)]
pub(super) struct Leaders {
    cuts: Vec<Leader>,
    /// The highest score so far, of these cuts or of other columns.
    highest: f64,
    margin: f64,
    pub(super) met_nan: bool,
}

impl Leaders {
    #[inline]
    pub(super) fn reset(&mut self, margin: f64, to_beat: f64) {
        (self.margin, self.highest) = (margin, to_beat);
    }

    /// The least score that can still matter.
    #[inline]
    pub(super) fn bar(&self) -> f64 {
        (self.highest - MARGINS * self.margin).max(f64::MIN)
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, spot: Spot, score: f64, left: f64) {
        self.met_nan |= score.is_nan();
        if score >= self.bar() {
            if score - MARGINS * self.margin > self.highest {
                self.cuts.clear();
            }
            self.highest = self.highest.max(score);
            self.cuts.push(Leader { spot, score, left });
        }
    }

    /// Shows `visit` the best cut of each column, and forgets them all.
    #[inline(always)]
    pub(super) fn best_of_each_column(&mut self, mut visit: impl FnMut(&Leader)) {
        if !self.cuts.is_sorted_by_key(|cut| cut.spot.order()) {
            self.cuts.sort_unstable_by_key(|cut| cut.spot.order());
        }
        for cuts in self.cuts.chunk_by(|a, b| a.spot.turn.number == b.spot.turn.number) {
            let best = Choice::highest(cuts.iter().map(|cut| cut.score), self.margin);
            best.into_iter().for_each(|best| visit(&cuts[best.index]));
        }
        self.cuts.clear();
    }
}
