//! The kernel for sparse rows. Their trees are long chains, at each link of which nearly every row
//! has 0. So the rows of a tile go down together, as the bits of a word, and a node looks only at those
//! that may have a value in its column.

use dt_core::{Observer, SparseRows};

use crate::nodes::Step;
use crate::{Model, Nodes};

/// Some of a tile's rows.
type Set = u64;
const TILE: usize = Set::BITS as usize;
/// Columns share the slots of a table. With more, fewer rows are searched in vain, but fewer slots
/// stay in the cache.
const SLOTS_PER_VALUE: usize = 16;
/// Rows with a value in one column of so many are quicker with their zeros filled in, for the other kernels.
const MOST_FILLED_PER_VALUE: usize = 16;

pub(super) fn are_worth_filling(rows: &SparseRows) -> bool {
    rows.rows() * rows.columns() < MOST_FILLED_PER_VALUE * rows.stored()
}

/// As [`Kernel::add_answers`](super::kernel::Kernel::add_answers).
pub(super) fn add_answers(
    model: &Model,
    rows: &SparseRows,
    first: usize,
    sums: &mut [f64],
    observer: &dyn Observer,
) {
    let width = model.width;
    let room = SLOTS_PER_VALUE * TILE.min(rows.rows()) * rows.stored().div_ceil(rows.rows());
    let slots = vec![0; room.min(rows.columns()).next_power_of_two()];
    let hints = vec![0; room.next_power_of_two()];
    let mut tile = Tile { rows, first, width, slots, hints, pending: Vec::new() };
    for sums in sums.chunks_mut(TILE * width).take_while(|_| !observer.is_cancelled()) {
        let count = sums.len() / width;
        tile.mark(count);
        for (tree, nodes) in model.trees().iter().enumerate() {
            let sums = &mut sums[model.combination().score_of(tree)..];
            tile.descend(nodes, Set::MAX >> (TILE - count), sums);
        }
        tile.pass(count);
    }
}

struct Tile<'a> {
    rows: &'a SparseRows,
    first: usize,
    /// The sums of a row.
    width: usize,
    /// By the low bits of a column, the rows that have a value in any column with those bits.
    slots: Vec<Set>,
    /// By [`hint_of`] a row and a column, the likely place of that value among the row's. It spares a search.
    hints: Vec<u16>,
    /// Nodes, and the rows that wait there.
    pending: Vec<(usize, Set)>,
}

impl Tile<'_> {
    /// Enters the values of its `count` rows.
    fn mark(&mut self, count: usize) {
        let (slots, hints) = (&mut self.slots[..], &mut self.hints[..]);
        for row in 0..count {
            for (place, &(column, _)) in self.rows.row(self.first + row).iter().enumerate() {
                slots[column as usize & (slots.len() - 1)] |= 1 << row;
                hints[hint_of(row, column as usize, hints)] = place as u16;
            }
        }
    }

    /// Moves on from those rows.
    fn pass(&mut self, count: usize) {
        let low_bits = self.slots.len() - 1;
        let entries = (self.first..self.first + count).flat_map(|row| self.rows.row(row));
        entries.for_each(|&(column, _)| self.slots[column as usize & low_bits] = 0);
        self.first += count;
    }

    fn descend(&mut self, nodes: &Nodes, all: Set, sums: &mut [f64]) {
        let Self { rows, first, width, ref slots, ref hints, ref mut pending } = *self;
        let value = |row: usize, column: usize| match rows
            .row(first + row)
            .get(usize::from(hints[hint_of(row, column, hints)]))
        {
            Some(&(found, value)) if found as usize == column => value,
            _ => rows.value(first + row, column),
        };
        let mut finish = |at: usize, set: Set| {
            for row in members(set) {
                nodes.add_answer_from(at, |column| value(row, column), &mut sums[row * width..]);
            }
        };
        pending.push((0, all));
        while let Some((mut at, mut set)) = pending.pop() {
            while set != 0 {
                let step = nodes.steps[at];
                if step.child == 0 || step.test & Step::NOT_THRESHOLD != 0 {
                    finish(at, set);
                    break;
                }
                let (left, marked) =
                    (step.child as usize, set & slots[step.column() & (slots.len() - 1)]);
                // As a branch of its own, the usual step does not wait for its threshold.
                if marked == 0 && step.number >= 0.0 {
                    at = left;
                    continue;
                }
                let (mut right, mut missing) =
                    (if step.number < 0.0 { set & !marked } else { 0 }, 0);
                for row in members(marked) {
                    let value = value(row, step.column());
                    right |= Set::from(value > step.number) << row;
                    missing |= Set::from(value.is_nan()) << row;
                }
                match step.test & !Step::COLUMN {
                    _ if missing == 0 => {}
                    Step::MISSING_LEFT => {}
                    Step::MISSING_BOTH => {
                        finish(at, missing);
                        set ^= missing;
                    }
                    _ => right |= missing,
                }
                pending.extend((right != 0).then_some((left + 1, right)));
                (at, set) = (left, set ^ right);
            }
        }
    }
}

/// The rows of a column are neighbours, and an odd factor spreads the columns.
#[inline]
fn hint_of(row: usize, column: usize, hints: &[u16]) -> usize {
    (column * (TILE + 1) + row) & (hints.len() - 1)
}

#[inline]
fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(row)
    })
}
