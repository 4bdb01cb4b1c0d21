//! The scans that pass from a node to its children, so that they need not be made afresh.
//!
//! Numeric columns are placed by their number of values, the most first. A node keeps the lists
//! of the first few places, and the histograms of the last few.

use rayon::prelude::*;

use super::subtraction::Histograms;
use super::{Chooser, Scratch, Technique};
use crate::kernels::isa::Isa;
use crate::kernels::partition::{self, MOVES, SLACK};
use crate::node::{Member, Node};
use crate::search::Workspace;
use crate::table::RankedTable;

#[derive(Debug, Default)]
pub(crate) struct Kept {
    /// The lists, one after another.
    entries: Vec<u32>,
    lists: usize,
    histograms: Option<Box<Histograms>>,
}

/// For each position in a node: its position in a child, and the flag [`MOVES`] for that child.
/// Its length is a power of two, so that a mask keeps every look-up inside.
pub(crate) type Map = [u32];

impl Kept {
    #[inline]
    pub(crate) fn lists(&self) -> usize {
        self.lists
    }

    #[inline]
    pub(crate) fn list(&self, place: usize, size: usize) -> Option<&[u32]> {
        (place < self.lists).then(|| &self.entries[place * size..][..size])
    }

    /// The histogram of the column that is this many places before the last.
    #[inline]
    pub(crate) fn histogram(&self, from_last: usize) -> Option<&[f64]> {
        Some(self.histograms.as_ref()?.cells.get(from_last)?)
    }

    /// Gives the node the lists that it is to start keeping, where each node draws this share of
    /// the columns.
    #[inline]
    pub(crate) fn start_lists(
        node: &mut Node,
        table: &RankedTable,
        chooser: &mut Chooser,
        drawn: f64,
        work: &mut Workspace,
    ) {
        let rest = &table.numeric()[chooser.lists..];
        let starts = |column: &&usize| chooser.starts_list(table, table.column(**column), drawn);
        let columns = &rest[..rest.iter().take_while(starts).count()];
        if let [first, ..] = *columns {
            let entries =
                make_lists(node, table, columns, chooser.filters(table, table.column(first)), work);
            let kept = &mut node.rows.kept;
            if kept.entries.is_empty() {
                kept.entries = entries
            } else {
                kept.entries.extend(entries)
            }
            kept.lists += columns.len();
            chooser.lists = kept.lists;
        }
    }

    /// Gives the node the histograms that it is to keep: those that it was handed, or new ones.
    #[inline]
    pub(crate) fn update_histograms(
        node: &mut Node,
        table: &RankedTable,
        chooser: &Chooser,
        work: &mut Workspace,
    ) {
        let mut handed = node.rows.kept.histograms.take();
        let is_classes = node.layout.class_slots == node.layout.slots && node.scale == 1.0;
        let count = if is_classes { chooser.kept_histograms(table) } else { 0 };
        if count == 0 {
            return;
        }
        if handed.as_mut().is_some_and(|it| it.narrow(node, count)) {
            work.note(Technique::SubtractedHistogram);
        } else {
            drop(handed);
            let rows = (node.members(), &node.addends);
            handed = Some(Box::new(Histograms::new(node, table, count, rows, work.in_parallel)));
        }
        node.rows.kept.histograms = handed;
    }

    /// Gives up the members that the `map` moves out of the `node`, and returns their scans.
    #[inline]
    pub(crate) fn split_off(
        &mut self,
        node: &Node,
        table: &RankedTable,
        map: &Map,
        moved: &[Member],
        work: (&Chooser, bool),
    ) -> Self {
        let (chooser, in_parallel) = work;
        let mut own = self.split_off_lists(map, chooser.rows - moved.len(), moved, in_parallel);
        if let Some(histograms) = &mut self.histograms {
            let count = chooser.of_child(moved.len()).kept_histograms(table);
            own.histograms = histograms.split_off(node, table, moved, count, in_parallel);
        }
        own
    }

    #[inline]
    fn split_off_lists(
        &mut self,
        map: &Map,
        staying: usize,
        moved: &[Member],
        in_parallel: bool,
    ) -> Self {
        let size = staying + moved.len();
        if self.lists == 0 || staying < 2 {
            return Self::default();
        }
        let mut entries = zeros(self.lists * moved.len() + SLACK);
        if in_parallel {
            let lists = self.entries.par_chunks_mut(size).zip(entries.par_chunks_mut(moved.len()));
            lists.for_each(|(list, moved)| _ = partition::by_map(Isa::chosen(), list, map, moved));
            for list in 1..self.lists {
                self.entries.copy_within(list * size..list * size + staying, list * staying);
            }
        } else {
            // Every list has the same members, so one pass divides them all.
            partition::by_map(Isa::chosen(), &mut self.entries, map, &mut entries);
        }
        entries.truncate(self.lists * moved.len());
        self.entries.truncate(self.lists * staying);
        if self.entries.capacity() > WORTH_SHRINKING.max(2 * self.entries.len()) {
            self.entries.shrink_to_fit();
        }
        Self { entries, lists: self.lists, histograms: None }
    }

    /// The lists of the `size` members that the `map` moves.
    pub(crate) fn filtered(&self, map: &Map, size: usize) -> Self {
        let mut entries = vec![0; self.lists * size];
        partition::by_map(Isa::chosen(), &mut self.entries.clone(), map, &mut entries);
        Self { entries, lists: self.lists, histograms: None }
    }
}

/// Lists of more entries than this give back the room that their departed members leave.
const WORTH_SHRINKING: usize = 1 << 18;

/// `vec![0; count]`, but small ones come from the allocator's quickest store, which has no zeros.
#[inline]
fn zeros(count: usize) -> Vec<u32> {
    if count > WORTH_SHRINKING {
        return vec![0; count];
    }
    let mut zeros = Vec::with_capacity(count);
    std::hint::black_box(&mut zeros).resize(count, 0);
    zeros
}

/// The node's lists of some columns: from those of the table if it `filters`, and else by sorting.
fn make_lists(
    node: &Node,
    table: &RankedTable,
    columns: &[usize],
    filters: bool,
    work: &mut Workspace,
) -> Vec<u32> {
    let mut map = Vec::new();
    if filters {
        map = vec![0; table.rows().next_power_of_two()];
        node.members()
            .iter()
            .zip(MOVES..)
            .for_each(|(member, place)| map[member.row as usize] = place);
    }
    let make = |scratch: &mut Scratch, (entries, &column): (&mut [u32], &usize)| {
        let Some(all) = table.column(column).list().filter(|_| filters) else {
            return entries.copy_from_slice(scratch.list(table, node, column).entries);
        };
        let copy = scratch.entries.room(all.len());
        copy.copy_from_slice(all);
        partition::by_map(Isa::chosen(), copy, &map, entries);
    };
    let mut entries = zeros(columns.len() * node.size());
    if work.in_parallel {
        entries.par_chunks_mut(node.size()).zip(columns).for_each_init(Scratch::default, make);
    } else {
        entries.chunks_mut(node.size()).zip(columns).for_each(|list| make(&mut work.scans, list));
    }
    entries
}
