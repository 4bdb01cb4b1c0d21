//! Two subsets of the categories, as in CART. The missing values are one more category.

use dt_core::{Condition, Missing, Route, Side};

use super::context::{Context, Workspace};
use super::{chance, medians, principal};
use crate::best::{Candidate, Scoring, Shape, Turn};
use crate::kernels::{add, subtract};
use crate::node::Form;
use crate::rules::ScanKind;
use crate::scan::{Histogram, Scan};

/// With more than two classes or one target, no order is sure to hold the best subset, so up to
/// this many categories all of them are tried.
const MOST_TRIED: usize = 12;

/// The best cut of the workspace's order, with the first place on its right.
type Found = Option<(Candidate, u32)>;

/// Tells whether the column counts as searched. One that is not worth its charge does not, and
/// makes way for another.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let (Context { goal, table, rules, plan, .. }, column) = (context, turn.column());
    if !work.categories.find(table, goal.node, column) {
        return false;
    }
    let is_charged =
        chance::is_charged(rules.level_charge, rules.random, table.column(column).categories());
    // Where it matters whether a column counts, that must not depend on the columns before it.
    let is_independent = is_charged && plan.drawn < 1.0;
    let to_beat = if is_independent { f64::NEG_INFINITY } else { work.best.score(goal) };
    let Some((mut found, first)) = best_subset(context, turn, to_beat, work) else {
        return !is_charged;
    };
    let (present, mut score) = (&work.categories.present, found.score);
    let goes_left = |category: usize| work.order.places[category] < first;
    if is_charged {
        let of_member = &work.categories.of_member;
        let share = chance::share(goal, rules.level_charge, of_member, present.len(), goes_left);
        if share >= 1.0 {
            return false;
        }
        score -= share * score.abs();
    }
    work.best.offer_split(goal, turn, score, || {
        if present.last() == Some(&table.column(column).distinct) {
            let is_left = goes_left(present.len() - 1);
            found.cut.missing = Some(if is_left { Missing::Left } else { Missing::Right });
        }
        // The missing values go with the categories that are not listed.
        let are_left = found.missing(false) == Missing::Left;
        let others = if are_left { Side::Left } else { Side::Right };
        let listed = (0..present.len()).filter(|&category| goes_left(category) != are_left);
        let levels = listed.map(|category| present[category]).collect();
        Shape::Given(Condition::Subset { column, levels, others }, found.weights.into())
    });
    true
}

/// Orders the categories, and cuts that order.
fn best_subset(context: &Context<'_>, turn: Turn, to_beat: f64, work: &mut Workspace) -> Found {
    let Context { goal, rules, plan, .. } = context;
    let (node, classes, criterion) = (goal.node, goal.objective.classes, goal.objective.criterion);
    let (of_member, count) = (&work.categories.of_member[..], work.categories.present.len());
    let is_by_prefixes = matches!(goal.scoring, Scoring::Prefixes(_));
    let has_counts =
        classes == 2 && node.layout.form == Form::TwoClasses && node.has_unit_weights();
    if let Some(given) = context.given {
        let missing = context.table.column(turn.column()).distinct;
        let value = |&rank: &u32| if rank == missing { f64::NAN } else { rank.into() };
        let side = |rank| u32::from(given.route(value(rank)) != Route::Branch(0));
        work.order.places = work.categories.present.iter().map(side).collect();
    } else if rules.random {
        work.order.draw(context.random(turn.column()), count);
    } else if has_counts && !plan.counts_rows && plan.scan_of(count as u32) == ScanKind::Histogram {
        return by_counts(context, turn, to_beat, work);
    } else if classes <= 2 && criterion.joint().is_none() {
        work.order.by_mean(node, of_member, count);
    } else if count > MOST_TRIED || is_by_prefixes {
        work.order.by(principal::projections(node, criterion.joint(), of_member, count));
    } else {
        return try_all(context, turn, to_beat, work);
    }

    let mut cut_order = |places: &[u32]| {
        let keys = work.scans.keys.room(of_member.len()).iter_mut().zip(of_member);
        keys.for_each(|(key, &category)| *key = places[category as usize]);
        let scan = work.scans.by_keys(node, plan, count as u32);
        let found = work.best.best_cut(goal, turn, scan, to_beat)?;
        Some((found, plan.key_of(found.cut.mark, &work.scans.keys, count as u32)))
    };
    let found = cut_order(&work.order.places);
    let is_free = !rules.random && context.given.is_none();
    if is_by_prefixes && criterion.predicts_medians() && count > 2 && is_free {
        let by_mean = work.order.places.clone();
        work.order.by(medians::leanings(&node.by_target, of_member, count));
        let by_median = cut_order(&work.order.places);
        let scores = [found, by_median].map(|it| Some(it?.0.score));
        if goal.first_best(scores.into_iter()) == Some(1) {
            return by_median;
        }
        work.order.places = by_mean;
    }
    found
}

/// Exact counts of two classes tell the order and can be put in it, which saves two passes over the
/// rows.
fn by_counts(context: &Context<'_>, turn: Turn, to_beat: f64, work: &mut Workspace) -> Found {
    let Workspace { categories, scans, order, ordered_cells, best, .. } = work;
    let (node, count) = (context.goal.node, categories.present.len());
    let histogram = scans.histogram.fill(node, &categories.of_member, count as u32, false);
    let (cells, ordered) =
        (histogram.cells(0..count).as_chunks().0, ordered_cells.zeros(count + 1));
    order.by(cells.iter().map(|&[all, second]| (all - second) as f64 / all as f64));
    cells.iter().zip(&order.places).for_each(|(&cell, &place)| ordered[place as usize] = cell);
    let scan = Scan::Histogram(Histogram::new(ordered.as_flattened(), node, 0, count as u32, &[]));
    best.best_cut(&context.goal, turn, scan, to_beat).map(|found| (found, found.cut.step))
}

/// Tries every subset without the last category, in an order in which each differs from the last by
/// one category.
fn try_all(context: &Context<'_>, turn: Turn, to_beat: f64, work: &mut Workspace) -> Found {
    let Workspace { categories, scans, order, best, .. } = work;
    let (goal, count, counts_rows) =
        (&context.goal, categories.present.len(), context.plan.counts_rows);
    let histogram =
        scans.histogram.fill(goal.node, &categories.of_member, count as u32, counts_rows);
    let (scan, gray_code, mut rows) = (Scan::Histogram(histogram), |it: usize| it ^ it >> 1, 0);
    let found = best.best_of(goal, (turn, to_beat), (1 << (count - 1)) - 1, |step, left| {
        let at = (step + 1).trailing_zeros() as usize;
        let own = if counts_rows { scan.rows_before(at + 1) - scan.rows_before(at) } else { 0 };
        let joins = gray_code(step + 1) >> at & 1 == 1;
        (if joins { add } else { subtract })(left, histogram.cells(at..at + 1));
        rows = if joins { rows + own } else { rows - own };
        rows
    })?;
    let code = gray_code(found.cut.step as usize + 1);
    order.places.clear();
    order.places.extend((0..count).map(|category| u32::from(code >> category & 1 == 0)));
    Some((found, 1))
}
