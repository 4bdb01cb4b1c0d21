//! Tells copies of a row from rows that are alike by chance.
//!
//! A held-back copy of a training row rewards a model for learning by heart. But where a table has
//! few combinations of values, new rows repeat the old ones too, and learning each is right.

use super::Combinations;
use super::combinations::Hashed;
use super::counts::common_divisor;
use crate::fingerprint::bits;
use crate::{Column, Dataset};

/// A table of fewer distinct rows, or with more repeats of each, has few combinations.
const LEAST_DISTINCT: usize = 30;
const MOST_COPIES: usize = 25;
/// Rows are alike more often than chance explains from this multiple on. Their targets need a wider
/// margin, since those of like rows are alike in any table that can be learned.
const BEYOND_CHANCE: f64 = 2.0;
const TARGETS_BEYOND_CHANCE: f64 = 20.0;
/// Copies never differ in their target. Like rows are separate observations if they do so this
/// often, as a share of how often any two rows do.
const DISAGREEMENT: f64 = 0.25;
/// The distinct rows that the chances are estimated from.
const SAMPLE: usize = 2048;

/// For each row, the first of its copies; unless there are none.
pub(super) fn find(data: &Dataset) -> Option<Vec<u32>> {
    let rows = Combinations::of(data);
    let mut first = Vec::from_iter(0..data.rows() as u32);
    let mut join = |same: &[Hashed]| same.iter().for_each(|row| first[row.2 as usize] = same[0].2);
    if data.has_uneven_weights() && rows.are_tallies(data) {
        // These are not counts, so they are the shares of each class in one observation.
        rows.alike().for_each(&mut join);
    } else if are_copies(data, &rows) {
        rows.identical().for_each(&mut join);
    } else {
        return None;
    }
    Some(first)
}

fn are_copies(data: &Dataset, rows: &Combinations) -> bool {
    let mut distinct = Vec::from_iter(rows.identical().map(|same| same[0].2 as usize));
    let count = distinct.len();
    if count == rows.rows() || count < LEAST_DISTINCT {
        return false;
    }
    // Chance does not repeat every row equally often, so a factor that all share does not count.
    let repeats = Vec::from_iter(rows.identical().map(|same| same.len() as f64));
    if (count * MOST_COPIES) as f64 <= rows.rows() as f64 / common_divisor(&repeats).unwrap_or(1.0)
    {
        return false;
    }
    distinct.sort_unstable();
    let sample = Vec::from_iter(distinct.into_iter().step_by(count.div_ceil(SAMPLE)));
    let of_target = |(_, target): (_, &crate::Target)| {
        chance_of_agreeing(sample.iter().map(|&row| target.value(row)))
    };
    let same_target: f64 = data.targets().map(of_target).product();

    let alike: f64 = rows.alike().map(|same| pairs(same.len())).sum();
    let repeated = rows.alike().filter(|same| same.len() > 1).count() as f64;
    let disagreements = (count - rows.alike().count()) as f64;
    let mut by_chance = data.given_columns().iter().scan(pairs(rows.rows()), |pairs, column| {
        *pairs *= chance_in(column, &sample);
        Some(*pairs)
    });
    if disagreements < DISAGREEMENT * repeated * (1.0 - same_target)
        && by_chance.any(|pairs| BEYOND_CHANCE * pairs < alike)
    {
        return true;
    }
    // The values recur by chance, but a target that seldom does may still give copies away.
    let identical: f64 = rows.identical().map(|same| pairs(same.len())).sum();
    2.0 * identical < alike && identical > TARGETS_BEYOND_CHANCE * alike * same_target
}

fn pairs(rows: usize) -> f64 {
    rows as f64 * (rows as f64 - 1.0) / 2.0
}

fn chance_in(column: &Column, sample: &[usize]) -> f64 {
    let values = column.kept();
    match values.sparse() {
        Some(sparse) => (1.0 - sparse.rows.len() as f64 / values.rows() as f64).powi(2),
        None => chance_of_agreeing(sample.iter().map(|&row| values[row])),
    }
}

/// The chance that two observations have the same value: the share of these pairs that do, and at
/// least that of even draws from a grid as fine as these values.
fn chance_of_agreeing(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    let same = values.chunk_by(|&a, &b| bits(a) == bits(b));
    let seen = same.map(|same| pairs(same.len())).sum::<f64>() / pairs(values.len());
    let gaps = values.windows(2).map(|two| two[1] - two[0]);
    let gaps = gaps.filter(|&gap| gap > 0.0 && gap.is_finite());
    let step = gaps.clone().fold(f64::INFINITY, f64::min);
    seen.max(step / (gaps.sum::<f64>() + step))
}
