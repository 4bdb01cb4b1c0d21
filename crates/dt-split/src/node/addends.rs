//! What each of a node's members adds to a cell.

use dt_core::criterion::{Statistic, Sums};

use super::{Form, Layout, Node};
use crate::grid::Grid;
use crate::kernels::isa::vectorised;
use crate::kernels::{Pair, add};
use crate::member::Member;
use crate::objective::Objective;

impl Node {
    /// Readies a loaded node for the objective.
    #[inline(always)]
    pub(crate) fn encode(&mut self, objective: &Objective<'_>) {
        let size = self.size();
        let grid =
            if self.whole_weights { Grid::WHOLE } else { Grid::holding(self.weight * self.scale) };
        if !self.classes.is_empty() {
            let labels = self.labels.room(objective.classes);
            self.classes.iter().zip(0..).for_each(|(&class, label)| labels[class as usize] = label);
        }
        if !matches!(objective.statistic, Statistic::Classes) {
            return self.encode_lanes(objective, grid);
        }
        let (form, slots) = match self.classes.len() {
            ..=2 => (Form::TwoClasses, 2),
            count => (Form::Classes, count.next_multiple_of(4)),
        };
        self.layout = Layout { form, slots, lanes: slots, grid };
        // The empty lanes must still name a class.
        self.classes.resize(slots, self.classes[self.classes.len() - 1]);
        let (mut addends, mut total) =
            (std::mem::take(&mut self.addends), std::mem::take(&mut self.total));
        self.encode_classes(self.members(), addends.room(size.next_power_of_two()));
        self.addends = addends;
        match (total.room(slots), &self.class_weights[..]) {
            ([all, second], &[_, weight]) if self.whole_weights => {
                (*all, *second) = (grid.ticks(self.weight), grid.ticks(weight));
            }
            (total, weights) if self.whole_weights => {
                (0..slots)
                    .for_each(|at| total[at] = weights.get(at).map_or(0, |&it| grid.ticks(it)));
            }
            _ => self.add(0..size, total.zeros(slots)),
        }
        self.total = total;
    }

    /// Writes the addends of some members of a node of classes.
    #[inline(always)]
    pub(crate) fn encode_classes(&self, members: &[Member], addends: &mut [Pair]) {
        let (grid, first, labels) = (self.layout.grid, self.classes[0], &self.labels[..]);
        vectorised! {
            let (places, grid, first) = (addends.iter_mut().zip(members), grid, first);
            if self.layout.form == Form::Classes {
                places.for_each(|(at, it)| *at = [grid.ticks(it.weight), labels[it.class as usize].into()]);
            } else {
                places.for_each(|(at, it)| *at = [!0, -i64::from(it.class != first)].map(|mask| mask & grid.ticks(it.weight)));
            }
        }
    }

    #[inline(always)]
    fn encode_lanes(&mut self, objective: &Objective<'_>, grid: Grid) {
        let (members, lanes) = (&self.rows.members[..], self.sums.len());
        self.summed.clear();
        match (objective.statistic, objective.criterion.joint()) {
            (Statistic::Prefixes(_), _) => {}
            (_, Some(joint)) => self.summed.extend(&joint.summed),
            _ => self.summed.extend(0..lanes - usize::from(objective.shortcuts.last_lane_cancels)),
        }
        let (summed, stored) = (&self.summed[..], self.summed.len());
        let (size, slots) = (members.len(), 1 + stored.max(1));
        self.layout = Layout { form: Form::Lanes, slots, lanes, grid };
        let (total, grids) = (self.total.room(slots), &self.grids[..]);
        let addends = self.addends.room(size.next_power_of_two()).iter_mut().zip(members);
        if slots > 2 {
            if matches!(objective.statistic, Statistic::Moments) {
                let places = self.own_lanes.room(size * 2).as_chunks_mut().0.iter_mut();
                places
                    .zip(super::moments(members, &self.targets, self.mean))
                    .for_each(|(at, own)| *at = own);
            }
            let cells = self.cells.room(size * slots).chunks_exact_mut(slots);
            let rows = addends.zip(cells).zip(self.own_lanes.chunks_exact(lanes));
            total.fill(0);
            return vectorised! {
                for (((addend, member), cell), own) in rows {
                    cell[0] = grid.ticks(member.weight);
                    for (ticks, &lane) in cell[1..].iter_mut().zip(summed) {
                        *ticks = grids[lane].ticks(own[lane]);
                    }
                    *addend = [cell[0], cell[1]];
                    add(total, cell);
                }
            };
        }
        let mut sum = [0; 2];
        let mut write = |addend: &mut Pair, member: &Member, lane: i64| {
            *addend = [grid.ticks(member.weight), lane];
            add(&mut sum, addend);
        };
        match objective.statistic {
            _ if stored == 0 => addends.for_each(|(addend, member)| write(addend, member, 0)),
            Statistic::Moments => {
                let (grid, moments) = (grids[0], super::moments(members, &self.targets, self.mean));
                addends.zip(moments).for_each(|((at, it), own)| write(at, it, grid.ticks(own[0])));
            }
            _ => (addends.zip(self.own_lanes.chunks_exact(lanes)))
                .for_each(|((addend, member), own)| write(addend, member, grids[0].ticks(own[0]))),
        }
        total.copy_from_slice(&sum);
    }

    /// Adds the members at some positions to a cell.
    #[inline]
    pub(crate) fn add(&self, positions: impl Iterator<Item = usize>, cell: &mut [i64]) {
        let addends = &self.addends[..];
        if self.layout.form == Form::Classes {
            return positions
                .map(|at| addends[at])
                .for_each(|[own, label]| cell[label as usize] += own);
        }
        if self.layout.has_further_slots() {
            return vectorised! {
                for position in positions {
                    add(cell, self.cell(position));
                }
            };
        }
        let mut sum = [0; 2];
        positions.for_each(|position| add(&mut sum, &addends[position]));
        add(cell, &sum);
    }

    /// What a member adds to a cell of [`Form::Lanes`] that is longer than a pair.
    #[inline(always)]
    pub(crate) fn cell(&self, position: usize) -> &[i64] {
        &self.cells[position * self.layout.slots..][..self.layout.slots]
    }

    /// Adds one member to a cell.
    #[inline(always)]
    pub(crate) fn add_one(&self, position: usize, cell: &mut [i64]) {
        match self.addends[position] {
            [weight, label] if self.layout.form == Form::Classes => cell[label as usize] += weight,
            pair if cell.len() == 2 => add(cell, &pair),
            _ => self.add(position..position + 1, cell),
        }
    }

    /// The node's weight on the grid.
    #[inline]
    pub(crate) fn total_weight(&self) -> f64 {
        self.layout.grid.number(self.layout.weight(&self.total))
    }

    /// A member's weight on the grid.
    #[inline]
    pub(crate) fn weight_of(&self, position: usize) -> f64 {
        self.layout.grid.number(self.addends[position][0])
    }

    /// Shows `write` each of a cell's lanes, as the criterion is to see it, and returns its weight.
    #[inline(always)]
    pub(crate) fn decode(&self, cell: &[i64], mut write: impl FnMut(usize, f64)) -> f64 {
        let Layout { form, lanes, grid, .. } = self.layout;
        match form {
            Form::TwoClasses => {
                write(0, grid.number(cell[0] - cell[1]));
                write(1, grid.number(cell[1]));
            }
            Form::Classes => (0..lanes).for_each(|lane| write(lane, grid.number(cell[lane]))),
            Form::Lanes if (self.grids.len(), cell.len()) == (2, 2) => {
                write(0, self.grids[0].number(cell[1]));
                write(1, 0.0);
            }
            Form::Lanes => {
                // A lane that is not summed cancels, or is a constant times the weight.
                let (share, mut summed) = (
                    cell[0] as f64 / self.total[0] as f64,
                    self.summed.iter().zip(&cell[1..]).peekable(),
                );
                for lane in 0..lanes {
                    let own = summed.next_if(|it| *it.0 == lane);
                    write(
                        lane,
                        own.map_or(share * self.sums[lane], |it| self.grids[lane].number(*it.1)),
                    );
                }
            }
        }
        grid.number(self.layout.weight(cell))
    }

    /// The criterion's view of some of the node's rows.
    #[inline(always)]
    pub(crate) fn sums<'a>(&'a self, weight: f64, lanes: &'a [f64]) -> Sums<'a> {
        Sums::new(weight, lanes).at_node(&self.classes, self.mean, self.counts)
    }
}
