//! Puts a finished draft in the place of its target.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// A file without a name, which the system removes however the process ends.
pub(super) fn start(target: &Path) -> io::Result<File> {
    tempfile::tempfile_in(folder_of(target))
}

/// Renames a copy of the draft over the target, if that copy can be all that the target was.
pub(super) fn publish(draft: &mut File, target: &Path) -> io::Result<()> {
    let folder = folder_of(target);
    let (mut copy, name) = tempfile::Builder::new()
        .prefix(".dt-")
        .suffix(".tmp")
        .make_in(folder, |name| File::create_new(name))?
        .into_parts();
    if let Ok(old) = target.metadata() {
        if !inherit(&copy, &old) {
            drop(name);
            return overwrite(draft, &mut OpenOptions::new().write(true).open(target)?);
        }
        copy.set_permissions(old.permissions())?;
    }
    draft.rewind()?;
    io::copy(draft, &mut copy)?;
    copy.sync_all()?;
    name.persist(target)?;
    // The rename lasts through a power cut only once the folder is synced. Not every system or
    // folder allows that, and the file is in place either way.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Gives `new` the owner and group of `old`. It fails where that is not allowed, and where `old`
/// has other names, which a rename would leave with the old bytes.
#[cfg(unix)]
fn inherit(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};

    let owners = |file: &Metadata| (file.uid(), file.gid());
    old.nlink() <= 1
        && (new.metadata().is_ok_and(|new| owners(&new) == owners(old))
            || fchown(new, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(not(unix))]
fn inherit(_: &File, _: &Metadata) -> bool {
    true
}

/// What lies past the old end is written first, so that a full disk is met while the old bytes
/// are still whole.
fn overwrite(draft: &mut File, old: &mut File) -> io::Result<()> {
    let end = old.seek(SeekFrom::End(0))?;
    draft.seek(SeekFrom::Start(end))?;
    if let Err(error) = io::copy(draft, old).and_then(|_| old.sync_all()) {
        old.set_len(end)?;
        return Err(error);
    }
    draft.rewind()?;
    old.rewind()?;
    io::copy(&mut draft.take(end), old)?;
    old.set_len(draft.metadata()?.len())?;
    old.sync_all()
}
