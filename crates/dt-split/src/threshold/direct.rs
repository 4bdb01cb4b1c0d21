//! Histograms of several columns at once, straight from their ranks.
//!
//! Where a column has few ranks, it is quicker to give each a cell than to gather the node's and
//! find their range. One pass then serves several columns, and reads each row only once.

use super::{Path, bounded};
use crate::buffer::Buffer;
use crate::finding::Shape;
use crate::kernels::each;
use crate::ranks::{Rank, with_ranks};
use crate::scan::Scan;
use crate::search::{Context, Standings};

/// The columns in a pass. With more, their addresses no longer fit in registers.
const WIDTH: usize = 4;
/// Cells that no row may reach are worth up to this many slots per row.
const SLOTS_PER_ROW: usize = 2;
/// A column with no more ranks than this gains nothing from bounds.
const FEW_RANKS: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Histograms {
    /// The turn and number of each column so far.
    columns: Vec<(usize, usize)>,
    cells: Buffer<i64>,
}

impl Histograms {
    /// Whether this is the path for a column.
    #[inline]
    pub(crate) fn suits(at: &Context<'_>, column: usize) -> bool {
        let (rules, column) = (at.rules, at.table.column(column));
        let (rows, ranks) = (at.node.len(), column.distinct as usize);
        let is_cheapest = || {
            ranks * at.node.lanes().slots <= SLOTS_PER_ROW * rows
                && (ranks <= FEW_RANKS || ranks <= bounded::break_even(rows))
        };
        at.is_sum
            && !(rules.random || rules.multi_interval || column.is_categorical)
            && rules.path.map_or_else(is_cheapest, |path| path == Path::Direct)
    }

    #[inline]
    pub(crate) fn add(&mut self, turn: usize, column: usize) {
        self.columns.push((turn, column));
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.columns.len() == WIDTH
    }

    /// Enters the best cut of each column that could win, and forgets the columns. Returns how
    /// many of them are constant in the node.
    #[inline]
    pub(crate) fn search(
        &mut self,
        at: &Context<'_>,
        scan: &mut Scan,
        standings: &mut Standings,
    ) -> usize {
        let width =
            |&(_, column): &(usize, usize)| at.table.ranks(column, at.node.len()).ranks.width();
        let mut constant = 0;
        self.columns.sort_unstable_by_key(width);
        for columns in self.columns.chunk_by(|a, b| width(a) == width(b)) {
            let counts =
                columns.iter().map(|&(_, column)| cell_count(at, column) * at.node.lanes().slots);
            let cells = self.cells.filled(counts.clone().sum(), 0);
            with_ranks!(at.table.ranks(columns[0].1, at.node.len()).ranks, |like| match columns
                .len()
            {
                1 => fill::<_, 1>(at, like, columns, cells),
                2 => fill::<_, 2>(at, like, columns, cells),
                3 => fill::<_, 3>(at, like, columns, cells),
                _ => fill::<_, WIDTH>(at, like, columns, cells),
            });
            let mut rest = &*cells;
            for (&(turn, column), count) in columns.iter().zip(counts) {
                let cells;
                (cells, rest) = rest.split_at(count);
                if !feed(at, cells, standings.floor, scan) {
                    constant += 1;
                } else if let Some(cut) = scan.finish() {
                    let charge = scan.legal_cuts().map(|cuts| at.charge(cuts));
                    standings.enter(
                        at,
                        turn,
                        column,
                        cut.score,
                        charge,
                        Shape::Threshold(cut, None),
                    );
                }
            }
        }
        self.columns.clear();
        constant
    }
}

/// One for each rank, and one for the gaps.
fn cell_count(at: &Context<'_>, column: usize) -> usize {
    at.table.column(column).distinct as usize + 1
}

/// Fills the cells of columns whose ranks are all of the type of `_like`, one after another.
#[inline(never)]
fn fill<T: Rank, const COLUMNS: usize>(
    at: &Context<'_>,
    _like: &[T],
    columns: &[(usize, usize)],
    cells: &mut [i64],
) {
    let strided = |index: usize| at.table.ranks(columns[index].1, at.node.len());
    let ranks: [&[T]; COLUMNS] =
        each(|index| &T::list(strided(index).ranks)[strided(index).start..]);
    let firsts: [usize; COLUMNS] =
        each(|index| columns[..index].iter().map(|&(_, column)| cell_count(at, column)).sum());
    let rows = at.node.rows.read(ranks, strided(0).stride);
    at.node.add_rows::<COLUMNS>(
        cells,
        rows.map(|ranks| each(|index| firsts[index] + ranks[index] as usize)),
    );
}

/// Scans a column's cells from the first that has rows to the last, unless it is constant.
fn feed(at: &Context<'_>, cells: &[i64], floor: f64, scan: &mut Scan) -> bool {
    let slots = at.node.lanes().slots;
    let (known, gaps) = cells.split_at(cells.len() - slots);
    let is_filled = |cell: &[i64]| cell.iter().fold(0, |any, sum| any | sum) != 0;
    let mut ranks = known.chunks_exact(slots);
    let Some(low) = ranks.position(is_filled) else { return false };
    let (more, has_gaps) = (ranks.rposition(is_filled).map_or(0, |last| last + 1), is_filled(gaps));
    if more == 0 && !has_gaps {
        return false;
    }
    scan.begin(at, has_gaps.then_some(gaps), floor);
    scan.feed(at, &known[low * slots..][..(more + 1) * slots], |cell| (low + cell) as u32);
    true
}
