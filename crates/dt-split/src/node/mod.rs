//! One node's rows, gathered once for all its columns.

mod grid;
mod lanes;

use dt_core::criterion::{Row, Statistic, Sums};
use dt_core::{Dataset, Result};

pub(crate) use grid::Grid;
pub(crate) use lanes::Lanes;

use crate::Criterion;
use crate::kernels::isa::vectorised;

/// Sums are kept in this many parts, so that one addition need not wait for the last.
const PARTS: usize = 4;
/// Outside this range a node's weights are scaled by a power of two, so that a criterion can
/// square them.
const PLAIN_WEIGHTS: std::ops::Range<f64> = 1e-15..1e15;

/// A row in a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Member {
    pub row: u32,
    /// Its class in the schema; 0 in regression.
    pub class: u32,
    /// Its weight here, which is positive.
    pub weight: f64,
}

impl Member {
    #[inline]
    pub fn new(data: &Dataset, row: usize, weight: f64) -> Self {
        let class = data.target().codes().get(row).copied().unwrap_or(0);
        Self { row: row as u32, class, weight }
    }
}

/// A node's summary, and its rows as the search reads them. It is reused from node to node.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Node {
    pub(crate) rows: Vec<u32>,
    /// Each row's weight, times `scale`.
    pub(crate) weights: Vec<f64>,
    pub(crate) scale: f64,
    /// Each row's number, in regression.
    pub(crate) targets: Vec<f64>,
    /// Each row's class, as its position in `classes` once the node is encoded.
    pub(crate) labels: Vec<u32>,
    classes: Vec<u32>,
    class_weights: Vec<f64>,
    /// For each class of the schema: its weight in parts, and its position in `classes`.
    tally: Vec<[f64; PARTS]>,
    label_of_class: Vec<u32>,
    weight: f64,
    whole_weights: bool,
    unit_weights: bool,
    mean: f64,
    value: f64,
    impurity: f64,
    is_pure: bool,
    /// What each row adds to a statistic other than class weights, lane after lane.
    shares: Vec<f64>,
    sums: Vec<f64>,
    lanes: Lanes,
    /// The rows as a statistic that is not a sum takes them.
    pub(crate) by_target: Vec<Row>,
}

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
        self.gather(members);
        match data.schema().class_count() {
            0 => self.summarise_numbers(numbers),
            classes => self.summarise_classes(classes),
        }
        self.sum_statistic(statistic);
        let sums = Sums::new(self.weight * self.scale, &self.sums);
        self.impurity = criterion.impurity(sums.at_node(&self.classes, self.mean, false));
        if !self.impurity.is_finite() {
            return Err(criterion.error(format!("a node's impurity is {}", self.impurity)));
        }
        if !numbers.is_empty() && !self.is_pure {
            let value = criterion.leaf_value(&mut (0..self.rows.len()).map(|at| self.row(at)));
            self.value = value.unwrap_or(self.mean);
        }
        Ok(())
    }

    fn gather(&mut self, members: &[Member]) {
        self.rows.resize(members.len(), 0);
        self.labels.resize(members.len(), 0);
        self.weights.resize(members.len(), 0.0);
        let (rows, labels, weights) =
            (&mut self.rows[..], &mut self.labels[..], &mut self.weights[..]);
        (self.whole_weights, self.unit_weights, self.weight) = vectorised! {
            let (mut whole, mut unit) = (true, true);
            for (((member, row), label), weight) in members.iter().zip(rows).zip(labels).zip(&mut *weights) {
                (*row, *label, *weight) = (member.row, member.class, member.weight);
                whole &= Grid::WHOLE.decode(Grid::WHOLE.encode(member.weight)) == member.weight;
                unit &= member.weight == 1.0;
            }
            (whole, unit, sum(weights, weights, |weight, _| weight))
        };
        self.whole_weights &= self.weight < Grid::WHOLE_LIMIT;
        self.scale = 1.0;
        if !PLAIN_WEIGHTS.contains(&self.weight) {
            self.scale = grid::power_of_two_below(self.weight.clamp(1e-300, 1e300)).recip();
            self.weights.iter_mut().for_each(|weight| *weight *= self.scale);
        }
    }

    fn summarise_classes(&mut self, count: usize) {
        self.tally.resize(count, [0.0; PARTS]);
        let tally = &mut self.tally[..];
        for (at, (&class, weight)) in self.labels.iter().zip(&self.weights).enumerate() {
            tally[class as usize][at % PARTS] += weight;
        }
        self.classes.clear();
        if count <= 8 * self.labels.len() {
            self.classes.resize(count, 0);
            let mut present = 0;
            for (class, parts) in tally.iter().enumerate() {
                self.classes[present] = class as u32;
                present +=
                    usize::from(parts.iter().fold(0, |bits, part| bits | part.to_bits()) != 0);
            }
            self.classes.truncate(present);
        } else {
            self.classes.extend(&self.labels);
            self.classes.sort_unstable();
            self.classes.dedup();
        }
        let mut take = |class: u32| std::mem::take(&mut tally[class as usize]).iter().sum::<f64>();
        self.class_weights.clear();
        self.class_weights.extend(self.classes.iter().map(|&class| take(class)));
        self.weight = self.class_weights.iter().sum::<f64>() / self.scale;
        self.is_pure = self.classes.len() == 1;
    }

    fn summarise_numbers(&mut self, numbers: &[f64]) {
        self.targets.clear();
        self.targets.extend(self.rows.iter().map(|&row| numbers[row as usize]));
        // Measured from one of the targets, a large offset costs no digits.
        let first = self.targets[0];
        self.is_pure = self.targets.iter().all(|&target| target == first);
        let excess = sum(&self.weights, &self.targets, |weight, target| weight * (target - first));
        self.mean = first + excess / (self.weight * self.scale);
        self.value = self.mean;
    }

    fn sum_statistic(&mut self, statistic: Statistic<'_>) {
        let count = self.rows.len();
        self.sums.clear();
        match statistic {
            Statistic::Classes => self.sums.extend(&self.class_weights),
            Statistic::Prefixes(statistic) => {
                let mut rows = std::mem::take(&mut self.by_target);
                rows.clear();
                rows.extend((0..count).map(|at| self.row(at)));
                self.labels.clear();
                self.labels.extend(0..count as u32);
                self.shares.resize(count * statistic.lanes(), 0.0);
                statistic.prefixes(&rows, &self.labels, &mut self.shares);
                self.sums.extend(&self.shares[(count - 1) * statistic.lanes()..]);
                self.by_target = rows;
            }
            Statistic::Rows(statistic) => {
                self.shares.resize(count * statistic.lanes(), 0.0);
                self.sums.resize(statistic.lanes(), 0.0);
                for at in 0..count {
                    self.sums.fill(0.0);
                    statistic.row(self.row(at), self.mean, &mut self.sums);
                    for (lane, &share) in self.sums.iter().enumerate() {
                        self.shares[lane * count + at] = share;
                    }
                }
                self.sum_shares();
            }
            _ => {
                self.shares.resize(2 * count, 0.0);
                let (firsts, seconds) = self.shares.split_at_mut(count);
                let rows = self.weights.iter().zip(&self.targets);
                for ((weight, target), (first, second)) in rows.zip(firsts.iter_mut().zip(seconds))
                {
                    *first = weight * (target - self.mean);
                    *second = *first * (target - self.mean);
                }
                self.sum_shares();
            }
        }
    }

    fn sum_shares(&mut self) {
        self.sums.clear();
        let lanes = self.shares.chunks_exact(self.rows.len());
        self.sums.extend(lanes.map(|lane| sum(lane, lane, |share, _| share)));
    }

    /// A row as a criterion sees it. Its class is the schema's until the node is encoded.
    #[inline]
    fn row(&self, at: usize) -> Row {
        let target = self.targets.get(at).copied().unwrap_or_else(|| f64::from(self.labels[at]));
        Row::new(self.rows[at] as usize, self.weights[at], target)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    pub fn weight(&self) -> f64 {
        self.weight
    }

    #[inline]
    pub fn impurity(&self) -> f64 {
        self.impurity
    }

    /// Whether all the targets are equal.
    #[inline]
    pub fn is_pure(&self) -> bool {
        self.is_pure
    }

    /// What the node predicts, in regression.
    #[inline]
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The classes present, in rising order, with their weights.
    #[inline]
    pub fn class_totals(&self) -> impl ExactSizeIterator<Item = (u32, f64)> {
        let unscale = self.scale.recip();
        self.classes
            .iter()
            .zip(&self.class_weights)
            .map(move |(&class, weight)| (class, weight * unscale))
    }

    #[inline]
    pub(crate) fn mean(&self) -> f64 {
        self.mean
    }

    #[inline]
    pub(crate) fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    /// The class that each label, and each lane of class weights, stands for.
    #[inline]
    pub(crate) fn lane_classes(&self) -> &[u32] {
        &self.classes
    }
}

/// Σ term(a, b), in a fixed order that a vector unit can follow.
#[inline(always)]
fn sum(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<PARTS>(), b.as_chunks::<PARTS>());
    let mut parts = [0.0; PARTS];
    for (a, b) in a.iter().zip(b) {
        for part in 0..PARTS {
            parts[part] += term(a[part], b[part]);
        }
    }
    let whole = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    a_rest.iter().zip(b_rest).fold(whole, |total, (&a, &b)| total + term(a, b))
}
