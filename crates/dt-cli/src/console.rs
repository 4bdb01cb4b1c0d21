//! Notes, warnings and errors, which go to standard error.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::styling::AnsiColor;

static QUIET: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
}

pub(crate) fn is_quiet() -> bool {
    QUIET.load(Ordering::Relaxed)
}

pub(crate) fn note(message: impl Display) {
    if !is_quiet() {
        say("note", AnsiColor::Cyan, message);
    }
}

pub(crate) fn warning(message: impl Display) {
    if !is_quiet() {
        say("warning", AnsiColor::Yellow, message);
    }
}

pub(crate) fn error(message: impl Display) {
    say("error", AnsiColor::Red, message);
}

fn say(kind: &str, colour: AnsiColor, message: impl Display) {
    let (style, message) = (colour.on_default().bold(), message.to_string());
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(
        anstream::stderr(),
        "{style}{kind}:{style:#} {}",
        dt_explain::internal::plain(&message)
    );
}
