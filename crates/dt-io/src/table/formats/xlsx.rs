//! One sheet of a workbook.

use std::io::{BufReader, Read, Seek};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use jiff::civil::DateTime;

use super::{Opened, Shape, contained, unreadable};
use crate::table::grid::{Grid, Slot};
use crate::table::source::Stored;
use crate::table::values::dates;
use crate::table::{Note, TableReader};
use crate::{Error, ErrorKind, Result};

const FORMAT: &str = "an xlsx workbook";
/// The most cells in the rectangle from A1 to the last value.
const CELL_LIMIT: usize = 100_000_000;
/// Rows that the format allows.
const LAST_ROW: usize = 1 << 20;
/// Formatting alone can stretch the size that a sheet declares, so that is believed only once
/// this many values have come.
const CONVINCING_VALUES: usize = 100_000;

pub(super) fn open(stored: &Stored, options: &TableReader) -> Result<Opened<'static>> {
    contained(FORMAT, || {
        let mut workbook = Xlsx::new(BufReader::new(stored.reader()?)).map_err(damaged)?;
        let (name, others) = choose_sheet(&workbook, options.sheet.as_deref())?;
        let (grid, width) = read_sheet(&mut workbook, &name, options.skip_rows.unwrap_or(0))?;
        let notes = Vec::from_iter(others.then_some(Note::Sheet { name }));
        let mut grids = vec![grid];
        let next = Box::new(move |_| Ok(std::mem::take(&mut grids)));
        Ok(Opened { next, shape: Shape::Sheet(width), notes })
    })
}

fn damaged(error: XlsxError) -> Error {
    unreadable(FORMAT, error)
}

/// The sheet's name, and whether it is a guess among several.
fn choose_sheet(workbook: &Xlsx<impl Read + Seek>, wanted: Option<&str>) -> Result<(String, bool)> {
    let sheets = workbook.sheets_metadata();
    let Some(wanted) = wanted else {
        let mut shown = sheets.iter().filter(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
        });
        let first = shown.next().ok_or(ErrorKind::EmptyTable)?;
        return Ok((first.name.clone(), shown.next().is_some()));
    };
    let names: Vec<&str> = sheets.iter().map(|sheet| &sheet.name[..]).collect();
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1);
    let found = dt_core::find_name(wanted, names.iter().copied()).or_else(by_number);
    let name = found.and_then(|at| names.get(at)).ok_or_else(|| ErrorKind::Setting {
        name: "sheet",
        problem: format!("{wanted:?} is not one of the workbook's sheets, {names:?}"),
    })?;
    Ok((name.to_string(), false))
}

fn read_sheet(
    workbook: &mut Xlsx<impl Read + Seek>,
    name: &str,
    skipped: usize,
) -> Result<(Grid, usize)> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let declared_rows = cells.dimensions().end.0 as usize + 1;
    let mut grid = Grid::default();
    let (mut current_row, mut row_start, mut width, mut values) = (skipped, 0, 0, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        let (row, column) = (row as usize, column as usize);
        if row < skipped {
            continue;
        }
        let Some(slot) = slot(cell.get_value(), &mut grid.text) else { continue };
        (width, values) = (width.max(column + 1), values + 1);
        let rows = (row + 1).max(if values > CONVINCING_VALUES { declared_rows } else { 0 });
        if rows.saturating_mul(width) > CELL_LIMIT {
            return Err(ErrorKind::Limit { what: "cells in the sheet", limit: CELL_LIMIT }.into());
        }
        dt_core::limits::check("columns", width, dt_core::limits::COLUMNS)?;
        if !(current_row..LAST_ROW).contains(&row) {
            return Err(unreadable(FORMAT, "its rows are out of order"));
        }
        while current_row < row {
            current_row += 1;
            grid.end_row(current_row as u64);
            row_start = grid.slots.len();
        }
        grid.slots.resize(grid.slots.len().max(row_start + column + 1), Slot::EMPTY);
        grid.slots[row_start + column] = slot;
    }
    grid.end_row((current_row as u64).saturating_add(1));
    Ok((grid, width))
}

fn slot(value: &DataRef<'_>, buffer: &mut String) -> Option<Slot> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => Slot::Number(*number as f64),
        DataRef::Float(number) => Slot::Number(*number),
        DataRef::Bool(truth) => Slot::stored(if *truth { "TRUE" } else { "FALSE" }, buffer),
        DataRef::SharedString(text) => Slot::stored(text, buffer),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Slot::stored(text, buffer)
        }
        DataRef::Error(error) => Slot::stored(&error.to_string(), buffer),
        DataRef::DateTime(when) => moment(when, buffer).unwrap_or(Slot::Number(when.as_f64())),
    })
}

/// A date, or a time of day as text. A duration stays its number of days.
fn moment(when: &ExcelDateTime, buffer: &mut String) -> Option<Slot> {
    const YEAR_10000: f64 = 2_958_466.0;
    if when.is_duration() || !(0.0..YEAR_10000).contains(&when.as_f64()) {
        return None;
    }
    let (year, month, day, hour, minute, second, milli) = when.to_ymd_hms_milli();
    if when.as_f64() < 1.0 {
        return Some(Slot::stored(&format!("{hour:02}:{minute:02}:{second:02}"), buffer));
    }
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(u8::cast_signed);
    let nanos = i32::from(milli) * 1_000_000;
    let civil = DateTime::new(year.cast_signed(), month, day, hour, minute, second, nanos).ok()?;
    dates::civil_seconds(civil).map(Slot::Date)
}
