//! Sends a node's rows to its children, in their order.

use std::ops::{Deref, DerefMut};

use dt_split::internal::{ALL_BRANCHES, Member};

/// A node's rows.
pub(super) enum Rows<'m> {
    /// A range of the tree's one list, which binary splits rearrange in place.
    Range(&'m mut [Member]),
    /// A list of its own. Siblings with fractional rows overlap, so they cannot share one.
    Own(Vec<Member>),
}

impl Deref for Rows<'_> {
    type Target = [Member];

    fn deref(&self) -> &[Member] {
        match self {
            Self::Range(members) => members,
            Self::Own(members) => members,
        }
    }
}

impl DerefMut for Rows<'_> {
    fn deref_mut(&mut self) -> &mut [Member] {
        match self {
            Self::Range(members) => members,
            Self::Own(members) => members,
        }
    }
}

impl Rows<'_> {
    /// Gives each of `count` children its rows, from the last child to the first.
    pub(super) fn divide(
        self,
        branches: &[u32],
        count: usize,
        spare: &mut Vec<Member>,
        mut child: impl FnMut(usize, Self),
    ) {
        let is_binary =
            count == 2 && branches.iter().fold(0, |any, branch| any | branch) != ALL_BRANCHES;
        match self {
            Self::Range(members) if is_binary => {
                let left = in_place(members, branches, spare);
                let (left, right) = members.split_at_mut(left);
                child(1, Self::Range(right));
                child(0, Self::Range(left));
            }
            rows => {
                let lists = into_lists(&rows, branches, count).into_iter().enumerate();
                lists.rev().for_each(|(branch, list)| child(branch, Self::Own(list)));
            }
        }
    }
}

/// Moves the rows of branch 0 to the front, and counts them. Each row is written to both sides,
/// and only one side advances, so there is no branch to mispredict.
fn in_place(members: &mut [Member], branches: &[u32], spare: &mut Vec<Member>) -> usize {
    if spare.len() < members.len() {
        spare.resize(members.len(), Member::default());
    }
    let (spare, mut right) = (&mut spare[..], 0);
    for (at, &branch) in branches[..members.len()].iter().enumerate() {
        let member = members[at];
        members[at - right] = member;
        spare[right] = member;
        right += branch as usize;
    }
    let left = members.len() - right;
    members[left..].copy_from_slice(&spare[..right]);
    left
}

/// A row that goes down all branches is weighted by each one's share of the known weight.
fn into_lists(members: &[Member], branches: &[u32], count: usize) -> Vec<Vec<Member>> {
    let (mut sizes, mut weights, mut gaps) = (vec![0; count], vec![0.0; count], 0);
    for (member, &branch) in members.iter().zip(branches) {
        if branch == ALL_BRANCHES {
            gaps += 1;
        } else {
            sizes[branch as usize] += 1;
            weights[branch as usize] += member.weight;
        }
    }
    let known: f64 = weights.iter().sum();
    let mut lists: Vec<Vec<Member>> =
        sizes.iter().map(|size| Vec::with_capacity(size + gaps)).collect();
    for (&member, &branch) in members.iter().zip(branches) {
        if branch != ALL_BRANCHES {
            lists[branch as usize].push(member);
            continue;
        }
        for (list, weight) in lists.iter_mut().zip(&weights) {
            let weight = member.weight * (weight / known);
            list.extend((weight > 0.0).then_some(Member { weight, ..member }));
        }
    }
    lists
}
