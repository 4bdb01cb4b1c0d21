//! The histogram of a sparse column. It has a cell only for each value that the node has, and that
//! of the zeros is what the others leave of the node's total.

use std::hint::select_unpredictable;

use super::histogram::{Histogram, Room};
use super::plan::Plan;
use crate::buffer::Buffer;
use crate::kernels::{add, subtract};
use crate::node::Node;
use crate::table::SparseColumn;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// The ranks that the members have, without that of a missing value.
    pub(crate) ranks: Buffer<u32>,
    /// For each member that is not 0: its position, and the place of its rank among those.
    found: Buffer<[u32; 2]>,
    /// The place of 0.
    zero: usize,
    room: Room,
    rest: Buffer<i64>,
}

impl Scratch {
    /// Looks for a column's values among the members, and tells whether any has one.
    #[inline(always)]
    pub(crate) fn find(&mut self, node: &Node, (at, column): (usize, &SparseColumn)) -> bool {
        let count = node.directory.find(at, column, self.found.room(node.size() + 1));
        let (found, ranks) = (self.found.room(count), self.ranks.room(count + 1));
        let zero = if count < node.size() { column.zero } else { u32::MAX };
        let (mut distinct, mut last, mut below) = (0, u32::MAX, 0);
        for [_, own] in found {
            let rank = *own;
            distinct += usize::from(std::mem::replace(&mut last, rank) != rank);
            below = select_unpredictable(rank < zero, distinct, below);
            let place = distinct - usize::from(rank < zero);
            (ranks[place], *own) = (rank, place as u32);
        }
        (ranks[below], self.zero) = (zero, below);
        let has_missing = last as usize == column.values.len();
        self.ranks.room(distinct + usize::from(count < node.size()) - usize::from(has_missing));
        count > 0
    }

    /// The histogram of what was found, with a step for each of the `ranks`.
    #[inline(always)]
    pub(crate) fn by_rank(&mut self, node: &Node, plan: &Plan) -> Histogram<'_> {
        self.by_step(node, plan, self.ranks.len(), |place| place)
    }

    /// The same in so many `steps` and a last for missing values. `step_of` takes an index of `ranks`.
    #[inline(always)]
    pub(crate) fn by_step(
        &mut self,
        node: &Node,
        plan: &Plan,
        steps: usize,
        step_of: impl Fn(usize) -> usize,
    ) -> Histogram<'_> {
        let (slots, known) = (node.layout.slots, self.ranks.len());
        let step_of = |place: usize| if place < known { step_of(place) } else { steps };
        let found = self.found.iter().map(|&[at, place]| (at as usize, step_of(place as usize)));
        // If no member is 0, nothing is left for this step.
        let (zero, cells) = (step_of(self.zero), self.room.cells.zeros((steps + 1) * slots));
        if let &[mut weight, mut lane] = &node.total[..] {
            let (cells, addends) = (cells.as_chunks_mut::<2>().0, &node.addends[..]);
            for (position, step) in found.clone() {
                add(&mut cells[step], &addends[position]);
                (weight, lane) =
                    (weight - addends[position][0], lane.wrapping_sub(addends[position][1]));
            }
            add(&mut cells[zero], &[weight, lane]);
        } else {
            let rest = self.rest.room(slots);
            rest.copy_from_slice(&node.total);
            found.clone().for_each(|(position, step)| {
                node.add_one(position, &mut cells[step * slots..][..slots])
            });
            cells.chunks_exact(slots).for_each(|cell| subtract(rest, cell));
            add(&mut cells[zero * slots..], rest);
        }
        if plan.counts_rows {
            let counts = self.room.rows_before.zeros(steps + 2);
            found.for_each(|(_, step)| counts[step + 1] += 1);
            counts[zero + 1] += (node.size() - self.found.len()) as u32;
            (1..counts.len()).for_each(|step| counts[step] += counts[step - 1]);
        }
        Histogram::new(cells, node, step_of(0) as u32, steps as u32, &self.room.rows_before)
    }
}
