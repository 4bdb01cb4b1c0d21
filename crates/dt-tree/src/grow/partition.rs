//! Sends a node's rows to its children, in their order.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use dt_split::internal::{ALL_BRANCHES, Division, Member};

/// A node's rows.
pub(super) enum Rows<'m> {
    /// A range of the tree's one list, which binary splits rearrange in place.
    Range(&'m mut [Member]),
    /// A list of its own. Siblings with fractional rows overlap, so they cannot share one.
    Own(Vec<Member>),
    /// Its own rows, and a share of those that it has in common with its siblings. They are
    /// [joined](Rows::join) only when its turn comes: all at once would take branches × gaps.
    Waiting { own: Vec<Member>, common: Arc<[Member]>, share: f64 },
}

impl Deref for Rows<'_> {
    type Target = [Member];

    fn deref(&self) -> &[Member] {
        match self {
            Self::Range(members) => members,
            Self::Own(members) | Self::Waiting { own: members, .. } => members,
        }
    }
}

impl DerefMut for Rows<'_> {
    fn deref_mut(&mut self) -> &mut [Member] {
        match self {
            Self::Range(members) => members,
            Self::Own(members) | Self::Waiting { own: members, .. } => members,
        }
    }
}

impl Rows<'_> {
    /// The number of rows, with those that are yet to be joined.
    pub(super) fn count(&self) -> usize {
        self.len() + if let Self::Waiting { common, .. } = self { common.len() } else { 0 }
    }

    /// Gives a waiting node its fractions of the common rows.
    pub(super) fn join(&mut self) {
        if let Self::Waiting { own, common, share } = self {
            let fractions = common.iter().map(|&it| Member { weight: it.weight * *share, ..it });
            own.extend(fractions.filter(|member| member.weight > 0.0));
            own.sort_by_key(|member| member.row);
            *self = Self::Own(std::mem::take(own));
        }
    }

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
            (rows, _) => {
                let lists = into_lists(&rows, branches, division.condition.branches());
                let lists = lists.into_iter().enumerate().rev();
                lists.for_each(|(branch, list)| child(branch, list));
            }
        }
    }
}

/// A row that goes down all branches is weighted by each one's share of the known weight.
fn into_lists<'m>(members: &[Member], branches: &[u32], count: usize) -> Vec<Rows<'m>> {
    let (mut lists, mut common) = (vec![Vec::new(); count], Vec::new());
    for (&member, &branch) in members.iter().zip(branches) {
        if branch == ALL_BRANCHES { &mut common } else { &mut lists[branch as usize] }.push(member);
    }
    let weight = |list: &Vec<Member>| list.iter().map(|member| member.weight).sum::<f64>();
    let (known, common): (f64, Arc<[Member]>) = (lists.iter().map(weight).sum(), common.into());
    let waiting = |own| Rows::Waiting { share: weight(&own) / known, own, common: common.clone() };
    lists.into_iter().map(waiting).collect()
}
