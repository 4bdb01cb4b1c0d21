//! A cell for each rank: no sorting, for a column with few values.

use super::{Scratch, clear};
use crate::keys::Keys;
use crate::scan::Scan;
use crate::search::Context;

/// Adds the rows into a cell for each key from the lowest to the highest, and one for the gaps.
pub(crate) fn fill(at: &Context<'_>, keys: &Keys, cells: &mut Vec<i64>) {
    let (low, gap) = (keys.low, keys.span() as u32);
    clear(cells, (keys.span() + 1) * at.node.lanes().slots);
    at.node.add_rows(cells, keys.keys.iter().map(|&key| [(key - low).min(gap) as usize]));
}

pub(super) fn scan(
    at: &Context<'_>,
    keys: &Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut Scratch,
) {
    fill(at, keys, &mut scratch.cells);
    let (known, gaps) = scratch.cells.split_at(keys.span() * at.node.lanes().slots);
    scan.begin(at, keys.has_gaps.then_some(gaps), floor);
    scan.feed(at, known, |cell| keys.low + cell as u32);
}
