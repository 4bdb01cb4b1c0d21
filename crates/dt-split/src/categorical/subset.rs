//! Two subsets of the levels, as in CART. Missing is one more level.
//!
//! Mostly the levels are put in an order, and that is cut as a numeric column would be.

use super::{chance, is_charged, medians, principal};
use crate::finding::Shape;
use crate::keys::Keys;
use crate::search::{Context, Workspace};
use crate::threshold;

/// With more than two classes no order is sure to hold the best subset, so up to this many
/// levels all of them are tried.
const MOST_LEVELS_TRIED: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For each level present: its weight, and the weighted sum of what it is ordered by.
    totals: Vec<[f64; 2]>,
    /// What each level is ordered by, and the level.
    order: Vec<(f64, u32)>,
    /// Each level's key in the order that is cut.
    places: Vec<u32>,
    steps: Vec<i64>,
}

pub(super) fn search(
    at: &Context<'_>,
    column: usize,
    work: &mut Workspace,
) -> Option<(f64, Shape)> {
    let Workspace { keys, scan, levels, threshold: shared, standings, .. } = work;
    let (present, scratch) = (&levels.present, &mut levels.subset);
    let classes = at.table.data().schema().class_count();
    // Whether a column is worth its charge must not depend on the columns before it.
    let floor = if is_charged(at, column) { f64::NEG_INFINITY } else { standings.floor };
    let of_medians = !at.is_sum && at.criterion.predicts_medians() && !at.rules.random;
    let levels = if of_medians || is_charged(at, column) { keys.keys.to_vec() } else { Vec::new() };

    let cut = if classes > 2 && present.len() <= MOST_LEVELS_TRIED && !at.rules.random {
        threshold::fill(at, keys, &mut shared.cells);
        scratch.step_through_subsets(&shared.cells, present.len(), at.node.lanes().slots);
        scan.begin(at, None, floor);
        scan.feed(at, &scratch.steps, |step| step as u32);
        let mut cut = scan.finish()?;
        let subset = gray_code(cut.key as usize + 1);
        scratch.places.clear();
        scratch.places.extend((0..present.len()).map(|level| u32::from(subset >> level & 1 == 0)));
        cut.key = 0;
        cut
    } else {
        let highest = match classes {
            _ if at.rules.random => scratch.draw(at, column, present.len()),
            0..=2 => scratch.order_by_mean(at, keys),
            _ => scratch.order_by(principal::projections(at.node, &keys.keys, present.len())),
        };
        keys.rekey(highest, |level| scratch.places[level as usize]);
        let mut cut = threshold::best_cut(at, keys, floor, scan, shared);
        if of_medians && present.len() > 2 {
            let by_mean = scratch.places.clone();
            scratch.order_by(medians::leanings(&at.node.by_target, &levels, present.len()));
            keys.keys.copy_from_slice(&levels);
            keys.rekey(highest, |level| scratch.places[level as usize]);
            match threshold::best_cut(at, keys, floor, scan, shared) {
                Some(other) if cut.is_none_or(|cut| other.score > cut.score + at.margin) => {
                    cut = Some(other);
                }
                _ => scratch.places = by_mean,
            }
        }
        cut?
    };

    let mut charge = 0.0;
    if is_charged(at, column) {
        let goes_left = |row: usize| scratch.places[levels[row] as usize] <= cut.key;
        let share = Some(chance::share(at, present.len(), goes_left)).filter(|&it| it < 1.0)?;
        charge = share * cut.score.abs();
    }

    let side = |left: bool| {
        let levels = present.iter().zip(&scratch.places);
        levels.filter(move |&(_, &place)| (place <= cut.key) == left).map(|(&key, _)| key)
    };
    let mut keys = Vec::with_capacity(present.len());
    keys.extend(side(true));
    let left = keys.len();
    keys.extend(side(false));
    Some((cut.score - charge, Shape::Subset { keys, left, weights: cut.weights }))
}

/// The `step`th subset of a sequence in which each differs from the last by one level.
fn gray_code(step: usize) -> usize {
    step ^ step >> 1
}

impl Scratch {
    /// Writes the cells that lead the scan through every subset without the last level.
    fn step_through_subsets(&mut self, cells: &[i64], levels: usize, slots: usize) {
        self.steps.clear();
        for step in 1..1usize << (levels - 1) {
            let level = step.trailing_zeros() as usize;
            let sign = if gray_code(step) >> level & 1 == 1 { 1 } else { -1 };
            self.steps.extend(cells[level * slots..][..slots].iter().map(|sum| sign * sum));
        }
    }

    /// Places each level at 0 or 1 at random, with some at each.
    fn draw(&mut self, at: &Context<'_>, column: usize, levels: usize) -> u32 {
        let mut random = at.random(column);
        self.places.clear();
        while !(self.places.contains(&0) && self.places.contains(&1)) {
            self.places.clear();
            self.places.extend((0..levels).map(|_| random.below(2) as u32));
        }
        1
    }

    /// Orders the levels by their mean target, or by their share of the first class.
    fn order_by_mean(&mut self, at: &Context<'_>, keys: &Keys) -> u32 {
        let node = at.node;
        let mut totals = std::mem::take(&mut self.totals);
        totals.clear();
        totals.resize(keys.span(), [0.0; 2]);
        let mut add = |(&level, &weight): (&u32, &f64), value: f64| {
            let [weights, sum] = totals[level as usize];
            totals[level as usize] = [weights + weight, sum + weight * value];
        };
        let rows = keys.keys.iter().zip(node.weights.iter());
        match node.targets.first() {
            Some(first) => {
                rows.zip(node.targets.iter()).for_each(|(row, target)| add(row, target - first))
            }
            None => rows
                .zip(node.labels.iter())
                .for_each(|(row, &label)| add(row, f64::from(label == 0))),
        }
        let highest = self.order_by(totals.iter().map(|[weight, sum]| sum / weight));
        self.totals = totals;
        highest
    }

    /// Places the levels in rising order of their measure, and returns the highest place.
    /// Measures that differ only by rounding are equal, and keep the order of their levels.
    fn order_by(&mut self, measures: impl IntoIterator<Item = f64>) -> u32 {
        self.order.clear();
        self.order.extend(measures.into_iter().zip(0..));
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let size = self.order[0].0.abs().max(self.order[self.order.len() - 1].0.abs());
        for equal in self.order.chunk_by_mut(|a, b| b.0 - a.0 <= 16.0 * f64::EPSILON * size) {
            equal.sort_unstable_by_key(|entry| entry.1);
        }
        self.places.resize(self.order.len(), 0);
        self.order
            .iter()
            .zip(0..)
            .for_each(|(&(_, level), place)| self.places[level as usize] = place);
        self.order.len() as u32 - 1
    }
}
