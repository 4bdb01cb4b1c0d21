//! The cells of some rows, as every format delivers them: one buffer, and no string per cell.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

use super::values::numbers::Shortest;
use super::values::{dates, numbers, trim};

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
    /// If it `is_whole`, it is a few digits without a leading zero.
    Text {
        start: usize,
        length: u32,
        is_whole: bool,
    },
    Number(f64),
    Date(f64),
}

impl Slot {
    pub(super) const EMPTY: Self = Self::Text { start: 0, length: 0, is_whole: false };

    /// No format has a cell of 4 GiB, so its length fits in what keeps a slot at 16 bytes.
    #[inline]
    pub(super) fn span(range: Range<usize>, is_whole: bool) -> Self {
        u32::try_from(range.len()).map_or(Self::EMPTY, |length| Self::Text {
            start: range.start,
            length,
            is_whole,
        })
    }

    /// Appends `text` to `buffer`.
    pub(super) fn stored(text: &str, buffer: &mut String) -> Self {
        buffer.push_str(text);
        Self::span(buffer.len() - text.len()..buffer.len(), false)
    }
}

/// Text of up to 32 bytes, filled up with a byte that no text has. It is hashed, compared and searched
/// without a branch on its length, which could not be predicted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Short(u128, u128);

impl Short {
    const BYTES: usize = size_of::<Self>();

    /// The first `length` bytes of `text`, which must go on for as many as fit.
    #[inline]
    fn new(text: &[u8], length: usize) -> Option<Self> {
        const EDGE: &[u8] = [[0; Short::BYTES], [0xff; Short::BYTES]].as_flattened();
        let (text, filler) = (text.get(..Self::BYTES)?, &EDGE[Self::BYTES.checked_sub(length)?..]);
        let half = |bytes: &[u8], at: usize| u128::from_le_bytes(bytes.as_chunks().0[at]);
        Some(Self(half(text, 0) | half(filler, 0), half(text, 1) | half(filler, 1)))
    }

    /// A quick hash, of which the highest bits are the best.
    #[inline]
    pub(super) fn scattered(self) -> u64 {
        (self.0 as u64 ^ ((self.0 >> 64) as u64).rotate_left(23))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    #[inline]
    pub(super) fn contains(self, byte: u8) -> bool {
        let found = |half: u128| u8x16::from_array(half.to_le_bytes()).simd_eq(u8x16::splat(byte));
        (found(self.0) | found(self.1)).any()
    }
}

#[derive(Default)]
pub(super) struct Grid {
    pub(super) text: String,
    pub(super) slots: Vec<Slot>,
    /// Where it is known already, the plain number in each slot; elsewhere NaN or nothing. Most
    /// cells are then never looked at again, by when they would have left the cache.
    pub(super) numbers: Vec<f64>,
    /// Each row's line, and where its slots end.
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
            let cells = std::mem::replace(&mut start, end)..end;
            let numbers = self.numbers.get(cells.clone()).unwrap_or_default();
            Row { line, text: &self.text, slots: &self.slots[cells], numbers }
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) line: u64,
    text: &'a str,
    slots: &'a [Slot],
    numbers: &'a [f64],
}

impl<'a> Row<'a> {
    pub(super) fn empty(line: u64) -> Self {
        Self { line, text: "", slots: &[], numbers: &[] }
    }

    pub(super) fn width(self) -> usize {
        self.slots.len()
    }

    pub(super) fn slots(self) -> &'a [Slot] {
        self.slots
    }

    /// Beyond the row's end, cells are empty.
    #[inline]
    pub(super) fn cell(self, column: usize) -> Cell<'a> {
        match self.slots.get(column).copied().unwrap_or(Slot::EMPTY) {
            Slot::Text { start, length, .. } => {
                Cell::Text(&self.text[start..start + length as usize])
            }
            Slot::Number(number) => Cell::Number(number),
            Slot::Date(seconds) => Cell::Date(seconds),
        }
    }

    /// The cell's text, unless it is long or at the very end of its grid.
    #[inline]
    pub(super) fn short(self, column: usize) -> Option<Short> {
        let Slot::Text { start, length, .. } = *self.slots.get(column)? else { return None };
        Short::new(&self.text.as_bytes()[start..], length as usize)
    }

    /// The cell's [plain number](Self::plain_number) if that is known already, or else NaN.
    #[inline]
    pub(super) fn known_number(self, column: usize) -> f64 {
        self.numbers.get(column).copied().unwrap_or(f64::NAN)
    }

    /// Whether the cell is known to be a number that says nothing of how others are written.
    #[inline]
    pub(super) fn is_silent(self, column: usize) -> bool {
        matches!(self.slots.get(column), Some(Slot::Text { is_whole: true, .. } | Slot::Number(_)))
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
