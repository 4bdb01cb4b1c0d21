//! The flat columns of a Parquet file, a part of a row group at a time.

mod hints;
mod meaning;

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::reader::{ChunkReader, FileReader, SerializedFileReader};

use super::{Opened, Shape, contained, in_memory};
use crate::error::unreadable;
use crate::table::Note;
use crate::table::grid::{Gist, Grid, Slot};
use crate::table::source::Input;
use crate::table::values::dates;
use crate::{Error, Result};
use hints::Hints;
use meaning::Meaning;

const FORMAT: &str = "Parquet";
const BATCH_CELLS: usize = 1 << 18;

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

pub(super) fn open(input: &mut Input<'_>) -> Result<Opened<'static>> {
    let file = contained(FORMAT, || match &input.file {
        Some(file) => reader(file.try_clone()?),
        None => reader(bytes::Bytes::from(in_memory(input)?)),
    })?;
    let metadata = file.metadata().file_metadata();
    dt_core::Error::check_limit("rows", metadata.num_rows() as usize, dt_core::limits::ROWS)?;
    let hints = contained(FORMAT, || Hints::of(metadata))?;
    let (mut names, mut leaves, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    let mut durations = Vec::new();
    for (index, column) in metadata.schema_descr().columns().iter().enumerate() {
        if let Some(meaning) = Meaning::of(column, &hints) {
            names.push(column.name().to_owned());
            durations.extend(meaning.is_duration().then(|| column.name().to_owned()));
            leaves.push(Leaf { index, meaning, nullable: column.max_def_level() > 0 });
        } else {
            columns.extend(column.path().parts().first().cloned());
        }
    }
    columns.dedup();
    let mut notes =
        Vec::from_iter((!columns.is_empty()).then_some(Note::UnreadableColumns { columns }));
    notes.extend((!durations.is_empty()).then_some(Note::Durations { columns: durations }));
    let [index, categorical] = [&hints.index, &hints.categorical]
        .map(|set| (0..names.len()).filter(|&at| set.contains(&names[at])).collect());
    let readers = Vec::new();
    let mut batches = Batches { file, leaves, next_group: 0, readers, rows_left: 0, rows_read: 0 };
    let next = Box::new(move |_, _| contained(FORMAT, || batches.next().map_err(damaged)));
    Ok(Opened { next, shape: Shape::Named { names, index, categorical }, notes })
}

fn reader(bytes: impl ChunkReader + 'static) -> Result<Box<dyn FileReader>> {
    Ok(Box::new(SerializedFileReader::new(bytes).map_err(damaged)?))
}

fn damaged(error: ParquetError) -> Error {
    unreadable(FORMAT, error)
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
        let number = |slot: &Slot| if let Slot::Number(number) = *slot { number } else { f64::NAN };
        grid.gists = grid.slots.iter().map(number).map(Gist::of_number).collect();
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
        let (meaning, unsigned) = (self.meaning, matches!(self.meaning, Meaning::Unsigned));
        match reader {
            ColumnReader::BoolColumnReader(reader) => {
                self.fill(reader, slots, |truth| Ok(Slot::stored(&truth.to_string(), text)))
            }
            ColumnReader::Int32ColumnReader(reader) => self.fill(reader, slots, |&stored| {
                let number = if unsigned { stored.cast_unsigned().into() } else { stored.into() };
                Ok(meaning.integer(number, text))
            }),
            ColumnReader::Int64ColumnReader(reader) => self.fill(reader, slots, |&stored| {
                let number = if unsigned { stored.cast_unsigned().into() } else { stored.into() };
                Ok(meaning.integer(number, text))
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
                self.fill(reader, slots, |bytes| meaning.bytes(bytes.data(), text))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                self.fill(reader, slots, |bytes| meaning.bytes(bytes.data(), text))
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
}
