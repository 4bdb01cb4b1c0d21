//! What a node is handed by its parent.

use std::sync::Arc;

use dt_core::Dataset;

use super::layout::Layout;
use crate::member::Member;
use crate::table::RankedColumn;

/// A node's members, with the lists and histograms of them that its parent could pass on.
#[derive(Clone, Debug, Default)]
pub struct NodeRows {
    pub(crate) members: Vec<Member>,
    /// The rows that it has in common with its siblings, and its share of them. They join the
    /// members only when its turn comes: those of all siblings at once would be branches × rows.
    pub(crate) common: Option<(Arc<[Member]>, f64)>,
    pub(crate) kept: Kept,
    /// Whether the weights are known to be whole numbers.
    pub(crate) are_whole: bool,
    /// The least and most that its value may be, under [monotonic constraints](crate::monotonic).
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

    /// The rows that are not shared with a sibling.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The weight of each of those.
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

/// The scans that pass from a node to its children, so that they need not be made afresh.
///
/// Numeric columns are placed by their number of values, the most first. A node keeps the lists
/// of the first few places, and the histograms of the last few.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    /// The lists, one after another, and then any spare room.
    pub(crate) entries: Vec<u32>,
    pub(crate) lists: usize,
    pub(crate) histograms: Option<Box<Histograms>>,
}

/// The histograms of the last `count` places, from the last backwards.
#[derive(Clone, Debug)]
pub(crate) struct Histograms {
    pub(crate) cells: Vec<i64>,
    pub(crate) count: usize,
    /// The layout of the node that they were made for, and the class of each of its labels.
    pub(crate) layout: Layout,
    pub(crate) classes: Vec<u32>,
}

impl Kept {
    #[inline]
    pub(crate) fn list(&self, place: usize, size: usize) -> Option<&[u32]> {
        (place < self.lists).then(|| &self.entries[place * size..][..size])
    }

    #[inline]
    pub(crate) fn histogram(&self, column: &RankedColumn, slots: usize) -> Option<&[i64]> {
        let (all, start) = (&self.histograms.as_ref()?.cells, column.cells_after * slots);
        all.get(start..start + column.cells() * slots).filter(|_| column.index().is_some())
    }

    /// Forgets the scans, and keeps their room.
    #[inline]
    pub(crate) fn clear(&mut self) {
        (self.lists, self.histograms) = (0, None);
    }
}
