//! Several thresholds in one node, for as long as Fayyad and Irani's description-length rule
//! accepts another.

use std::ops::Range;

use dt_core::criterion::{Entropy, Sums};
use dt_core::{Condition, Missing, SplitCriterion};

use super::multiway::Branches;
use crate::context::Context;
use crate::scan::{Scan, entry};
use crate::search::Workspace;
use crate::standings::Turn;

const MOST_INTERVALS: usize = 8;

/// The steps between two cuts.
struct Part {
    steps: Range<usize>,
    /// Its best cut, if that is accepted: the first step on the right, and the gain to the node.
    cut: Option<(usize, f64)>,
}

/// Tells whether the column is not constant.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let (Workspace { scans, judge, .. }, column) = (&mut *work, turn.column());
    let list = scans.list(context.search.table, context.node, column);
    let scan = Scan::List(list);
    let Some(first) = judge.best_cut(context, turn, scan, f64::NEG_INFINITY) else {
        return !scan.is_constant();
    };
    let mut part = |steps: Range<usize>| {
        let cut = judge
            .best_cut_within(context, turn, scan, steps.clone(), f64::NEG_INFINITY, false)
            .map(|cut| (cut.spot.step as usize, cut.score));
        let entries = &list[steps.clone()];
        Part { cut: cut.filter(|&(right, _)| pays(context, entries, right - steps.start)), steps }
    };

    let mut parts =
        vec![Part { steps: 0..scan.known(), cut: Some((first.spot.step as usize, first.score)) }];
    while parts.len() < MOST_INTERVALS {
        let best = context.first_best(parts.iter().map(|part| Some(part.cut?.1)));
        let Some((index, (right, _))) = best.and_then(|it| Some((it, parts[it].cut?))) else {
            break;
        };
        let Range { start, end } = parts[index].steps;
        parts.splice(index..=index, [part(start..right), part(right..end)]);
    }

    let slots = context.node.layout.slots;
    let mut cells = vec![0; parts.len() * slots];
    for (part, cell) in parts.iter().zip(cells.chunks_exact_mut(slots)) {
        scan.add(context.node, part.steps.clone(), cell);
    }
    let row = |step: usize| context.node.members()[entry::position(list[step])].row;
    let value = |step: usize| *context.search.table.value(column, row(step));
    let threshold = |it: &Part| {
        context.search.threshold(column, value(it.steps.start - 1), value(it.steps.start))
    };
    let thresholds: Box<[f64]> = parts[1..].iter().map(threshold).collect();
    let condition = match *thresholds {
        [threshold] => Condition::Threshold { column, threshold, missing: Missing::Both },
        _ => Condition::Intervals { column, thresholds },
    };
    Branches::of_cells(context, &cells).enter(context, turn, condition, work);
    true
}

/// Whether the bits that a cut saves exceed those that it takes to describe.
fn pays(context: &Context<'_>, entries: &[u32], left: usize) -> bool {
    let [all, left, right] =
        [entries, &entries[..left], &entries[left..]].map(|entries| Classes::of(context, entries));
    let saved =
        all.weight * all.entropy - left.weight * left.entropy - right.weight * right.entropy;
    // log₂(3ᵏ − 2), written so that many classes do not overflow it.
    let outcomes = all.count * libm::log2(3.0) + libm::log2(1.0 - 2.0 * libm::pow(3.0, -all.count));
    let tables = all.count * all.entropy - left.count * left.entropy - right.count * right.entropy;
    saved > libm::log2((all.weight - 1.0).max(1.0)) + outcomes - tables
}

struct Classes {
    weight: f64,
    entropy: f64,
    count: f64,
}

impl Classes {
    fn of(context: &Context<'_>, entries: &[u32]) -> Self {
        let node = context.node;
        let mut weights = vec![0.0; node.lane_classes().len()];
        for member in entries.iter().map(|&it| &node.members()[entry::position(it)]) {
            weights[node.label(member)] += member.weight / node.scale;
        }
        let weight = weights.iter().sum();
        let count = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        Self { weight, entropy: Entropy::new().impurity(Sums::new(weight, &weights)), count }
    }
}
