//! Makes the scans that a node [keeps](Kept), and divides them between its children.

use rayon::prelude::*;

use super::plan::{Plan, Technique};
use super::scratch::Scratch;
use crate::kernels::isa::Isa;
use crate::kernels::partition::{self, MOVES, Map, SLACK};
use crate::member::Member;
use crate::node::{Form, Histograms, Kept, Node};
use crate::table::RankedTable;

/// Lists of more entries than this give back the room that their departed members leave.
const WORTH_SHRINKING: usize = 1 << 18;

/// Gives the node the scans that it is to keep and was not handed.
#[inline(always)]
pub(crate) fn update(table: &RankedTable, node: &mut Node, plan: &mut Plan, scans: &mut Scratch) {
    let rest = &table.numeric[plan.lists..];
    let starts = |column: &&usize| plan.starts_list(table, table.column(**column));
    if let count @ 1.. = rest.iter().take_while(starts).count() {
        add_lists(table, node, &rest[..count], plan, scans);
    }
    let subtracts = plan.drawn == 1.0
        && node.layout.form != Form::Lanes
        && node.scale == 1.0
        && !plan.counts_rows;
    let count = if subtracts { plan.kept_histograms(table, node.size()) } else { 0 };
    let handed = node.rows.kept.histograms.take().filter(|_| count > 0);
    let handed = handed.and_then(|mut it| it.narrow(node, table, count).then_some(it));
    if handed.is_some() {
        scans.techniques |= Technique::SubtractedHistogram.bit();
    }
    let rows = (node.members(), &node.addends[..]);
    let fill = || Box::new(Histograms::new(node, table, count, rows, plan.in_parallel));
    node.rows.kept.histograms = (count > 0).then(|| handed.unwrap_or_else(fill));
}

impl Kept {
    /// Hands `other` the scans of the members that the `map` has `moved` out of the `node`.
    #[inline(always)]
    pub(crate) fn split_off(
        &mut self,
        (node, table): (&Node, &RankedTable),
        (map, moved): (&Map, &[Member]),
        plan: &Plan,
        other: &mut Self,
    ) {
        let (lists, size, gone) = (self.lists, plan.rows, moved.len());
        if let Some(histograms) = &mut self.histograms {
            let keeps = plan.kept_histograms(table, gone) > 0;
            other.histograms = histograms.split_off(node, table, moved, keeps, plan.in_parallel);
        }
        if lists == 0 {
            return;
        }
        if other.entries.len() < lists * gone + SLACK {
            other.entries = vec![0; lists * gone.max(SLACK) + SLACK];
        }
        other.lists = lists;
        let (entries, staying) = (&mut self.entries[..lists * size], size - gone);
        if plan.in_parallel {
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
fn add_lists(
    table: &RankedTable,
    node: &mut Node,
    columns: &[usize],
    plan: &mut Plan,
    scans: &mut Scratch,
) {
    let (filters, mut map) = (plan.filters(table, table.column(columns[0])), Vec::new());
    if filters {
        map = vec![0; table.rows().next_power_of_two()];
        node.members().iter().zip(MOVES..).for_each(|(it, place)| map[it.row as usize] = place);
    }
    let (mut entries, size) = (std::mem::take(&mut node.rows.kept.entries), node.size());
    let range = plan.lists * size..(plan.lists + columns.len()) * size;
    if entries.len() < range.end {
        let earlier = std::mem::replace(&mut entries, vec![0; range.end]);
        entries[..range.start].copy_from_slice(&earlier[..range.start]);
    }
    let is_in_order = filters && node.members().iter().zip(0..).all(|(it, row)| it.row == row);
    let make = |scratch: &mut Scratch, (entries, &column): (&mut [u32], &usize)| {
        let Some(all) = table.column(column).list().filter(|_| filters) else {
            return entries.copy_from_slice(scratch.list(table, node, column));
        };
        if size == all.len() && is_in_order {
            return entries.copy_from_slice(all);
        }
        let copy = scratch.entries.room(all.len());
        copy.copy_from_slice(all);
        partition::by_map(Isa::chosen(), copy, &map, entries);
    };
    if plan.in_parallel {
        entries[range].par_chunks_mut(size).zip(columns).for_each_init(Scratch::default, make);
    } else {
        entries[range].chunks_mut(size).zip(columns).for_each(|list| make(scans, list));
    }
    scans.techniques |= Technique::KeptList.bit();
    plan.lists += columns.len();
    (node.rows.kept.entries, node.rows.kept.lists) = (entries, plan.lists);
}
