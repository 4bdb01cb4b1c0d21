//! From a path or a reader to a table's bytes.

mod archive;
mod files;
mod format;

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::{fmt, mem};

use crate::error::unreadable;
use crate::{Error, Result};
use archive::Archive;
pub(super) use files::Further;
pub(super) use format::Format;

/// Enough for the first lines of any text.
const OPENING_BYTES: u64 = 1 << 18;

/// Where a table comes from. Any path converts into one, and a folder stands for its [files](Self::files).
pub struct Source<'a> {
    /// With a reader, its name.
    paths: Vec<PathBuf>,
    reader: Option<Box<dyn Read + 'a>>,
}

impl<'a> Source<'a> {
    /// A table from any reader, such as standard input or bytes in memory. Errors call it `name`.
    /// Unless it is text that is read in blocks, its bytes are held until it has been read.
    pub fn reader(name: impl Into<PathBuf>, reader: impl Read + 'a) -> Self {
        Self { paths: vec![name.into()], reader: Some(Box::new(reader)) }
    }

    /// Several files or folders that are one table. They need one format, and the same columns in the same order.
    pub fn files(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), reader: None }
    }

    pub(super) fn open(mut self) -> Result<Input<'a>> {
        let (name, further) = match self.reader {
            Some(_) => (self.paths.remove(0), Further::default()),
            None => Further::split(&self.paths)?,
        };
        let mut input = Input {
            name,
            further,
            format: Format::Text,
            opening: Vec::new(),
            rest: Box::new(io::empty()),
            file: None,
            recording: Rc::default(),
            archive: None,
        };
        input.open(self.reader).map_err(|error| input.blame(error))?;
        Ok(input)
    }
}

impl<P: AsRef<Path>> From<P> for Source<'_> {
    fn from(path: P) -> Self {
        Self::files([path.as_ref()])
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("paths", &self.paths).finish_non_exhaustive()
    }
}

/// An open source.
pub(super) struct Input<'a> {
    pub(super) name: PathBuf,
    pub(super) further: Further,
    pub(super) format: Format,
    /// The first bytes and the others, both unpacked.
    pub(super) opening: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// A regular file can be read again. Anything else is recorded as it is read, so that a fault
    /// is found without waiting for the end.
    pub(super) file: Option<File>,
    recording: Rc<RefCell<Cursor<Vec<u8>>>>,
    archive: Option<Rc<RefCell<Archive<'a>>>>,
}

impl<'a> Input<'a> {
    fn open(&mut self, reader: Option<Box<dyn Read + 'a>>) -> Result<()> {
        let stream = match reader {
            Some(reader) => reader,
            None => {
                let file = File::open(&self.name)?;
                if file.metadata()?.is_file() {
                    self.file = Some(file);
                    return self.rewind();
                }
                Box::new(file)
            }
        };
        self.start(Recorder { stream, recording: Rc::downgrade(&self.recording) })
    }

    /// Goes back to the start, once all the bytes have been read.
    pub(super) fn rewind(&mut self) -> Result<()> {
        self.further.rewind();
        if let Some(mut file) = self.file.as_ref().map(File::try_clone).transpose()? {
            file.rewind()?;
            return self.start(file);
        }
        self.recording.borrow_mut().rewind()?;
        self.start(Shared(Rc::clone(&self.recording)))
    }

    /// For a table that is read only once.
    pub(super) fn stop_recording(&mut self) {
        self.recording = Rc::default();
    }

    /// Only text is read from an archive: the other formats would have to be unpacked into memory.
    fn start(&mut self, bytes: impl Read + 'a) -> Result<()> {
        let Format::Compressed(codec) = self.peek(bytes)? else { return Ok(()) };
        let archive = Rc::new(RefCell::new(Archive::open(codec, self.bytes())?));
        self.archive = Some(Rc::clone(&archive));
        if self.peek(Shared(archive))? != Format::Text {
            let problem = "it holds Parquet, a workbook or another archive; unpack it first";
            return Err(unreadable("compressed text", problem));
        }
        Ok(())
    }

    fn peek(&mut self, mut bytes: impl Read + 'a) -> Result<Format> {
        self.opening.clear();
        bytes.by_ref().take(OPENING_BYTES).read_to_end(&mut self.opening)?;
        (self.format, self.rest) = (Format::of(&self.opening)?, Box::new(bytes));
        Ok(self.format)
    }

    /// Hands out the bytes, from the first.
    pub(super) fn bytes(&mut self) -> Box<dyn Read + 'a> {
        let rest = mem::replace(&mut self.rest, Box::new(io::empty()));
        Box::new(Cursor::new(mem::take(&mut self.opening)).chain(rest))
    }

    /// What to report for an error that ended the reading.
    pub(super) fn blame(&self, error: Error) -> Error {
        let fault = self.archive.as_ref().and_then(|it| it.borrow_mut().cause_of(&error));
        self.further.locate(fault.unwrap_or(error)).in_file(&self.name)
    }
}

struct Recorder<R> {
    stream: R,
    recording: Weak<RefCell<Cursor<Vec<u8>>>>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        if let Some(recording) = self.recording.upgrade() {
            recording.borrow_mut().write_all(&buffer[..length])?;
        }
        Ok(length)
    }
}

/// A reader that is handed out, and that its [`Input`] still holds.
struct Shared<R>(Rc<RefCell<R>>);

impl<R: Read> Read for Shared<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().read(buffer)
    }
}
