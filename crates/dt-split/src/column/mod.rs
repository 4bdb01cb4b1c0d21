//! The splits that each kind of column offers.

pub(crate) mod chance;
mod intervals;
mod levels;
mod medians;
mod multiway;
mod principal;
mod random;
mod subset;

use dt_core::internal::C45_SLACK;
pub(crate) use levels::Levels;

use crate::context::Context;
use crate::judge::Judge;
use crate::node::Form;
use crate::scan::Scan;
use crate::search::Workspace;
use crate::standings::{Shape, Standings, Turn};
use crate::table::SparseColumn;

impl Workspace {
    /// Searches columns until `wanted` were not constant, and returns how many were not.
    #[inline(always)]
    pub(crate) fn search(
        &mut self,
        context: &Context<'_>,
        turns: &mut impl Iterator<Item = Turn>,
        wanted: usize,
    ) -> usize {
        let (search, node) = (context.search, context.node);
        self.standings.reset();
        self.judge.open(context);
        // In a tiny node an early column often leaves no impurity, which ends the search. It is
        // looked for after this many columns, and then ever more rarely.
        let may_be_perfect = node.size() == 2 || node.layout.form != Form::Lanes;
        let mut checkpoint =
            if may_be_perfect { node.size().saturating_mul(node.size()) / 4 } else { usize::MAX };
        let (is_plain, mut searched) = (!search.rules.random && !search.rules.multi_interval, 0);
        while searched < wanted
            && let Some(turn) = turns.next()
        {
            let column = search.table.column(turn.column());
            searched += usize::from(if !is_plain || !column.is_numeric {
                self.search_other(context, turn)
            } else if let Some(sparse) = context.chooser.sparse(column) {
                self.search_sparse(context, turn, sparse)
            } else {
                let scan = self.scans.scan(context, turn.column());
                threshold(context, turn, scan, &mut self.judge, &mut self.standings)
            });
            if searched >= checkpoint && search.shortcuts.concave {
                checkpoint = checkpoint.saturating_mul(4);
                if self.is_unbeatable(context) {
                    return searched;
                }
            }
        }
        enter_verdicts(context, &mut self.judge, &mut self.standings);
        searched
    }

    /// Whether a split so far leaves no impurity, so that a later column could at most tie with it.
    #[inline]
    fn is_unbeatable(&mut self, context: &Context<'_>) -> bool {
        enter_verdicts(context, &mut self.judge, &mut self.standings);
        self.standings.to_beat() >= context.node.impurity() - context.margin / 64.0
    }

    /// Tells whether the column is not constant.
    #[inline(never)]
    fn search_sparse(&mut self, context: &Context<'_>, turn: Turn, column: &SparseColumn) -> bool {
        self.scans.sparse.find(context.node, (turn.column(), column)) && {
            let scan = Scan::Histogram(self.scans.sparse.by_rank(context));
            threshold(context, turn, scan, &mut self.judge, &mut self.standings)
        }
    }

    /// Tells whether the column counts as searched.
    #[inline(never)]
    fn search_other(&mut self, context: &Context<'_>, turn: Turn) -> bool {
        let (column, rules) = (context.search.table.column(turn.column()), &context.search.rules);
        enter_verdicts(context, &mut self.judge, &mut self.standings);
        let counts = match column.is_numeric {
            false if rules.is_fractional() => multiway::search(context, turn, self),
            false => subset::search(context, turn, self),
            true if rules.random => random::search(context, turn, self),
            true => intervals::search(context, turn, self),
        };
        self.judge.begin(context, self.standings.to_beat());
        counts
    }
}

/// Finds the best threshold of a numeric column, unless it is constant.
#[inline(always)]
fn threshold(
    context: &Context<'_>,
    turn: Turn,
    scan: Scan<'_>,
    judge: &mut Judge,
    standings: &mut Standings,
) -> bool {
    if scan.is_constant() {
        return false;
    }
    if Judge::can_wait(context, &scan) {
        judge.hear(context, turn, scan);
    } else {
        threshold_alone(context, turn, scan, judge, standings);
    }
    true
}

#[inline(never)]
fn threshold_alone(
    context: &Context<'_>,
    turn: Turn,
    scan: Scan<'_>,
    judge: &mut Judge,
    standings: &mut Standings,
) {
    enter_verdicts(context, judge, standings);
    if let Some(cut) = judge.best_cut(context, turn, scan, standings.to_beat()) {
        let charge = context.search.charges_thresholds.then(|| judge.charge(context));
        if charge.is_none_or(|charge| cut.score - charge > C45_SLACK) {
            standings.enter(context, turn, cut.score, charge.unwrap_or(0.0), || Shape::Cut(cut));
        }
    }
    judge.begin(context, standings.to_beat());
}

/// Enters the columns that were waiting.
fn enter_verdicts(context: &Context<'_>, judge: &mut Judge, standings: &mut Standings) {
    judge.verdicts(context, |cut| {
        standings.enter(context, cut.spot.turn, cut.score, 0.0, || Shape::Cut(cut))
    });
}
