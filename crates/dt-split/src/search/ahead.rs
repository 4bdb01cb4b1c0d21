//! The columns of a sparse table, on their way to the search.

use crate::best::Turn;
use crate::column::Context;
use crate::kernels::prefetch;

/// Passes over the columns that are known to be all 0 in a node, and has the others fetched ahead:
/// each lies somewhere else in memory, and its scan takes less time than the wait for it.
pub(super) struct Ahead<'a, Turns> {
    context: &'a Context<'a>,
    turns: Turns,
    ready: [Turn; MOST_AHEAD],
    waiting: std::ops::Range<usize>,
}

const MOST_AHEAD: usize = 32;

impl<'a, Turns: Iterator<Item = Turn>> Ahead<'a, Turns> {
    pub(super) fn new(context: &'a Context<'a>, turns: Turns) -> Self {
        Self { context, turns, ready: [Turn::default(); _], waiting: 0..0 }
    }

    /// A tiny node may need only one column, so each batch is twice the last.
    #[inline(never)]
    fn refill(&mut self) {
        let (table, directory) = (self.context.table, &self.context.goal.node.directory);
        let (wanted, mut count) = ((2 * self.waiting.end).clamp(1, MOST_AHEAD), 0);
        _ = self.turns.try_for_each(|turn| {
            self.ready[count % MOST_AHEAD] = turn;
            count += usize::from(directory.may_have_values(turn.column));
            (count < wanted).then_some(())
        });
        self.waiting = 0..count;
        let columns = self.ready[..count].iter().map(|turn| table.column(turn.column()));
        columns.clone().for_each(|column| prefetch_all(std::slice::from_ref(column)));
        if !directory.is_linked {
            columns.filter_map(|column| column.sparse()).for_each(|it| prefetch_all(it.by_rank()));
        }
    }
}

impl<Turns: Iterator<Item = Turn>> Iterator for Ahead<'_, Turns> {
    type Item = Turn;

    #[inline]
    fn next(&mut self) -> Option<Turn> {
        if self.waiting.is_empty() {
            self.refill();
        }
        self.waiting.next().map(|at| self.ready[at])
    }
}

/// The processor itself follows more lines than these.
fn prefetch_all<T>(items: &[T]) {
    let (start, lines) = (items.as_ptr().cast::<[u8; 64]>(), size_of_val(items).div_ceil(64) + 1);
    (0..lines.min(8)).for_each(|line| prefetch(start.wrapping_add(line)));
}
