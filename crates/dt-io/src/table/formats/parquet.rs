//! The flat columns of a Parquet file, a part of a row group at a time.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;

use super::{Opened, Shape, contained, unreadable};
use crate::table::Note;
use crate::table::grid::{Grid, Slot};
use crate::table::source::Stored;
use crate::table::values::dates;
use crate::{Error, Result};

const FORMAT: &str = "Parquet";
const BATCH_CELLS: usize = 1 << 18;
const SECONDS_PER_DAY: i128 = 86_400;

/// What a column's stored integers or bytes stand for.
#[derive(Clone, Copy)]
enum Meaning {
    Plain,
    Unsigned,
    Decimal { scale: i32 },
    Days,
    Timestamp { per_second: i128 },
    TimeOfDay { per_second: i128 },
    Uuid,
}

struct Leaf {
    index: usize,
    meaning: Meaning,
    nullable: bool,
}

struct Batches {
    file: Box<dyn FileReader>,
    leaves: Vec<Leaf>,
    next_group: usize,
    /// The current row group's columns, and how many of its rows are left.
    readers: Vec<ColumnReader>,
    rows_left: usize,
    rows_read: u64,
}

pub(super) fn open(stored: Stored) -> Result<Opened<'static>> {
    let file = contained(FORMAT, || -> Result<Box<dyn FileReader>> {
        Ok(match stored {
            Stored::File(file) => Box::new(SerializedFileReader::new(file).map_err(damaged)?),
            Stored::Memory(bytes) => Box::new(
                SerializedFileReader::new(bytes::Bytes::from_owner(bytes)).map_err(damaged)?,
            ),
        })
    })?;
    let metadata = file.metadata().file_metadata();
    dt_core::limits::check("rows", metadata.num_rows() as usize, dt_core::limits::ROWS)?;
    let (mut names, mut leaves, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    for (index, column) in metadata.schema_descr().columns().iter().enumerate() {
        if let Some(meaning) = meaning(column) {
            names.push(column.name().to_owned());
            leaves.push(Leaf { index, meaning, nullable: column.max_def_level() > 0 });
        } else {
            columns.extend(column.path().parts().first().cloned());
        }
    }
    columns.dedup();
    let notes =
        Vec::from_iter((!columns.is_empty()).then_some(Note::UnreadableColumns { columns }));
    let readers = Vec::new();
    let mut batches = Batches { file, leaves, next_group: 0, readers, rows_left: 0, rows_read: 0 };
    let next = Box::new(move |_| contained(FORMAT, || batches.next().map_err(damaged)));
    Ok(Opened { next, shape: Shape::Named(names), notes })
}

fn damaged(error: ParquetError) -> Error {
    unreadable(FORMAT, error)
}

/// Older writers give only a converted type, and nanoseconds have only a logical one.
fn meaning(column: &ColumnDescriptor) -> Option<Meaning> {
    use ConvertedType as Old;

    if column.max_rep_level() > 0 || column.path().parts().len() > 1 {
        return None;
    }
    let ticks = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000,
        TimeUnit::MICROS => 1_000_000,
        TimeUnit::NANOS => 1_000_000_000,
    };
    Some(match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) => {
            Meaning::Timestamp { per_second: ticks(&time.unit) }
        }
        (Some(LogicalType::Time(time)), _) => Meaning::TimeOfDay { per_second: ticks(&time.unit) },
        (Some(LogicalType::Uuid), _) => Meaning::Uuid,
        (_, Old::TIMESTAMP_MILLIS) => Meaning::Timestamp { per_second: 1_000 },
        (_, Old::TIMESTAMP_MICROS) => Meaning::Timestamp { per_second: 1_000_000 },
        (_, Old::DATE) => Meaning::Days,
        (_, Old::DECIMAL) => Meaning::Decimal { scale: column.type_scale() },
        (_, Old::UINT_32 | Old::UINT_64) => Meaning::Unsigned,
        (_, Old::UTF8 | Old::ENUM | Old::JSON) => Meaning::Plain,
        _ if matches!(column.physical_type(), Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY) => {
            return None;
        }
        _ => Meaning::Plain,
    })
}

impl Batches {
    fn next(&mut self) -> ParquetResult<Vec<Grid>> {
        while self.rows_left == 0 {
            if self.next_group == self.file.num_row_groups() || self.leaves.is_empty() {
                return Ok(Vec::new());
            }
            let group = self.file.get_row_group(self.next_group)?;
            let readers = self.leaves.iter().map(|leaf| group.get_column_reader(leaf.index));
            self.readers = readers.collect::<ParquetResult<_>>()?;
            self.rows_left = usize::try_from(group.metadata().num_rows())?;
            self.next_group += 1;
        }
        let width = self.leaves.len();
        let rows = BATCH_CELLS.div_ceil(width).min(self.rows_left);
        let mut grid = Grid { slots: vec![Slot::EMPTY; rows * width], ..Grid::default() };
        for (column, (reader, leaf)) in self.readers.iter_mut().zip(&self.leaves).enumerate() {
            let slots = grid.slots[column..].iter_mut().step_by(width);
            leaf.read(reader, slots, &mut grid.text)?;
        }
        grid.ends = (1..=rows).map(|row| (self.rows_read + row as u64, row * width)).collect();
        self.rows_left -= rows;
        self.rows_read += rows as u64;
        Ok(vec![grid])
    }
}

impl Leaf {
    fn read<'a>(
        &self,
        reader: &mut ColumnReader,
        slots: impl ExactSizeIterator<Item = &'a mut Slot>,
        text: &mut String,
    ) -> ParquetResult<()> {
        let unsigned = matches!(self.meaning, Meaning::Unsigned);
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.fill(reader, slots, |truth| Ok(Slot::stored(&truth.to_string(), text)))
            }
            ColumnReader::Int32ColumnReader(reader) => self.fill(reader, slots, |&stored| {
                let number = if unsigned { stored.cast_unsigned().into() } else { stored.into() };
                Ok(self.integer(number, text))
            }),
            ColumnReader::Int64ColumnReader(reader) => self.fill(reader, slots, |&stored| {
                let number = if unsigned { stored.cast_unsigned().into() } else { stored.into() };
                Ok(self.integer(number, text))
            }),
            ColumnReader::Int96ColumnReader(reader) => self.fill(reader, slots, |moment| {
                Ok(Slot::Date(dates::from_ticks(moment.to_micros().into(), 1_000_000)))
            }),
            ColumnReader::FloatColumnReader(reader) => {
                self.fill(reader, slots, |&number| Ok(Slot::Number(number.into())))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                self.fill(reader, slots, |&number| Ok(Slot::Number(number)))
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                self.fill(reader, slots, |bytes| self.bytes(bytes.data(), text))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.fill(reader, slots, |bytes| self.bytes(bytes.data(), text))
            }
        }
    }

    /// Reads a row for each slot, and leaves the slots of nulls as they are.
    fn fill<'a, T: DataType>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        slots: impl ExactSizeIterator<Item = &'a mut Slot>,
        mut convert: impl FnMut(&T::T) -> ParquetResult<Slot>,
    ) -> ParquetResult<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let (rows, ..) = reader.read_records(slots.len(), Some(&mut levels), None, &mut values)?;
        if rows < slots.len() {
            return Err(ParquetError::General("a column ends before its row group".into()));
        }
        let present = slots.enumerate().filter(|&(row, _)| !self.nullable || levels[row] > 0);
        for ((_, slot), value) in present.zip(&values) {
            *slot = convert(value)?;
        }
        Ok(())
    }

    fn integer(&self, number: i128, text: &mut String) -> Slot {
        match self.meaning {
            Meaning::Days => Slot::Date((number * SECONDS_PER_DAY) as f64),
            Meaning::Timestamp { per_second } => Slot::Date(dates::from_ticks(number, per_second)),
            Meaning::TimeOfDay { per_second } => {
                let second = number / per_second;
                let (hour, minute) = (second / 3600, second / 60 % 60);
                Slot::stored(&format!("{hour:02}:{minute:02}:{:02}", second % 60), text)
            }
            // Through its digits, a decimal rounds once, as it does when read from text.
            Meaning::Decimal { scale } if scale > 0 => {
                Slot::Number(format!("{number}e-{scale}").parse().unwrap_or(f64::NAN))
            }
            _ if number.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => Slot::Number(number as f64),
            // As a level or a kept column, a long identifier needs all of its digits.
            _ => Slot::stored(&number.to_string(), text),
        }
    }

    fn bytes(&self, bytes: &[u8], text: &mut String) -> ParquetResult<Slot> {
        let big_endian = |start: i128| {
            let push = |number: i128, &byte| number.checked_mul(256)?.checked_add(i128::from(byte));
            bytes.iter().try_fold(start, push)
        };
        Ok(match self.meaning {
            Meaning::Decimal { .. } => {
                let sign = if bytes.first() >= Some(&0x80) { -1 } else { 0 };
                let too_long = || ParquetError::General("a decimal has over 38 digits".into());
                self.integer(big_endian(sign).ok_or_else(too_long)?, text)
            }
            Meaning::Uuid => {
                let written = bytes.iter().enumerate().map(|(at, byte)| {
                    format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" })
                });
                Slot::stored(&written.collect::<String>(), text)
            }
            _ => Slot::stored(str::from_utf8(bytes)?, text),
        })
    }
}
