//! A flag for each row of the libraries' table of settings.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use dt_tree::internal::{About, Group, List, Setting, Settings, Shape};
use dt_tune::internal::Changes;

use crate::failure::Result;

/// Which settings a command takes.
pub(crate) const TRAINING: u8 = 0;
pub(crate) const SCORING: u8 = 1;
pub(crate) const PRUNING: u8 = 2;

/// The settings that flags gave, as they were typed.
#[derive(Debug)]
pub(crate) struct SettingFlags<const FOR: u8>(pub(crate) Changes);

/// The heading of the help for a group of settings.
pub(crate) fn heading(group: Group) -> &'static str {
    match group {
        Group::Growth => "Growth",
        Group::Pruning => "Pruning (a pruner's own flag implies that pruner)",
        Group::Forest => "Forest",
        Group::Draws => "Sampling (for a forest or boosting)",
        Group::Boosting => "Boosting",
        Group::General => "General",
    }
}

/// Some settings, with these changes.
pub(crate) fn changed(mut settings: Settings, changes: &Changes) -> Result<Settings> {
    changes.iter().try_for_each(|(name, text)| settings.set(name, text))?;
    Ok(settings)
}

impl<const FOR: u8> SettingFlags<FOR> {
    fn taken() -> impl Iterator<Item = (&'static Setting, String)> {
        let is_taken = |Setting { about, .. }: &&Setting| match FOR {
            TRAINING => true,
            _ => !about.is_for_kept_models && (FOR == SCORING || about.group == Group::Pruning),
        };
        Setting::ALL.iter().filter(is_taken).filter_map(|it| Some((it, it.flag()?)))
    }
}

fn argument((setting, flag): (&'static Setting, String)) -> Arg {
    let About { shape, names, group, .. } = setting.about;
    let usual = setting.usual().map(|usual| format!(" [default: {usual}]")).unwrap_or_default();
    let (flipped, note) = match setting.is_on_by_default() {
        true => ("false", " [on by default; this turns it off]"),
        false => ("true", &usual[..]),
    };
    let arg = Arg::new(setting.name).long(flag).help(setting.help.to_owned() + note);
    let arg = arg.help_heading(heading(group));
    match shape {
        Shape::Switch => arg.action(ArgAction::Set).num_args(0).default_missing_value(flipped),
        Shape::Count => arg.value_name([&["N"], names].concat().join("|")),
        Shape::Number => arg.value_name([&["X"], names].concat().join("|")),
        Shape::Name => arg.value_name("NAME").value_parser(Offered(names)),
        Shape::Column => arg.value_name("COLUMN"),
        Shape::List(form) | Shape::Lists(form) => arg.value_name(form).action(ArgAction::Append),
    }
}

impl<const FOR: u8> Args for SettingFlags<FOR> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::taken().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const FOR: u8> FromArgMatches for SettingFlags<FOR> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |(setting, _): (&Setting, _)| {
            let texts = Vec::from_iter(matches.get_many::<String>(setting.name)?.cloned());
            let are_apart = matches!(setting.about.shape, Shape::Lists(_));
            Some((setting.name, if are_apart { List(texts).to_string() } else { texts.join(",") }))
        };
        Ok(Self(Self::taken().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Offers some names in the help and in completions, and leaves it to the setting to read them.
#[derive(Clone)]
struct Offered(&'static [&'static str]);

impl TypedValueParser for Offered {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        text: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
