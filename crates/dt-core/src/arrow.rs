//! Arrow's record batches as tables.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, TimeUnit};

use crate::binding::sealed::Sealed;
use crate::names::find_name;
use crate::parallel::*;
use crate::{
    BoundTable, Column, ColumnKind, Dataset, Error, Input, Label, Result, Schema, Table, Target,
    Task,
};

impl Table {
    /// Copies a record batch. A null is a missing value.
    ///
    /// | Arrow's type | becomes |
    /// | --- | --- |
    /// | integers, floats, decimals, booleans | numbers |
    /// | durations, times of day | seconds |
    /// | dates, timestamps | dates |
    /// | strings, and dictionaries of anything | categories |
    ///
    /// # Errors
    /// If a column has another type or an integer that a double would round, and as [`Table::new`].
    pub fn from_arrow(batch: &RecordBatch) -> Result<Self> {
        table(batch, (0..batch.num_columns()).map(|at| (at, false)).collect())
    }
}

impl Dataset {
    /// Copies a record batch as [`Table::from_arrow`] does, with the column of this name as its `target`.
    ///
    /// # Errors
    /// Also if that column is absent, has a null, or does not suit the task.
    pub fn from_arrow(batch: &RecordBatch, target: &str, task: Task) -> Result<Self> {
        let names = names(batch);
        let at = find_name(target, names.iter().copied())
            .ok_or_else(|| Error::unknown_column(target, names.iter().copied()))?;
        let (name, cells) = (names[at], batch.column(at));
        let own = column(name, cells, task == Task::Classification)?;
        if own.values().iter().any(|value| value.is_nan()) {
            return Err(Error::Unsuitable(format!(
                "the target {name:?} has a missing value; leave those rows out"
            )));
        }
        let target = match (task, own.field().levels()) {
            (Task::Regression, None) => Target::from_numbers(own.values().to_vec()),
            (Task::Classification, Some(levels)) => {
                let whole = |text: &str| {
                    text.strip_suffix(".0")
                        .unwrap_or(text)
                        .parse()
                        .ok()
                        .filter(|_| cells.data_type().is_numeric())
                };
                let labels = Vec::from_iter(
                    levels
                        .names()
                        .iter()
                        .map(|it| whole(it).map_or_else(|| it.into(), Label::Integer)),
                );
                Target::from_labels(own.values().iter().map(|&code| labels[code as usize].clone()))?
            }
            _ => {
                return Err(Error::ColumnType {
                    name: name.into(),
                    found: "text",
                    expected: "numbers",
                });
            }
        };
        Self::new(
            table(batch, (0..names.len()).filter(|&it| it != at).map(|it| (it, false)).collect())?,
            name,
            target,
        )
    }
}

impl Sealed for RecordBatch {}

/// Only the needed columns are read, so the others may have any type.
impl Input for RecordBatch {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        let found = schema.positions(&names(self)).into_iter().zip(needed).zip(schema.fields());
        let wanted = found.filter_map(|((at, &is_needed), field)| {
            at.filter(|_| is_needed).map(|at| (at, field.levels().is_some()))
        });
        table(self, wanted.collect())?.bind(schema, needed)
    }
}

fn names(batch: &RecordBatch) -> Vec<&str> {
    batch.schema_ref().fields().iter().map(|field| field.name().as_str()).collect()
}

/// Of the columns at some positions, each with whether it must be read as text.
fn table(batch: &RecordBatch, wanted: Vec<(usize, bool)>) -> Result<Table> {
    let names = names(batch);
    let columns =
        wanted.into_par_iter().map(|(at, is_text)| column(names[at], batch.column(at), is_text));
    Table::with_rows(columns.collect::<Result<_>>()?, batch.num_rows())
}

fn column(name: &str, cells: &ArrayRef, is_text: bool) -> Result<Column> {
    use DataType::*;

    let unreadable = || {
        Error::Unsuitable(format!(
            "column {name:?} has the type {}, which a tree cannot test",
            cells.data_type()
        ))
    };
    let cast =
        |cells: &ArrayRef, to: DataType| arrow_cast::cast(cells, &to).map_err(|_| unreadable());
    let seconds = |kind, per_second: i64| {
        let counts = cast(cells, Int64)?;
        let of = |count: i64| {
            count.div_euclid(per_second) as f64
                + count.rem_euclid(per_second) as f64 / per_second as f64
        };
        let values =
            counts.as_primitive::<Int64Type>().iter().map(|count| count.map_or(f64::NAN, of));
        Ok(Column::new(name, kind, Vec::from_iter(values)))
    };
    match cells.data_type() {
        Dictionary(..) if cells.null_count() < cells.len() => {
            let dictionary = cells.as_any_dictionary();
            let entries = column(name, dictionary.values(), true)?;
            let (codes, levels) =
                (entries.values(), entries.field().levels().map_or(&[][..], |it| it.names()));
            let code = |(row, key): (usize, usize)| {
                (cells.is_valid(row) && !codes[key].is_nan()).then(|| codes[key] as usize)
            };
            Column::from_dictionary(
                name,
                levels,
                dictionary.normalized_keys().into_iter().enumerate().map(code),
            )
        }
        Null | Dictionary(..) => Ok(Column::numeric(name, vec![f64::NAN; cells.len()])),
        kind if kind.is_nested() => Err(unreadable()),
        kind if kind.is_string() || is_text => {
            let (texts, is_float) = (cast(cells, LargeUtf8)?, kind.is_floating());
            Ok(Column::categorical(
                name,
                texts.as_string::<i64>().iter().map(|it| it.filter(|&it| !is_float || it != "NaN")),
            ))
        }
        Date32 => column(name, &cast(cells, Date64)?, false),
        Date64 => seconds(ColumnKind::Date, 1000),
        Timestamp(unit, _) => seconds(ColumnKind::Date, per_second(*unit)),
        Duration(unit) | Time32(unit) | Time64(unit) => {
            seconds(ColumnKind::Numeric, per_second(*unit))
        }
        kind if kind.is_numeric() || *kind == Boolean => {
            let numbers = cast(cells, Float64)?;
            if matches!(kind, Int64 | UInt64) && &cast(&numbers, kind.clone())? != cells {
                return Err(Error::Unsuitable(format!(
                    "column {name:?} has an integer that is too long to be exact as a number; cast it to a string if it holds codes, or to a float to round it"
                )));
            }
            Ok(Column::numeric(name, numbers.as_primitive::<Float64Type>()))
        }
        _ => Err(unreadable()),
    }
}

fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}
