//! The search of [small](crate::small) subtrees.

use dt_core::Result;

use super::tree::Search;
use crate::best::Turn;
use crate::kernels::prefetch;
use crate::kernels::sets::Set;
use crate::node::{Node, NodeRows};
use crate::small::{SmallCut, SmallSplit, Subtree};

impl Search<'_> {
    /// If these rows make a small subtree, starts on it and returns the positions of its root. The
    /// rows must then be [held](Node::hold) by the `root` that its nodes are searched with.
    #[inline]
    pub fn enter_small(&self, rows: &NodeRows, subtree: &mut Subtree) -> Option<Set> {
        let is_small = rows.size() <= self.most_small_rows;
        is_small.then(|| subtree.enter((&self.objective, self.table), rows)).flatten()
    }

    /// The best split of the node that was last [loaded](Subtree::load), whose columns come in
    /// `turns`.
    #[inline(always)]
    pub fn best_small_split(
        &self,
        subtree: &mut Subtree,
        root: &Node,
        turns: impl Iterator<Item = Turn>,
    ) -> Result<Option<SmallSplit>> {
        subtree.best_split((&self.objective, self.table, &self.rules), root, turns, self.wanted)
    }

    /// The thresholds of such splits. Their values are seldom in cache, so all are fetched
    /// first, and the waits overlap.
    pub fn thresholds(&self, cuts: &[SmallCut]) -> impl Iterator<Item = f64> {
        let Self { table, rules, .. } = self;
        let places = |&SmallCut { column, rows: [lower, upper], .. }: &SmallCut| {
            [table.value(column as usize, lower), table.value(column as usize, upper)]
        };
        let all = Vec::from_iter(cuts.iter().map(places));
        all.as_flattened().iter().for_each(|&value| prefetch(value));
        let all = all.into_iter().zip(cuts);
        all.map(|([lower, upper], cut)| table.threshold(rules, cut.column as usize, *lower, *upper))
    }
}
