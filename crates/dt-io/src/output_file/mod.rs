mod draft;
mod place;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};
use place::Place;

/// A file of such a name would be taken for an archive.
const ARCHIVES: [&str; 8] = ["gz", "zst", "zip", "bz2", "xz", "lz4", "7z", "tgz"];

/// A file that appears whole or not at all.
///
/// Bytes go to a draft without a name, in the target's folder. Until [`commit`](Self::commit) an
/// older file of that name is untouched, and nothing is left if this is dropped or the process is
/// killed. Writes are buffered. A device, a pipe or a descriptor such as `/dev/stdout` is written
/// directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("report.txt");
/// let mut file = dt_io::internal::OutputFile::create(&path)?;
/// writeln!(file, "done")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read_to_string(&path)?, "done\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing appears until `commit`"]
pub struct OutputFile {
    writer: BufWriter<File>,
    /// The name that was asked for.
    path: PathBuf,
    /// The file that the draft will become; nothing if the writing is direct.
    target: Option<PathBuf>,
}

impl OutputFile {
    /// Starts a file. One that it replaces keeps its owner, its permissions and the links to it.
    ///
    /// # Errors
    /// If the folder does not exist, it or the file may not be written, or the name is that of an
    /// archive.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path).map_err(|error| Error::from(error).in_file(path))
    }

    /// Whether `path` leads to this process's standard output, as `/dev/stdout` does.
    pub fn is_standard_output(path: &Path) -> bool {
        matches!(Place::of(path), Ok(Place::OwnDescriptor(1)))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let extension = path.extension().unwrap_or_default();
        if let Some(archive) = ARCHIVES.iter().find(|it| extension.eq_ignore_ascii_case(it)) {
            let problem = format!(
                "output is not compressed; leave .{archive} off the name, and compress it afterwards"
            );
            return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
        }
        let place = Place::of(path)?;
        // A rename asks only the folder's permission, so this asks the file's.
        let old = place.open(path);
        let may_replace = match &old {
            Ok(file) => file.metadata()?.is_file(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        let (file, target) = match place {
            Place::Entry(target) if may_replace => (draft::start(&target)?, Some(target)),
            _ => (old?, None),
        };
        Ok(Self { writer: BufWriter::new(file), path: path.into(), target })
    }

    /// Puts the finished file in its place, and syncs it.
    ///
    /// # Errors
    /// If the disk is full, or the rename fails. The older file is then still there.
    pub fn commit(self) -> Result<()> {
        let Self { writer, path, target } = self;
        let finish = || -> io::Result<()> {
            let mut file = writer.into_inner()?;
            target.map_or(Ok(()), |target| draft::publish(&mut file, &target))
        };
        finish().map_err(|error| Error::from(error).in_file(&path))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
