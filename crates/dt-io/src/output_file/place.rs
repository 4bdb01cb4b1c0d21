//! What an output's name leads to.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

pub(super) enum Place {
    /// An entry in a folder, which is no link and need not exist.
    Entry(PathBuf),
    /// A descriptor of this process, as `/dev/stdout` and `/dev/fd/3` are.
    OwnDescriptor(i32),
    /// A descriptor of another process.
    OtherDescriptor,
}

impl Place {
    /// Follows links one at a time. `canonicalize` would go on through a descriptor, to the file
    /// that the shell opened for it.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let Some(folder) = path.parent() else { break };
            let folder = fs::canonicalize(folder)?;
            let number = path.file_name().and_then(|name| name.to_str()?.parse().ok());
            let lists_descriptors = folder == Path::new("/dev/fd")
                || (folder.starts_with("/proc") && folder.ends_with("fd"));
            if let Some(number) = number.filter(|_| lists_descriptors) {
                // Only an open descriptor is listed.
                fs::symlink_metadata(&path)?;
                let is_own = folder.starts_with("/dev")
                    || folder.starts_with(fs::canonicalize("/proc/self")?);
                return Ok(if is_own {
                    Self::OwnDescriptor(number)
                } else {
                    Self::OtherDescriptor
                });
            }
            let Ok(next) = fs::read_link(&path) else { break };
            path = folder.join(next);
        }
        Ok(Self::Entry(path))
    }

    /// Opens what is there for writing, and changes nothing in it.
    pub(super) fn open(&self, path: &Path) -> io::Result<File> {
        match self {
            Self::Entry(_) => OpenOptions::new().write(true).open(path),
            // A duplicate shares its position, so what the shell writes next comes after.
            #[cfg(unix)]
            Self::OwnDescriptor(number) => filedescriptor::FileDescriptor::dup(number)
                .and_then(|duplicate| duplicate.as_file())
                .map_err(io::Error::other),
            _ => OpenOptions::new().append(true).open(path),
        }
    }
}
