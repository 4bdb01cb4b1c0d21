//! The rows of a small subtree, and the sums of one of its nodes.

use std::ops::Index;

use dt_core::Result;
use dt_core::criterion::{Row, RowStatistic, Statistic, Sums};
use dt_core::internal::{COUNT_LIMIT, class_impurity};

use crate::grid::Grid;
use crate::kernels::each;
use crate::kernels::sets::{self, MOST, Set};
use crate::member::Member;
use crate::node::{self, PARTS, PLAIN_WEIGHTS, Summary};
use crate::objective::Objective;

/// The most classes of a subtree, and lanes of its statistic. Each cut pays for all of them.
pub(crate) const MOST_LANES: usize = 8;
/// The most classes of the target: each is a bit.
pub(crate) const MOST_CLASSES: usize = u128::BITS as usize;
/// A row with a lower share of the weight could be rounded to nothing.
const LEAST_SHARE: f64 = 1e-12;
/// The class of an empty lane, which no row has.
const NO_CLASS: f64 = -1.0;

type Lanes = [f64; MOST_LANES];

/// What some rows add up to. It is on the node's grids, so any sum of them is exact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Addend {
    pub(super) lanes: Lanes,
    pub(super) weight: f64,
}

impl Addend {
    /// Adds another's weight and its first few lanes.
    #[inline(always)]
    pub(super) fn add<const LANES: usize>(&mut self, other: &Self) {
        self.weight += other.weight;
        (0..LANES).for_each(|lane| self.lanes[lane] += other.lanes[lane]);
    }
}

/// An item for each position.
#[derive(Debug)]
pub(super) struct PerRow<T>([T; MOST]);

impl<T: Copy + Default> Default for PerRow<T> {
    fn default() -> Self {
        Self([T::default(); _])
    }
}

impl<T> Index<usize> for PerRow<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, position: usize) -> &T {
        &self.0[position]
    }
}

#[derive(Debug, Default)]
pub(super) struct SmallNode {
    /// The subtree's members, and each one's number or class.
    pub(super) members: PerRow<Member>,
    targets: PerRow<f64>,
    /// The positions whose weights are not whole numbers.
    fractional: Set,
    /// The subtree's classes, in rising order.
    all_classes: Lanes,
    all_count: usize,

    /// The positions that the node has.
    pub(super) set: Set,
    pub(super) summary: Summary,
    mean: f64,
    counts: bool,
    /// The node's classes, and their weights.
    classes: [u32; MOST_LANES],
    class_weights: Lanes,
    class_count: usize,
    /// How many lanes name a class, which once it is encoded includes the empty ones.
    named: usize,
    /// The sum of each lane's magnitudes, for a statistic other than class weights.
    magnitudes: Lanes,

    /// Once it is encoded: the number of lanes, each position's addend, and their sum.
    pub(super) lanes: usize,
    pub(super) addends: PerRow<Addend>,
    pub(super) total: Addend,
    /// The impurity of that sum.
    pub(super) impurity: f64,
}

impl SmallNode {
    /// Takes the members of a subtree, unless they have extreme weights or too many classes.
    #[inline(always)]
    pub(super) fn enter(&mut self, objective: &Objective<'_>, members: &[Member]) -> bool {
        if !self.find_classes(objective.classes, members) {
            return false;
        }
        let (mut total, mut lightest, mut fractional) = (0.0, f64::INFINITY, 0);
        for (position, &member) in members.iter().enumerate().take(MOST) {
            let number = objective.numbers.get(member.row as usize);
            self.members.0[position] = member;
            self.targets.0[position] = number.copied().unwrap_or(member.class.into());
            total += member.weight;
            lightest = if member.weight < lightest { member.weight } else { lightest };
            fractional |= Set::from(!member.is_whole()) << position;
        }
        self.fractional = fractional;
        lightest >= PLAIN_WEIGHTS.start.max(LEAST_SHARE * total) && total < PLAIN_WEIGHTS.end
    }

    #[inline(always)]
    fn find_classes(&mut self, count: usize, members: &[Member]) -> bool {
        let mut present = match count {
            ..=2 => (1 << count) - 1,
            _ => members.iter().fold(0, |present, member| present | 1u128 << member.class),
        };
        self.all_count = present.count_ones() as usize;
        for class in self.all_classes.iter_mut().take(self.all_count) {
            *class = present.trailing_zeros().into();
            present &= present - 1;
        }
        self.all_count <= MOST_LANES
    }

    /// Makes this the node of some positions, of which there must be one.
    #[inline(always)]
    pub(super) fn load(&mut self, objective: &Objective<'_>, set: Set) -> Result<Summary> {
        let (criterion, size) = (objective.criterion, set.count_ones() as usize);
        self.set = set;
        let (weight, is_pure) = match objective.numbers {
            [] => self.summarise_classes(),
            // Half of a full tree's nodes have one row.
            _ if size == 1 => {
                self.mean = self.targets[sets::lowest(set)] + 0.0;
                (self.members[sets::lowest(set)].weight, true)
            }
            _ => self.summarise_numbers(),
        };
        let impurity = match objective.statistic {
            Statistic::Classes => {
                self.counts = self.are_whole() && weight < COUNT_LIMIT as f64;
                let sums = self.sums(weight, &self.class_weights[..self.class_count]);
                let classes = &self.classes[..self.class_count];
                class_impurity(&**criterion, sums, classes, objective.classes)
            }
            Statistic::Rows(statistic) => {
                let lanes = self.sum_rows(statistic);
                criterion.impurity(self.sums(weight, &lanes[..self.lanes]))
            }
            _ => {
                let lanes = if size == 1 { [0.0; 2] } else { self.sum_moments() };
                criterion.impurity(self.sums(weight, &lanes))
            }
        };
        let impurity = criterion.checked_impurity(impurity)?;
        let mut value = self.mean;
        if !objective.numbers.is_empty() && !is_pure {
            let rows = &mut sets::items(set).map(|position| self.row(position));
            value = criterion.leaf_value(rows).unwrap_or(value);
        }
        self.summary = Summary { size, weight, impurity, value, is_pure };
        Ok(self.summary)
    }

    /// Returns the weight, and whether the node is pure.
    #[inline(always)]
    fn summarise_classes(&mut self) -> (f64, bool) {
        let totals =
            if self.are_whole() { self.class_sums::<1>() } else { self.class_sums::<PARTS>() };
        let (mut weight, mut count) = (0.0, 0);
        for (&class, &total) in self.all_classes.iter().zip(&totals).take(self.all_count) {
            let label = count % MOST_LANES;
            (self.classes[label], self.class_weights[label]) = (class as i32 as u32, total);
            (weight, count) = (weight + total, count + usize::from(total > 0.0));
        }
        (self.class_count, self.named) = (count, count);
        (weight, count == 1)
    }

    #[inline(always)]
    fn are_whole(&self) -> bool {
        self.set & self.fractional == 0
    }

    /// The weight of each of the subtree's classes. In as many parts as a large node has, it is
    /// rounded as there.
    #[inline(always)]
    fn class_sums<const COUNT: usize>(&self) -> Lanes {
        let add = |sums: Lanes, own: Lanes| each(|label| sums[label] + own[label]);
        let mut parts = [[0.0; MOST_LANES]; COUNT];
        for (number, position) in sets::items(self.set).enumerate() {
            let own = self.by_class(position, self.members[position].weight, &self.all_classes);
            parts[number % COUNT] = add(parts[number % COUNT], own);
        }
        parts[1..].iter().copied().fold(parts[0], add)
    }

    /// A weight in the lane of a member's class, and 0 in the others.
    #[inline(always)]
    fn by_class(&self, position: usize, weight: f64, classes: &Lanes) -> Lanes {
        let own = self.targets[position];
        each(|lane| if classes[lane] == own { weight } else { 0.0 })
    }

    #[inline(always)]
    fn summarise_numbers(&mut self) -> (f64, bool) {
        let rows = sets::items(self.set).map(|at| (self.members[at].weight, self.targets[at]));
        let first = self.targets[sets::lowest(self.set)];
        let origin = if self.are_whole() { first } else { node::heaviest(rows.clone(), first) };
        let (weight, mean, is_pure) = node::weighted_mean(rows, origin);
        self.mean = mean;
        (weight, is_pure)
    }

    #[inline(always)]
    fn sum_moments(&mut self) -> [f64; 2] {
        let (mut sum, mut magnitude, mut squares) = (0.0, 0.0, 0.0);
        for at in sets::items(self.set) {
            let [first, second] =
                node::moment(self.members[at].weight, self.targets[at], self.mean);
            (sum, magnitude, squares) = (sum + first, magnitude + first.abs(), squares + second);
            self.addends.0[at].lanes[..2].copy_from_slice(&[first, second]);
        }
        (self.lanes, self.magnitudes[0], self.magnitudes[1]) = (2, magnitude, squares);
        [sum, squares]
    }

    #[inline(never)]
    fn sum_rows(&mut self, statistic: &dyn RowStatistic) -> Lanes {
        let (mut sums, mut magnitudes) = ([0.0; MOST_LANES], [0.0; MOST_LANES]);
        self.lanes = statistic.lanes();
        for position in sets::items(self.set) {
            let (row, own) = (self.row(position), &mut self.addends.0[position].lanes);
            *own = [0.0; MOST_LANES];
            statistic.row(row, self.mean, &mut own[..self.lanes]);
            for lane in 0..self.lanes {
                sums[lane] += own[lane];
                magnitudes[lane] += own[lane].abs();
            }
        }
        self.magnitudes = magnitudes;
        sums
    }

    /// The lanes that a loaded node's cuts must add up: 2, 4 or 8.
    #[inline(always)]
    pub(super) fn width(&self, objective: &Objective<'_>) -> usize {
        match if matches!(objective.statistic, Statistic::Classes) {
            self.class_count
        } else {
            self.lanes
        } {
            ..=2 => 2,
            3..=4 => 4,
            _ => MOST_LANES,
        }
    }

    /// Readies a loaded node of this [`width`](Self::width) for its search.
    #[inline(always)]
    pub(super) fn encode<const LANES: usize>(&mut self, objective: &Objective<'_>) {
        let weight = self.summary.weight;
        let is_whole = self.are_whole() && weight < Grid::WHOLE_LIMIT;
        let grid = if is_whole { Grid::WHOLE } else { Grid::holding(weight) };
        let mut total = Addend::default();
        if matches!(objective.statistic, Statistic::Classes) {
            let last = self.class_count - 1;
            let classes =
                each(
                    |at| if at <= last && at < LANES { self.classes[at].into() } else { NO_CLASS },
                );
            // The empty lanes must still name a class.
            (0..LANES).for_each(|lane| self.classes[lane] = self.classes[lane.min(last)]);
            (self.lanes, self.named) = (LANES, LANES);
            for position in sets::items(self.set) {
                let weight = grid.round(self.members[position].weight);
                let own = Addend { lanes: self.by_class(position, weight, &classes), weight };
                self.addends.0[position].lanes[..LANES].copy_from_slice(&own.lanes[..LANES]);
                self.addends.0[position].weight = weight;
                total.add::<LANES>(&own);
            }
        } else {
            let summed = self.lanes - usize::from(objective.shortcuts.last_lane_cancels);
            let grids = each::<_, LANES>(|lane| Grid::holding(self.magnitudes[lane]));
            for position in sets::items(self.set) {
                let own = &mut self.addends.0[position];
                own.weight = grid.round(self.members[position].weight);
                for (lane, it) in own.lanes[..LANES].iter_mut().enumerate() {
                    *it = if lane < summed { grids[lane].round(*it) } else { 0.0 };
                }
                total.add::<LANES>(own);
            }
        }
        self.total = total;
        self.impurity = match self.counts {
            true => self.summary.impurity,
            false => objective.criterion.impurity(self.whole()),
        };
    }

    /// The criterion's view of an encoded node.
    #[inline(always)]
    pub(super) fn whole(&self) -> Sums<'_> {
        self.sums(self.total.weight, &self.total.lanes[..self.lanes])
    }

    /// The classes present, in rising order, with their weights.
    #[inline(always)]
    pub(super) fn class_totals(&self) -> impl ExactSizeIterator<Item = (u32, f64)> {
        self.classes.iter().copied().zip(self.class_weights[..self.class_count].iter().copied())
    }

    #[inline(always)]
    fn sums<'a>(&'a self, weight: f64, lanes: &'a [f64]) -> Sums<'a> {
        Sums::new(weight, lanes).at_node(&self.classes[..self.named], self.mean, self.counts)
    }

    #[inline(always)]
    fn row(&self, position: usize) -> Row {
        let member = &self.members[position];
        Row::new(member.row as usize, member.weight, self.targets[position])
    }
}
