use dt_core::criterion::{Statistic, Sums};

use super::{Grid, Node};
use crate::Criterion;
use crate::buffer::Buffer;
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
    pub(crate) grids: Buffer<Grid>,
    /// Each row's weight.
    pub(crate) weights: Buffer<i64>,
    /// What each row adds to the slots after the class weights, row after row.
    pub(crate) dense: Buffer<i64>,
    /// The cell of all the rows, and that of none.
    pub(crate) total: Buffer<i64>,
    pub(crate) zeros: Buffer<i64>,
}

impl Node {
    /// Readies a loaded node for the search.
    pub(crate) fn encode(&mut self, criterion: &Criterion, limits_rows: bool) {
        let (count, lanes, statistic) = (self.rows.len(), &mut self.lanes, criterion.statistic());
        let is_classes = matches!(statistic, Statistic::Classes);
        lanes.unit_weights = self.whole_weights && self.weight == count as f64;
        lanes.counts_rows = limits_rows && !lanes.unit_weights;
        lanes.class_slots = if is_classes { class_lanes(self.classes.len()) } else { 0 };
        lanes.visible = if is_classes { lanes.class_slots } else { self.sums.len() };
        let own = match statistic {
            Statistic::Classes | Statistic::Prefixes(_) => 0,
            _ => lanes.visible.saturating_sub(usize::from(criterion.shortcuts().last_lane_cancels)),
        };
        let first_own = lanes.weight_slots();
        lanes.slots = first_own + own + usize::from(lanes.counts_rows);

        let grid =
            if self.whole_weights { Grid::WHOLE } else { Grid::holding(self.weight * self.scale) };
        let own_grids = &mut lanes.grids.filled(first_own + own, grid)[first_own..];
        for (grid, &magnitude) in own_grids.iter_mut().zip(self.magnitudes.iter()) {
            *grid = Grid::holding(magnitude);
        }
        lanes.zeros.room(lanes.slots);
        lanes.total.room(lanes.slots);
        lanes.weights.room(count);
        let dense = lanes.dense.room(count * (lanes.slots - lanes.class_slots));
        if lanes.counts_rows {
            dense.fill(1);
            lanes.total[lanes.slots - 1] = count as i64;
        }
        if !self.classes.is_empty() {
            self.encode_labels();
        }
        if is_classes { self.total_classes() } else { self.encode_shares(own) }
    }

    /// Numbers the classes present from 0, so that a node pays only for those.
    fn encode_labels(&mut self) {
        if self.classes.len() < self.tally.len() {
            let table = self.label_of_class.room(self.tally.len());
            self.classes.iter().zip(0..).for_each(|(&class, label)| table[class as usize] = label);
            self.labels.iter_mut().for_each(|label| *label = table[*label as usize]);
        }
        let grid = self.lanes.grids[0];
        for (steps, &weight) in self.lanes.weights.iter_mut().zip(self.weights.iter()) {
            *steps = grid.encode(weight);
        }
    }

    fn total_classes(&mut self) {
        let lanes = &mut self.lanes;
        let total = &mut lanes.total[..lanes.class_slots];
        if self.whole_weights {
            for (label, total) in total.iter_mut().enumerate() {
                *total = self.class_weights.get(label).map_or(0, |&sum| Grid::WHOLE.encode(sum));
            }
        } else {
            total.fill(0);
            for (&label, weight) in self.labels.iter().zip(lanes.weights.iter()) {
                total[label as usize] += weight;
            }
        }
        // The empty lanes that pad a kernel must still name a class.
        self.classes.resize(lanes.class_slots, self.classes[self.classes.len() - 1]);
    }

    /// Writes the slots of the weight and of the criterion's `own` lanes.
    fn encode_shares(&mut self, own: usize) {
        let Lanes { slots, ref grids, ref mut weights, ref mut dense, ref mut total, .. } =
            self.lanes;
        let (count, mut sum) = (weights.len(), 0);
        let rows = weights.iter_mut().zip(self.weights.iter());
        for (row, (steps, &weight)) in dense.chunks_exact_mut(slots).zip(rows) {
            *steps = grids[0].encode(weight);
            (row[0], sum) = (*steps, sum + *steps);
        }
        total[0] = sum;
        for slot in 1..=own {
            let (grid, mut sum) = (grids[slot], 0);
            let shares = &self.shares[(slot - 1) * count..];
            for (row, &share) in dense.chunks_exact_mut(slots).zip(shares) {
                row[slot] = grid.encode(share);
                sum += row[slot];
            }
            total[slot] = sum;
        }
    }

    /// The criterion's view of a cell, with its lanes written to `lanes`.
    #[inline]
    pub(crate) fn sums<'a>(&'a self, cell: &[i64], lanes: &'a mut [f64]) -> Sums<'a> {
        let own = &self.lanes;
        for (lane, slot) in lanes.iter_mut().zip(usize::from(own.class_slots == 0)..) {
            *lane = own.grids.get(slot).map_or(0.0, |grid| grid.decode(cell[slot]));
        }
        Sums::new(own.weight(cell), lanes).at_node(&self.classes, self.mean, own.counts)
    }
}

impl Lanes {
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
