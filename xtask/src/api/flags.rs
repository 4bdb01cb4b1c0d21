//! The commands and flags of `dt`, read from its help.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{NEEDS, text_of};
use crate::process::{Run, command};

pub(super) fn list(dt: &Path) -> Result<String> {
    let help = command(dt, "-h").read()?;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = commands.map_while(|line| line.split_whitespace().next());
    let names: Vec<&str> = names.filter(|name| *name != "help").collect();
    ensure!(!names.is_empty(), "`dt -h` lists no commands");
    let mut listing = facts("dt", &help);
    for name in names {
        listing.extend(facts(&format!("dt {name}"), &command(dt, name).arg("-h").read()?));
    }
    Ok(text_of(listing))
}

fn facts(command: &str, help: &str) -> Vec<String> {
    let mut facts = vec![command.to_owned()];
    let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap_or_default();
    let required = usage.split(' ').filter(|word| word.trim_start_matches('<').starts_with('-'));
    facts.extend(required.map(|flag| format!("{command}{NEEDS}{flag}")));

    let mut place = 0;
    for (form, description) in entries(help) {
        let (name, value) = if form.starts_with('-') {
            let (short, long) = form.split_once(", --").unwrap_or(("", &form[2..]));
            let (long, value) = long.split_once(' ').unwrap_or((long, ""));
            let name = format!("{command} --{long}");
            facts.push(if value.is_empty() { name.clone() } else { format!("{name} VALUE") });
            facts.extend(value.starts_with('[').then(|| name.clone()));
            facts.extend((!short.is_empty()).then(|| format!("{name} is also {short}")));
            (name, value)
        } else {
            place += 1;
            let name = format!("{command} argument {place}");
            facts.push(format!("{name} is {}", form.trim_matches(['<', '>', '[', ']', '.'])));
            facts
                .extend(form.starts_with('<').then(|| format!("{command}{NEEDS}argument {place}")));
            (name, form.as_str())
        };
        facts.extend(value.ends_with("...").then(|| format!("{name} repeats")));
        facts.extend(choices(value, &description).map(|choice| format!("{name} may be {choice}")));
        let default = bracketed(&description, "default");
        facts.extend(default.map(|default| format!("{name} defaults to {default}")));
    }
    facts
}

/// The form and the description of each argument in a page of help.
fn entries(help: &str) -> impl Iterator<Item = (String, String)> {
    let mut entries: Vec<String> = Vec::new();
    for line in help.lines().filter(|line| line.starts_with(' ')) {
        let text = line.trim();
        // A description that is on a line of its own is indented further than any flag.
        match entries.last_mut() {
            Some(entry) if line.starts_with("       ") => *entry += &format!("  {text}"),
            _ => entries.push(text.to_owned()),
        }
    }
    entries.into_iter().filter(|entry| entry.starts_with(['-', '<', '['])).map(|entry| {
        let (form, description) = entry.split_once("  ").unwrap_or((&entry, ""));
        (form.to_owned(), description.split_whitespace().collect::<Vec<_>>().join(" "))
    })
}

/// The words in a value such as `<N|sqrt|all>`, and those that the description lists.
fn choices<'a>(value: &'a str, description: &'a str) -> impl Iterator<Item = &'a str> {
    let words = value.trim_matches(['<', '>', '[', ']']).split('|');
    let words = words.filter(|word| !word.is_empty() && !word.contains(char::is_uppercase));
    let listed = bracketed(description, "possible values");
    words.chain(listed.into_iter().flat_map(|list| list.split(", ")))
}

fn bracketed<'a>(description: &'a str, label: &str) -> Option<&'a str> {
    description.split(['[', ']']).find_map(|part| part.strip_prefix(label)?.strip_prefix(": "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_name_choice_default_and_demand_is_a_fact_and_no_description_is() {
        let help = "Usage: dt show [OPTIONS] --output <FILE> <MODEL> [TABLE]...\n\nArguments:\n  \
                    <MODEL>  A model\n  [TABLE]...  Tables\n\nOptions:\n      \
                    --format <FORMAT>\n          How to draw [sic] [possible values: text,\n          \
                    svg]\n  -o, --output <FILE|->  Where to [default: -]\n      --raw  As it is\n";
        let expected = [
            "show",
            "show needs --output",
            "show argument 1 is MODEL",
            "show needs argument 1",
            "show argument 2 is TABLE",
            "show argument 2 repeats",
            "show --format VALUE",
            "show --format may be text",
            "show --format may be svg",
            "show --output VALUE",
            "show --output is also -o",
            "show --output may be -",
            "show --output defaults to -",
            "show --raw",
        ];
        assert_eq!(super::facts("show", help), expected);
    }
}
