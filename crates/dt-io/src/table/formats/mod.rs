//! Each format's way from bytes to cells.

mod archive;
#[cfg(feature = "parquet")]
mod parquet;
mod text;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::cell::Cell;
use std::io::Read;

use super::grid::Grid;
use super::merged::Merged;
use super::source::Origin;
use super::{Note, TableReader};
use crate::{ErrorKind, Result};
use archive::Codec;
pub(super) use archive::{Archive, cause_of};
pub(super) use text::{LINE_LIMIT, line_too_long};

/// The next rows, a few megabytes at a time; the list is empty at the end. It is given the last
/// list back, because fresh memory costs about as much as parsing, and the most grids to fill.
type NextGrids<'a> = Box<dyn FnMut(Vec<Grid>, usize) -> Result<Vec<Grid>> + 'a>;

/// The most grids in a batch: a few megabytes of text.
pub(super) const MOST_GRIDS: usize = 16;

/// A table of any format, open at its start.
pub(super) struct Opened<'a> {
    pub(super) next: NextGrids<'a>,
    pub(super) shape: Shape,
    pub(super) notes: Vec<Note>,
}

#[cfg_attr(not(all(feature = "parquet", feature = "xlsx")), expect(dead_code))]
pub(super) enum Shape {
    /// Text, whose rows must all be as wide.
    Delimited { delimiter: u8, rows_start_quoted: bool },
    /// Rows that end at their last value, all in one grid, and the columns that hold durations.
    Sheet { width: usize, merged: Vec<Merged>, durations: Vec<usize> },
    /// Columns that come with names, and rows that are all data. Some may be a pandas `index`, and
    /// some `categorical`.
    Named { names: Vec<String>, index: Vec<usize>, categorical: Vec<usize> },
}

/// Enough to tell the formats apart. A tar archive's mark comes last.
const OPENING_BYTES: u64 = 262;

#[derive(PartialEq)]
enum Format {
    Text,
    Parquet,
    Xlsx,
    Compressed(Codec),
}

impl Format {
    fn of(opening: &[u8]) -> Result<Self> {
        let refuse = |what| Err(ErrorKind::NotATable(what).into());
        match opening {
            // The fifth byte starts a Thrift record, and tells Parquet from a column named PAR1.
            [b'P', b'A', b'R', b'1', 0x15, ..] => Ok(Self::Parquet),
            [b'P', b'K', 3, 4, ..] => Ok(Self::Xlsx),
            [0x1f, 0x8b, ..] => Ok(Self::Compressed(Codec::Gzip)),
            // The second is a frame to be skipped, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Ok(Self::Compressed(Codec::Zstd))
            }
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => refuse("a file compressed with bzip2"),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => refuse("a file compressed with xz"),
            [.., 0, b'u', b's', b't', b'a', b'r'] => refuse("a tar archive"),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => refuse("an xls or an encrypted workbook"),
            [b'{', b'"' | b'\n' | b'\r', ..] | [b'[', b'{' | b'\n' | b'\r', ..] => refuse("JSON"),
            [0x89, b'd', b't', b'm', ..] => refuse("a model"),
            _ => Ok(Self::Text),
        }
    }
}

/// Opens a table, and gives with it the archive that it is in, if any.
pub(super) fn open<'a>(
    origin: Origin<'a>,
    options: &TableReader,
) -> Result<(Opened<'a>, Option<Archive<'a>>)> {
    let (origin, opening) = origin.peek(OPENING_BYTES)?;
    let opened = match Format::of(&opening)? {
        Format::Text => text::open(origin.into_reader()?, options)?,
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::open(origin.store()?)?,
        #[cfg(not(feature = "parquet"))]
        Format::Parquet => return Err(ErrorKind::FeatureOff { feature: "parquet" }.into()),
        #[cfg(feature = "xlsx")]
        Format::Xlsx => xlsx::open(&origin.store()?, options)?,
        #[cfg(not(feature = "xlsx"))]
        Format::Xlsx => return Err(ErrorKind::FeatureOff { feature: "xlsx" }.into()),
        Format::Compressed(codec) => {
            let archive = Archive::open(codec, origin.into_reader()?)?;
            let opened = open_unpacked(Origin::Stream(Box::new(archive.clone())), options);
            return Ok((opened.map_err(|error| archive.cause_of(error))?, Some(archive)));
        }
    };
    Ok((opened, None))
}

/// Only text is read from an archive: the other formats would have to be unpacked into memory.
fn open_unpacked<'a>(origin: Origin<'a>, options: &TableReader) -> Result<Opened<'a>> {
    let (origin, opening) = origin.peek(OPENING_BYTES)?;
    if Format::of(&opening)? != Format::Text {
        let problem = "it holds Parquet, a workbook or another archive; unpack it first";
        return Err(unreadable("compressed text", problem));
    }
    text::open(origin.into_reader()?, options)
}

/// Text, and the archive that it comes out of.
type Unpacked<'a> = (Box<dyn Read + 'a>, Option<Archive<'a>>);

/// Text from an archive or as it is, given the bytes that it starts with. `None` for another format.
pub(super) fn unpacked<'a>(opening: &[u8], bytes: impl Read + 'a) -> Result<Option<Unpacked<'a>>> {
    Ok(match Format::of(&opening[..opening.len().min(OPENING_BYTES as usize)])? {
        Format::Text => Some((Box::new(bytes), None)),
        Format::Compressed(codec) => {
            let archive = Archive::open(codec, bytes)?;
            Some((Box::new(archive.clone()), Some(archive)))
        }
        Format::Parquet | Format::Xlsx => None,
    })
}

pub(super) fn unreadable(format: &'static str, problem: impl ToString) -> crate::Error {
    // A library's message may quote the file.
    let problem = problem.to_string().replace(char::is_control, " ");
    ErrorKind::Unreadable { format, problem }.into()
}

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would now become an error, so that a hook need not report it.
pub fn panic_is_contained() -> bool {
    IS_CONTAINED.get()
}

/// Runs a library that may panic on a damaged file.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn contained<T>(format: &'static str, read: impl FnOnce() -> Result<T>) -> Result<T> {
    IS_CONTAINED.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
    IS_CONTAINED.set(false);
    outcome.unwrap_or_else(|_| Err(unreadable(format, "it is damaged")))
}
