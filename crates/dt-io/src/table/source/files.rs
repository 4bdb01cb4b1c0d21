//! Several files that are one table. Their lines are numbered through, and an error gets its file's own.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::error::unreadable;
use crate::{Error, Result};

/// The files of a table after its first. Clones share how far they have been read.
#[derive(Clone, Default)]
pub(in crate::table) struct Further {
    paths: Rc<[PathBuf]>,
    /// For each that has been begun, the last line before it.
    starts: Rc<RefCell<Vec<u64>>>,
}

impl Further {
    /// The first file, and the others. A folder stands for the files in it.
    pub(super) fn split(given: &[PathBuf]) -> Result<(PathBuf, Self)> {
        let mut all = VecDeque::new();
        for path in given {
            match path.is_dir() {
                true => all.extend(files_in(path).map_err(|error| error.in_file(path))?),
                false => all.push_back(path.clone()),
            }
        }
        let first = all.pop_front().ok_or(dt_core::Error::NoRows)?;
        Ok((first, Self { paths: Vec::from(all).into(), ..Self::default() }))
    }

    pub(in crate::table) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub(super) fn rewind(&self) {
        self.starts.borrow_mut().clear();
    }

    /// The next file, whose lines come after this `last` one.
    pub(in crate::table) fn next(&self, last: u64) -> Option<&Path> {
        let path = self.paths.get(self.starts.borrow().len())?;
        self.starts.borrow_mut().push(last);
        Some(path)
    }

    /// An error on a line of one of them, in that file's terms.
    pub(super) fn locate(&self, error: Error) -> Error {
        let Some(line) = error.line().filter(|_| error.path().is_none()) else { return error };
        let starts = self.starts.borrow();
        match starts.partition_point(|&start| start < line).checked_sub(1) {
            Some(at) => error.on_line(line - starts[at]).in_file(&self.paths[at]),
            None => error,
        }
    }
}

/// In the order of any numbers in their names, and without the hidden ones, such as `_SUCCESS`.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names = folder.read_dir()?.map(|it| Ok(it?.file_name())).collect::<Result<Vec<_>>>()?;
    names.retain(|name| {
        !name.as_encoded_bytes().starts_with(b".") && !name.as_encoded_bytes().starts_with(b"_")
    });
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let paths = Vec::from_iter(names.iter().map(|name| folder.join(name)));
    match paths.iter().position(|path| path.is_dir()) {
        Some(at) => Err(unreadable(
            "folder",
            format!("it holds the folder {:?}, whose name may be data; name the files", names[at]),
        )),
        None if paths.is_empty() => Err(unreadable("folder", "it holds no file")),
        None => Ok(paths),
    }
}
