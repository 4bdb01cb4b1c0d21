//! Finds the header among a table's first rows, and the names in it.

use std::collections::HashSet;

use super::formats::Shape;
use super::grid::{Cell, Row};
use super::note::listed_up_to;
use super::values::{self, Grammar, clean, numbers};
use super::{Note, TableReader};
use crate::{Error, ErrorKind, Result};

/// How many rows are looked at, and how far down among them the header may be.
pub(super) const SAMPLE_ROWS: usize = 100;
const MOST_TITLES: usize = 30;
/// A note above a table is a label and its value.
const NOTE_CELLS: usize = 2;
/// How many names are listed to someone who asked for a column that is not there.
const NAMES_OFFERED: usize = 25;

/// Fewer values than this may count up, or add up to the last, by chance.
pub(super) const BEYOND_CHANCE: usize = 10;

#[derive(Clone, Default)]
pub(super) struct Header {
    /// One for each column; empty where it has none.
    pub(super) names: Vec<String>,
    /// The data comes after this line.
    pub(super) line: u64,
    /// The columns that the file shows to be an index.
    index: Vec<usize>,
    /// The columns that the file declares to be categories.
    pub(super) categorical: Vec<usize>,
}

impl Header {
    /// `sample` is the first rows that are not empty.
    pub(super) fn find(
        sample: &[Row<'_>],
        shape: &Shape,
        options: &TableReader,
        grammar: &Grammar,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let width_of = |row: Row<'_>| {
            if let Shape::Sheet { width, .. } = shape { *width } else { row.width() }
        };
        if let Shape::Named { names, index, categorical } = shape {
            let names = names.iter().map(|name| clean(name).into()).collect();
            return Self { names, line: 0, index: index.clone(), categorical: categorical.clone() }
                .checked();
        }
        let first = *sample.first().ok_or(ErrorKind::EmptyTable)?;
        if options.header == Some(false) {
            let names = (0..width_of(first)).map(|column| format!("x{column}")).collect();
            return Ok(Self { names, line: first.line - 1, ..Self::default() });
        }
        // A short header would pass for a title.
        let numbered = has_row_names(sample, shape) && first_cells(sample).all(is_whole);
        let titles =
            if options.skip_rows.is_some() || numbered { 0 } else { count_titles(sample, grammar) };
        let row = sample[titles];
        if titles > 0 {
            notes.push(Note::Titles { header_line: row.line });
        }
        let below = &sample[titles + 1..];
        if options.header.is_none() {
            let is_value = |&(_, cell): &_| is_number(cell) || grammar.is_missing(cell);
            let numbers = row.filled().filter(|&(_, cell)| is_number(cell)).count();
            if numbers > 0 && (row.filled().all(|cell| is_value(&cell)) || is_like(row, below)) {
                return Err(ErrorKind::NumericHeader.at(row.line));
            }
        }

        // A delimiter may end the header but no row, or every row but not the header.
        let named = row.filled().last().map_or(0, |(column, _)| column + 1);
        let fits = |row: &Row<'_>| row.filled().all(|(column, _)| column < named);
        let agreed = below.first().map(|&row| width_of(row)).filter(|&width| {
            width >= named && below.iter().all(|row| width_of(*row) == width && fits(row))
        });
        let name = |column| clean(&row.cell(column).text()).into();
        let mut names: Vec<_> = (0..agreed.unwrap_or(width_of(row))).map(name).collect();
        if agreed.is_none() && has_row_names(&sample[titles..], shape) {
            names.insert(0, String::new());
        }
        // Reading its own file back, pandas numbers the levels of an index that had no names.
        let index =
            (0..names.len()).take_while(|&at| names[at] == format!("Unnamed: {at}")).collect();
        Self { names, line: row.line, index, ..Self::default() }.checked()
    }

    fn checked(self) -> Result<Self> {
        let mut seen = HashSet::new();
        let fault = self.names.iter().filter(|name| !name.is_empty()).find_map(|name| {
            // UTF-16 without its byte-order mark is valid UTF-8, with a NUL in every other byte.
            let invalid = name.contains('\0').then_some(ErrorKind::Encoding("UTF-8"));
            invalid.or_else(|| (!seen.insert(name)).then(|| ErrorKind::RepeatedName(name.clone())))
        });
        match fault {
            Some(fault) if self.line == 0 => Err(fault.into()),
            Some(fault) => Err(fault.at(self.line)),
            None => Ok(self),
        }
    }

    /// The column of this name, in another letter case if that is unambiguous.
    pub(super) fn position(&self, name: &str) -> Result<usize> {
        let (wanted, names) = (clean(name), self.names.iter().map(String::as_str));
        let exact = self.names.iter().position(|known| *known == wanted);
        let found = exact.or_else(|| dt_core::internal::find_name(&wanted, names.clone()));
        found.filter(|_| !wanted.is_empty()).ok_or_else(|| self.lacks(name, names))
    }

    pub(super) fn positions(&self, names: &[String]) -> Result<Vec<usize>> {
        names.iter().map(|name| self.position(name)).collect()
    }

    /// The error for an absent column, which may be a misspelling of one of `candidates`.
    pub(super) fn lacks<'a>(&self, name: &str, candidates: impl Iterator<Item = &'a str>) -> Error {
        let hint = match dt_core::internal::nearest_name(name, candidates) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => format!("the table has {}", listed_up_to(NAMES_OFFERED, &self.names)),
        };
        ErrorKind::AbsentColumn { column: name.into(), hint }.into()
    }

    /// Whether the column labels the rows of a pandas frame.
    pub(super) fn is_index(&self, column: usize) -> bool {
        self.index.binary_search(&column).is_ok() || is_index_name(&self.names[column])
    }
}

/// Whether a first row is data: it has a number wherever the rows below have only numbers, and its
/// words come again in their columns. Failing that, whole numbers such as years are names.
fn is_like(first: Row<'_>, below: &[Row<'_>]) -> bool {
    let (numbers, words): (Vec<_>, Vec<_>) =
        first.filled().partition(|&(_, cell)| is_quantity(cell));
    let cells = |column: usize| below.iter().map(move |row| row.cell(column));
    let heads_numbers = |&(column, _): &(usize, _)| {
        2 * cells(column).filter(|&it| is_quantity(it)).count() > below.len()
    };
    let recurs =
        |&(column, cell): &(usize, Cell<'_>)| cells(column).any(|it| it.text() == cell.text());
    let has_fraction = numbers.iter().any(|&(_, cell)| is_number(cell) && !is_whole(cell));
    numbers.iter().all(heads_numbers)
        && !words.iter().any(heads_numbers)
        && (has_fraction || words.iter().any(recurs))
}

/// What pandas calls the levels of an index without a name, and one that it has read back.
pub(super) fn is_index_name(name: &str) -> bool {
    let level = name.strip_prefix("__index_level_").and_then(|rest| rest.strip_suffix("__"));
    let number = level.or_else(|| name.strip_prefix("Unnamed: 0."));
    name == "Unnamed: 0" || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Whether the rows under the first start with a name that has no heading, as R writes them. A
/// header that lacks its last name, or a delimiter inside values, also leaves each row one wider.
fn has_row_names(sample: &[Row<'_>], shape: &Shape) -> bool {
    let (&Shape::Delimited { delimiter, rows_start_quoted }, [header, rows @ ..]) = (shape, sample)
    else {
        return false;
    };
    let mut seen = HashSet::new();
    let are_names = first_cells(sample).all(|cell| !cell.is_empty() && seen.insert(cell.text()));
    let is_measure = |cell| is_quantity(cell) && !is_whole(cell);
    let counts = |pair: &[Row<'_>]| {
        pair[0].plain_number(0).is_some_and(|n| pair[1].plain_number(0) == Some(n + 1.0))
    };
    let is_convincing = match delimiter {
        _ if rows_start_quoted => true,
        b',' | b' ' => rows.len() >= BEYOND_CHANCE && rows.windows(2).all(counts),
        _ => !first_cells(sample).any(is_measure),
    };
    !rows.is_empty()
        && rows.iter().all(|row| row.width() == header.width() + 1)
        && are_names
        && is_convincing
}

/// The first cell of each row but the first.
fn first_cells<'a>(sample: &[Row<'a>]) -> impl Iterator<Item = Cell<'a>> {
    sample.iter().skip(1).map(|row| row.cell(0))
}

fn is_whole(cell: Cell<'_>) -> bool {
    cell.text().parse::<u64>().is_ok()
}

fn is_number(cell: Cell<'_>) -> bool {
    numbers::is_number(&cell.text())
}

fn is_quantity(cell: Cell<'_>) -> bool {
    values::is_quantity(&cell.text())
}

/// How many rows are above the header. Taking data for the header would be a silent misread, so
/// a row is skipped only on evidence; a faulty header is then refused for what it lacks.
fn count_titles(sample: &[Row<'_>], grammar: &Grammar) -> usize {
    let columns = Columns::of(sample, grammar);
    let after_gap = |at: usize| at > 0 && sample[at].line > sample[at - 1].line + 1;
    let candidates = 0..sample.len().saturating_sub(1).min(MOST_TITLES);

    let heads_quantities = |&at: &usize| {
        let is_word = |(_, cell)| !is_quantity(cell) && !grammar.is_missing(cell);
        columns.are_named_by(sample[at], at)
            && sample[at].filled().all(is_word)
            && sample[at].filled().any(|(column, _)| columns.has_only_quantities_below(column, at))
    };
    if let Some(header) = candidates.clone().find(heads_quantities) {
        // Directly under a full row of names, it is more likely a row of units.
        let above = (0..header).rev().take_while(|&at| !after_gap(at + 1));
        let is_units = above.into_iter().any(|at| columns.are_named_by(sample[at], at));
        // Under rows as full as itself, it is a stray row or the start of a second table.
        let full = sample[..header].iter().filter(|row| row.filled().count() > NOTE_CELLS);
        let as_full = full.filter(|row| row.filled().count() >= sample[header].filled().count());
        if !is_units && as_full.count() < 2 {
            return header;
        }
    }
    let is_title = |&at: &usize| {
        let (row, filled) = (sample[at], sample[at].filled().count());
        let used = columns.used_below(at).count();
        let alone = filled == 1 && (row.width() == 1 || after_gap(at + 1));
        !columns.are_named_by(row, at) && (alone || 2 * filled < used)
    };
    candidates.take_while(is_title).count()
}

/// For each column, where in the sample its cells of each sort are.
struct Columns(Vec<Extent>);

#[derive(Clone, Default)]
struct Extent {
    last_filled: Option<usize>,
    last_word: Option<usize>,
    last_quantity: Option<usize>,
}

impl Columns {
    fn of(sample: &[Row<'_>], grammar: &Grammar) -> Self {
        let width = sample.iter().map(|row| row.width()).max().unwrap_or(0);
        let mut columns = vec![Extent::default(); width];
        for (at, row) in sample.iter().enumerate() {
            for (column, cell) in row.filled() {
                let extent = &mut columns[column];
                extent.last_filled = Some(at);
                if is_quantity(cell) {
                    extent.last_quantity = Some(at);
                } else if !grammar.is_missing(cell) {
                    extent.last_word = Some(at);
                }
            }
        }
        Self(columns)
    }

    fn used_below(&self, at: usize) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&column| self.0[column].last_filled > Some(at))
    }

    /// Whether the row names every column in use below it. The first may hold row names.
    fn are_named_by(&self, row: Row<'_>, at: usize) -> bool {
        self.used_below(at).skip(1).all(|column| !row.cell(column).is_empty())
    }

    fn has_only_quantities_below(&self, column: usize, at: usize) -> bool {
        self.0[column].last_quantity > Some(at) && self.0[column].last_word <= Some(at)
    }
}
