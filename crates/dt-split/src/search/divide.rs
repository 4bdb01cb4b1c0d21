//! From the winning split to its condition, and to the rows of each branch.

use std::ops::Deref;
use std::sync::Arc;

use dt_core::{Condition, Missing, Route};

use super::tree::Search;
use crate::best::{Cut, Shape, Winner};
use crate::column::Workspace;
use crate::kernels::isa::vectorised;
use crate::kernels::partition::MOVES;
use crate::kernels::{at_each, entry, halve, prefetch};
use crate::member::Member;
use crate::monotonic;
use crate::node::{Kept, Node, NodeRows};
use crate::scan::Scan;

/// The branch of a row that goes down all of them.
const ALL: u32 = u32::MAX;
/// With more branches than this, sorting each child's lists afresh beats picking them out.
const MOST_FILTERED: usize = 8;

impl<'a> Search<'a> {
    /// Applies the best split of the node that was last searched in `work`, and takes its rows.
    /// `child` gets those of each branch, from the last to the first, with scans if they `are_searched`.
    #[inline(always)]
    pub fn divide(
        &self,
        node: &mut Node,
        winner: Winner,
        are_searched: bool,
        work: &mut Workspace,
        child: impl FnMut(usize, Box<NodeRows>),
    ) -> Condition {
        // If no impurity is left, the children will hardly be searched.
        let keeps_scans = are_searched && winner.gain < node.impurity * (1.0 - 1e-9);
        self.condition_of(node, winner, work, |node, split, work| {
            self.hand_out(node, split, keeps_scans, work, child);
        })
    }

    /// The condition of that split. `then` is told its column and number of branches, once each member's
    /// branch is in `work`.
    #[inline(always)]
    pub(super) fn condition_of<N: Deref<Target = Node>>(
        &self,
        node: N,
        winner: Winner,
        work: &mut Workspace,
        then: impl FnOnce(N, (usize, usize), &mut Workspace),
    ) -> Condition {
        match work.best.take(winner) {
            Shape::Cut(best) => {
                let column = best.cut.turn.column();
                let missing = best.missing(self.rules.is_fractional());
                let [lower, upper] = self.branches_of_cut(&node, best.cut, missing, work);
                then(node, (column, 2), work);
                let threshold = self.table.threshold(&self.rules, column, *lower, *upper);
                Condition::Threshold { column: self.table.position(column), threshold, missing }
            }
            Shape::Given(condition, _) => {
                let column = condition.column();
                self.branches_of(&node, &condition, work);
                then(node, (column, condition.branches()), work);
                condition.on(self.table.position(column))
            }
        }
    }

    /// Writes each member's branch, and returns the values on either side of the cut. They are
    /// seldom in cache, so they are read last.
    fn branches_of_cut(
        &self,
        node: &Node,
        cut: Cut,
        missing: Missing,
        work: &mut Workspace,
    ) -> [&'a f64; 2] {
        let (table, column, members) = (self.table, cut.turn.column(), node.members());
        let (ranked, branches) = (table.column(column), work.branches.room(members.len()));
        let of_missing =
            if missing == Missing::Both { ALL } else { u32::from(missing == Missing::Right) };
        let value = |position: usize| table.value(column, members[position].row);
        let values = if let Some(entries) = node.rows.kept.list(ranked.place, members.len()) {
            let (left, right) = entries.split_at(cut.step as usize);
            // Only the rows of the shorter side need to be looked up.
            let is_left_shorter = left.len() < right.len();
            branches.fill(is_left_shorter.into());
            let mut send =
                |own: &[u32], side| at_each(own, entry::position, |it| branches[it] = side);
            send(if is_left_shorter { left } else { right }, (!is_left_shorter).into());
            if cut.missing.is_some() {
                send(&entries[Scan::List(entries).known()..], of_missing);
            }
            [value(entry::position(left[left.len() - 1])), value(entry::position(right[0]))]
        } else {
            table.gather(column, members, branches);
            let last = ranked.distinct;
            let above = match work.plan.sparse(ranked) {
                Some(sparse) => {
                    work.scans.sparse.find(node, (column, sparse));
                    work.scans.sparse.ranks.get(cut.step as usize).copied().unwrap_or(last)
                }
                None => work.plan.key_of(cut.mark, branches, last),
            };
            let distance = |least: u32, &rank: &u32| least.min((above - 1).wrapping_sub(rank));
            let below = above - 1 - vectorised!(branches.iter().fold(u32::MAX, distance));
            let values = match ranked.values() {
                Some(values) => {
                    [below, above].map(|rank| values.get(rank as usize).unwrap_or(&f64::NAN))
                }
                None => [below, above]
                    .map(|rank| value(branches.iter().position(|&it| it == rank).unwrap_or(0))),
            };
            let branch =
                move |rank: u32| if rank == last { of_missing } else { (rank >= above).into() };
            vectorised!(branches.iter_mut().for_each(move |it| *it = branch(*it)));
            values
        };
        values.into_iter().for_each(|value| prefetch(value));
        values
    }

    /// Writes each member's branch under a condition.
    fn branches_of(&self, node: &Node, condition: &Condition, work: &mut Workspace) {
        let (column, branches) = (condition.column(), work.branches.room(node.size()));
        if let Condition::Subset { levels, others, .. } = condition {
            self.table.gather(column, node.members(), branches);
            return work.categories.route(levels, *others, self.table.column(column), branches);
        }
        let values = work.values.room(node.size());
        self.table.gather_values(column, node.members(), branches, values);
        for (branch, &value) in branches.iter_mut().zip(&*values) {
            *branch =
                if let Route::Branch(own) = condition.route(value) { own as u32 } else { ALL };
        }
    }

    #[inline(always)]
    fn hand_out(
        &self,
        node: &mut Node,
        (column, count): (usize, usize),
        keeps_scans: bool,
        work: &mut Workspace,
        mut child: impl FnMut(usize, Box<NodeRows>),
    ) {
        if count > 2 || (self.rules.is_fractional() && work.branches.contains(&ALL)) {
            let children = share_out(&node.take_rows(), &work.branches, count).into_iter();
            return children.enumerate().rev().for_each(|(at, rows)| child(at, Box::new(rows)));
        }
        let (bounds, mut children) = (node.rows.bounds, self.halve(node, keeps_scans, work));
        if let Some(&direction) = self.directions.get(column) {
            monotonic::bound_children(&self.objective, direction, bounds, &mut children);
        }
        let [left, right] = children;
        child(1, right);
        child(0, left);
    }

    /// Divides rows in two. The larger child stays where its parent was, and the smaller moves out.
    fn halve(
        &self,
        node: &mut Node,
        keeps_scans: bool,
        work: &mut Workspace,
    ) -> [Box<NodeRows>; 2] {
        let (mut rows, mut moved) = (node.take_rows(), node.spare_rows());
        moved.are_whole = rows.are_whole;
        moved.kept.clear();
        if !keeps_scans {
            rows.kept.clear();
        }
        let (members, branches) = (&mut rows.members, &mut work.branches);
        let smaller = match rows.kept.lists {
            0 => halve::split_off::<false>(members, branches, &mut moved.members),
            _ => halve::split_off::<true>(members, branches, &mut moved.members),
        };
        // A buffer keeps its items up to this length.
        let map = branches.room(branches.len().next_power_of_two().max(8));
        rows.kept.split_off((node, self.table), (map, &moved.members), &work.plan, &mut moved.kept);
        if smaller == 1 { [rows, moved] } else { [moved, rows] }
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
        if count <= MOST_FILTERED && rows.kept.lists > 0 {
            let mut size = 0;
            let place = |(member, &branch): (&Member, &u32)| {
                let goes = branch == number || (branch == ALL && member.fraction(share).is_some());
                size += u32::from(goes);
                if goes { (size - 1) | MOVES } else { 0 }
            };
            let mut map: Vec<u32> = rows.members.iter().zip(branches).map(place).collect();
            map.resize(map.len().next_power_of_two(), 0);
            kept = rows.kept.filtered(&map, branches.len(), size as usize);
        }
        let common = (!common.is_empty()).then(|| (Arc::clone(&common), share));
        NodeRows { members, common, kept, are_whole: false, bounds: None }
    };
    own.into_iter().zip(0..).map(child).collect()
}
