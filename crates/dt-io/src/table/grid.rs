//! The cells of some rows, as every format delivers them: one buffer, and no string per cell.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use super::values::numbers::Shortest;
use super::values::{dates, numbers, trim};
use super::words::{Short, Words};

/// What a cell holds. Only workbooks and Parquet know of more than text.
#[derive(Clone, Copy, Debug)]
pub(super) enum Cell<'a> {
    Text(&'a str),
    Number(f64),
    /// Seconds since 1970.
    Date(f64),
}

impl<'a> Cell<'a> {
    /// The cell as a text table would hold it.
    #[inline]
    pub(super) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text.into(),
            Self::Number(number) => Shortest(number).to_string().into(),
            Self::Date(seconds) => dates::written(seconds).into(),
        }
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        matches!(self, Self::Text(text) if trim(text).is_empty())
    }
}

/// A [`Cell`] whose text is in its grid's buffer.
#[derive(Clone, Copy)]
#[cfg_attr(not(any(feature = "parquet", feature = "xlsx")), expect(dead_code))]
pub(super) enum Slot {
    Text { start: usize, length: u32 },
    Number(f64),
    Date(f64),
}

impl Slot {
    pub(super) const EMPTY: Self = Self::Text { start: 0, length: 0 };

    /// No format has a cell of 4 GiB, so its length fits in what keeps a slot at 16 bytes.
    #[inline]
    pub(super) fn span(range: Range<usize>) -> Self {
        u32::try_from(range.len())
            .map_or(Self::EMPTY, |length| Self::Text { start: range.start, length })
    }

    /// Appends `text` to `buffer`.
    pub(super) fn stored(text: &str, buffer: &mut String) -> Self {
        buffer.push_str(text);
        Self::span(buffer.len() - text.len()..buffer.len())
    }
}

/// What is known of a cell without its [`Slot`] and its text. Most cells are then never looked at again, by when they
/// would have left the cache, or be in that of another core.
///
/// It has the bits of a plain number, or of a NaN whose upper half says what its lower half is.
#[derive(Clone, Copy)]
pub(super) struct Gist(u64);

impl Gist {
    pub(super) const UNKNOWN: Self = Self(Self::NAN << 32);
    const NAN: u64 = 0x7FF8_0000;
    const WHOLE: u64 = Self::NAN + 1;
    const WORD: u64 = Self::NAN + 2;

    #[inline]
    pub(super) fn of_number(number: f64) -> Self {
        if number.is_nan() { Self::UNKNOWN } else { Self::of_finite(number) }
    }

    /// The same without the test, which would wait for the number to be computed.
    #[inline]
    pub(super) fn of_finite(number: f64) -> Self {
        Self(number.to_bits())
    }

    /// A few digits without a leading zero.
    #[inline]
    pub(super) fn of_whole(number: u32) -> Self {
        Self(Self::WHOLE << 32 | u64::from(number))
    }

    /// The first `length` bytes of `text`, which are taken for no number.
    #[inline]
    pub(super) fn of_text(text: &[u8], length: usize, words: &Words) -> Self {
        let number = Short::new(text, length).and_then(|short| words.number(short));
        number.map_or(Self::UNKNOWN, |it| Self(Self::WORD << 32 | u64::from(it)))
    }

    #[inline]
    fn lower_half(self, upper: u64) -> Option<u32> {
        (self.0 >> 32 == upper).then_some(self.0 as u32)
    }
}

#[derive(Default)]
pub(super) struct Grid {
    pub(super) text: String,
    /// One for each cell, or none if the `breaks` tell as much.
    pub(super) slots: Vec<Slot>,
    /// Where each cell of a text ends, if all its quotes are simple. Few are looked up, so no slots are written for them.
    pub(super) breaks: Vec<u32>,
    /// One for each cell, or none.
    pub(super) gists: Vec<Gist>,
    /// Each row's line, and where its cells end.
    pub(super) ends: Vec<(u64, usize)>,
}

impl Grid {
    /// Makes a row of the slots that were added since the last.
    pub(super) fn end_row(&mut self, line: u64) {
        self.ends.push((line, self.slots.len()));
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let mut start = 0;
        self.ends.iter().map(move |&(line, end)| {
            let first = std::mem::replace(&mut start, end as u32);
            Row { line, grid: self, first, width: start - first }
        })
    }

    #[inline]
    fn slot(&self, cell: usize) -> Slot {
        self.slots.get(cell).copied().unwrap_or_else(|| {
            let (text, end) = (self.text.as_bytes(), |cell: usize| self.breaks[cell] as usize);
            let start = cell.checked_sub(1).map_or(0, |last| after_break(text, end(last)));
            Slot::span(unquoted(text, start..end(cell)))
        })
    }
}

/// Where the cell starts that follows a delimiter or a line break.
#[inline(always)]
pub(super) fn after_break(text: &[u8], at: usize) -> usize {
    at + 1 + usize::from(text.get(at..at + 2) == Some(b"\r\n"))
}

/// A `cell` without the simple quotes that may enclose it.
#[inline(always)]
pub(super) fn unquoted(text: &[u8], cell: Range<usize>) -> Range<usize> {
    let quotes = usize::from(text.get(cell.start) == Some(&b'"'));
    cell.start + quotes..cell.end - quotes
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) line: u64,
    grid: &'a Grid,
    /// Its cells among the grid's. No format puts 2³² in one, and other threads get small rows sooner.
    first: u32,
    width: u32,
}

impl<'a> Row<'a> {
    pub(super) fn empty(line: u64) -> Self {
        static NO_CELLS: LazyLock<Grid> = LazyLock::new(Grid::default);
        Self { line, grid: &NO_CELLS, first: 0, width: 0 }
    }

    #[inline]
    pub(super) fn width(self) -> usize {
        self.width as usize
    }

    /// Which of the grid's cells the row has in a `column`.
    #[inline]
    fn place(self, column: usize) -> Option<usize> {
        (column < self.width()).then(|| self.first as usize + column)
    }

    #[inline]
    pub(super) fn slot(self, column: usize) -> Slot {
        self.place(column).map_or(Slot::EMPTY, |cell| self.grid.slot(cell))
    }

    /// Beyond the row's end, cells are empty.
    #[inline]
    pub(super) fn cell(self, column: usize) -> Cell<'a> {
        match self.slot(column) {
            Slot::Text { start, length } => {
                Cell::Text(&self.grid.text[start..start + length as usize])
            }
            Slot::Number(number) => Cell::Number(number),
            Slot::Date(seconds) => Cell::Date(seconds),
        }
    }

    /// The cell's text, unless it is long or at the very end of its grid.
    #[inline]
    pub(super) fn short(self, column: usize) -> Option<Short> {
        let Slot::Text { start, length } = self.slot(column) else { return None };
        Short::new(self.grid.text.as_bytes().get(start..)?, length as usize)
    }

    /// The cell's [plain number](Self::plain_number) if that is known already, or else NaN.
    #[inline]
    pub(super) fn known_number(self, column: usize) -> f64 {
        let gist = self.gist(column);
        gist.lower_half(Gist::WHOLE).map_or(f64::from_bits(gist.0), f64::from)
    }

    /// The number that the table's [`Words`] have for the cell's text.
    #[inline]
    pub(super) fn word(self, column: usize) -> Option<usize> {
        self.gist(column).lower_half(Gist::WORD).map(|it| it as usize)
    }

    #[inline]
    fn gist(self, column: usize) -> Gist {
        self.place(column)
            .and_then(|cell| self.grid.gists.get(cell))
            .copied()
            .unwrap_or(Gist::UNKNOWN)
    }

    /// Whether the cell is known to be a number that says nothing of how others are written.
    #[inline]
    pub(super) fn is_silent(self, column: usize) -> bool {
        self.gist(column).lower_half(Gist::WHOLE).is_some()
            || matches!(self.slot(column), Slot::Number(_))
    }

    /// The cell's value, if it is a number as programs write it.
    #[inline(always)]
    pub(super) fn plain_number(self, column: usize) -> Option<f64> {
        let known = Some(self.known_number(column)).filter(|number| !number.is_nan());
        known.or_else(|| match self.cell(column) {
            Cell::Text(text) => numbers::plain(text),
            Cell::Number(number) => Some(number),
            Cell::Date(_) => None,
        })
    }

    /// The cells that are not empty, with their columns.
    pub(super) fn filled(self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        let cells = (0..self.width()).map(move |column| (column, self.cell(column)));
        cells.filter(|(_, cell)| !cell.is_empty())
    }

    pub(super) fn is_empty(self) -> bool {
        self.plain_number(0).is_none() && self.filled().next().is_none()
    }
}
