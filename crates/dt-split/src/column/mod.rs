//! The splits that each kind of column offers.

mod categories;
pub(crate) mod chance;
mod context;
mod given;
mod intervals;
mod medians;
mod multiway;
mod order;
mod principal;
pub(crate) mod random;
mod subset;

pub(crate) use context::Context;
pub use context::Workspace;

use dt_core::Condition;

use crate::best::Turn;
use crate::scan::Scan;
use crate::table::SparseColumn;

/// Offers a column's splits to the best so far. Tells whether the column counts as searched, which
/// a constant one does not.
#[inline(always)]
pub(crate) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let Context { goal, table, rules, plan, .. } = context;
    let column = table.column(turn.column());
    if !column.is_numeric || rules.random || rules.multi_interval {
        search_other(context, turn, work)
    } else if let Some(sparse) = plan.sparse(column) {
        search_sparse(context, turn, sparse, work)
    } else {
        work.best.offer_scan(goal, turn, work.scans.scan(table, goal.node, plan, turn.column()))
    }
}

/// The same for the one split that is [given](Context::given), under CART's rules.
pub(crate) fn search_given(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    match context.given {
        Some(given @ Condition::Threshold { .. }) => given::search(context, turn, given, work),
        _ => subset::search(context, turn, work),
    }
}

#[inline(never)]
fn search_sparse(
    context: &Context,
    turn: Turn,
    column: &SparseColumn,
    work: &mut Workspace,
) -> bool {
    let (Context { goal, plan, .. }, sparse) = (context, &mut work.scans.sparse);
    sparse.find(goal.node, (turn.column(), column))
        && work.best.offer_scan(goal, turn, Scan::Histogram(sparse.by_rank(goal.node, plan)))
}

#[inline(never)]
fn search_other(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    match context.table.column(turn.column()).is_numeric {
        false if context.rules.is_fractional() => multiway::search(context, turn, work),
        false => subset::search(context, turn, work),
        true if context.rules.random => random::search(context, turn, work),
        true => intervals::search(context, turn, work),
    }
}
