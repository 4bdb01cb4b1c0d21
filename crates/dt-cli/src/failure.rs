//! Why a command ended early, in the command's own words.

use std::error::Error as _;
use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::num::{IntErrorKind, ParseFloatError, ParseIntError};
use std::process::ExitCode;

use clap::error::ContextKind;
use dt_core::Error;
use dt_explain::internal::is_plain;
use dt_tree::internal::{Setting, in_own_names};

use crate::console;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub(crate) enum Failure {
    /// A wrong call.
    Usage(String),
    /// A refused file, or work that could not be done.
    Failed(String),
    /// A failed write, which [`Failure::writing`] gives its place.
    Io(io::Error),
    /// The reader of the output has seen enough.
    Stopped,
}

macro_rules! usage {
    ($($message:tt)*) => { $crate::failure::Failure::Usage(format!($($message)*)) };
}
pub(crate) use usage;

impl Failure {
    /// Says what a numeric flag takes, where clap would quote Rust's parser. Any other fault,
    /// and the help, clap prints itself and ends the program.
    pub(crate) fn of_call(error: clap::Error) -> Self {
        let Some(cause) = error.source() else { return Self::in_claps_words(&error) };
        let expected = match cause.downcast_ref().map(ParseIntError::kind) {
            Some(IntErrorKind::Zero) => "counts from 1",
            Some(IntErrorKind::PosOverflow) => "takes a smaller number",
            Some(_) => "takes a whole number without a sign",
            None if cause.is::<ParseFloatError>() => "takes a number such as 0.25",
            None => return Self::in_claps_words(&error),
        };
        let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
        let (flag, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
        usage!("{} {expected}, not {value:?}", flag.split(' ').next().unwrap_or_default())
    }

    /// Clap repeats an argument as it came, so it may not print one that a terminal would obey.
    fn in_claps_words(error: &clap::Error) -> Self {
        let is_plain = |argument: OsString| argument.to_string_lossy().chars().all(is_plain);
        if !error.use_stderr() || std::env::args_os().all(is_plain) {
            error.exit();
        }
        let text = error.to_string();
        let fault = text.split("\n\n").next().unwrap_or_default();
        usage!("{}", fault.trim_start_matches("error: "))
    }

    pub(crate) fn writing(self, place: impl Display) -> Self {
        match self {
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::Stopped,
            Self::Io(error) => Self::Failed(format!("{place}: {error}")),
            other => other,
        }
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::Usage(message) => (2, message),
            Self::Failed(message) => (1, message),
            Self::Io(error) => (1, error.to_string()),
            Self::Stopped => return ExitCode::SUCCESS,
        };
        console::error(message);
        ExitCode::from(status)
    }
}

/// The flag for a library's setting, which is named after its builder method.
pub(crate) fn flag(setting: &str) -> String {
    let own = Setting::named(setting).and_then(Setting::flag);
    let name = if setting == "fraction" { "test-fraction" } else { setting };
    format!("--{}", own.unwrap_or(name.replace('_', "-")))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Setting { name, problem } => Self::Usage(in_own_names(name, &problem, flag)),
            Error::Limit { what: "trees", .. } => usage!("{error}"),
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<dt_io::Error> for Failure {
    fn from(error: dt_io::Error) -> Self {
        match error.kind() {
            setting @ dt_io::ErrorKind::Setting { .. } => usage!("{setting}"),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<dt_export::Error> for Failure {
    fn from(error: dt_export::Error) -> Self {
        match error {
            dt_export::Error::NoProbabilities => usage!("--proba does not apply: {error}"),
            other => Self::Failed(other.to_string()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}
