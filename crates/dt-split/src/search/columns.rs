//! The loop over a node's columns.

use std::sync::Mutex;

use super::ahead::Ahead;
use crate::best::{Turn, is_perfect};
use crate::column::{self, Context, Workspace};
use crate::node::Form;
use crate::threads::{lock, run_each};

/// Searches columns until `wanted` have counted, and returns how many did.
#[inline(always)]
pub(super) fn in_turn(
    context: &Context<'_>,
    turns: &mut impl Iterator<Item = Turn>,
    wanted: usize,
    work: &mut Workspace,
) -> usize {
    let (goal, node, mut searched) = (&context.goal, context.goal.node, 0);
    work.best.start(goal);
    // In a tiny node an early column often leaves no impurity. That is looked for after this many
    // columns, and then ever more rarely.
    let may_be_perfect = node.size() == 2 || node.layout.form != Form::Lanes;
    let mut checkpoint =
        if may_be_perfect { node.size().saturating_mul(node.size()) / 4 } else { usize::MAX };
    while searched < wanted
        && let Some(turn) = turns.next()
    {
        searched += usize::from(column::search(context, turn, work));
        if searched >= checkpoint && goal.objective.shortcuts.concave {
            checkpoint = checkpoint.saturating_mul(4);
            if is_perfect(goal.objective, work.best.score(goal), node.impurity) {
                break;
            }
        }
    }
    searched
}

/// The same in a table with sparse columns.
#[inline(never)]
pub(super) fn of_sparse(
    context: &Context<'_>,
    turns: impl Iterator<Item = Turn>,
    wanted: usize,
    spare: &Mutex<Vec<Workspace>>,
    work: &mut Workspace,
) {
    let turns = &mut Ahead::new(context, turns);
    // Most columns of a linked node take less time than handing them to another thread.
    if context.plan.in_parallel && !context.goal.node.directory.is_linked {
        in_parallel(context, turns, wanted, spare, work);
    } else {
        in_turn(context, turns, wanted, work);
    }
}

/// The same on all threads, each of which borrows one of the `spare` workspaces.
pub(super) fn in_parallel(
    context: &Context<'_>,
    turns: &mut dyn Iterator<Item = Turn>,
    mut wanted: usize,
    spare: &Mutex<Vec<Workspace>>,
    work: &mut Workspace,
) {
    work.best.start(&context.goal);
    loop {
        let drawn: Vec<Turn> = turns.take(wanted).collect();
        if drawn.is_empty() {
            return;
        }
        // Each thread takes the next column that is free.
        let queue = Mutex::new(drawn.into_iter());
        let search = |_| {
            let mut own = lock(spare).pop().unwrap_or_default();
            let mut turns = std::iter::from_fn(|| lock(&queue).next());
            (in_turn(context, &mut turns, usize::MAX, &mut own), own)
        };
        for (searched, mut own) in run_each(true, 0..rayon::current_num_threads(), search) {
            wanted -= searched;
            work.best.absorb(&context.goal, &mut own.best);
            lock(spare).push(own);
        }
    }
}
