//! From the winning split to its condition, and to the rows of each branch.

use dt_core::criterion::TIE_MARGIN;
use dt_core::{Condition, Missing, Side};

use crate::finding::{Shape, Winner};
use crate::kernels::isa::Isa;
use crate::kernels::partition::{Parted, Right, by_keys};
use crate::keys::{GAP, Keys};
use crate::neighbours::Neighbours;
use crate::node::{Member, Node};
use crate::search::{Search, Workspace};

/// The branch of a row that goes down all of them.
pub const ALL_BRANCHES: u32 = u32::MAX;

/// A split that has been applied to a node's members.
#[derive(Debug)]
#[doc(hidden)]
pub struct Division {
    pub condition: Condition,
    /// If present, the condition still lacks its [threshold](Search::threshold).
    pub neighbours: Option<Neighbours>,
    /// If present, the members were rearranged, and this many at the front go left. Otherwise
    /// [`Workspace::branches`] tells where each goes.
    pub left: Option<usize>,
}

impl Search<'_> {
    /// Applies a node's best split to the `members` that it was loaded from.
    pub fn divide(
        &self,
        node: &Node,
        winner: Winner,
        members: &mut [Member],
        work: &mut Workspace,
    ) -> Division {
        let column = winner.column;
        let Workspace { keys, branches, levels: scratch, spare_members, .. } = work;
        let (branches, spare) = (branches.room(members.len()), spare_members.room(members.len()));
        if !matches!(winner.shape, Shape::Threshold(cut, _) if cut.missing != Some(Missing::Both)) {
            keys.gather(self.table, column, &node.rows);
        }
        let mut part = |keys: &[u32], right| by_keys(Isa::chosen(), members, keys, right, spare);
        let (mut neighbours, mut left) = (None, None);
        let condition = match winner.shape {
            Shape::Threshold(cut, drawn) => {
                let first = cut.key + 1;
                let nearest = if cut.missing == Some(Missing::Both) {
                    assign(branches, keys, ALL_BRANCHES, |key| u32::from(key > cut.key));
                    nearest_to(first, keys, node)
                } else {
                    // The rank of a gap is above all others.
                    let gaps_left = cut.missing == Some(Missing::Left);
                    let end = if gaps_left { self.table.column(column).distinct } else { GAP };
                    self.table.gather(column, &node.rows, branches);
                    let parted = part(branches, Right { first, span: end - first });
                    left = Some(parted.left);
                    parted.nearest
                };
                neighbours = drawn.is_none().then_some(Neighbours { column, first, nearest });
                let missing = cut.missing.unwrap_or(match heavier(cut.weights) {
                    _ if self.rules.is_fractional() => Missing::Both,
                    Side::Left => Missing::Left,
                    Side::Right => Missing::Right,
                });
                Condition::Threshold { column, threshold: drawn.unwrap_or(f64::NAN), missing }
            }
            Shape::Subset { keys: mut present, left: count, weights } => {
                let (lefts, rights) = present.split_at_mut(count);
                let others = match (lefts.contains(&GAP), rights.contains(&GAP)) {
                    (true, _) => Side::Left,
                    (_, true) => Side::Right,
                    _ => heavier(weights),
                };
                let (listed, other) = if others == Side::Left { (rights, 0) } else { (lefts, 1) };
                listed.sort_unstable();
                let levels = Box::from(&*listed);
                let assign =
                    |table: &[u32]| assign(branches, keys, other, |key| table[key as usize]);
                scratch.with_table(&present, |at| u32::from(at >= count), assign);
                left = Some(part(branches, Right { first: 1, span: 1 }).left);
                Condition::Subset { column, levels, others }
            }
            Shape::Multiway { keys: levels, .. } => {
                let assign =
                    |table: &[u32]| assign(branches, keys, ALL_BRANCHES, |key| table[key as usize]);
                scratch.with_table(&levels, |at| at as u32, assign);
                Condition::Multiway { column, levels: levels.into() }
            }
            Shape::Intervals { keys: ends, .. } => {
                let branch_of = |key| ends.partition_point(|&end| key > end) as u32;
                assign(branches, keys, ALL_BRANCHES, branch_of);
                let threshold = |first| {
                    self.threshold(Neighbours {
                        column,
                        first,
                        nearest: nearest_to(first, keys, node),
                    })
                };
                let thresholds: Box<[f64]> = ends.iter().map(|end| threshold(end + 1)).collect();
                match *thresholds {
                    [threshold] => {
                        Condition::Threshold { column, threshold, missing: Missing::Both }
                    }
                    _ => Condition::Intervals { column, thresholds },
                }
            }
        };
        Division { condition, neighbours, left }
    }

    /// A division's condition, with its threshold.
    pub fn complete(&self, division: Division) -> Condition {
        match (division.condition, division.neighbours) {
            (Condition::Threshold { column, missing, .. }, Some(neighbours)) => {
                Condition::Threshold { column, threshold: self.threshold(neighbours), missing }
            }
            (condition, _) => condition,
        }
    }
}

fn assign(branches: &mut [u32], keys: &Keys, gap: u32, branch_of: impl Fn(u32) -> u32) {
    for (branch, &key) in branches.iter_mut().zip(keys.keys.iter()) {
        *branch = if key == GAP { gap } else { branch_of(key) };
    }
}

fn nearest_to(first: u32, keys: &Keys, node: &Node) -> [u64; 2] {
    let mut parted = Parted::EMPTY;
    for (key, &row) in keys.keys.iter().zip(node.rows.iter()) {
        parted.see(key.wrapping_sub(first), row);
    }
    parted.nearest
}

fn heavier([left, right, _]: [f64; 3]) -> Side {
    if left >= right * (1.0 - TIE_MARGIN) { Side::Left } else { Side::Right }
}
