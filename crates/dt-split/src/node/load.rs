//! From a node's members to its summary: all that a leaf needs.
//!
//! Most nodes have a few rows, and the end of each loop over them is a mispredicted branch. So
//! each loop here does all that it can.

use dt_core::criterion::{
    COUNT_LIMIT, PrefixStatistic, RowStatistic, Statistic, Sums, class_impurity,
};
use dt_core::{Dataset, Result};

use super::grid::power_of_two_below;
use super::{Grid, Member, Node};
use crate::Criterion;
use crate::buffer::Buffer;
use crate::kernels::gather::RowList;

/// A class's weight is kept in this many parts, so that one addition need not wait for the last.
pub(super) const PARTS: usize = 4;
/// Outside this range a node's weights are scaled by a power of two, so that a criterion can
/// square them.
const PLAIN_WEIGHTS: std::ops::Range<f64> = 1e-15..1e15;

impl Node {
    /// Makes this the node of these rows. A statistic that is not a sum reorders them.
    ///
    /// # Errors
    /// If the criterion's impurity is not finite.
    pub fn load(
        &mut self,
        data: &Dataset,
        criterion: &Criterion,
        members: &mut [Member],
    ) -> Result<()> {
        let (statistic, numbers) = (criterion.statistic(), data.target().numbers());
        if matches!(statistic, Statistic::Prefixes(_)) {
            // Partitions keep the order, so below the root this only checks it.
            members.sort_by(|a, b| numbers[a.row as usize].total_cmp(&numbers[b.row as usize]));
        }
        self.summarise(data, members, 1.0);
        if !PLAIN_WEIGHTS.contains(&self.weight) {
            let scale = power_of_two_below(self.weight.clamp(1e-300, 1e300)).recip();
            self.summarise(data, members, scale);
            (self.weight, self.whole_weights) = (self.weight / scale, false);
        }
        self.whole_weights &= self.weight < Grid::WHOLE_LIMIT;

        match statistic {
            Statistic::Classes => {}
            Statistic::Prefixes(statistic) => self.sum_prefixes(statistic),
            Statistic::Rows(statistic) => self.sum_rows(statistic),
            _ => self.sum_moments(),
        }
        let is_classes = matches!(statistic, Statistic::Classes);
        self.lanes.counts = is_classes && self.whole_weights && self.weight < COUNT_LIMIT as f64;
        let lanes = if is_classes { &self.class_weights[..] } else { &self.sums };
        let sums = Sums::new(self.weight * self.scale, lanes);
        let sums = sums.at_node(&self.classes, self.mean, self.lanes.counts);
        self.impurity = if is_classes {
            class_impurity(&**criterion, sums, &self.classes, data.schema().class_count())
        } else {
            criterion.impurity(sums)
        };
        if !self.impurity.is_finite() {
            return Err(criterion.not_a_number("a node's impurity", self.impurity));
        }
        if !numbers.is_empty() && !self.is_pure {
            let value = criterion.leaf_value(&mut (0..self.rows.len()).map(|at| self.row(at)));
            self.value = value.unwrap_or(self.mean);
        }
        Ok(())
    }

    /// Gathers the rows, with their weights times `scale`.
    fn summarise(&mut self, data: &Dataset, members: &[Member], scale: f64) {
        self.scale = scale;
        match data.schema().class_count() {
            0 => self.summarise_numbers(members, data.target().numbers()),
            classes => self.summarise_classes(members, classes),
        }
    }

    fn summarise_classes(&mut self, members: &[Member], count: usize) {
        self.tally.resize(count, [0.0; PARTS]);
        let (tally, labels) = (&mut self.tally[..], self.labels.room(members.len()));
        // Each bit tells whether a block of classes has rows. Up to 64 classes, a block is one.
        let (mut present, shift) = (0u64, count.div_ceil(64).next_power_of_two().ilog2());
        let add = |at: usize, Member { class, weight, .. }| {
            labels[at] = class;
            tally[class as usize][at % PARTS] += weight;
            present |= 1 << (class >> shift);
        };
        self.whole_weights = gather(members, self.scale, &mut self.rows, &mut self.weights, add);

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

    fn summarise_numbers(&mut self, members: &[Member], numbers: &[f64]) {
        // Measured from one of the targets, a large offset costs no digits.
        let first = numbers[members[0].row as usize];
        let targets = self.targets.room(members.len());
        let (mut total, mut excess, mut is_pure) = (0.0, 0.0, true);
        let add = |at: usize, Member { row, weight, .. }| {
            let target = numbers[row as usize];
            targets[at] = target;
            total += weight;
            excess += weight * (target - first);
            is_pure &= target == first;
        };
        self.whole_weights = gather(members, self.scale, &mut self.rows, &mut self.weights, add);
        (self.weight, self.is_pure, self.mean) = (total, is_pure, first + excess / total);
        self.value = self.mean;
    }

    fn sum_moments(&mut self) {
        let (count, mean) = (self.rows.len(), self.mean);
        let (firsts, seconds) = self.shares.room(2 * count).split_at_mut(count);
        let (mut sum, mut magnitude, mut squares) = (0.0, 0.0, 0.0);
        let rows = self.weights.iter().zip(self.targets.iter());
        for ((weight, target), (first, second)) in rows.zip(firsts.iter_mut().zip(seconds)) {
            *first = weight * (target - mean);
            *second = *first * (target - mean);
            (sum, magnitude, squares) = (sum + *first, magnitude + first.abs(), squares + *second);
        }
        self.sums.room(2).copy_from_slice(&[sum, squares]);
        self.magnitudes.room(2).copy_from_slice(&[magnitude, squares]);
    }

    fn sum_rows(&mut self, statistic: &dyn RowStatistic) {
        let (count, lanes) = (self.rows.len(), statistic.lanes());
        self.shares.room(count * lanes);
        for at in 0..count {
            statistic.row(self.row(at), self.mean, self.sums.filled(lanes, 0.0));
            for (lane, &share) in self.sums.iter().enumerate() {
                self.shares[lane * count + at] = share;
            }
        }
        self.magnitudes.room(lanes);
        for (lane, shares) in self.shares.chunks_exact(count).enumerate() {
            self.sums[lane] = shares.iter().sum();
            self.magnitudes[lane] = shares.iter().map(|share| share.abs()).sum();
        }
    }

    fn sum_prefixes(&mut self, statistic: &dyn PrefixStatistic) {
        let (count, lanes) = (self.rows.len(), statistic.lanes());
        let mut rows = std::mem::take(&mut self.by_target);
        rows.clear();
        rows.extend((0..count).map(|at| self.row(at)));
        self.labels.room(count).iter_mut().zip(0..).for_each(|(label, at)| *label = at);
        statistic.prefixes(&rows, &self.labels, self.shares.room(count * lanes));
        self.sums.room(lanes).copy_from_slice(&self.shares[(count - 1) * lanes..]);
        self.by_target = rows;
    }
}

/// Copies the members' rows and scaled weights, and shows each to `visit` with its position.
/// Returns whether all the weights are whole.
#[inline(always)]
fn gather(
    members: &[Member],
    scale: f64,
    rows: &mut RowList,
    weights: &mut Buffer<f64>,
    mut visit: impl FnMut(usize, Member),
) -> bool {
    let (weights, mut is_whole) = (weights.room(members.len()), true);
    // A row that is scaled down must not vanish.
    let scaled =
        |weight: f64| if scale == 1.0 { weight } else { (weight * scale).max(f64::MIN_POSITIVE) };
    rows.set(members.len(), |at| {
        let member = Member { weight: scaled(members[at].weight), ..members[at] };
        weights[at] = member.weight;
        is_whole &= Grid::is_whole(member.weight);
        visit(at, member);
        member.row
    });
    is_whole
}
