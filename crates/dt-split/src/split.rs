//! From the winning column's keys back to a condition on its values.

use dt_core::criterion::TIE_MARGIN;
use dt_core::{Condition, Missing, Side};

use crate::finding::{Finding, Shape};
use crate::kernels::isa::vectorised;
use crate::keys::{GAP, Keys};
use crate::search::{Context, Workspace};

/// The branch of a row that goes down all of them.
pub const ALL_BRANCHES: u32 = u32::MAX;

/// How far above the midpoint C4.5 lets a training value be, as a share of the neighbours' size.
const C45_MIDPOINT_SLACK: f64 = 1e-15;

/// The best split of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    condition: Condition,
    score: f64,
    gain: f64,
}

impl Split {
    /// The test.
    pub fn condition(&self) -> &Condition {
        &self.condition
    }

    /// The test, without the rest.
    pub fn into_condition(self) -> Condition {
        self.condition
    }

    /// The score that the criterion chose it by, such as a gain ratio.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The split's own score: for the built-in criteria, the decrease in impurity.
    pub fn gain(&self) -> f64 {
        self.gain
    }
}

/// Makes the winner's condition, and notes each row's branch in the workspace.
pub(crate) fn resolve(
    at: &Context<'_>,
    winner: Finding,
    score: f64,
    work: &mut Workspace,
) -> Split {
    let Workspace { keys, branches, levels: scratch, .. } = work;
    let column = winner.column;
    keys.gather(at.table, column, &at.node.rows);
    branches.resize(keys.keys.len(), 0);
    let condition = match winner.shape {
        Shape::Threshold(cut, drawn) => {
            let missing = cut.missing.unwrap_or(match heavier(cut.weights) {
                _ if at.rules.is_fractional() => Missing::Both,
                Side::Left => Missing::Left,
                Side::Right => Missing::Right,
            });
            let gap = match missing {
                Missing::Left => 0,
                Missing::Right => 1,
                Missing::Both => ALL_BRANCHES,
            };
            vectorised!(assign(branches, keys, gap, |key| u32::from(key > cut.key)));
            let threshold = drawn.unwrap_or_else(|| threshold(at, column, keys, cut.key));
            Condition::Threshold { column, threshold, missing }
        }
        Shape::Subset { keys: mut present, left, weights } => {
            let (lefts, rights) = present.split_at_mut(left);
            let others = match (lefts.contains(&GAP), rights.contains(&GAP)) {
                (true, _) => Side::Left,
                (_, true) => Side::Right,
                _ => heavier(weights),
            };
            let (listed, other) = if others == Side::Left { (rights, 0) } else { (lefts, 1) };
            listed.sort_unstable();
            let levels = Box::from(&*listed);
            let branch = |at: usize| u32::from(at >= left);
            scratch.with_table(&present, branch, |table| {
                assign(branches, keys, other, |key| table[key as usize])
            });
            Condition::Subset { column, levels, others }
        }
        Shape::Multiway { keys: levels, .. } => {
            let assign =
                |table: &[u32]| assign(branches, keys, ALL_BRANCHES, |key| table[key as usize]);
            scratch.with_table(&levels, |at| at as u32, assign);
            Condition::Multiway { column, levels: levels.into() }
        }
        Shape::Intervals { keys: ends, .. } => {
            assign(branches, keys, ALL_BRANCHES, |key| {
                ends.partition_point(|&end| key > end) as u32
            });
            let thresholds: Box<[f64]> =
                ends.iter().map(|&end| threshold(at, column, keys, end)).collect();
            match *thresholds {
                [threshold] => Condition::Threshold { column, threshold, missing: Missing::Both },
                _ => Condition::Intervals { column, thresholds },
            }
        }
    };
    Split { condition, score, gain: winner.gain }
}

#[inline(always)]
fn assign(branches: &mut [u32], keys: &Keys, gap: u32, branch_of: impl Fn(u32) -> u32) {
    for (branch, &key) in branches.iter_mut().zip(&keys.keys) {
        *branch = if key == GAP { gap } else { branch_of(key) };
    }
}

fn heavier([left, right, _]: [f64; 3]) -> Side {
    if left >= right * (1.0 - TIE_MARGIN) { Side::Left } else { Side::Right }
}

/// The threshold between the node's values up to the key `last` and those above it.
fn threshold(at: &Context<'_>, column: usize, keys: &Keys, last: u32) -> f64 {
    if last >= keys.high {
        return f64::INFINITY;
    }
    let neighbours = vectorised! {
        let (mut lower, mut upper) = (0, GAP);
        for &key in &keys.keys {
            lower = lower.max(if key <= last { key } else { 0 });
            upper = upper.min(if key <= last { GAP } else { key });
        }
        [lower, upper]
    };
    let [lower, upper] = neighbours.map(|wanted| {
        let position = keys.keys.iter().position(|&key| key == wanted).unwrap_or(0);
        at.table.values(column)[at.node.rows[position] as usize]
    });
    let midpoint = lower.midpoint(upper);
    let midpoint = if (lower..upper).contains(&midpoint) { midpoint } else { lower };
    // Adding 0 turns −0 into 0, so that the two give the same model.
    if !at.rules.is_c45() {
        return midpoint + 0.0;
    }
    let size = lower.abs().max(upper.abs());
    let limit = if size.is_finite() { midpoint + C45_MIDPOINT_SLACK * size } else { midpoint };
    at.table.floor(column, limit.min(upper.next_down())).1 + 0.0
}
