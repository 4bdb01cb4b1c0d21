//! From the winning split to its condition, and to the rows of each branch.

use std::sync::Arc;

use dt_core::criterion::TIE_MARGIN;
use dt_core::{Condition, Missing, Route, Side};

use crate::buffer::Buffer;
use crate::judge::Cut;
use crate::kernels::halve;
use crate::kernels::isa::vectorised;
use crate::kernels::partition::MOVES;
use crate::node::{Member, Node, NodeRows};
use crate::rules::Rules;
use crate::scan::{Kept, List, ScanKind, entry};
use crate::search::{Search, Workspace};
use crate::standings::{Shape, Winner};
use crate::table::RankedTable;

/// The branch of a row that goes down all of them.
const ALL: u32 = u32::MAX;
/// With more branches than this, sorting each child's lists afresh beats picking them out.
const MOST_FILTERED: usize = 8;
/// How far above the midpoint C4.5 lets a training value be, as a share of the neighbours' size.
const C45_MIDPOINT_SLACK: f64 = 1e-15;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// Each member's branch.
    branches: Buffer<u32>,
}

impl Search<'_> {
    /// Applies the best split of the node that was last searched in `work`, and takes its rows.
    /// `child` gets those of each branch, from the last to the first.
    pub fn divide(
        &self,
        node: &mut Node,
        winner: Winner,
        work: &mut Workspace,
        mut child: impl FnMut(usize, NodeRows),
    ) -> Condition {
        let condition = self.complete(node, winner, work);
        let (rows, branches) = (node.take_rows(), &work.division.branches);
        let is_shared = self.rules.is_fractional() && branches.contains(&ALL);
        if condition.branches() == 2 && !is_shared {
            self.halve(node, rows, work, child);
        } else {
            let children = share_out(&rows, &branches[..], condition.branches());
            children.into_iter().enumerate().rev().for_each(|(branch, rows)| child(branch, rows));
        }
        condition
    }

    /// The winner's condition. Leaves each member's branch in the workspace.
    pub(crate) fn complete(&self, node: &Node, winner: Winner, work: &mut Workspace) -> Condition {
        let (column, branches) = (winner.turn.column, work.division.branches.room(node.size()));
        let (table, rules, ranked) = (self.table, &self.rules, self.table.column(column));
        match winner.shape {
            Shape::Cut(cut) => {
                let missing = side_of_gaps(&self.rules, &cut);
                let gaps = match missing {
                    Missing::Left => 0,
                    Missing::Right => 1,
                    Missing::Both => ALL,
                };
                let threshold = match (work.chooser.scan_of_column(ranked), ranked.values()) {
                    (ScanKind::Histogram, Some(values)) => {
                        self.table.gather(column, node.members(), branches);
                        let above = cut_ranks(branches, cut.step as u32, ranked.distinct, gaps);
                        threshold(
                            table,
                            rules,
                            column,
                            values[cut.step],
                            values.get(above as usize).copied(),
                        )
                    }
                    _ => {
                        let list = work.scans.list(self.table, node, column);
                        let parts = [
                            (0..cut.step + 1, 0),
                            (cut.step + 1..list.steps().end, 1),
                            (list.gaps(), gaps),
                        ];
                        // Only the rows outside the longest part need to be looked up.
                        let longest = usize::from(parts[1].0.len() > parts[0].0.len()) as u32;
                        branches.fill(longest);
                        for (steps, branch) in parts.into_iter().filter(|part| part.1 != longest) {
                            list.entries[steps]
                                .iter()
                                .for_each(|&it| branches[entry::position(it)] = branch);
                        }
                        threshold_in(table, rules, node, column, list, cut.step)
                    }
                };
                Condition::Threshold { column, threshold, missing }
            }
            Shape::Subset { mut ranks, left, weights } => {
                self.table.gather(column, node.members(), branches);
                work.levels.renumber(&ranks, |place| u32::from(place >= left), branches);
                let others = match ranks.iter().position(|&rank| rank == ranked.distinct) {
                    Some(gap) if gap < left => Side::Left,
                    Some(_) => Side::Right,
                    None => heavier(weights),
                };
                let (lefts, rights) = ranks.split_at_mut(left);
                let levels = Box::from(if others == Side::Left { &*rights } else { &*lefts });
                Condition::Subset { column, levels, others }
            }
            Shape::Given { condition, .. } => {
                let values = work.values.room(node.size());
                self.table.gather_values(column, node.members(), branches, values);
                for (branch, &value) in branches.iter_mut().zip(&*values) {
                    *branch = if let Route::Branch(own) = condition.route(value) {
                        own as u32
                    } else {
                        ALL
                    };
                }
                condition
            }
        }
    }
}

/// Turns ranks into branches, and returns the lowest rank after `last`.
fn cut_ranks(ranks: &mut [u32], last: u32, gap: u32, branch_of_gaps: u32) -> u32 {
    vectorised! {
    let (mut above, last, gap, branch_of_gaps) = (gap, last, gap, branch_of_gaps);
    for rank in ranks {
        above = above.min(if *rank > last { *rank } else { gap });
        *rank = if *rank == gap { branch_of_gaps } else { u32::from(*rank > last) };
    }
    above
    }
}

/// Where a threshold sends gaps. If the node had none, they follow most of its weight.
pub(crate) fn side_of_gaps(rules: &Rules, cut: &Cut) -> Missing {
    cut.missing.unwrap_or(match heavier(cut.weights) {
        _ if rules.is_fractional() => Missing::Both,
        Side::Left => Missing::Left,
        Side::Right => Missing::Right,
    })
}

fn heavier([left, right, _]: [f64; 3]) -> Side {
    if left >= right * (1.0 - TIE_MARGIN) { Side::Left } else { Side::Right }
}

/// The threshold after a step of a column's list.
pub(crate) fn threshold_in(
    table: &RankedTable,
    rules: &Rules,
    node: &Node,
    column: usize,
    list: List<'_>,
    step: usize,
) -> f64 {
    let row = |step: usize| node.members()[entry::position(list.entries[step])].row;
    let value = |step: usize| table.values(column)[row(step) as usize];
    threshold(
        table,
        rules,
        column,
        value(step),
        (step + 1 < list.steps().end).then(|| value(step + 1)),
    )
}

/// The threshold between two neighbouring values. Without an upper one, only gaps go right.
fn threshold(
    table: &RankedTable,
    rules: &Rules,
    column: usize,
    lower: f64,
    upper: Option<f64>,
) -> f64 {
    let Some(upper) = upper else { return f64::INFINITY };
    let midpoint = lower.midpoint(upper);
    let midpoint = if (lower..upper).contains(&midpoint) { midpoint } else { lower };
    // Adding 0 turns −0 into 0, so that the two give the same model.
    if !rules.is_c45() {
        return midpoint + 0.0;
    }
    let size = lower.abs().max(upper.abs());
    let limit = if size.is_finite() { midpoint + C45_MIDPOINT_SLACK * size } else { midpoint };
    let value = table.value_up_to(column, limit.min(upper.next_down()));
    Some(in_either_width(value)).filter(|&wide| wide < upper).unwrap_or(value) + 0.0
}

/// A decimal such as 0.1 is one number in 32 bits and another in 64. Given either, this is the
/// greater, so that a row at the threshold goes left however it was stored.
fn in_either_width(value: f64) -> f64 {
    let narrow = value as f32;
    let (single, double) = (f64::from(narrow), narrow.to_string().parse().unwrap_or(value));
    // A whole number that 32 bits cannot hold is another number there, not another form.
    if value.fract() != 0.0 && (value == single || value == double) {
        single.max(double)
    } else {
        value
    }
}

impl Search<'_> {
    /// Divides rows in two. The larger child stays where its parent was, and the smaller moves out.
    #[inline]
    fn halve(
        &self,
        node: &Node,
        mut rows: NodeRows,
        work: &mut Workspace,
        mut child: impl FnMut(usize, NodeRows),
    ) {
        let branches = &mut work.division.branches;
        let (smaller, members) = halve::split_off(&mut rows.members, branches);
        let map = branches.room(branches.len().next_power_of_two().max(8));
        let kept =
            rows.kept.split_off(node, self.table, map, &members, (&work.chooser, work.in_parallel));
        let moved = NodeRows { members, common: None, kept, are_whole: rows.are_whole };
        if smaller == 1 {
            child(1, moved);
            child(0, rows);
        } else {
            child(1, rows);
            child(0, moved);
        }
    }
}

/// Divides rows among any branches. One that goes down all of them is weighted by each one's
/// share of the known weight.
fn share_out(rows: &NodeRows, branches: &[u32], count: usize) -> Vec<NodeRows> {
    let (mut own, mut common) = (vec![Vec::new(); count], Vec::new());
    for (&member, &branch) in rows.members.iter().zip(branches) {
        if branch == ALL { &mut common } else { &mut own[branch as usize] }.push(member);
    }
    let weight = |members: &Vec<Member>| members.iter().map(|member| member.weight).sum::<f64>();
    let (known, common): (f64, Arc<[Member]>) = (own.iter().map(weight).sum(), common.into());
    let child = |(members, number): (Vec<Member>, u32)| {
        let (share, mut kept) = (weight(&members) / known, Kept::default());
        if count <= MOST_FILTERED && rows.kept.lists() > 0 {
            let mut size = 0;
            let place = |(member, &branch): (&Member, &u32)| {
                let goes = branch == number || (branch == ALL && member.fraction(share).is_some());
                size += u32::from(goes);
                if goes { (size - 1) | MOVES } else { 0 }
            };
            let mut map: Vec<u32> = rows.members.iter().zip(branches).map(place).collect();
            map.resize(map.len().next_power_of_two(), 0);
            kept = rows.kept.filtered(&map, size as usize);
        }
        NodeRows {
            members,
            common: (!common.is_empty()).then(|| (Arc::clone(&common), share)),
            kept,
            are_whole: false,
        }
    };
    own.into_iter().zip(0..).map(child).collect()
}
