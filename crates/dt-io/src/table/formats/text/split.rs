//! Splits whole rows into cells.

use std::ops::Range;

use csv_core::ReadFieldResult;
use dt_core::limits;
use memchr::{memchr, memchr3};

use super::{LINE_LIMIT, line_ends, line_too_long, quotes, short_decimal};
use crate::table::grid::{Grid, Slot};
use crate::{ErrorKind, Result};

/// Fills `grid` from its text. A row without quotes is cut in place, which is several times faster
/// than copying it through the CSV parser. The values of other rows are stored after the text.
pub(super) fn split(grid: &mut Grid, mut line: u64, delimiter: u8) -> Result<()> {
    let text = quotes::standardised(std::mem::take(&mut grid.text), delimiter);
    let bytes = text.as_bytes();
    grid.slots.clear();
    grid.numbers.clear();
    grid.ends.clear();
    let mut quoted = None;
    let mut start = 0;
    while start < bytes.len() {
        let first_slot = grid.slots.len();
        let mut end =
            memchr3(b'\n', b'\r', b'"', &bytes[start..]).map_or(text.len(), |n| start + n);
        let mut lines = 1;
        if bytes.get(end) == Some(&b'"') {
            let parser = quoted.get_or_insert_with(|| QuotedRows::new(delimiter, text.len()));
            end = start + parser.read_row(&bytes[start..], &mut grid.slots);
            lines += line_ends(&bytes[start..end]).count() as u64;
            grid.numbers.resize(grid.slots.len(), f64::NAN);
        } else {
            cut_row(bytes, start..end, delimiter, grid);
        }
        if end - start > LINE_LIMIT {
            return Err(line_too_long(line));
        }
        if grid.slots.len() - first_slot > limits::COLUMNS {
            return Err(ErrorKind::Limit { what: "columns", limit: limits::COLUMNS }.at(line));
        }
        grid.end_row(line);
        line += lines;
        start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    grid.text = text;
    if let Some(parser) = quoted {
        let values = str::from_utf8(&parser.values[..parser.used]);
        grid.text.push_str(values.map_err(|_| ErrorKind::Encoding("UTF-8"))?);
    }
    Ok(())
}

/// Cuts a row of `text`. Parsing a number finds where it ends. Compiled apart, as is `any_cell`, so
/// that the loop's values stay in registers.
#[inline(never)]
fn cut_row(text: &[u8], row: Range<usize>, delimiter: u8, grid: &mut Grid) {
    let Range { mut start, end } = row;
    for _ in 0..limits::COLUMNS + 1 {
        let Some(rest) = text.get(start..end) else { return };
        let short = text[start..].first_chunk().and_then(short_decimal::parse);
        let (number, length) = short
            .filter(|&(_, length)| ends_at(rest, length, delimiter))
            .unwrap_or_else(|| any_cell(rest, delimiter));
        grid.slots.push(Slot::span(start..start + length));
        grid.numbers.push(number);
        start += length + 1;
    }
}

/// The number in the first cell of `rest`, or else NaN, and the cell's length.
#[inline(never)]
fn any_cell(rest: &[u8], delimiter: u8) -> (f64, usize) {
    match fast_float2::parse_partial(rest) {
        Ok((number, length)) if ends_at(rest, length, delimiter) => (number, length),
        _ => (f64::NAN, memchr(delimiter, rest).unwrap_or(rest.len())),
    }
}

#[inline]
fn ends_at(rest: &[u8], length: usize, delimiter: u8) -> bool {
    rest.get(length).is_none_or(|&next| next == delimiter)
}

struct QuotedRows {
    parser: csv_core::Reader,
    /// As long as the text, which it will follow in the grid. Unquoting never lengthens.
    values: Vec<u8>,
    used: usize,
}

impl QuotedRows {
    fn new(delimiter: u8, text_length: usize) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { parser, values: vec![0; text_length], used: 0 }
    }

    /// Adds the cells of the first row of `input`, and returns its length without the line end.
    fn read_row(&mut self, input: &[u8], slots: &mut Vec<Slot>) -> usize {
        let (mut read, mut start, first_slot) = (0, self.used, slots.len());
        while slots.len() - first_slot <= limits::COLUMNS {
            let (result, taken, written) =
                self.parser.read_field(&input[read..], &mut self.values[self.used..]);
            read += taken;
            self.used += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
                ReadFieldResult::Field { record_end } => {
                    slots.push(self.slot(std::mem::replace(&mut start, self.used)));
                    if record_end {
                        return read - usize::from(taken > 0);
                    }
                }
            }
        }
        read
    }

    /// After a space, as in `1, "a"`, the parser leaves the quotes on.
    fn slot(&self, start: usize) -> Slot {
        let value = &self.values[start..self.used];
        let (before, after) = match value.trim_ascii() {
            [b'"', inner @ .., b'"'] if value[0] == b' ' && !inner.contains(&b'"') => {
                let before = value.len() - value.trim_ascii_start().len() + 1;
                (before, value.len() - before - inner.len())
            }
            _ => (0, 0),
        };
        Slot::span(self.values.len() + start + before..self.values.len() + self.used - after)
    }
}
