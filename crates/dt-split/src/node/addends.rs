//! What each of a node's members adds to a sum, on the node's grids.

use dt_core::criterion::Statistic;

use super::{Member, Node};
use crate::buffer::Buffer;
use crate::grid::Grid;
use crate::kernels::class_lanes;
use crate::kernels::isa::vectorised;

/// The slots of a node's cells. A *cell* is the sum over some of its members.
///
/// Under class weights there is a slot for each label. Under any other statistic there is one for
/// the weight, and then one for each lane. A last slot counts rows, where weight cannot tell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    pub(crate) slots: usize,
    /// The leading slots that are class weights.
    pub(crate) class_slots: usize,
    /// The lanes that the criterion sees.
    pub(crate) lanes: usize,
    pub(crate) counts_rows: bool,
    pub(crate) unit_weights: bool,
    /// The grid of the weights.
    pub(crate) grid: Grid,
}

impl Layout {
    /// The number of slots before the count.
    #[inline(always)]
    pub(crate) fn summed_slots(&self) -> usize {
        self.slots - usize::from(self.counts_rows)
    }

    /// The number of leading slots that make up the weight.
    #[inline(always)]
    pub(crate) fn weight_slots(&self) -> usize {
        self.class_slots.max(1)
    }

    #[inline(always)]
    pub(crate) fn weight(&self, cell: &[f64]) -> f64 {
        cell[..self.weight_slots()].iter().sum()
    }

    /// Whether an addend is a label and a weight, and not a whole cell of mostly zeros.
    #[inline(always)]
    pub(crate) fn is_sparse(&self) -> bool {
        self.class_slots > 2
    }
}

/// The addends of some members by position, in one of two forms.
#[derive(Debug, Default)]
pub(crate) struct Addends {
    pub(crate) cells: Buffer<f64>,
    pub(crate) sparse: Buffer<(usize, f64)>,
}

impl Addends {
    #[inline(always)]
    pub(crate) fn weight(&self, layout: &Layout, position: usize) -> f64 {
        if layout.is_sparse() {
            self.sparse[position].1
        } else {
            layout.weight(&self.cells[position * layout.slots..])
        }
    }

    /// Adds members to a cell in each of some arrays. `targets` has a member's position, and the
    /// number of its cell in each array.
    #[inline(always)]
    pub(crate) fn add<const ARRAYS: usize>(
        &self,
        layout: &Layout,
        mut arrays: [&mut [f64]; ARRAYS],
        targets: impl Iterator<Item = (usize, [usize; ARRAYS])> + Clone,
    ) {
        let (slots, cells, sparse) = (layout.slots, &self.cells[..], &self.sparse[..]);
        match (layout.is_sparse(), slots) {
            (true, _) => {
                for (position, numbers) in targets.clone() {
                    let (label, weight) = sparse[position];
                    for at in 0..ARRAYS {
                        arrays[at][numbers[at] * slots + label] += weight;
                    }
                }
                if layout.counts_rows {
                    for (_, numbers) in targets {
                        (0..ARRAYS)
                            .for_each(|at| arrays[at][numbers[at] * slots + slots - 1] += 1.0);
                    }
                }
            }
            (false, 2) => add_cells::<2, ARRAYS>(cells, arrays, targets),
            (false, 3) => add_cells::<3, ARRAYS>(cells, arrays, targets),
            (false, _) => {
                for (position, numbers) in targets {
                    let addend = &cells[position * slots..][..slots];
                    (0..ARRAYS).for_each(|at| add(&mut arrays[at][numbers[at] * slots..], addend));
                }
            }
        }
    }
}

/// Adds one cell to another.
#[inline(always)]
pub(crate) fn add(cell: &mut [f64], addend: &[f64]) {
    cell.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += addend);
}

#[inline(always)]
fn add_cells<const SLOTS: usize, const ARRAYS: usize>(
    addends: &[f64],
    arrays: [&mut [f64]; ARRAYS],
    targets: impl Iterator<Item = (usize, [usize; ARRAYS])>,
) {
    let (addends, arrays) =
        (addends.as_chunks::<SLOTS>().0, arrays.map(|it| it.as_chunks_mut::<SLOTS>().0));
    for (position, numbers) in targets {
        let addend = addends[position];
        for at in 0..ARRAYS {
            let mut cell = arrays[at][numbers[at]];
            add(&mut cell, &addend);
            arrays[at][numbers[at]] = cell;
        }
    }
}

impl Node {
    /// Readies a loaded node for the search.
    #[inline]
    pub(crate) fn encode(
        &mut self,
        statistic: Statistic<'_>,
        last_lane_cancels: bool,
        limits_rows: bool,
    ) {
        self.lay_out(statistic, last_lane_cancels, limits_rows);
        let (layout, size) = (self.layout, self.size());
        if !self.classes.is_empty() {
            let labels = self.labels.room(self.tally.len());
            self.classes.iter().zip(0..).for_each(|(&class, label)| labels[class as usize] = label);
        }
        if layout.class_slots == 0 {
            return self.encode_lanes(statistic);
        }
        let mut addends = std::mem::take(&mut self.addends);
        addends.encode_classes(self, self.members(), 1.0);
        self.addends = addends;
        // The empty lanes that pad a kernel must still name a class.
        self.classes.resize(layout.class_slots, self.classes[self.classes.len() - 1]);
        let total = self.total.filled(layout.slots, 0.0);
        if layout.grid == Grid::WHOLE {
            add(total, &self.class_weights);
            total[layout.class_slots..].iter_mut().for_each(|count| *count = size as f64);
        } else {
            self.addends.add(&layout, [total], (0..size).map(|position| (position, [0])));
        }
    }

    #[inline(always)]
    fn lay_out(&mut self, statistic: Statistic<'_>, last_lane_cancels: bool, limits_rows: bool) {
        let whole = self.whole_weights;
        let grid = if whole { Grid::WHOLE } else { Grid::holding(self.weight * self.scale) };
        // Without a count, a row that is lighter than a step of the grid would leave no trace.
        let any_vanishes = !whole && self.members().iter().any(|it| grid.round(it.weight) == 0.0);
        let unit_weights = whole && self.weight == self.size() as f64;
        let counts_rows = (limits_rows && !unit_weights) || any_vanishes;
        let (class_slots, lanes, stored) = match statistic {
            Statistic::Classes => {
                (class_lanes(self.classes.len()), class_lanes(self.classes.len()), 0)
            }
            Statistic::Prefixes(_) => (0, self.sums.len(), 0),
            _ => (0, self.sums.len(), self.sums.len() - usize::from(last_lane_cancels)),
        };
        let slots = class_slots.max(1) + stored + usize::from(counts_rows);
        self.layout = Layout { slots, class_slots, lanes, counts_rows, unit_weights, grid };
    }

    #[inline(always)]
    fn encode_lanes(&mut self, statistic: Statistic<'_>) {
        let (layout, members, mean) = (self.layout, &self.rows.members[..], self.mean);
        let (size, slots) = (members.len(), layout.slots);
        let (cells, total) = (self.addends.cells.room(size * slots), self.total.room(slots));
        let grid = |lane: usize| Grid::holding(self.magnitudes[lane]);
        let moments = super::moments(members, &self.targets, mean);
        if let (Statistic::Moments, false, [weights, sums]) =
            (statistic, layout.counts_rows, &mut *total)
        {
            // The usual case, in one pass.
            let (mut sum, first_grid) = ([0.0; 2], grid(0));
            for (cell, (member, [first, _])) in
                cells.as_chunks_mut().0.iter_mut().zip(members.iter().zip(moments))
            {
                *cell = [layout.grid.round(member.weight), first_grid.round(first)];
                add(&mut sum, cell);
            }
            return [*weights, *sums] = sum;
        }
        total[0] = write_slot(cells, slots, members.iter().map(|it| layout.grid.round(it.weight)));
        for lane in 0..layout.summed_slots() - 1 {
            let (grid, cells) = (grid(lane), &mut cells[1 + lane..]);
            total[1 + lane] = match statistic {
                Statistic::Moments => {
                    write_slot(cells, slots, moments.clone().map(|it| grid.round(it[lane])))
                }
                _ => write_slot(
                    cells,
                    slots,
                    self.own_lanes[lane * size..][..size].iter().map(|&it| grid.round(it)),
                ),
            };
        }
        if layout.counts_rows {
            total[slots - 1] =
                write_slot(&mut cells[slots - 1..], slots, std::iter::repeat_n(1.0, size));
        }
    }
}

impl Addends {
    /// Writes what members add to the class weights, or with a `sign` of −1 take from them.
    pub(crate) fn encode_classes(&mut self, node: &Node, members: &[Member], sign: f64) {
        let Node { layout, labels, classes, .. } = node;
        let (size, grid) = (members.len(), layout.grid);
        if layout.is_sparse() {
            let label = |member: &Member| labels[member.class as usize] as usize;
            return write(
                self.sparse.room(size),
                members.iter().map(|it| (label(it), sign * grid.round(it.weight))),
            );
        }
        let (cells, first) = (self.cells.room(size * layout.slots), classes[0]);
        let rows = members.iter().map(move |member| {
            let weight = sign * grid.round(member.weight);
            let own = if member.class == first { weight } else { 0.0 };
            [own, weight - own]
        });
        if layout.counts_rows {
            write(cells.as_chunks_mut().0, rows.map(|[first, second]| [first, second, 1.0]));
        } else {
            vectorised!(write(cells.as_chunks_mut().0, rows));
        }
    }
}

#[inline(always)]
fn write<T>(places: &mut [T], items: impl Iterator<Item = T>) {
    places.iter_mut().zip(items).for_each(|(place, item)| *place = item);
}

/// Writes the amounts `slots` apart, and returns their sum.
#[inline(always)]
fn write_slot(cells: &mut [f64], slots: usize, amounts: impl Iterator<Item = f64>) -> f64 {
    amounts.enumerate().fold(0.0, |sum, (position, amount)| {
        cells[position * slots] = amount;
        sum + amount
    })
}
