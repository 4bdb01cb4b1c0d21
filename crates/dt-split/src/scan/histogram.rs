//! A histogram: a cell for each rank, and then one for the missing values. Each cell is a step.

use std::ops::Range;

use crate::buffer::Buffer;
use crate::kernels::{Pair, add, read_ahead};
use crate::member::Member;
use crate::node::{Form, Layout, Node};
use crate::table::{Strided, View};

/// The members whose ranks are fetched while as many others are added.
const FETCHED: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Histogram<'a> {
    cells: &'a [i64],
    slots: usize,
    pub(super) len: usize,
    pub(super) is_constant: bool,
    pub(super) has_missing: bool,
    /// For each step and for the end, where the node [counts rows](crate::node::Limits::rows).
    pub(super) rows_before: &'a [u32],
}

impl<'a> Histogram<'a> {
    /// From the rank of the node's `first` member, and that of a `missing` value.
    #[inline(always)]
    pub(crate) fn new(
        cells: &'a [i64],
        node: &Node,
        first: u32,
        missing: u32,
        rows_before: &'a [u32],
    ) -> Self {
        let (layout, slots, len) = (&node.layout, node.layout.slots, missing as usize + 1);
        let weight = |rank: u32| layout.weight(&cells[rank as usize * slots..]);
        let is_constant = weight(first) == layout.weight(&node.total);
        Self { cells, slots, len, is_constant, has_missing: weight(missing) != 0, rows_before }
    }

    #[inline(always)]
    pub(crate) fn cells(&self, steps: Range<usize>) -> &'a [i64] {
        &self.cells[steps.start * self.slots..steps.end * self.slots]
    }

    pub(super) fn step_after(&self, rows: usize) -> usize {
        match rows {
            1 => self.cells.iter().take_while(|&&ticks| ticks == 0).count() / self.slots + 1,
            _ => self.rows_before.partition_point(|&before| (before as usize) < rows),
        }
    }
}

/// Room for one histogram after another.
#[derive(Debug, Default)]
pub(crate) struct Room {
    pub(super) cells: Buffer<i64>,
    pub(super) rows_before: Buffer<u32>,
}

impl Room {
    /// The histogram of a node's members by their `keys`. None is above that of a `missing` value.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        node: &Node,
        keys: &[u32],
        missing: u32,
        counts_rows: bool,
    ) -> Histogram<'_> {
        if counts_rows {
            let counts = self.rows_before.zeros(missing as usize + 2);
            keys.iter().for_each(|&key| counts[key as usize + 1] += 1);
            (1..counts.len()).for_each(|step| counts[step] += counts[step - 1]);
        }
        let slots = node.layout.slots;
        let cells = self.cells.zeros((missing as usize + 1) * slots);
        if node.layout.has_further_slots() {
            for (position, &key) in keys.iter().enumerate() {
                node.add_one(position, &mut cells[key as usize * slots..][..slots]);
            }
        } else {
            fill((keys, &node.addends), |&key| key as usize, &node.layout, cells);
        }
        Histogram::new(cells, node, keys[0], missing, &self.rows_before)
    }
}

/// Adds some members to the cells of their `ranks`, which it reads as it goes.
pub(super) fn fill_column(
    ranks: Strided,
    rows: (&[Member], &[Pair]),
    layout: &Layout,
    cells: &mut [i64],
) {
    match ranks {
        Strided::Bytes(view) => fill_view(view, rows, layout, cells),
        Strided::Shorts(view) => fill_view(view, rows, layout, cells),
    }
}

#[inline(always)]
fn fill_view<T: Copy + Into<u32>>(
    view: View<T>,
    (mut members, mut addends): (&[Member], &[Pair]),
    layout: &Layout,
    cells: &mut [i64],
) {
    let rank = move |member: &Member| view.rank(member.row) as usize;
    while view.is_cold && members.len() > FETCHED {
        view.fetch(&members[FETCHED..members.len().min(2 * FETCHED)]);
        fill((&members[..FETCHED], addends), rank, layout, cells);
        (members, addends) = (&members[FETCHED..], &addends[FETCHED..]);
    }
    fill((members, addends), rank, layout, cells);
}

/// Adds each item's addend to the cell of its rank.
#[inline(never)]
fn fill<T>(rows: (&[T], &[Pair]), rank: impl Fn(&T) -> usize, layout: &Layout, cells: &mut [i64]) {
    if layout.form == Form::Classes {
        let slots = layout.slots;
        let slot = |item: &T, &[_, label]: &Pair| rank(item) * slots + label as usize;
        read_ahead::<8, _, _, _>(rows, slot, |slot, &[weight, _]| cells[slot] += weight);
    } else {
        let cells = cells.as_chunks_mut::<2>().0;
        read_ahead::<8, _, _, _>(
            rows,
            |item, _| rank(item),
            |rank, addend| {
                let mut cell = cells[rank];
                add(&mut cell, addend);
                cells[rank] = cell;
            },
        );
    }
}
