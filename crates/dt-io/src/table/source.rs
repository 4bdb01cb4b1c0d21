use std::cell::RefCell;
use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use crate::Result;

/// Where a table comes from. Any path converts into one.
pub struct Source<'a> {
    name: PathBuf,
    reader: Option<Box<dyn Read + 'a>>,
}

impl<'a> Source<'a> {
    /// A table from any reader, such as standard input or bytes in memory. Errors call it `name`.
    /// Unless it is text that is read in blocks, its bytes are held until it has been read.
    pub fn reader(name: impl Into<PathBuf>, reader: impl Read + 'a) -> Self {
        Self { name: name.into(), reader: Some(Box::new(reader)) }
    }

    pub(super) fn name(&self) -> &Path {
        &self.name
    }

    /// Opens the source for `read`, and puts its name on any error.
    pub(super) fn read_with<T>(self, read: impl FnOnce(Origin<'a>) -> Result<T>) -> Result<T> {
        let origin = match self.reader {
            Some(reader) => Ok(Origin::Stream(reader)),
            None => Origin::open(&self.name),
        };
        origin.and_then(read).map_err(|error| error.in_file(&self.name))
    }
}

impl<P: AsRef<Path>> From<P> for Source<'_> {
    fn from(path: P) -> Self {
        Self { name: path.as_ref().into(), reader: None }
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("name", &self.name).finish_non_exhaustive()
    }
}

/// An open source.
pub(super) enum Origin<'a> {
    Stream(Box<dyn Read + 'a>),
    Stored(Stored),
}

impl<'a> Origin<'a> {
    fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let regular = file.metadata()?.is_file();
        Ok(if regular { Self::Stored(Stored::File(file)) } else { Self::Stream(Box::new(file)) })
    }

    /// The same origin, and up to `length` of the bytes that it starts with.
    pub(super) fn peek(self, length: u64) -> Result<(Self, Vec<u8>)> {
        let mut opening = Vec::new();
        let origin = match self {
            Self::Stored(stored) => {
                stored.reader()?.take(length).read_to_end(&mut opening)?;
                Self::Stored(stored)
            }
            Self::Stream(mut reader) => {
                reader.by_ref().take(length).read_to_end(&mut opening)?;
                Self::Stream(Box::new(Cursor::new(opening.clone()).chain(reader)))
            }
        };
        Ok((origin, opening))
    }

    pub(super) fn into_reader(self) -> Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Stored(stored) => stored.reader()?,
            Self::Stream(reader) => reader,
        })
    }

    /// The same origin, and a way to read it again once it has been read to its end. A stream is
    /// recorded as it goes, so that a fault is found without waiting for the rest.
    pub(super) fn with_replay(self) -> Result<(Self, Replay)> {
        match self {
            Self::Stored(stored) => Ok((Self::Stored(stored.again()?), Box::new(|| stored))),
            Self::Stream(reader) => {
                let copy = Rc::default();
                let recorder = Recorder { reader, copy: Rc::clone(&copy) };
                let replay = move || Stored::Memory(SharedBytes(Arc::new(copy.take())));
                Ok((Self::Stream(Box::new(recorder)), Box::new(replay)))
            }
        }
    }

    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub(super) fn store(self) -> Result<Stored> {
        match self {
            Self::Stored(stored) => Ok(stored),
            Self::Stream(mut reader) => {
                let mut bytes = Vec::new();
                reader.read_to_end(&mut bytes)?;
                Ok(Stored::Memory(SharedBytes(Arc::new(bytes))))
            }
        }
    }
}

pub(super) type Replay = Box<dyn FnOnce() -> Stored>;

struct Recorder<R> {
    reader: R,
    copy: Rc<RefCell<Vec<u8>>>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.copy.borrow_mut().extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}

/// Bytes that can be read more than once.
pub(super) enum Stored {
    File(File),
    Memory(SharedBytes),
}

pub(super) trait ReadSeek: Read + Seek {}

impl<T: Read + Seek> ReadSeek for T {}

impl Stored {
    /// Another handle. Handles of a file share its position, so only one may be read at a time.
    pub(super) fn again(&self) -> Result<Self> {
        Ok(match self {
            Self::File(file) => Self::File(file.try_clone()?),
            Self::Memory(bytes) => Self::Memory(bytes.clone()),
        })
    }

    pub(super) fn reader(&self) -> Result<Box<dyn ReadSeek>> {
        let mut reader: Box<dyn ReadSeek> = match self.again()? {
            Self::File(file) => Box::new(file),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes)),
        };
        reader.rewind()?;
        Ok(reader)
    }
}

#[derive(Clone)]
pub(super) struct SharedBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
