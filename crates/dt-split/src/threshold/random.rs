//! One threshold drawn between a column's extremes, as extra trees do.

use super::{Scratch, best_cut};
use crate::finding::Shape;
use crate::keys::{GAP, Keys};
use crate::scan::{Cut, Scan};
use crate::search::Context;

pub(super) fn search(
    at: &Context<'_>,
    column: usize,
    keys: &mut Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut Scratch,
) -> Option<(f64, Shape)> {
    let rows = at.table.column(column).row_of_each_rank();
    let [low, high] =
        [keys.low, keys.high].map(|key| at.table.values(column)[rows[key as usize] as usize]);
    let share = at.random(column).unit();
    let drawn = low * (1.0 - share) + high * share;
    let threshold = if (low..high).contains(&drawn) { drawn } else { low };
    let (last, highest) = (at.table.floor(column, threshold).0, keys.high);

    let has_gaps = keys.has_gaps;
    keys.rekey(
        u32::from(last < highest),
        |key| if key == GAP { GAP } else { u32::from(key > last) },
    );
    keys.has_gaps = has_gaps;
    let cut = best_cut(at, keys, floor, scan, scratch)?;
    // A cut after the last known key sets the missing rows against all the rest.
    let (key, threshold) =
        if cut.key == keys.high { (highest, f64::INFINITY) } else { (last, threshold + 0.0) };
    Some((cut.score, Shape::Threshold(Cut { key, ..cut }, Some(threshold))))
}
