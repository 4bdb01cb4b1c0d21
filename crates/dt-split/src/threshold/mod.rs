//! The best threshold on a numeric column. Every path is exact, and all find the same cut.

mod bounded;
mod direct;
mod histogram;
mod intervals;
mod legal_cuts;
mod prefixes;
mod random;
mod small;
mod sorted;

pub(crate) use direct::Histograms;
pub(crate) use histogram::fill;
pub(crate) use legal_cuts::count_legal;
pub(crate) use small::Group;

use crate::buffer::Buffer;
use crate::finding::Shape;
use crate::keys::Keys;
use crate::scan::{Cut, Scan};
use crate::search::{Context, Workspace};

/// A way to feed a column's cuts to the scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Path {
    /// A cell for each rank of the table, for several columns at once.
    Direct,
    /// A cell for each rank in the node's range.
    Histogram,
    /// Several columns of a small node at once, through a sorting network.
    Small,
    /// Coarse cells, of which only the promising ones are sorted.
    Bounded,
    /// A radix sort of the node.
    Radix,
}

/// A histogram is worth its empty cells up to this many slots per row.
const HISTOGRAM_SLOTS_PER_ROW: usize = 4;
/// A histogram this small stays in cache, and is worth it if most ranks are likely to occur.
const CACHED_SLOTS: usize = 4096;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) cells: Vec<i64>,
    /// The cell of each row.
    bins: Buffer<u32>,
    positions: Buffer<u32>,
    items: Vec<u64>,
    spare: Vec<u64>,
    runs: sorted::Runs,
    boxes: bounded::Boxes,
    prefixes: prefixes::Scratch,
    legal: legal_cuts::Scratch,
}

impl Scratch {
    /// Forgets what was kept of the last node.
    pub(crate) fn reset(&mut self) {
        self.boxes.is_current = false;
    }
}

/// The best split of the numeric column whose keys are in the workspace, and its score.
pub(crate) fn search(
    at: &Context<'_>,
    column: usize,
    work: &mut Workspace,
) -> Option<(f64, Shape)> {
    let Workspace { keys, scan, threshold: scratch, standings, .. } = work;
    if at.rules.random {
        return random::search(at, column, keys, standings.floor, scan, scratch);
    }
    if at.rules.multi_interval {
        return intervals::search(at, keys, scan, scratch);
    }
    let cut = best_cut(at, keys, standings.floor, scan, scratch)?;
    Some((cut.score, Shape::Threshold(cut, None)))
}

/// The best cut of the rows in the order of their keys, unless it scores below `floor`.
pub(crate) fn best_cut(
    at: &Context<'_>,
    keys: &Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut Scratch,
) -> Option<Cut> {
    match at.rules.path.unwrap_or_else(|| cheapest(at, keys.span())) {
        _ if !at.is_sum => prefixes::scan(at, keys, floor, scan, scratch),
        Path::Histogram => histogram::scan(at, keys, floor, scan, scratch),
        Path::Bounded if bounded::applies(at) => bounded::scan(at, keys, floor, scan, scratch),
        _ => sorted::scan(at, keys, floor, scan, scratch),
    }
    scan.finish()
}

fn cheapest(at: &Context<'_>, span: usize) -> Path {
    let (rows, slots) = (at.node.len(), span * at.node.lanes().slots);
    if bounded::applies(at) && span > bounded::break_even(rows) {
        Path::Bounded
    } else if slots <= HISTOGRAM_SLOTS_PER_ROW * rows || (slots <= CACHED_SLOTS && span <= 2 * rows)
    {
        Path::Histogram
    } else {
        Path::Radix
    }
}

/// Makes `cells` this many empty slots.
fn clear(cells: &mut Vec<i64>, slots: usize) {
    cells.clear();
    cells.resize(slots, 0);
}
