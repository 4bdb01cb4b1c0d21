//! The scans that pass from a node to its children, so that they need not be made afresh.
//!
//! Numeric columns are placed by their number of values, the most first. A node keeps the lists
//! of the first few places, and the histograms of the last few.

use rayon::prelude::*;

use super::subtraction::Histograms;
use super::{Scratch, Technique};
use crate::kernels::isa::Isa;
use crate::kernels::partition::{self, MOVES, SLACK};
use crate::node::{Form, Member, Node};
use crate::search::{Search, Workspace};
use crate::table::{RankedColumn, RankedTable};

/// Lists of more entries than this give back the room that their departed members leave.
const WORTH_SHRINKING: usize = 1 << 18;

#[derive(Debug, Default)]
pub(crate) struct Kept {
    /// The lists, one after another, and then any spare room.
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

    #[inline]
    pub(crate) fn histogram(&self, column: &RankedColumn, slots: usize) -> Option<&[i64]> {
        let start = column.cells_after * slots;
        self.histograms
            .as_ref()?
            .cells
            .get(start..start + column.cells() * slots)
            .filter(|_| column.index().is_some())
    }

    /// Gives the node the scans that it is to keep and was not handed.
    #[inline(always)]
    pub(crate) fn update(search: &Search<'_>, node: &mut Node, work: &mut Workspace) {
        let (table, chooser) = (search.table, &work.chooser);
        let rest = &table.numeric()[chooser.lists..];
        let starts =
            |column: &&usize| chooser.starts_list(table, table.column(**column), search.drawn);
        if let count @ 1.. = rest.iter().take_while(starts).count() {
            add_lists(node, table, &rest[..count], work);
        }
        let subtracts = search.drawn == 1.0
            && node.layout.form != Form::Lanes
            && node.scale == 1.0
            && work.chooser.least_rows == 0;
        let count = if subtracts { work.chooser.kept_histograms(table, node.size()) } else { 0 };
        let handed = node.rows.kept.histograms.take().filter(|_| count > 0);
        let handed = handed.and_then(|mut it| it.narrow(node, table, count).then_some(it));
        if handed.is_some() {
            work.note(Technique::SubtractedHistogram);
        }
        let rows = (node.members(), &node.addends[..]);
        let fill = || Box::new(Histograms::new(node, table, count, rows, work.in_parallel));
        node.rows.kept.histograms = (count > 0).then(|| handed.unwrap_or_else(fill));
    }

    /// Forgets the scans, and keeps their room.
    #[inline]
    pub(crate) fn clear(&mut self) {
        (self.lists, self.histograms) = (0, None);
    }

    /// Hands `other` the scans of the members that the `map` has `moved` out of the `node`.
    #[inline(always)]
    pub(crate) fn split_off(
        &mut self,
        (node, table): (&Node, &RankedTable),
        (map, moved): (&Map, &[Member]),
        work: &Workspace,
        other: &mut Self,
    ) {
        let (lists, size, gone) = (self.lists, work.chooser.rows, moved.len());
        if let Some(histograms) = &mut self.histograms {
            let keeps = work.chooser.kept_histograms(table, gone) > 0;
            other.histograms = histograms.split_off(node, table, moved, keeps, work.in_parallel);
        }
        if lists == 0 {
            return;
        }
        if other.entries.len() < lists * gone + SLACK {
            other.entries = vec![0; lists * gone.max(SLACK) + SLACK];
        }
        other.lists = lists;
        let (entries, staying) = (&mut self.entries[..lists * size], size - gone);
        if work.in_parallel {
            let pairs = entries.par_chunks_mut(size).zip(other.entries.par_chunks_mut(gone));
            pairs.for_each(|(list, moved)| _ = partition::by_map(Isa::chosen(), list, map, moved));
            (1..lists)
                .for_each(|at| entries.copy_within(at * size..at * size + staying, at * staying));
        } else {
            // Every list has the same members, so one pass divides them all.
            partition::by_map(Isa::chosen(), entries, map, &mut other.entries);
        }
        if self.entries.len() > WORTH_SHRINKING.max(2 * lists * staying) {
            self.entries.truncate(lists * staying);
            self.entries.shrink_to_fit();
        }
    }

    /// The lists of the `count` members, of `size`, that the `map` moves.
    pub(crate) fn filtered(&self, map: &Map, size: usize, count: usize) -> Self {
        let (mut all, mut entries) =
            (self.entries[..self.lists * size].to_vec(), vec![0; self.lists * count]);
        partition::by_map(Isa::chosen(), &mut all, map, &mut entries);
        Self { entries, lists: self.lists, histograms: None }
    }
}

/// Makes a node's lists of the next few places: from those of the table, or by sorting.
fn add_lists(node: &mut Node, table: &RankedTable, columns: &[usize], work: &mut Workspace) {
    let (filters, mut map) = (work.chooser.filters(table, table.column(columns[0])), Vec::new());
    if filters {
        map = vec![0; table.rows().next_power_of_two()];
        node.members().iter().zip(MOVES..).for_each(|(it, place)| map[it.row as usize] = place);
    }
    let (mut entries, size) = (std::mem::take(&mut node.rows.kept.entries), node.size());
    let range = work.chooser.lists * size..(work.chooser.lists + columns.len()) * size;
    if entries.len() < range.end {
        let earlier = std::mem::replace(&mut entries, vec![0; range.end]);
        entries[..range.start].copy_from_slice(&earlier[..range.start]);
    }
    let make = |scratch: &mut Scratch, (entries, &column): (&mut [u32], &usize)| {
        let Some(all) = table.column(column).list().filter(|_| filters) else {
            return entries.copy_from_slice(scratch.list(table, node, column));
        };
        let copy = scratch.entries.room(all.len());
        copy.copy_from_slice(all);
        partition::by_map(Isa::chosen(), copy, &map, entries);
    };
    if work.in_parallel {
        entries[range].par_chunks_mut(size).zip(columns).for_each_init(Scratch::default, make);
    } else {
        entries[range].chunks_mut(size).zip(columns).for_each(|list| make(&mut work.scans, list));
    }
    work.note(Technique::KeptList);
    work.chooser.lists += columns.len();
    (node.rows.kept.entries, node.rows.kept.lists) = (entries, work.chooser.lists);
}
