//! The categories that a node has in a column. The missing values are one more, after the others.

use dt_core::Side;

use crate::buffer::Buffer;
use crate::kernels::at_each;
use crate::node::Node;
use crate::table::{RankedColumn, RankedTable};

/// Up to this many categories for each row, it is quicker to look at all of them than to sort.
const CATEGORIES_PER_ROW: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Categories {
    /// The ranks that are present, in rising order.
    pub(super) present: Vec<u32>,
    /// Each member's category, as a place in `present`.
    pub(super) of_member: Buffer<u32>,
    /// A number for each rank of any column. It is all 0 between uses, so that a node pays only
    /// for the categories that it has.
    table: Vec<u32>,
}

impl Categories {
    /// Finds the categories of a column, and tells whether there are several.
    pub(super) fn find(&mut self, table: &RankedTable, node: &Node, column: usize) -> bool {
        let (ranks, cells) = (self.of_member.room(node.size()), table.column(column).cells());
        table.gather(column, node.members(), ranks);
        self.table.resize(self.table.len().max(cells), 0);
        let (table, present, mut count) = (&mut self.table[..cells], &mut self.present, 0);
        present.resize(cells.min(ranks.len()) + 1, 0);
        let mut note =
            |rank: u32, is_new: bool| (present[count], count) = (rank, count + usize::from(is_new));
        if cells <= CATEGORIES_PER_ROW * ranks.len() {
            at_each(ranks, |rank| rank as usize, |rank| table[rank] = 1);
            (0..).zip(&*table).for_each(|(rank, &is_met)| note(rank, is_met == 1));
        } else {
            for &rank in &*ranks {
                note(rank, std::mem::replace(&mut table[rank as usize], 1) == 0);
            }
        }
        present.truncate(count);
        present.sort_unstable();
        renumber(table, present, |place| place as u32, ranks);
        count > 1
    }

    /// Replaces each of `ranks` by its branch under a subset condition.
    pub(crate) fn route(
        &mut self,
        categories: &[u32],
        others: Side,
        column: &RankedColumn,
        ranks: &mut [u32],
    ) {
        self.table.resize(self.table.len().max(column.cells()), 0);
        renumber(&mut self.table, categories, |_| 1, ranks);
        ranks.iter_mut().for_each(|listed| *listed ^= u32::from(others == Side::Right));
    }
}

fn renumber(table: &mut [u32], present: &[u32], number: impl Fn(usize) -> u32, ranks: &mut [u32]) {
    present.iter().enumerate().for_each(|(place, &rank)| table[rank as usize] = number(place));
    ranks.iter_mut().for_each(|rank| *rank = table[*rank as usize]);
    present.iter().for_each(|&rank| table[rank as usize] = 0);
}
