//! The call of `dt train` that fits a trial again.

use std::ffi::OsString;

use dt_tree::internal::{Setting, Shape};
use dt_tune::internal::Changes;

use super::quoting::quoted;
use super::tries::UNCHANGED;
use crate::failure::flag;

/// Some changes as flags with their values.
pub(super) fn words(changes: &Changes) -> Vec<String> {
    let of_one = |(name, value): &(&str, String)| {
        let switch = Setting::named(name).filter(|it| it.about.shape == Shape::Switch);
        match switch.map(|it| it.is_on_by_default().to_string()) {
            _ if value == UNCHANGED => vec![],
            Some(usual) => Vec::from_iter((*value != usual).then(|| flag(name))),
            None => vec![flag(name), value.clone()],
        }
    };
    changes.iter().flat_map(of_one).collect()
}

/// The flags of this `dt tune` with some changes, as they are typed in a POSIX shell.
pub(super) fn line(changes: &Changes) -> String {
    let mut own = Vec::from_iter(std::env::args_os().skip(1));
    let rest = own.split_off(own.iter().position(|word| word == "--").unwrap_or(own.len()));
    if let Some(command) = own.iter().position(|word| word == "tune") {
        own.remove(command);
    }
    let (mut line, mut own) = (vec!["dt".into(), "train".into()], own.into_iter());
    while let Some(word) = own.next() {
        match word.to_str() {
            Some("--try") => drop(own.next()),
            Some(word) if word == "--json" || word.starts_with("--try=") => {}
            _ => line.push(word),
        }
    }
    line.extend(words(changes).into_iter().map(OsString::from).chain(rest));
    Vec::from_iter(line.iter().map(|word| quoted(word))).join(" ")
}
