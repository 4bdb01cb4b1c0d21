//! Cuts that wait for the criterion to score them, all in one call.

use super::Spot;
use super::leaders::Leaders;
use super::scope::Scope;
use crate::buffer::Buffer;
use crate::context::Context;
use crate::kernels::score::Cuts;

/// Enough to pay for a call, and few enough to stay in cache.
const MOST_CUTS: usize = 32;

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
        let (node, cut) = (context.node, self.count % MOST_CUTS);
        let runs = &mut self.lefts[..];
        runs[0][cut] = node.decode(left, |lane, sum| runs[1 + lane][cut] = sum);
        (self.spots[cut], self.count) = (spot, cut + 1);
    }

    /// Scores the waiting cuts, and offers them to the leaders.
    pub(super) fn score(&mut self, context: &Context<'_>) {
        let scores = &mut self.scores[..std::mem::take(&mut self.count)];
        if scores.is_empty() {
            return;
        }
        let (scope, lefts) = (&self.scope, self.lefts.as_flattened());
        let (whole, spare) =
            (context.node.sums(scope.weight, &scope.lanes), self.spare.room(2 * scope.lanes.len()));
        let cuts = Cuts { whole, impurity: scope.impurity, lefts, stride: MOST_CUTS, spare };
        context.search.criterion.0.scores(cuts, scores);
        let bar = self.leaders.bar();
        for (cut, &score) in
            scores.iter().enumerate().filter(|(_, score)| score.is_nan() || **score >= bar)
        {
            self.leaders.offer(self.spots[cut], score, lefts[cut]);
        }
    }
}
