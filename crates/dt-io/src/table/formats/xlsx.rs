//! One sheet of a workbook.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::ops::Range;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{Opened, Shape, contained};
use crate::error::{setting, unreadable};
use crate::table::grid::{Grid, Slot};
use crate::table::merged::Merged;
use crate::table::values::{dates, numbers};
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
/// From where doubles round whole numbers, to where codes end and only measurements remain.
const LONG_CODES: Range<f64> = numbers::EXACT..1e22;
const MILLIS_PER_DAY: i64 = 86_400_000;

type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub(super) fn open(bytes: Vec<u8>, options: &TableReader) -> Result<Opened<'static>> {
    contained(FORMAT, || {
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| match error {
            XlsxError::FileNotFound(_) => {
                unreadable("a table", "it is a zip archive, and no xlsx workbook; unpack it first")
            }
            _ => damaged(error),
        })?;
        let (name, others) = choose_sheet(&workbook, options.sheet.as_deref())?;
        let (grid, shape) = read_sheet(&mut workbook, &name, options.skip_rows.unwrap_or(0))?;
        let notes = Vec::from_iter(others.then_some(Note::Sheet { name }));
        let mut grids = vec![grid];
        let next = Box::new(move |_, _| Ok(std::mem::take(&mut grids)));
        Ok(Opened { next, shape, notes })
    })
}

fn damaged(error: XlsxError) -> Error {
    unreadable(FORMAT, error)
}

/// The sheet's name, and whether it is a guess among several.
fn choose_sheet(workbook: &Workbook, wanted: Option<&str>) -> Result<(String, bool)> {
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
    let found = dt_core::internal::find_name(wanted, names.iter().copied()).or_else(by_number);
    let name = found.and_then(|at| names.get(at)).ok_or_else(|| {
        setting("sheet", format!("{wanted:?} is not one of the workbook's sheets, {names:?}"))
    })?;
    Ok((name.to_string(), false))
}

fn read_sheet(workbook: &mut Workbook, name: &str, skipped: usize) -> Result<(Grid, Shape)> {
    let (is_1904, mut durations) = (workbook.has_1904_epoch(), BTreeSet::new());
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
        let Some(slot) = slot(cell.get_value(), is_1904, &mut grid.text) else { continue };
        if matches!(cell.get_value(), DataRef::DateTime(when) if when.is_duration()) {
            durations.insert(column);
        }
        (width, values) = (width.max(column + 1), values + 1);
        let rows = (row + 1).max(if values > CONVINCING_VALUES { declared_rows } else { 0 });
        if rows.saturating_mul(width) > CELL_LIMIT {
            return Err(too_many_cells());
        }
        dt_core::Error::check_limit("columns", width, dt_core::limits::COLUMNS)?;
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
    drop(cells);
    let merged = merged_cells(workbook, name, skipped, width)?;
    // The last rows may have nothing but the lower part of a merged cell.
    let last = merged.iter().map(|cell| *cell.lines.end()).max().unwrap_or(0);
    ((current_row as u64).saturating_add(2)..=last).for_each(|line| grid.end_row(line));
    Ok((grid, Shape::Sheet { width, merged, durations: durations.into_iter().collect() }))
}

/// Those that start in the rows and columns that were read, cut to them.
fn merged_cells(
    workbook: &mut Workbook,
    name: &str,
    skipped: usize,
    width: usize,
) -> Result<Vec<Merged>> {
    let (mut merged, mut area) = (Vec::new(), 0);
    for cell in workbook.merge_cells_by_sheet_name(name).map_err(damaged)? {
        let rows = cell.start.0 as usize..(cell.end.0 as usize + 1).min(LAST_ROW);
        let columns = cell.start.1 as usize..(cell.end.1 as usize + 1).min(width);
        if rows.start < skipped || rows.is_empty() || columns.is_empty() {
            continue;
        }
        area += rows.len() * columns.len();
        if area.max(rows.end * width) > CELL_LIMIT {
            return Err(too_many_cells());
        }
        let lines = rows.start as u64 + 1..=rows.end as u64;
        merged.push(Merged { lines, columns: columns.start..=columns.end - 1 });
    }
    Ok(merged)
}

fn too_many_cells() -> Error {
    ErrorKind::Limit { what: "cells in the sheet", limit: CELL_LIMIT }.into()
}

fn slot(value: &DataRef<'_>, is_1904: bool, buffer: &mut String) -> Option<Slot> {
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(number) => Slot::Number(*number as f64),
        // It may be a code that has been rounded, so it gets the checks of one in text.
        DataRef::Float(number) if LONG_CODES.contains(number) => {
            Slot::stored(&number.to_string(), buffer)
        }
        DataRef::Float(number) => Slot::Number(*number),
        DataRef::Bool(truth) => Slot::stored(if *truth { "TRUE" } else { "FALSE" }, buffer),
        DataRef::SharedString(text) => Slot::stored(text, buffer),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            Slot::stored(text, buffer)
        }
        DataRef::Error(error) => Slot::stored(&error.to_string(), buffer),
        DataRef::DateTime(when) => moment(when, is_1904, buffer),
    })
}

/// A date, a duration in seconds, or a time of day as text. Each is stored as days, and is good to
/// the millisecond.
fn moment(when: &ExcelDateTime, is_1904: bool, buffer: &mut String) -> Slot {
    let days = when.as_f64();
    let millis = i128::from((days * MILLIS_PER_DAY as f64).round() as i64);
    if when.is_duration() {
        return Slot::Number(dates::from_ticks(millis, 1_000));
    }
    if (0.0..1.0).contains(&days) {
        let (.., hour, minute, second, _) = when.to_ymd_hms_milli();
        return Slot::stored(&format!("{hour:02}:{minute:02}:{second:02}"), buffer);
    }
    let days_to_1970 = match days {
        _ if is_1904 => 24_107,
        // Excel counts a 29 February 1900. Other programs go on below zero without it.
        1.0..60.0 => 25_568,
        _ => 25_569,
    };
    let seconds = dates::from_ticks(millis - i128::from(days_to_1970 * MILLIS_PER_DAY), 1_000);
    // A time of day that has fallen below zero is no date.
    let is_date = dates::CALENDAR.contains(&seconds) && days.abs() >= 1.0;
    if is_date { Slot::Date(seconds) } else { Slot::Number(days) }
}
