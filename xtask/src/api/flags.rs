//! The commands and flags of `dt`, read from its help.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::process::{Run, command};

pub(super) fn list(dt: &Path) -> Result<String> {
    let help = command(dt, "-h").read()?;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = commands.map_while(|line| line.split_whitespace().next());
    let names: Vec<&str> = names.filter(|name| *name != "help").collect();
    ensure!(!names.is_empty(), "`dt -h` lists no commands");
    let mut listing: String = arguments(&help).map(|line| format!("dt {line}\n")).collect();
    for name in names {
        let help = command(dt, name).arg("-h").read()?;
        listing.extend(arguments(&help).map(|line| format!("dt {name} {line}\n")));
    }
    Ok(listing)
}

/// Each argument in a page of help, with its default and choices but without its description.
fn arguments(help: &str) -> impl Iterator<Item = String> {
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
        let (name, description) = entry.split_once("  ").unwrap_or((&entry, ""));
        let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
        let facts = description.split(['[', ']']);
        let facts =
            facts.filter(|it| it.starts_with("default:") || it.starts_with("possible values:"));
        facts.fold(name.to_owned(), |line, fact| format!("{line} [{fact}]"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_argument_keeps_its_choices_and_loses_its_description() {
        let help = "Usage: dt show <MODEL>\n\nArguments:\n  <MODEL>  A model\n\nOptions:\n      \
                    --format <FORMAT>\n          How to draw [sic] [possible values: text,\n          \
                    svg]\n  -o, --output <FILE>  Where to [default: -]\n";
        let expected = [
            "<MODEL>",
            "--format <FORMAT> [possible values: text, svg]",
            "-o, --output <FILE> [default: -]",
        ];
        assert_eq!(super::arguments(help).collect::<Vec<_>>(), expected);
    }
}
