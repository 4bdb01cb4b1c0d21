//! Cuts that wait for the criterion to score them, all in one call.

use super::Spot;
use super::leaders::Leaders;
use super::scope::Scope;
use crate::buffer::Buffer;
use crate::context::Context;
use crate::kernels::score::Cuts;

/// Enough to pay for a call, and few enough to stay in cache.
pub(super) const MOST_CUTS: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Finals {
    pub(super) scope: Scope,
    pub(super) leaders: Leaders,
    spots: [Spot; MOST_CUTS],
    scores: [f64; MOST_CUTS],
    count: usize,
    /// As in [`Cuts`].
    pub(super) lefts: Buffer<[f64; MOST_CUTS]>,
    spare: Buffer<f64>,
}

impl Finals {
    /// Enters a cut, unless it leaves too little weight on a side or goes against a direction.
    #[inline(always)]
    pub(super) fn push(&mut self, context: &Context<'_>, spot: Spot, left: &[i64]) {
        let is_directed = !context.search.directions.is_empty();
        if !self.scope.admits(context.node.layout.weight(left))
            || (is_directed && !context.keeps_direction(spot.turn.column(), left))
        {
            return;
        } else if self.count == MOST_CUTS {
            self.score(context);
        }
        let cut = self.count % MOST_CUTS;
        self.write(context, cut, left);
        (self.spots[cut], self.count) = (spot, cut + 1);
    }

    /// Puts the cell on a cut's left in one of the places.
    #[inline(always)]
    pub(super) fn write(&mut self, context: &Context<'_>, place: usize, left: &[i64]) {
        let (runs, place) = (&mut self.lefts[..=context.node.layout.lanes], place % MOST_CUTS);
        runs[0][place] = context.node.decode(left, |lane, sum| runs[1 + lane][place] = sum);
    }

    /// The scores of the first few places.
    pub(super) fn scores(&mut self, context: &Context<'_>, count: usize) -> &[f64] {
        let (scope, lefts) = (&self.scope, self.lefts.as_flattened());
        let (whole, spare) =
            (context.node.sums(scope.weight, &scope.lanes), self.spare.room(2 * scope.lanes.len()));
        let cuts = Cuts { whole, impurity: scope.impurity, lefts, stride: MOST_CUTS, spare };
        context.search.criterion.0.scores(cuts, &mut self.scores[..count]);
        &self.scores[..count]
    }

    /// Scores the waiting cuts, and offers them to the leaders.
    pub(super) fn score(&mut self, context: &Context<'_>) {
        let count @ 1.. = std::mem::take(&mut self.count) else { return };
        self.scores(context, count);
        let bar = self.leaders.bar();
        for (cut, &score) in self.scores[..count].iter().enumerate() {
            if score.is_nan() || score >= bar {
                self.leaders.offer(self.spots[cut], score, self.lefts[0][cut]);
            }
        }
    }
}
