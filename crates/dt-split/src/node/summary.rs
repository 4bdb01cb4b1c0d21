//! From a node's members to its summary: all that a leaf needs.

use dt_core::Result;
use dt_core::criterion::{PrefixStatistic, RowStatistic, Statistic};
use dt_core::internal::{COUNT_LIMIT, class_impurity};

use super::{Node, NodeRows, PARTS, heaviest, moments, weighted_mean};
use crate::grid::{Grid, power_of_two_below};
use crate::kernels::each;
use crate::kernels::isa::vectorised;
use crate::member::Member;
use crate::objective::{Joint, Objective};

/// Room for more members than this is freed and not reused: it would stay taken for too long.
const MOST_SPARE_MEMBERS: usize = 256;
/// Outside this range a node's weights are scaled by a power of two.
pub(crate) const PLAIN_WEIGHTS: std::ops::Range<f64> = 1e-15..1e15;

/// What a learner needs to know of a node, besides its classes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The number of rows.
    pub size: usize,
    pub weight: f64,
    pub impurity: f64,
    /// What the node predicts, in regression.
    pub value: f64,
    /// Whether all the targets are equal.
    pub is_pure: bool,
}

impl Node {
    #[inline(always)]
    pub fn summary(&self) -> Summary {
        let Self { weight, impurity, value, is_pure, .. } = *self;
        Summary { size: self.size(), weight, impurity, value, is_pure }
    }

    /// Takes these rows, without summing them up.
    #[inline(always)]
    pub fn hold(&mut self, rows: Box<NodeRows>) {
        let earlier = std::mem::replace(&mut self.rows, rows);
        if earlier.members.capacity() <= MOST_SPARE_MEMBERS && self.spare.len() < MOST_SPARE_MEMBERS
        {
            self.spare.push(earlier);
        }
    }

    /// Makes this the node of these rows, of which there must be one.
    ///
    /// # Errors
    /// If the criterion's impurity is not finite.
    pub fn load(&mut self, objective: &Objective<'_>, rows: Box<NodeRows>) -> Result<()> {
        let Objective { criterion, statistic, numbers, .. } = *objective;
        self.hold(rows);
        self.rows.join();
        if matches!(statistic, Statistic::Prefixes(_)) {
            // Children keep the order, so below the root this only checks it.
            let target = |row: u32| numbers[row as usize];
            self.rows.members.sort_by(|a, b| target(a.row).total_cmp(&target(b.row)));
        }
        self.scale = 1.0;
        self.rows.are_whole = self.rows.are_whole || self.members().iter().all(Member::is_whole);
        self.summarise(objective);
        self.whole_weights = self.rows.are_whole && self.weight < Grid::WHOLE_LIMIT;
        if !PLAIN_WEIGHTS.contains(&self.weight) {
            self.rescale(objective);
        }

        match statistic {
            Statistic::Classes => {}
            Statistic::Prefixes(statistic) => self.sum_prefixes(statistic),
            Statistic::Rows(statistic) => self.sum_rows(statistic),
            Statistic::Joint(_) => {
                criterion.joint().into_iter().for_each(|it| self.sum_targets(it))
            }
            _ => self.sum_moments(),
        }
        self.is_pure =
            self.is_pure && criterion.joint().is_none_or(|it| it.is_pure(self.members()));
        let is_classes = matches!(statistic, Statistic::Classes);
        self.counts = is_classes && self.whole_weights && self.weight < COUNT_LIMIT as f64;
        let lanes = if is_classes { &self.class_weights[..] } else { &self.sums };
        let sums = self.sums(self.weight * self.scale, lanes);
        let impurity = if is_classes {
            class_impurity(&**criterion, sums, &self.classes, self.tally.len())
        } else {
            criterion.impurity(sums)
        };
        self.impurity = criterion.checked_impurity(impurity)?;
        if !numbers.is_empty() && !self.is_pure {
            let value = criterion.leaf_value(&mut (0..self.size()).map(|at| self.row(at)));
            self.value = value.unwrap_or(self.mean);
        }
        if let Some([least, most]) = self.rows.bounds {
            self.value = self.value.max(least).min(most);
        }
        Ok(())
    }

    #[cold]
    fn rescale(&mut self, objective: &Objective<'_>) {
        self.scale = power_of_two_below(self.weight.clamp(1e-300, 1e300)).recip();
        self.unscaled.clone_from(&self.rows.members);
        for member in &mut self.rows.members {
            // A row that is scaled down must not vanish.
            member.weight = (member.weight * self.scale).max(f64::MIN_POSITIVE);
        }
        self.summarise(objective);
        (self.weight, self.whole_weights) = (self.weight / self.scale, false);
    }

    #[inline(always)]
    fn summarise(&mut self, objective: &Objective<'_>) {
        match objective.numbers {
            [] => self.summarise_classes(objective.classes),
            numbers => self.summarise_numbers(numbers),
        }
    }

    #[inline(always)]
    fn summarise_classes(&mut self, count: usize) {
        self.tally.resize(count, [0.0; PARTS]);
        let tally = &mut self.tally[..];
        // Each bit tells whether a group of classes has rows. Up to 64 classes, a group is one.
        let (mut present, shift) = (0u64, usize::BITS - ((count - 1) / 64).leading_zeros());
        let (groups, rest) = self.rows.members.as_chunks::<PARTS>();
        if count == 2 {
            // Adding 0 changes no sum, so both classes can take every row, a vector at a time.
            tally.copy_from_slice(&vectorised! {
                groups.iter().fold([[0.0; PARTS]; 2], |[first, second], members| {
                    let own = each::<_, PARTS>(|it| if members[it].class == 0 { members[it].weight } else { 0.0 });
                    [each(|it| first[it] + own[it]), each(|it| second[it] + (members[it].weight - own[it]))]
                })
            });
            present = 0b11;
        }
        let mut add = |members: &[Member]| {
            let classes = each::<_, PARTS>(|it| members.get(it).map_or(0, |member| member.class));
            for (part, member) in members.iter().enumerate().take(PARTS) {
                tally[classes[part] as usize][part] += member.weight;
                present |= 1 << (classes[part] >> shift);
            }
        };
        if count != 2 {
            groups.iter().for_each(|members| add(members));
        }
        add(rest);

        self.classes.clear();
        self.class_weights.clear();
        self.weight = 0.0;
        while present != 0 {
            let first = (present.trailing_zeros() as usize) << shift;
            present &= present - 1;
            for (class, parts) in (first as u32..).zip(tally[first..].iter_mut().take(1 << shift)) {
                let weight: f64 = std::mem::take(parts).iter().sum();
                if weight > 0.0 {
                    self.classes.push(class);
                    self.class_weights.push(weight);
                    self.weight += weight;
                }
            }
        }
        self.is_pure = self.classes.len() == 1;
    }

    #[inline(always)]
    fn summarise_numbers(&mut self, numbers: &[f64]) {
        let members = &self.rows.members;
        let row = |member: &Member| (member.weight, numbers[member.row as usize]);
        let first = row(&members[0]).1;
        let origin =
            if self.rows.are_whole { first } else { heaviest(members.iter().map(row), first) };
        let rows = members.iter().map(row).zip(self.targets.room(members.len()));
        let rows = rows.map(|(row, target)| {
            *target = row.1;
            row
        });
        (self.weight, self.mean, self.is_pure) = weighted_mean(rows, origin);
        self.value = self.mean;
    }

    #[inline(always)]
    fn sum_moments(&mut self) {
        let (mut sum, mut magnitude, mut squares) = (0.0, 0.0, 0.0);
        for [first, second] in moments(&self.rows.members, &self.targets, self.mean) {
            (sum, magnitude, squares) = (sum + first, magnitude + first.abs(), squares + second);
        }
        self.sums.room(2).copy_from_slice(&[sum, squares]);
        self.grids.room(2).copy_from_slice(&[magnitude, squares].map(Grid::holding));
    }

    fn sum_rows(&mut self, statistic: &dyn RowStatistic) {
        let (size, lanes) = (self.size(), statistic.lanes());
        self.own_lanes.zeros(size * lanes);
        for position in 0..size {
            let row = self.row(position);
            statistic.row(row, self.mean, &mut self.own_lanes[position * lanes..][..lanes]);
        }
        self.sum_own_lanes(lanes);
    }

    #[inline(never)]
    fn sum_targets(&mut self, joint: &Joint) {
        let members = &self.rows.members;
        joint.write(
            members,
            self.own_lanes.room(members.len() * joint.lanes),
            &mut self.spare_lanes,
        );
        self.sum_own_lanes(joint.lanes);
    }

    fn sum_own_lanes(&mut self, lanes: usize) {
        let (sums, magnitudes) = (self.sums.zeros(lanes), self.spare_lanes.zeros(lanes));
        let (members, grids) = (self.own_lanes.chunks_exact(lanes), self.grids.room(lanes));
        vectorised! {
            for addends in members {
                for ((sum, magnitude), addend) in sums.iter_mut().zip(&mut *magnitudes).zip(addends) {
                    (*sum, *magnitude) = (*sum + addend, *magnitude + addend.abs());
                }
            }
            grids.iter_mut().zip(magnitudes).for_each(|(grid, it)| *grid = Grid::holding(*it));
        }
    }

    fn sum_prefixes(&mut self, statistic: &dyn PrefixStatistic) {
        let (size, lanes) = (self.size(), statistic.lanes());
        let mut rows = std::mem::take(&mut self.by_target);
        rows.clear();
        rows.extend((0..size).map(|position| self.row(position)));
        let order = Vec::from_iter(0..size as u32);
        statistic.prefixes(&rows, &order, self.own_lanes.room(size * lanes));
        self.sums.room(lanes).copy_from_slice(&self.own_lanes[(size - 1) * lanes..]);
        self.by_target = rows;
    }
}
