//! A sheet keeps a merged cell's value in its top left corner. These give it to the rest.

use std::ops::RangeInclusive;

use super::grid::{Grid, Slot};
use super::header::{Header, SAMPLE_ROWS};

/// A merged cell. It lies within the sheet's grid, whose rows are consecutive lines.
pub(super) struct Merged {
    pub(super) lines: RangeInclusive<u64>,
    pub(super) columns: RangeInclusive<usize>,
}

/// The top of the sheet as the header is looked for. A name that is merged downwards belongs to
/// each row of a header of several. A title that is merged across must stay one cell.
pub(super) fn top(grid: &Grid, merged: &[Merged]) -> Grid {
    let last = grid.rows().filter(|row| !row.is_empty()).nth(SAMPLE_ROWS);
    let rows = grid.ends.partition_point(|end| last.is_none_or(|last| end.0 < last.line));
    spread(grid, rows, merged.iter(), |cell, column| column == *cell.columns.start()).0
}

/// Fills the cells below the header that are merged, and counts them.
pub(super) fn fill(grid: &mut Grid, merged: &[Merged], header: &Header) -> usize {
    let is_named = |column: usize| header.names.get(column).is_some_and(|name| !name.is_empty());
    let below = merged.iter().filter(|cell| *cell.lines.start() > header.line);
    let (filled, cells) = spread(grid, grid.ends.len(), below, |_, column| is_named(column));
    *grid = filled;
    cells
}

/// The first `rows` of the grid, with the `merged` cells spread over the columns that `takes`
/// allows, and how many cells that filled.
///
/// A row must have a value of its own. One that has none is the lower half of a tall row, or a
/// banner across the table. In a table of one column, it can only be a row.
fn spread<'a>(
    grid: &Grid,
    rows: usize,
    merged: impl Iterator<Item = &'a Merged>,
    takes: impl Fn(&Merged, usize) -> bool,
) -> (Grid, usize) {
    let own: Vec<_> = grid.rows().take(rows).collect();
    let counts: Vec<_> = own.iter().map(|row| row.filled().count()).collect();
    let is_one_column = counts.iter().all(|&count| count <= 1);
    let leftmost = own.iter().filter_map(|row| Some(row.filled().next()?.0)).min();
    let mut slots: Vec<Vec<Slot>> =
        own.iter().map(|row| (0..row.width()).map(|column| row.slot(column)).collect()).collect();
    let mut cells = 0;
    for cell in merged {
        let at = |line: &u64| own.partition_point(|row| row.line < *line);
        let (first, left) = (at(cell.lines.start()), *cell.columns.start());
        let Some(corner) = own.get(first).filter(|row| !row.cell(left).is_empty()) else {
            continue;
        };
        if !is_one_column && counts[first] == 1 && Some(left) == leftmost && !is_narrow(cell) {
            continue;
        }
        let rows = first..at(&(cell.lines.end() + 1));
        for row in rows.filter(|&row| is_one_column || counts[row] > 0) {
            let gaps = cell.columns.clone().filter(|&column| own[row].cell(column).is_empty());
            for column in gaps.filter(|&column| takes(cell, column)) {
                let row = &mut slots[row];
                row.resize(row.len().max(column + 1), Slot::EMPTY);
                row[column] = corner.slot(left);
                cells += 1;
            }
        }
    }
    let mut filled = Grid { text: grid.text.clone(), ..Grid::default() };
    for (row, slots) in own.iter().zip(slots) {
        filled.slots.extend(slots);
        filled.end_row(row.line);
    }
    (filled, cells)
}

fn is_narrow(cell: &Merged) -> bool {
    cell.columns.start() == cell.columns.end()
}
