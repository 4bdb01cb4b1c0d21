//! The data rows of a table of any format.

use super::formats::{self, Archive, MOST_GRIDS, Opened, Shape, cause_of};
use super::grid::{Grid, Row};
use super::header::{Header, SAMPLE_ROWS};
use super::source::Origin;
use super::values::Grammar;
use super::{Note, TableReader, merged};
use crate::{ErrorKind, Result};

/// A wide table needs larger batches, to give each column a run of rows.
const COLUMNS_PER_GRID: usize = 100;

pub(super) struct Rows<'a> {
    opened: Opened<'a>,
    archive: Option<Archive<'a>>,
    pub(super) header: Header,
    /// The latest rows, and whether they have been handed out.
    grids: Vec<Grid>,
    spent: bool,
    sieve: Sieve,
}

/// Finds the data rows in one batch after another.
#[derive(Default)]
struct Sieve {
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
        Ok(Self { opened, archive: None, header, grids, spent: false, sieve: Sieve::default() })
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
            self.grids = (self.opened.next)(std::mem::take(&mut self.grids), MOST_GRIDS)?;
        }
        visit(self.sieve.rows(&self.grids, &self.header, &self.opened.shape)?)?;
        Ok(!self.grids.is_empty())
    }

    /// Passes every batch to `visit`, each while the next is read. They are just large enough to
    /// occupy the threads, so that their cells stay in the cache: a result must not depend on
    /// where they end.
    pub(super) fn for_each(
        &mut self,
        mut visit: impl FnMut(Vec<Row<'_>>) -> Result<()> + Send,
    ) -> Result<()> {
        let Self { opened: Opened { next, shape, .. }, archive, header, grids, sieve, .. } = self;
        let wide = header.names.len() / COLUMNS_PER_GRID;
        let most = wide.max(rayon::current_num_threads()).min(MOST_GRIDS);
        let mut spent = Vec::new();
        while !grids.is_empty() {
            let mut visited = Ok(());
            let read = rayon::in_place_scope(|scope| {
                scope.spawn(|_| visited = sieve.rows(grids, header, shape).and_then(&mut visit));
                next(spent, most)
            });
            let following = visited.and(read).map_err(|error| cause_of(error, archive.as_ref()))?;
            spent = std::mem::replace(grids, following);
        }
        Ok(())
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let rows = self.sieve.skipped;
        let skipped = (rows > 0).then_some(Note::EmptyRows { rows });
        self.opened.notes.iter().cloned().chain(skipped).collect()
    }
}

impl Sieve {
    fn rows<'g>(
        &mut self,
        grids: &'g [Grid],
        header: &Header,
        shape: &Shape,
    ) -> Result<Vec<Row<'g>>> {
        let expected = header.names.len();
        let mut rows = Vec::with_capacity(grids.iter().map(|grid| grid.ends.len()).sum());
        for row in grids.iter().flat_map(Grid::rows).filter(|row| row.line > header.line) {
            match shape {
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
        Ok(rows)
    }
}
