//! A small subtree's rows in the order of each column that it has drawn.

use crate::kernels::entry;
use crate::kernels::isa::Isa;
use crate::kernels::sets::{self, MOST, Set};

#[derive(Clone, Copy, Debug)]
pub(super) struct List {
    pub(super) column: u32,
    /// The position at each step.
    order: [u8; MOST],
    /// All the steps, and those whose value differs from the one before.
    steps: Set,
    new: Set,
    /// The positions whose value is missing.
    pub(super) missing: Set,
}

impl List {
    #[inline(always)]
    fn fill(&mut self, entries: &[u32]) {
        self.order.iter_mut().zip(entries).for_each(|(place, &entry)| *place = entry as u8);
        self.new = entries.iter().rev().fold(0, |new, &it| 2 * new + Set::from(entry::is_new(it)));
        self.steps = sets::first(entries.len());
        let missing = entries.iter().rev().take_while(|&&it| entry::is_missing(it));
        self.missing = missing.fold(0, |set, &it| set | 1 << entry::position(it));
    }

    #[inline(always)]
    pub(super) fn position(&self, step: usize) -> usize {
        usize::from(self.order[step]) % MOST
    }

    /// The steps of some positions.
    #[inline(always)]
    pub(super) fn steps_of(&self, isa: Isa, positions: Set) -> Set {
        sets::steps(isa, (&self.order, self.steps), positions)
    }

    /// Those of a node's steps that have a cut before them.
    #[inline(always)]
    pub(super) fn cuts_among(&self, steps: Set) -> Set {
        sets::after_flags(steps, self.new)
    }
}

#[derive(Debug, Default)]
pub(super) struct Lists {
    pub(super) made: Vec<List>,
    /// Each column's index among those. It is out of date unless that list names the column.
    indices: Vec<u32>,
}

impl Lists {
    #[inline]
    pub(super) fn clear(&mut self, columns: usize) {
        self.made.clear();
        self.indices.resize(columns, 0);
    }

    /// The index of a column's list, if it has been made.
    #[inline(always)]
    pub(super) fn find(&self, column: u32) -> Option<usize> {
        let index = self.indices[column as usize] as usize;
        self.made.get(index).is_some_and(|list| list.column == column).then_some(index)
    }

    #[inline(always)]
    pub(super) fn add(&mut self, column: u32, entries: &[u32]) -> usize {
        let index = self.made.len();
        self.made.push(List { column, order: [0; _], steps: 0, new: 0, missing: 0 });
        self.made[index].fill(entries);
        self.indices[column as usize] = index as u32;
        index
    }
}
