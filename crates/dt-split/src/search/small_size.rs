//! Which subtrees are [small](crate::small).

use dt_core::criterion::{Statistic, Sums};

use crate::objective::Objective;
use crate::rules::Rules;
use crate::small::{MOST_CLASSES, MOST_LANES, Subtree};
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
    let columns = table.width();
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
