//! The call of `dt train` that has the flags of this `dt tune`.

use std::ffi::OsString;

use clap::Parser;

use super::quoting::quoted;
use super::tries::SWITCHES;
use crate::Cli;
use crate::commands::Command;
use crate::commands::fit::FitFlags;
use crate::failure::{Failure, Result, usage};

/// Flags with their values. A switch's is `true` or `false`, and `default` leaves any flag out.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings(pub(super) Vec<(String, String)>);

impl Settings {
    pub(super) fn words(&self) -> Vec<&str> {
        let mut words = Vec::new();
        for (flag, value) in &self.0 {
            match (SWITCHES.contains(&&flag[2..]), &value[..]) {
                (_, "default") | (true, "false") => {}
                (true, _) => words.push(&flag[..]),
                (false, value) => words.extend([flag, value]),
            }
        }
        words
    }
}

pub(super) struct TrainCall {
    flags: Vec<OsString>,
    /// From `--` on.
    rest: Vec<OsString>,
}

impl TrainCall {
    pub(super) fn of_this_program() -> Self {
        let mut words = Vec::from_iter(std::env::args_os().skip(1));
        let rest =
            words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
        if let Some(command) = words.iter().position(|word| word == "tune") {
            words.remove(command);
        }
        let (mut flags, mut words) = (vec!["dt".into(), "train".into()], words.into_iter());
        while let Some(word) = words.next() {
            match word.to_str() {
                Some("--try") => drop(words.next()),
                Some(word) if word == "--json" || word.starts_with("--try=") => {}
                _ => flags.push(word),
            }
        }
        Self { flags, rest }
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|word| word.to_string_lossy().split('=').next() == Some(flag))
    }

    fn with(&self, settings: &Settings) -> Vec<OsString> {
        let added = Vec::from_iter(settings.words().into_iter().map(OsString::from));
        [&self.flags[..], &added, &self.rest].concat()
    }

    pub(super) fn flags(&self, settings: &Settings) -> Result<FitFlags> {
        match Cli::try_parse_from(self.with(settings)).map_err(Failure::of_call)?.command {
            Command::Train(train) => Ok(train.flags),
            _ => Err(usage!("the flags are not those of `dt train`")),
        }
    }

    /// As it is typed in a POSIX shell.
    pub(super) fn line(&self, settings: &Settings) -> String {
        Vec::from_iter(self.with(settings).iter().map(|word| quoted(word))).join(" ")
    }
}
