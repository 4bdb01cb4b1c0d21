//! The histogram of a sparse column. It has a cell only for each value that the node has, and that
//! of the zeros is what the others leave of the node's total.

use super::Histogram;
use crate::buffer::Buffer;
use crate::context::Context;
use crate::node::{Node, add, subtract};
use crate::table::SparseColumn;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// The position and the rank of each member that is not 0, in the order of ranks.
    found: Buffer<[u32; 2]>,
    /// The ranks that the members have, without that of a gap.
    pub(crate) ranks: Vec<u32>,
    cells: Buffer<i64>,
    rows_before: Buffer<u32>,
}

impl Scratch {
    /// Looks for a column's values among the members, and tells whether any has one.
    #[inline]
    pub(crate) fn find(&mut self, node: &Node, column: &SparseColumn) -> bool {
        let (found, mut count) = (self.found.room(column.by_rank.len() + 1), 0);
        for &[row, rank] in &column.by_rank {
            found[count] = [node.directory.position(row), rank];
            count += usize::from((found[count][0] as usize) < node.size());
        }
        let found = &*self.found.room(count);
        let (below, above) = found.split_at(found.partition_point(|it| it[1] < column.zero));
        self.ranks.clear();
        self.ranks.extend(below.iter().map(|it| it[1]));
        self.ranks.extend((count < node.size()).then_some(column.zero));
        self.ranks.extend(above.iter().map(|it| it[1]));
        self.ranks.dedup();
        self.ranks.pop_if(|&mut last| last as usize == column.values.len());
        count > 0
    }

    /// The histogram of what was found, with a step for each of the `ranks`.
    #[inline]
    pub(crate) fn by_rank(
        &mut self,
        context: &Context<'_>,
        column: &SparseColumn,
    ) -> Histogram<'_> {
        self.by_step(context, column, self.ranks.len(), |place| place)
    }

    /// The same in so many `steps` before that of the gaps. `step_of` takes a place among the `ranks`.
    #[inline]
    pub(crate) fn by_step(
        &mut self,
        context: &Context<'_>,
        column: &SparseColumn,
        steps: usize,
        step_of: impl Fn(usize) -> usize,
    ) -> Histogram<'_> {
        let (node, slots, ranks) = (context.node, context.node.layout.slots, &self.ranks[..]);
        let step_of = |place: usize| if place < ranks.len() { step_of(place) } else { steps };
        let (cells, rest) = self.cells.zeros((steps + 2) * slots).split_at_mut((steps + 1) * slots);
        let counts =
            self.rows_before.zeros(if context.chooser.least_rows > 0 { steps + 2 } else { 0 });
        let mut place = 0;
        for &[position, rank] in self.found.iter() {
            place += ranks[place..].iter().take_while(|&&lower| lower < rank).count();
            let (step, position) = (step_of(place), position as usize);
            node.add_one(position, &mut cells[step * slots..][..slots]);
            counts.get_mut(step + 1).into_iter().for_each(|count| *count += 1);
        }
        if let zeros @ 1.. = node.size() - self.found.len() {
            rest.copy_from_slice(&node.total);
            cells.chunks_exact(slots).for_each(|cell| subtract(rest, cell));
            let step = step_of(ranks.partition_point(|&rank| rank < column.zero));
            add(&mut cells[step * slots..], rest);
            counts.get_mut(step + 1).into_iter().for_each(|count| *count += zeros as u32);
        }
        (1..counts.len()).for_each(|step| counts[step] += counts[step - 1]);
        Histogram::new(cells, node, step_of(0) as u32, steps as u32, counts)
    }
}
