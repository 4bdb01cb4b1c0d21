//! Sends a node's rows to its children, in their order.

use std::ops::{Deref, DerefMut};

use dt_split::internal::{ALL_BRANCHES, Division, Member};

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
    /// Gives each child its rows, from the last child to the first.
    pub(super) fn share_out(
        self,
        division: &Division,
        branches: &[u32],
        mut child: impl FnMut(usize, Self),
    ) {
        match (self, division.left) {
            (Self::Range(members), Some(left)) => {
                let (left, right) = members.split_at_mut(left);
                child(1, Self::Range(right));
                child(0, Self::Range(left));
            }
            (Self::Own(mut members), Some(left)) => {
                child(1, Self::Own(members.split_off(left)));
                child(0, Self::Own(members));
            }
            (rows, None) => {
                let lists = into_lists(&rows, branches, division.condition.branches());
                let lists = lists.into_iter().enumerate().rev();
                lists.for_each(|(branch, list)| child(branch, Self::Own(list)));
            }
        }
    }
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
