//! Tells a table of counts from one whose weights say how much each observation matters.

use super::combinations::distinct;
use super::{Combinations, MOST_REPEATS};
use crate::Dataset;
use crate::fingerprint::bits;

/// Past this many units in the heaviest weight, rounding hides their common divisor.
const MOST_UNITS: f64 = 1e5;
/// The rounding that a weight may have had, as a share of the heaviest.
const ROUNDING: f64 = 1e-9;
/// From here on, a float cannot tell a whole number from another.
const MOST_WHOLE: f64 = (1u64 << 52) as f64;

/// The observations that each row stands for, if the weights count any.
pub(super) fn find(data: &Dataset) -> Option<Vec<f64>> {
    let weights = data.weights().filter(|_| data.has_uneven_weights())?;
    let are_whole = weights.iter().all(|&weight| weight.fract() == 0.0 && weight < MOST_WHOLE);
    let divisor = common_divisor(weights);
    let unit = if are_whole { 1.0 } else { divisor? };
    let rows = Combinations::of(data);
    // Where each combination has one target, small multiples may as well be priorities.
    let mean = weights.iter().sum::<f64>() / rows.rows() as f64;
    let are_large = are_whole && mean > MOST_REPEATS * divisor.unwrap_or(1.0);
    (rows.are_tallies(data) || are_large && fills_its_grid(data, &rows))
        .then(|| weights.iter().map(|weight| (weight / unit).round()).collect())
}

/// Whether no row repeats, though the table has at least half of the possible combinations.
fn fills_its_grid(data: &Dataset, rows: &Combinations) -> bool {
    let (combinations, mut possible) = (rows.alike().count(), 1usize);
    combinations == rows.rows()
        && data.given_columns().iter().all(|column| {
            let stored = distinct(column.kept().stored().iter().map(|&it| bits(it)).collect());
            let values = stored + usize::from(column.kept().sparse().is_some());
            possible = possible.saturating_mul(values);
            // A number that differs in every row is a measurement, and no key of a tally.
            possible <= 2 * combinations
                && (values < combinations || column.field().levels().is_some())
        })
}

/// The greatest weight of which all are whole multiples, by Euclid's algorithm.
pub(super) fn common_divisor(weights: &[f64]) -> Option<f64> {
    let heaviest = weights.iter().copied().fold(0.0, f64::max);
    weights.iter().try_fold(heaviest, |mut unit, &weight| {
        let rest = |whole: f64, part: f64| (whole - (whole / part).round() * part).abs();
        let mut next = rest(weight, unit);
        if next <= ROUNDING * heaviest {
            return (weight == 0.0 || weight > unit / 2.0).then_some(unit);
        }
        while next > ROUNDING * heaviest {
            (unit, next) = (next, rest(unit, next));
        }
        let units = (heaviest / unit).round();
        (units <= MOST_UNITS).then(|| heaviest / units)
    })
}
