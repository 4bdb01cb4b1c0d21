use dt_core::criterion::{COUNT_LIMIT, Statistic, Sums};

use super::{Grid, Node, sum};
use crate::Criterion;
use crate::kernels::isa::vectorised;
use crate::kernels::score::class_lanes;

/// What each row of a node adds to a sum, in fixed point.
///
/// A sum is a *cell* of `slots` integers. Under class weights a row adds its weight to the slot
/// of its label. Under any other statistic it adds to every slot: the weight first, then the
/// criterion's lanes. A last slot counts rows, where a limit needs that and weight cannot tell.
#[derive(Debug, Default)]
pub(crate) struct Lanes {
    pub(crate) slots: usize,
    /// The leading slots that are class weights.
    pub(crate) class_slots: usize,
    /// The lanes that the criterion sees.
    pub(crate) visible: usize,
    pub(crate) counts_rows: bool,
    /// Whether the class weights are small whole numbers.
    pub(crate) counts: bool,
    pub(crate) unit_weights: bool,
    pub(crate) grids: Vec<Grid>,
    /// Each row's weight.
    pub(crate) weights: Vec<i64>,
    /// What each row adds to the slots after the class weights, row after row.
    pub(crate) dense: Vec<i64>,
    pub(crate) total: Vec<i64>,
}

impl Node {
    /// Readies a loaded node for the search.
    pub(crate) fn encode(&mut self, criterion: &Criterion, limits_rows: bool) {
        self.renumber_labels();
        let (count, lanes) = (self.rows.len(), &mut self.lanes);
        let grid =
            if self.whole_weights { Grid::WHOLE } else { Grid::holding(self.weight * self.scale) };
        lanes.weights.resize(count, 0);
        let (encoded, weights) = (&mut lanes.weights[..], &self.weights[..]);
        vectorised!(
            encoded
                .iter_mut()
                .zip(weights)
                .for_each(|(steps, &weight)| *steps = grid.encode(weight))
        );

        let statistic = criterion.statistic();
        let is_classes = matches!(statistic, Statistic::Classes);
        lanes.unit_weights = self.unit_weights;
        lanes.counts_rows = limits_rows && !self.unit_weights;
        lanes.counts = is_classes && self.whole_weights && self.weight < COUNT_LIMIT as f64;
        lanes.class_slots = if is_classes { class_lanes(self.sums.len()) } else { 0 };
        lanes.visible = self.sums.len().max(lanes.class_slots);
        let own = match statistic {
            Statistic::Classes | Statistic::Prefixes(_) => 0,
            _ => lanes.visible.saturating_sub(usize::from(criterion.shortcuts().last_lane_cancels)),
        };
        let first_own = lanes.class_slots.max(1);
        lanes.slots = first_own + own + usize::from(lanes.counts_rows);
        lanes.grids.clear();
        lanes.grids.resize(first_own, grid);
        lanes.total.clear();
        lanes.total.resize(lanes.slots, 0);
        lanes.dense.resize(count * (lanes.slots - lanes.class_slots), 0);

        if is_classes {
            self.total_classes();
        } else {
            Lanes::fill(
                &mut lanes.dense,
                &mut lanes.total[0],
                0,
                count,
                lanes.weights.iter().copied(),
            );
        }
        let lanes = &mut self.lanes;
        for (slot, shares) in (first_own..first_own + own).zip(self.shares.chunks_exact(count)) {
            let grid = Grid::holding(sum(shares, shares, |share, _| share.abs()));
            lanes.grids.push(grid);
            let steps = shares.iter().map(|&share| grid.encode(share));
            Lanes::fill(&mut lanes.dense, &mut lanes.total[slot], slot, count, steps);
        }
        if lanes.counts_rows {
            let (slot, ones) = (lanes.slots - 1, std::iter::repeat(1));
            Lanes::fill(
                &mut lanes.dense,
                &mut lanes.total[slot],
                slot - lanes.class_slots,
                count,
                ones,
            );
        }
    }

    /// Numbers the classes present from 0, so that a node pays only for those.
    fn renumber_labels(&mut self) {
        if self.classes.last().is_none_or(|&last| last as usize + 1 == self.classes.len()) {
            return;
        }
        self.label_of_class.resize(self.tally.len(), 0);
        let table = &mut self.label_of_class[..];
        self.classes.iter().zip(0..).for_each(|(&class, label)| table[class as usize] = label);
        self.labels.iter_mut().for_each(|label| *label = table[*label as usize]);
    }

    fn total_classes(&mut self) {
        let lanes = &mut self.lanes;
        if self.whole_weights {
            for (total, &weight) in lanes.total.iter_mut().zip(&self.class_weights) {
                *total = Grid::WHOLE.encode(weight);
            }
        } else {
            for (&label, weight) in self.labels.iter().zip(&lanes.weights) {
                lanes.total[label as usize] += weight;
            }
        }
        // The empty lanes that pad a kernel must still name a class.
        self.classes.resize(lanes.class_slots, self.classes[self.classes.len() - 1]);
    }

    /// The criterion's view of a cell, with its lanes written to `lanes`.
    #[inline]
    pub(crate) fn sums<'a>(&'a self, cell: &[i64], lanes: &'a mut [f64]) -> Sums<'a> {
        let own = &self.lanes;
        let stored = own.grids.iter().zip(cell).skip(usize::from(own.class_slots == 0));
        lanes.fill(0.0);
        lanes.iter_mut().zip(stored).for_each(|(lane, (grid, &steps))| *lane = grid.decode(steps));
        Sums::new(own.weight(cell), lanes).at_node(&self.classes, self.mean, own.counts)
    }

    /// Adds rows to cells, given as pairs of a cell's number and a row's position.
    #[inline(always)]
    pub(crate) fn add_rows(&self, cells: &mut [i64], rows: impl Iterator<Item = (usize, usize)>) {
        let Lanes { slots, class_slots, .. } = self.lanes;
        let (labels, weights) = (&self.labels[..], &self.lanes.weights[..]);
        match (class_slots, slots - class_slots) {
            (1.., 0) => {
                rows.for_each(|(cell, at)| cells[cell * slots + labels[at] as usize] += weights[at])
            }
            (1.., _) => rows.for_each(|(cell, at)| {
                cells[cell * slots + labels[at] as usize] += weights[at];
                cells[cell * slots + class_slots] += 1;
            }),
            (0, 2) => add_fixed::<2>(cells, &self.lanes.dense, rows),
            (0, 3) => add_fixed::<3>(cells, &self.lanes.dense, rows),
            (0, _) => rows.for_each(|(cell, at)| {
                let shares = &self.lanes.dense[at * slots..][..slots];
                cells[cell * slots..].iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
            }),
        }
    }
}

#[inline(always)]
fn add_fixed<const SLOTS: usize>(
    cells: &mut [i64],
    dense: &[i64],
    rows: impl Iterator<Item = (usize, usize)>,
) {
    let (cells, dense) = (cells.as_chunks_mut::<SLOTS>().0, dense.as_chunks::<SLOTS>().0);
    rows.for_each(|(cell, at)| {
        let (sums, shares) = (cells[cell], dense[at]);
        cells[cell] = std::array::from_fn(|slot| sums[slot] + shares[slot]);
    });
}

impl Lanes {
    /// Writes one slot of every row of `dense`, and its total.
    #[inline(always)]
    fn fill(
        dense: &mut [i64],
        total: &mut i64,
        slot: usize,
        rows: usize,
        steps: impl Iterator<Item = i64>,
    ) {
        let mut sum = 0;
        for (row, steps) in dense.chunks_exact_mut(dense.len() / rows).zip(steps) {
            row[slot] = steps;
            sum += steps;
        }
        *total = sum;
    }

    /// The number of leading slots that make up the weight.
    #[inline(always)]
    pub(crate) fn weight_slots(&self) -> usize {
        self.class_slots.max(1)
    }

    /// The weight in a cell, on the node's scale.
    #[inline(always)]
    pub(crate) fn weight(&self, cell: &[i64]) -> f64 {
        self.grids[0].decode(cell[..self.weight_slots()].iter().sum())
    }
}
