//! The data rows of a table of any format.

use super::formats::{self, Archive, MOST_GRIDS, Opened, Shape, cause_of};
use super::grid::{Grid, Row};
use super::header::{Header, SAMPLE_ROWS};
use super::source::Origin;
use super::values::Grammar;
use super::{Note, TableReader, merged};
use crate::{ErrorKind, Result};

pub(super) struct Rows<'a> {
    opened: Opened<'a>,
    archive: Option<Archive<'a>>,
    pub(super) header: Header,
    /// The latest rows, and whether they have been handed out.
    grids: Vec<Grid>,
    spent: bool,
    most_grids: usize,
    /// Empty rows since the last with a value. Those at the end of a table count for nothing.
    gap: usize,
    skipped: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn open(origin: Origin<'a>, options: &TableReader) -> Result<Self> {
        let grammar = Grammar::new(options)?;
        let (opened, archive) = formats::open(origin, options)?;
        match Self::below_header(opened, options, &grammar) {
            Ok(rows) => Ok(Self { archive, ..rows }),
            Err(error) => Err(cause_of(error, archive.as_ref())),
        }
    }

    fn below_header(
        mut opened: Opened<'a>,
        options: &TableReader,
        grammar: &Grammar,
    ) -> Result<Self> {
        let mut grids = (opened.next)(Vec::new(), MOST_GRIDS)?;
        let mut find = |grids: &[Grid]| {
            let filled = grids.iter().flat_map(Grid::rows).filter(|row| !row.is_empty());
            let sample: Vec<_> = filled.take(SAMPLE_ROWS).collect();
            Header::find(&sample, &opened.shape, options, grammar, &mut opened.notes)
        };
        let header = match (&opened.shape, &mut grids[..]) {
            (Shape::Sheet { merged, .. }, [sheet]) if !merged.is_empty() => {
                let header = find(&[merged::top(sheet, merged)])?;
                let cells = merged::fill(sheet, merged, &header);
                opened.notes.extend((cells > 0).then_some(Note::MergedCells { cells }));
                header
            }
            (_, grids) => find(grids)?,
        };
        if let Shape::Sheet { durations, .. } = &opened.shape {
            let names = durations.iter().filter_map(|&column| header.names.get(column));
            let columns = Vec::from_iter(names.filter(|name| !name.is_empty()).cloned());
            opened.notes.extend((!columns.is_empty()).then_some(Note::Durations { columns }));
        }
        let (archive, most_grids) = (None, MOST_GRIDS);
        Ok(Self { opened, archive, header, grids, spent: false, most_grids, gap: 0, skipped: 0 })
    }

    /// Makes the batches just large enough to occupy the threads and to give each column a run of
    /// rows, so that their cells are still in the cache when they are visited. It is for a reader
    /// whose result does not depend on where batches end.
    pub(super) fn in_small_batches(self) -> Self {
        const COLUMNS_PER_GRID: usize = 100;
        let wide = self.header.names.len() / COLUMNS_PER_GRID;
        Self { most_grids: wide.max(2 * rayon::current_num_threads()).min(MOST_GRIDS), ..self }
    }

    /// Whether the table may come from a place where a point separates thousands. A comma
    /// between values says that it does not, and other formats store their numbers as numbers.
    pub(super) fn may_group_with_points(&self) -> bool {
        matches!(self.opened.shape, Shape::Delimited { delimiter, .. } if delimiter != b',')
    }

    /// Passes the next batch of rows to `visit`, or returns `false` at the end.
    pub(super) fn next(&mut self, visit: impl FnOnce(Vec<Row<'_>>) -> Result<()>) -> Result<bool> {
        self.advance(visit).map_err(|error| cause_of(error, self.archive.as_ref()))
    }

    fn advance(&mut self, visit: impl FnOnce(Vec<Row<'_>>) -> Result<()>) -> Result<bool> {
        if std::mem::replace(&mut self.spent, true) {
            self.grids = (self.opened.next)(std::mem::take(&mut self.grids), self.most_grids)?;
        }
        let grids = &self.grids;
        let expected = self.header.names.len();
        let mut rows = Vec::with_capacity(grids.iter().map(|grid| grid.ends.len()).sum());
        for row in grids.iter().flat_map(Grid::rows).filter(|row| row.line > self.header.line) {
            match self.opened.shape {
                Shape::Delimited { .. } | Shape::Sheet { .. } if row.is_empty() => {
                    self.gap += 1;
                    continue;
                }
                Shape::Delimited { .. } if row.width() != expected => {
                    return Err(ErrorKind::RowWidth { found: row.width(), expected }.at(row.line));
                }
                _ => {}
            }
            match std::mem::take(&mut self.gap) {
                gap if expected == 1 => {
                    rows.extend((row.line - gap as u64..row.line).map(Row::empty))
                }
                gap => self.skipped += gap,
            }
            rows.push(row);
        }
        visit(rows)?;
        Ok(!grids.is_empty())
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let skipped = (self.skipped > 0).then_some(Note::EmptyRows { rows: self.skipped });
        self.opened.notes.iter().cloned().chain(skipped).collect()
    }
}
