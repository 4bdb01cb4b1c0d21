//! Where a thread's messages and its programs' output go: the terminal, or a file of its own.

use std::cell::RefCell;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::process::Stdio;

thread_local! {
    static FILE: RefCell<Option<File>> = const { RefCell::new(None) };
}

/// Sends the output of `work` to `file`, so that it does not mix with that of other threads.
pub(crate) fn divert<T>(file: File, work: impl FnOnce() -> T) -> T {
    FILE.set(Some(file));
    let result = work();
    FILE.set(None);
    result
}

pub(crate) fn note(message: impl Display) {
    FILE.with_borrow(|file| match file.as_ref() {
        Some(mut file) => drop(writeln!(file, "{message}")),
        None => eprintln!("{message}"),
    });
}

/// For a program's standard output or error.
pub(crate) fn stream() -> io::Result<Stdio> {
    FILE.with_borrow(|file| match file {
        Some(file) => file.try_clone().map(Stdio::from),
        None => Ok(Stdio::inherit()),
    })
}
