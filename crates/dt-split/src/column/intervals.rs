//! Several thresholds in one node, for as long as Fayyad and Irani's description-length rule
//! accepts another.

use std::ops::Range;

use dt_core::criterion::{Entropy, Sums};
use dt_core::{Condition, Missing, SplitCriterion};

use super::context::{Context, Workspace};
use super::multiway::Branches;
use crate::best::Turn;
use crate::kernels::entry;
use crate::node::Node;
use crate::scan::Scan;

const MOST_INTERVALS: usize = 8;

/// The steps between two cuts.
struct Part {
    steps: Range<usize>,
    /// Its best cut, if that is accepted: the first step on the right, and the gain to the node.
    cut: Option<(usize, f64)>,
}

/// Tells whether the column is not constant.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let Workspace { scans, best, .. } = work;
    let (Context { goal, table, rules, .. }, column) = (context, turn.column());
    let (node, list) = (goal.node, scans.list(table, goal.node, column));
    let scan = Scan::List(list);
    let Some(first) = best.best_cut(goal, turn, scan, f64::NEG_INFINITY) else {
        return !scan.is_constant();
    };
    let mut part = |steps: Range<usize>| {
        let found = best.best_cut_within(goal, turn, scan, steps.clone(), f64::NEG_INFINITY);
        let (cut, entries) =
            (found.map(|it| (it.cut.step as usize, it.score)), &list[steps.clone()]);
        Part { cut: cut.filter(|&(right, _)| pays(node, entries, right - steps.start)), steps }
    };

    let cut = Some((first.cut.step as usize, first.score));
    let mut parts = vec![Part { steps: 0..scan.known(), cut }];
    while parts.len() < MOST_INTERVALS {
        let next = goal.first_best(parts.iter().map(|part| Some(part.cut?.1)));
        let Some((index, (right, _))) = next.and_then(|it| Some((it, parts[it].cut?))) else {
            break;
        };
        let Range { start, end } = parts[index].steps;
        parts.splice(index..=index, [part(start..right), part(right..end)]);
    }

    let slots = node.layout.slots;
    let mut cells = vec![0; parts.len() * slots];
    for (part, cell) in parts.iter().zip(cells.chunks_exact_mut(slots)) {
        scan.add(node, part.steps.clone(), cell);
    }
    let row = |step: usize| node.members()[entry::position(list[step])].row;
    let value = |step: usize| *table.value(column, row(step));
    let threshold = |step: usize| table.threshold(rules, column, value(step - 1), value(step));
    let thresholds: Box<[f64]> = parts[1..].iter().map(|it| threshold(it.steps.start)).collect();
    let condition = match *thresholds {
        [threshold] => Condition::Threshold { column, threshold, missing: Missing::Both },
        _ => Condition::Intervals { column, thresholds },
    };
    Branches::of_cells(goal, &cells).offer(goal, turn, condition, best);
    true
}

/// Whether the bits that a cut saves exceed those that it takes to describe.
fn pays(node: &Node, entries: &[u32], left: usize) -> bool {
    let [all, left, right] =
        [entries, &entries[..left], &entries[left..]].map(|entries| Classes::of(node, entries));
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
    fn of(node: &Node, entries: &[u32]) -> Self {
        let mut weights = vec![0.0; node.classes.len()];
        for member in entries.iter().map(|&it| &node.members()[entry::position(it)]) {
            weights[node.label(member)] += member.weight / node.scale;
        }
        let weight = weights.iter().sum();
        let count = weights.iter().filter(|&&weight| weight > 0.0).count() as f64;
        Self { weight, entropy: Entropy::new().impurity(Sums::new(weight, &weights)), count }
    }
}
