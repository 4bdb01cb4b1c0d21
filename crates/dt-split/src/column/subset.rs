//! Two subsets of the levels, as in CART. Missing is one more level.
//!
//! Mostly the levels are put in an order, and that is cut as a numeric column would be.

use dt_core::{Condition, Missing, Side};

use super::{Levels, chance, medians, principal};
use crate::buffer::Buffer;
use crate::context::{Context, Scoring};
use crate::judge::{Cut, Judge};
use crate::kernels::read_ahead;
use crate::node::{Form, Pair, add, subtract};
use crate::scan::{self, Histogram, Scan, ScanKind};
use crate::search::Workspace;
use crate::standings::{Shape, Turn};

/// With more than two classes or one target, no order is sure to hold the best subset, so up to this many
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
    cells: Buffer<Pair>,
}

/// Tells whether the column counts as searched. One that is not worth its charge does not, and
/// makes way for another.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let Workspace { levels, scans, judge, standings, .. } = work;
    if !levels.find(context, turn.column()) {
        return false;
    }
    let is_charged = chance::applies(context, turn.column());
    // Where it matters whether a column counts, that must not depend on the columns before it.
    let to_beat = if is_charged && context.search.drawn < 1.0 {
        f64::NEG_INFINITY
    } else {
        standings.to_beat()
    };
    let Some((mut cut, first)) = levels.best_subset(context, turn, to_beat, scans, judge) else {
        return !is_charged;
    };
    let Levels { present, of_member, subsets: Scratch { places, .. }, .. } = levels;
    let goes_left = |level: usize| places[level] < first;
    let (column, mut score) = (turn.column(), cut.score);
    if is_charged {
        let share = chance::share(context, of_member, present.len(), goes_left);
        if share >= 1.0 {
            return false;
        }
        score -= share * score.abs();
    }
    standings.enter(context, turn, score, 0.0, || {
        if present.last() == Some(&context.search.table.column(column).distinct) {
            let is_left = goes_left(present.len() - 1);
            cut.spot.missing = Some(if is_left { Missing::Left } else { Missing::Right });
        }
        // The gaps go with the levels that are not listed.
        let are_left = cut.side_of_gaps(&context.search.rules) == Missing::Left;
        let others = if are_left { Side::Left } else { Side::Right };
        let listed = (0..present.len()).filter(|&level| goes_left(level) != are_left);
        let levels = listed.map(|level| present[level]).collect();
        Shape::Given(Condition::Subset { column, levels, others }, cut.weights.into())
    });
    true
}

impl Levels {
    /// Places the levels, and returns the best cut with the first place on its right.
    fn best_subset(
        &mut self,
        context: &Context<'_>,
        turn: Turn,
        to_beat: f64,
        scans: &mut scan::Scratch,
        judge: &mut Judge,
    ) -> Option<(Cut, u32)> {
        let (node, levels, count) = (context.node, &self.of_member[..], self.present.len());
        let scratch = &mut self.subsets;
        if context.search.rules.random {
            scratch.draw(context, turn.column(), count);
        } else if context.search.classes == 2
            && node.has_unit_weights()
            && context.chooser.scan_of(count as u32) == ScanKind::Histogram
            && node.layout.form == Form::TwoClasses
        {
            // The cells are exact counts, so they tell the order, and can be put in it.
            std::mem::swap(&mut scans.keys, &mut self.of_member);
            let cells = scans.summed(context, count as u32).cells(0..count).as_chunks().0;
            scratch.order_by(cells.iter().map(|&[all, second]| (all - second) as f64 / all as f64));
            let ordered = scratch.cells.zeros(count + 1);
            cells
                .iter()
                .zip(&scratch.places)
                .for_each(|(&cell, &place)| ordered[place as usize] = cell);
            std::mem::swap(&mut scans.keys, &mut self.of_member);
            let scan =
                Scan::Histogram(Histogram::new(ordered.as_flattened(), node, 0, count as u32, &[]));
            return judge.best_cut(context, turn, scan, to_beat).map(|cut| (cut, cut.spot.step));
        } else if context.search.classes <= 2 && context.search.criterion.joint().is_none() {
            scratch.order_by_mean(context, levels, count);
        } else if count > MOST_LEVELS_TRIED || matches!(context.scoring, Scoring::Prefixes(_)) {
            scratch.order_by(principal::projections(context, levels, count));
        } else {
            scans.keys.room(levels.len()).copy_from_slice(levels);
            let histogram = scans.summed(context, count as u32);
            return scratch.try_all(context, (turn, to_beat), histogram, judge);
        }

        let mut cut_order = |places: &[u32]| {
            let keys = scans.keys.room(levels.len()).iter_mut().zip(levels);
            keys.for_each(|(key, &level)| *key = places[level as usize]);
            let cut =
                judge.best_cut(context, turn, scans.by_keys(context, count as u32), to_beat)?;
            Some((cut, context.chooser.key_of(cut.spot.mark, &scans.keys, count as u32)))
        };
        let best = cut_order(&scratch.places);
        let of_medians = matches!(context.scoring, Scoring::Prefixes(_))
            && context.search.criterion.predicts_medians();
        if of_medians && count > 2 && !context.search.rules.random {
            let by_mean = scratch.places.clone();
            scratch.order_by(medians::leanings(&node.by_target, levels, count));
            let by_median = cut_order(&scratch.places);
            let scores = [best, by_median].map(|it| it.map(|(cut, _)| cut.score));
            if context.first_best(scores.into_iter()) == Some(1) {
                return by_median;
            }
            scratch.places = by_mean;
        }
        best
    }
}

/// The `step`th subset of a sequence in which each differs from the last by one level.
fn gray_code(step: usize) -> usize {
    step ^ step >> 1
}

impl Scratch {
    /// Tries every subset without the last level, given the histogram of the levels.
    fn try_all(
        &mut self,
        context: &Context<'_>,
        rival: (Turn, f64),
        histogram: Histogram<'_>,
        judge: &mut Judge,
    ) -> Option<(Cut, u32)> {
        let scan = Scan::Histogram(histogram);
        let (levels, mut rows) = (scan.known(), 0);
        let cut = judge.best_of(context, rival, (1 << (levels - 1)) - 1, |step, left| {
            let level = (step + 1).trailing_zeros() as usize;
            let is_counted = context.chooser.least_rows > 0;
            let own =
                if is_counted { scan.rows_before(level + 1) - scan.rows_before(level) } else { 0 };
            let joins = gray_code(step + 1) >> level & 1 == 1;
            (if joins { add } else { subtract })(left, histogram.cells(level..level + 1));
            rows = if joins { rows + own } else { rows - own };
            rows
        })?;
        let code = gray_code(cut.spot.step as usize + 1);
        self.places.clear();
        self.places.extend((0..levels).map(|level| u32::from(code >> level & 1 == 0)));
        Some((cut, 1))
    }

    /// Places each level at 0 or 1 at random, with some at each.
    fn draw(&mut self, context: &Context<'_>, column: usize, levels: usize) {
        let mut random = context.random(column);
        self.places.clear();
        while !(self.places.contains(&0) && self.places.contains(&1)) {
            self.places.clear();
            self.places.extend((0..levels).map(|_| random.below(2) as u32));
        }
    }

    /// Orders the levels by their mean target, or by their share of the first class.
    fn order_by_mean(&mut self, context: &Context<'_>, levels: &[u32], count: usize) {
        let (node, mut totals) = (context.node, std::mem::take(&mut self.totals));
        totals.clear();
        totals.resize(count, [0.0; 2]);
        let mut add = |level: u32, weight: f64, value: f64| {
            let [weights, sum] = totals[level as usize];
            totals[level as usize] = [weights + weight, sum + weight * value];
        };
        let (mut targets, first) =
            (node.targets.iter(), node.targets.first().copied().unwrap_or(0.0));
        read_ahead::<4, _, _, _>(
            (levels, node.members()),
            |&level, _| level,
            |level, member| {
                add(
                    level,
                    member.weight,
                    targets.next().map_or(f64::from(member.class == 0), |target| target - first),
                );
            },
        );
        self.order_by(totals.iter().map(|[weight, sum]| sum / weight));
        self.totals = totals;
    }

    /// Places the levels in rising order of their measure.
    /// Measures that differ only by rounding are equal, and keep the order of their levels.
    fn order_by(&mut self, measures: impl IntoIterator<Item = f64>) {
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
    }
}
