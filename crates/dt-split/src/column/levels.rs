//! The levels that a node has in a text column. A gap is one more, after the others.

use crate::buffer::Buffer;
use crate::context::Context;

#[derive(Debug, Default)]
pub(crate) struct Levels {
    /// The ranks that are present, in rising order.
    pub(super) present: Vec<u32>,
    /// Each member's level, as a place in `present`.
    pub(super) of_member: Buffer<u32>,
    /// A number for each rank of any column. It is all 0 between uses, so that a node pays only
    /// for the levels that it has.
    table: Vec<u32>,
    pub(super) subsets: super::subset::Scratch,
    pub(super) terms: crate::judge::Terms,
}

impl Levels {
    /// Finds the levels of a column, and tells whether there are several.
    pub(super) fn find(&mut self, context: &Context<'_>, column: usize) -> bool {
        let ranks = self.of_member.room(context.node.size());
        context.table.gather(column, context.node.members(), ranks);
        let room = context.table.column(column).distinct as usize + 1;
        self.table.resize(self.table.len().max(room), 0);
        self.present.resize(room.min(ranks.len()) + 1, 0);
        let (table, present, mut count) = (&mut self.table[..], &mut self.present[..], 0);
        for &rank in ranks.iter() {
            present[count] = rank;
            count += usize::from(std::mem::replace(&mut table[rank as usize], 1) == 0);
        }
        self.present.truncate(count);
        self.present.sort_unstable();
        renumber(table, &self.present, |place| place as u32, ranks);
        count > 1
    }

    /// Replaces each of `ranks`, which are among those `present`, by the `number` of its place there.
    pub(crate) fn renumber(
        &mut self,
        present: &[u32],
        number: impl Fn(usize) -> u32,
        ranks: &mut [u32],
    ) {
        let room = present.iter().max().map_or(0, |&highest| highest as usize + 1);
        self.table.resize(self.table.len().max(room), 0);
        renumber(&mut self.table, present, number, ranks);
    }
}

fn renumber(table: &mut [u32], present: &[u32], number: impl Fn(usize) -> u32, ranks: &mut [u32]) {
    present.iter().enumerate().for_each(|(place, &rank)| table[rank as usize] = number(place));
    ranks.iter_mut().for_each(|rank| *rank = table[*rank as usize]);
    present.iter().for_each(|&rank| table[rank as usize] = 0);
}
