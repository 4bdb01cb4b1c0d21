//! What a node is handed by its parent.

use std::sync::Arc;

use dt_core::Dataset;

use crate::scan::Kept;

/// A row in a node. Its place among the node's members is its *position*.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Member {
    pub row: u32,
    /// Its class in the schema; 0 in regression.
    pub class: u32,
    /// Its weight here, which is positive.
    pub weight: f64,
}

impl Member {
    #[inline]
    pub fn new(data: &Dataset, row: usize, weight: f64) -> Self {
        let class = data.target().codes().get(row).copied().unwrap_or(0);
        Self { row: row as u32, class, weight }
    }

    /// This share of the row, unless nothing is left of it.
    pub(crate) fn fraction(self, share: f64) -> Option<Self> {
        Some(Self { weight: self.weight * share, ..self }).filter(|it| it.weight > 0.0)
    }
}

/// A node's members, with the lists and histograms of them that its parent could pass on.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct NodeRows {
    pub(crate) members: Vec<Member>,
    /// The rows that it has in common with its siblings, and its share of them. They join the
    /// members only when its turn comes: those of all siblings at once would take branches × gaps.
    pub(crate) common: Option<(Arc<[Member]>, f64)>,
    pub(crate) kept: Kept,
    /// Whether the weights are known to be whole numbers.
    pub(crate) are_whole: bool,
    /// The least and most that its value may be, where columns have [directions](crate::direction).
    pub(crate) bounds: Option<[f64; 2]>,
}

impl NodeRows {
    /// The rows of a root: those of `data` that have any of these weights.
    pub fn new(data: &Dataset, weights: &[f64]) -> Box<Self> {
        let count = weights.iter().filter(|&&weight| weight > 0.0).count();
        let (mut members, mut next) = (vec![Member::default(); count + 1], 0);
        // A bootstrap leaves out a third at random, so no branch decides.
        for (row, &weight) in weights.iter().enumerate() {
            members[next] = Member::new(data, row, weight);
            next += usize::from(weight > 0.0);
        }
        members.pop();
        Self::of(members)
    }

    /// The rows of a node that is handed no scans.
    pub fn of(members: Vec<Member>) -> Box<Self> {
        Box::new(Self { members, ..Self::default() })
    }

    /// The weight of each row that is not shared with a sibling.
    pub fn weights(&self) -> impl Iterator<Item = f64> + Clone {
        self.members.iter().map(|member| member.weight)
    }

    /// The number of rows.
    #[inline]
    pub fn size(&self) -> usize {
        self.members.len() + self.common.as_ref().map_or(0, |(common, _)| common.len())
    }

    /// Makes members of the common rows, in the order that the parent had.
    #[inline]
    pub(super) fn join(&mut self) {
        if let Some((common, share)) = self.common.take() {
            self.members.extend(common.iter().filter_map(|member| member.fraction(share)));
            self.members.sort_by_key(|member| member.row);
        }
    }
}
