use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// A file that appears whole or not at all.
///
/// Bytes go to a temporary file beside the target, which [`commit`](Self::commit) syncs and
/// renames. Until then an older file of that name is untouched, and dropping this removes the
/// temporary one. Writes are buffered. A device or a pipe is written directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("report.txt");
/// let mut file = dt_io::OutputFile::create(&path)?;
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
    /// The temporary file, and the one that it will replace.
    rename: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    /// Starts a file. One that it replaces keeps its permissions, and links to it.
    ///
    /// # Errors
    /// If the folder does not exist, or it or the file may not be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path).map_err(|error| Error::from(error).in_file(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        // A rename asks only the folder's permission, so ask the file's here.
        let old = match OpenOptions::new().write(true).open(path) {
            Ok(file) => Some((file.metadata()?, file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (target, permissions) = match old {
            Some((metadata, file)) if !metadata.is_file() => {
                return Ok(Self { writer: BufWriter::new(file), path: path.into(), rename: None });
            }
            Some((metadata, _)) => (fs::canonicalize(path)?, Some(metadata.permissions())),
            None => (std::path::absolute(path)?, None),
        };
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".dt-")
            .suffix(".tmp")
            .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))?
            .into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        let rename = Some((temporary, target));
        Ok(Self { writer: BufWriter::new(file), path: path.into(), rename })
    }

    /// Puts the finished file in its place.
    ///
    /// # Errors
    /// If the disk is full, or the rename fails. The older file is then still there.
    pub fn commit(self) -> Result<()> {
        let Self { writer, path, rename } = self;
        let finish = || -> io::Result<()> {
            let file = writer.into_inner()?;
            if let Some((temporary, target)) = rename {
                file.sync_all()?;
                temporary.persist(target)?;
            }
            Ok(())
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
