//! A list: an entry for each member, in the column's order. Each entry is a step.

use std::ops::Range;

use super::entry::{is_gap, is_new, position};
use crate::kernels::Room;
use crate::node::{Node, add};

#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    pub(crate) entries: &'a [u32],
    /// The number of entries before the gaps.
    known: usize,
}

impl<'a> List<'a> {
    #[inline(always)]
    pub(crate) fn new(entries: &'a [u32]) -> Self {
        let has_gaps = entries.last().is_some_and(|&last| is_gap(last));
        let known =
            if has_gaps { entries.partition_point(|&it| !is_gap(it)) } else { entries.len() };
        Self { entries, known }
    }

    #[inline(always)]
    pub(crate) fn without_gaps(entries: &'a [u32]) -> Self {
        Self { entries, known: entries.len() }
    }

    #[inline(always)]
    pub(crate) fn steps(&self) -> Range<usize> {
        0..self.known
    }

    #[inline(always)]
    pub(crate) fn gaps(&self) -> Range<usize> {
        self.known..self.entries.len()
    }

    #[inline(always)]
    pub(crate) fn is_constant(&self) -> bool {
        !self.entries[1..].iter().rev().any(|&entry| is_new(entry))
    }

    pub(super) fn cuts(&self, steps: Range<usize>) -> usize {
        self.entries[1..][steps].iter().map(|&next| u32::from(is_new(next))).sum::<u32>() as usize
    }

    pub(crate) fn add(&self, node: &Node, steps: Range<usize>, cell: &mut [f64]) {
        let targets = self.entries[steps].iter().map(|&entry| (position(entry), [0]));
        node.addends.add(&node.layout, [cell], targets);
    }

    #[inline(always)]
    pub(super) fn walk<Cell: Room>(
        &self,
        node: &Node,
        steps: Range<usize>,
        start: Cell,
        mut visit: impl FnMut(&Cell, bool),
    ) -> Cell {
        let next = &self.entries[steps.start + 1..steps.end + 1];
        let steps =
            self.entries[steps].iter().zip(next).map(|(&it, &next)| (position(it), is_new(next)));
        let slots = start.as_ref().len();
        // Each form has a cell of its own, so that only the sparse one must live in memory.
        if slots > 2 && node.layout.is_sparse() {
            let (addends, mut cell) = (&node.addends.sparse[..], start.clone());
            let count = f64::from(node.layout.counts_rows);
            for (position, is_cut) in steps {
                cell.as_mut()[addends[position].0] += addends[position].1;
                if count > 0.0 {
                    cell.as_mut()[slots - 1] += count;
                }
                visit(&cell, is_cut);
            }
            return cell;
        }
        let (addends, mut cell) = (&node.addends.cells[..], start);
        for (position, is_cut) in steps {
            let addend = cell.nth(addends, position);
            add(cell.as_mut(), addend);
            visit(&cell, is_cut);
        }
        cell
    }

    #[inline(always)]
    pub(super) fn coarsen(&self, node: &Node, steps: Range<usize>, shift: u32, cells: &mut [f64]) {
        let entries = self.entries[steps].iter().enumerate();
        node.addends.add(
            &node.layout,
            [cells],
            entries.map(|(at, &it)| (position(it), [at >> shift])),
        );
    }
}
