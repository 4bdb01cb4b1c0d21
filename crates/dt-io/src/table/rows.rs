//! The data rows of a table of any format.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use super::formats::{self, MOST_GRIDS, NextGrids, Opened, Shape};
use super::grid::{Cell, Grid, Row};
use super::header::{Header, SAMPLE_ROWS};
use super::source::{Further, Input, Source};
use super::values::{Grammar, clean, numbers};
use super::words::Words;
use super::{Note, TableReader, merged};
use crate::{ErrorKind, Result};

/// A wide table needs larger batches, to give each column a run of rows.
const COLUMNS_PER_GRID: usize = 100;
/// With fewer, threads often wait for each other at the end of a batch.
const GRIDS_PER_THREAD: usize = 4;

pub(super) struct Rows<'a> {
    opened: Opened<'a>,
    pub(super) header: Header,
    pub(super) grammar: Grammar,
    /// The latest rows, and whether they have been handed out.
    grids: Vec<Grid>,
    spent: bool,
    sieve: Sieve,
}

/// Finds the data rows in one batch after another.
struct Sieve {
    /// Empty rows since the last with a value. Those at the end of a table count for nothing.
    empty: usize,
    skipped: usize,
    /// The header's names, sorted, and a column whose name is no number.
    names: Vec<String>,
    probe: Option<usize>,
    /// How many rows repeated the header, and the line of the first.
    headers: Option<(usize, u64)>,
}

impl<'a> Rows<'a> {
    pub(super) fn open(input: &mut Input<'a>, options: &TableReader) -> Result<Self> {
        let words = Arc::new(Words::new());
        let mut rows = Self::of_first_file(input, options, &words)?;
        if !input.further.is_empty() {
            let own = std::mem::replace(&mut rows.opened.next, Box::new(|_, _| Ok(Vec::new())));
            let mut chain = Chain {
                next: own,
                input: None,
                further: input.further.clone(),
                options: options.clone(),
                words,
                first: (rows.header.names.clone(), discriminant(&rows.opened.shape)),
                lines: [0, 0, last_line(&rows.grids)],
            };
            if rows.grids.is_empty() {
                rows.grids = chain.next(Vec::new(), MOST_GRIDS)?;
            }
            rows.opened.next = Box::new(move |spent, most| chain.next(spent, most));
        }
        Ok(rows)
    }

    fn of_first_file(
        input: &mut Input<'a>,
        options: &TableReader,
        words: &Arc<Words>,
    ) -> Result<Self> {
        let mut grammar = Grammar::new(options)?;
        let mut opened = formats::open(input, options, words)?;
        grammar.may_group_with_points =
            matches!(opened.shape, Shape::Delimited { delimiter, .. } if delimiter != b',');
        let mut grids = (opened.next)(Vec::new(), MOST_GRIDS)?;
        let mut find = |grids: &[Grid]| {
            let filled = grids.iter().flat_map(Grid::rows).filter(|row| !row.is_empty());
            let sample: Vec<_> = filled.take(SAMPLE_ROWS).collect();
            Header::find(&sample, &opened.shape, options, &grammar, &mut opened.notes)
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
        let sieve = Sieve::new(&header);
        Ok(Self { opened, header, grammar, grids, spent: false, sieve })
    }

    /// Somewhat more rows than the text of the `input` has, if the others are like the first. Else 0.
    pub(super) fn expected(&self, input: &Input<'_>) -> usize {
        let file = input.file.as_ref().and_then(|file| file.metadata().ok());
        let (Some(file), Shape::Delimited { .. }) = (file, &self.opened.shape) else { return 0 };
        let sum = |of: fn(&Grid) -> usize| self.grids.iter().map(of).sum::<usize>() as f64;
        let cells = file.len() as f64 * sum(|it| it.gists.len()) / sum(|it| it.text.len());
        (1.1 * cells / self.header.names.len() as f64) as usize
    }

    /// The next batch of rows. A repeated header comes as an empty row, so that answers stay beside
    /// their rows.
    pub(super) fn next(&mut self) -> Result<Option<Vec<Row<'_>>>> {
        if std::mem::replace(&mut self.spent, true) {
            self.grids = (self.opened.next)(std::mem::take(&mut self.grids), MOST_GRIDS)?;
        }
        let rows = self.sieve.rows(&self.grids, &self.header, &self.opened.shape, true)?;
        Ok((!self.grids.is_empty()).then_some(rows))
    }

    /// Passes every batch to `visit`, each while the next is read. They are just large enough to
    /// occupy the threads, so that their cells stay in the cache: a result must not depend on
    /// where they end.
    pub(super) fn for_each(
        &mut self,
        mut visit: impl FnMut(Vec<Row<'_>>) -> Result<()> + Send,
    ) -> Result<()> {
        let Self { opened: Opened { next, shape, .. }, header, grids, sieve, .. } = self;
        let wide = header.names.len() / COLUMNS_PER_GRID;
        let most = wide.max(GRIDS_PER_THREAD * rayon::current_num_threads()).min(MOST_GRIDS);
        let mut spent = Vec::new();
        while !grids.is_empty() {
            let mut visited = Ok(());
            let read = rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    visited = sieve.rows(grids, header, shape, false).and_then(&mut visit)
                });
                next(spent, most)
            });
            spent = std::mem::replace(grids, visited.and(read)?);
        }
        Ok(())
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let rows = self.sieve.skipped;
        let skipped = (rows > 0).then_some(Note::EmptyRows { rows });
        let headers = self.sieve.headers.map(|(rows, line)| Note::RepeatedHeaders { rows, line });
        self.opened.notes.iter().cloned().chain(skipped).chain(headers).collect()
    }
}

/// The rows of one file after another.
struct Chain<'a> {
    next: NextGrids<'a>,
    /// That which `next` reads, unless it is the first.
    input: Option<Input<'a>>,
    further: Further,
    options: TableReader,
    words: Arc<Words>,
    /// The first file's names and format.
    first: (Vec<String>, Discriminant<Shape>),
    /// The line of this file's header, the last line before the file, and the last so far.
    lines: [u64; 3],
}

impl Chain<'_> {
    fn next(&mut self, spent: Vec<Grid>, most: usize) -> Result<Vec<Grid>> {
        let blame = |error| self.input.iter().fold(error, |error, input| input.blame(error));
        let mut grids = (self.next)(spent, most).map_err(blame)?;
        while grids.is_empty() {
            let Some(path) = self.further.next(self.lines[2]) else { return Ok(grids) };
            let input = self.input.insert(Source::from(path).open()?);
            let rows = Rows::of_first_file(input, &self.options, &self.words)
                .map_err(|it| input.blame(it))?;
            if self.first != (rows.header.names, discriminant(&rows.opened.shape)) {
                let problem =
                    "its format or its columns are not those of the first file, in their order";
                return Err(input.blame(dt_core::Error::Unsuitable(problem.into()).into()));
            }
            (self.next, grids) = (rows.opened.next, rows.grids);
            self.lines = [rows.header.line, self.lines[2], self.lines[2]];
        }
        // No row is on line 0, so that hides what is not below the header.
        let [header, before, last] = &mut self.lines;
        for (line, _) in grids.iter_mut().flat_map(|grid| &mut grid.ends) {
            *line = if *line > *header { *line + *before } else { 0 };
        }
        *last = last_line(&grids).max(*last);
        Ok(grids)
    }
}

fn last_line(grids: &[Grid]) -> u64 {
    grids.iter().filter_map(|grid| grid.ends.last()).map(|end| end.0).max().unwrap_or(0)
}

impl Sieve {
    fn new(header: &Header) -> Self {
        let probe =
            header.names.iter().position(|name| !name.is_empty() && !numbers::is_number(name));
        let named = header.names.iter().filter(|name| !name.is_empty());
        let mut names = Vec::from_iter(named.map(|name| name.to_ascii_lowercase()));
        names.sort_unstable();
        Self { empty: 0, skipped: 0, names, probe, headers: None }
    }

    /// Files that were joined end to end each bring their header, and may order their columns
    /// differently.
    #[inline]
    fn is_header(&self, row: Row<'_>, header: &Header) -> Result<bool> {
        let Some(probe) = self.probe.filter(|&probe| row.known_number(probe).is_nan()) else {
            return Ok(false);
        };
        let text = row.cell(probe).text();
        let name = clean(&text);
        let lower = name.bytes().map(|byte| byte.to_ascii_lowercase());
        if self.names.binary_search_by(|name| name.bytes().cmp(lower.clone())).is_err() {
            return Ok(false);
        }
        let as_name = |(_, cell): (_, Cell<'_>)| clean(&cell.text()).to_ascii_lowercase();
        let mut cells = Vec::from_iter(row.filled().map(as_name));
        let named = header.names.iter().filter(|name| !name.is_empty());
        let is_in_order =
            cells.iter().zip(named).all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        cells.sort_unstable();
        match cells == self.names {
            true if !is_in_order => Err(ErrorKind::ReorderedHeader.at(row.line)),
            is_header => Ok(is_header),
        }
    }

    fn rows<'g>(
        &mut self,
        grids: &'g [Grid],
        header: &Header,
        shape: &Shape,
        keeps_places: bool,
    ) -> Result<Vec<Row<'g>>> {
        let expected = header.names.len();
        let mut rows = Vec::with_capacity(grids.iter().map(|grid| grid.ends.len()).sum());
        for row in grids.iter().flat_map(Grid::rows).filter(|row| row.line > header.line) {
            match shape {
                Shape::Delimited { .. } | Shape::Sheet { .. } if row.is_empty() => {
                    self.empty += 1;
                    continue;
                }
                _ if self.is_header(row, header)? => {
                    self.headers.get_or_insert((0, row.line)).0 += 1;
                    self.skipped += std::mem::take(&mut self.empty);
                    rows.extend(keeps_places.then(|| Row::empty(row.line)));
                    continue;
                }
                Shape::Delimited { .. } if row.width() != expected => {
                    return Err(ErrorKind::RowWidth { found: row.width(), expected }.at(row.line));
                }
                _ => {}
            }
            match std::mem::take(&mut self.empty) {
                empty if expected == 1 => {
                    rows.extend((row.line - empty as u64..row.line).map(Row::empty))
                }
                empty => self.skipped += empty,
            }
            rows.push(row);
        }
        Ok(rows)
    }
}
