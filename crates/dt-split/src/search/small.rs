//! Which subtrees are [small](crate::small), and their search.

use dt_core::Result;
use dt_core::criterion::{Statistic, Sums};

use super::tree::Search;
use crate::best::Turn;
use crate::kernels::prefetch;
use crate::kernels::sets::Set;
use crate::node::{Node, NodeRows};
use crate::objective::Objective;
use crate::rules::Rules;
use crate::small::{MOST_CLASSES, MOST_LANES, SmallCut, SmallSplit, Subtree};
use crate::table::RankedTable;

/// A small node has all its cuts scored. Under a criterion that costs more than its bound, the
/// screen pays from about this many on: for one in bits, whose logarithms are quick, and any other.
const MOST_CUTS_IN_BITS: usize = 256;
const MOST_COSTLY_CUTS: usize = 24;
/// If nodes draw less than one column in so many, most lists serve one node only. They then have no
/// more rows than one vector sorts.
const MOST_COLUMNS_PER_DRAW: usize = 8;
const MOST_ROWS_OF_WIDE: usize = 8;

/// The most rows of a small subtree whose nodes search `wanted` columns; 0 if there are none.
pub(super) fn most_rows(
    objective: &Objective<'_>,
    table: &RankedTable,
    rules: &Rules,
    wanted: usize,
) -> usize {
    let lanes = match objective.statistic {
        Statistic::Classes | Statistic::Moments => 2,
        Statistic::Rows(statistic) if statistic.lanes() <= MOST_LANES => statistic.lanes(),
        _ => return 0,
    };
    let columns = table.columns.len();
    let is_plain = !rules.is_fractional() && !rules.random && rules.scan.is_none();
    if !is_plain || table.numeric.len() < columns || objective.classes > MOST_CLASSES {
        return 0;
    }
    let wanted = wanted.clamp(1, columns);
    let is_wide = wanted * MOST_COLUMNS_PER_DRAW < columns;
    // With a factor of 1, the score is taken to be the variance itself.
    let two_rows = Sums::new(2.0, &[1.0; MOST_LANES][..lanes]);
    let cuts = match objective.criterion.gain_per_variance(two_rows, 0) {
        None | Some(1.0) => usize::MAX,
        _ if objective.is_in_bits => MOST_CUTS_IN_BITS,
        _ => MOST_COSTLY_CUTS,
    };
    (cuts / wanted).clamp(2, if is_wide { MOST_ROWS_OF_WIDE } else { Subtree::MOST_ROWS })
}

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
