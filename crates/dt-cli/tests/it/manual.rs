//! Keeps the manual true. After a deliberate change, `UPDATE_DOCS=1` rewrites what is stale.

use std::collections::BTreeSet;
use std::fs;

use crate::shell::{Shell, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository("docs").join(name)).unwrap()
}

fn assert_current(name: &str, current: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(repository("docs").join(name), current).unwrap();
    }
    let text = page(name);
    for (number, (shown, current)) in (1..).zip(text.lines().zip(current.lines())) {
        assert_eq!(shown, current, "docs/{name}:{number} is stale; UPDATE_DOCS=1 rewrites it");
    }
    assert_eq!(text.lines().count(), current.lines().count());
}

/// An entry of the help: the first word of its heading, its name, and its text on one line.
#[derive(PartialEq)]
struct Entry {
    heading: String,
    name: String,
    text: String,
}

fn entries(help: &str) -> Vec<Entry> {
    let (mut entries, mut heading) = (Vec::<Entry>::new(), "");
    for line in help.lines().filter(|line| !line.is_empty()) {
        let text = line.trim_start();
        match line.len() - text.len() {
            0 => heading = line.split([' ', ':']).next().unwrap(),
            2..=6 => {
                let (name, text) = text.split_once("  ").unwrap_or((text, ""));
                let (name, text) = (name.replace(['<', '>'], ""), text.trim().into());
                entries.push(Entry { heading: heading.into(), name, text });
            }
            _ => entries.last_mut().unwrap().text += &format!(" {text}"),
        }
    }
    entries
}

/// A row of one of the tables, with the commands that offer the flag in these words.
struct Flag {
    table: String,
    entry: Entry,
    commands: Vec<String>,
}

impl Flag {
    /// A command's table has its options, and any flag that no other offers. The rest go by their heading.
    fn all(shell: &Shell) -> Vec<Self> {
        let (overview, mut flags) = (entries(&shell.dt("-h")), Vec::<Self>::new());
        for command in overview.iter().filter(|it| it.heading == "Commands" && it.name != "help") {
            let help = entries(&shell.dt(&format!("{} -h", command.name)));
            let is_global = |entry: &Entry| overview.iter().any(|it| it.name == entry.name);
            for entry in help.into_iter().filter(|it| it.name.starts_with('-') && !is_global(it)) {
                let table = command.name.clone();
                match flags.iter_mut().find(|it| it.entry == entry && entry.heading != "Options") {
                    Some(shared) => {
                        shared.table = entry.heading;
                        shared.commands.push(table);
                    }
                    None => flags.push(Self { commands: vec![table.clone()], table, entry }),
                }
            }
        }
        let global = overview.into_iter().filter(|entry| entry.name.starts_with('-'));
        flags.extend(global.map(|entry| Self { table: "dt".into(), entry, commands: Vec::new() }));
        flags
    }

    fn row(&self, usual_commands: &[String]) -> String {
        let note = |label: &str| self.entry.text.split_once(label)?.1.split(']').next();
        let end = [" [default: ", " [possible values: "].map(|label| self.entry.text.find(label));
        let end = end.into_iter().flatten().min().unwrap_or(self.entry.text.len());
        let mut meaning = self.entry.text[..end].trim().to_owned();
        if let Some(values) = note("[possible values: ") {
            meaning += &format!(": `{}`", values.replace(", ", "`, `"));
        }
        if self.commands != usual_commands {
            meaning += &format!(" [{}]", self.commands.join(", "));
        }
        let cells = [&format!("`{}`", self.entry.name), &meaning, note("[default: ").unwrap_or("")];
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    }
}

fn table(flags: &[Flag]) -> String {
    let usual = &flags[0].commands[..];
    let scope = match usual {
        [] | [_] => String::new(),
        _ => format!("For `{}`:\n\n", usual.join("`, `")),
    };
    let rows = String::from_iter(flags.iter().map(|flag| flag.row(usual)));
    format!("\n{scope}| flag | meaning | default |\n| --- | --- | --- |\n{rows}\n")
}

#[test]
fn the_tables_of_flags_are_those_of_the_help() {
    let (mut flags, mut current) = (Flag::all(&Shell::new()), String::new());
    assert!(flags.iter().any(|flag| flag.entry.name == "--max-depth N"));
    for part in page("cli.md").split_inclusive("<!--end-->") {
        let Some((prose, marked)) = part.split_once("<!--flags:") else {
            current += part;
            continue;
        };
        let (name, _stale) = marked.split_once("-->").unwrap();
        let listed = Vec::from_iter(flags.extract_if(.., |flag| flag.table == name));
        assert!(!listed.is_empty(), "no flag is under {name}");
        current += &format!("{prose}<!--flags:{name}-->\n{}<!--end-->", table(&listed));
    }
    let unlisted = BTreeSet::from_iter(flags.iter().map(|flag| &flag.table));
    assert!(unlisted.is_empty(), "docs/cli.md needs markers for {unlisted:?}");
    assert_current("cli.md", &current);
}

#[test]
fn the_tutorial_shows_what_its_commands_print() {
    replay("tutorial.md");
}

#[test]
fn the_page_on_choosing_shows_what_its_commands_print() {
    replay("choosing.md");
}

#[test]
fn the_page_on_rating_shows_what_its_commands_print() {
    replay("rating.md");
}

/// Runs the commands of a page's `console` blocks. Output that a block gets wrong is written in full.
fn replay(name: &str) {
    let (shell, text, mut current) = (Shell::new(), page(name), String::new());
    let mut lines = text.split_inclusive('\n').peekable();
    assert!(text.contains("\n$ dt "));
    while let Some(line) = lines.next() {
        current += line;
        let Some(arguments) = line.strip_prefix("$ dt ") else { continue };
        let is_output = |line: &&str| !line.starts_with("$ ") && !line.starts_with("```");
        let shown = Vec::from_iter(std::iter::from_fn(|| lines.next_if(is_output)));
        let (out, err) = shell.both(arguments);
        let printed = err + &out;
        let is_right = abridges(&shown, &Vec::from_iter(printed.split_inclusive('\n')));
        current += &if is_right { shown.concat() } else { printed };
    }
    assert_current(name, &current);
}

/// Whether the lines are the same, where `…` stands for any number of them.
fn abridges(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["…\n", rest @ ..] => (0..=printed.len()).any(|skip| abridges(rest, &printed[skip..])),
        [line, rest @ ..] => printed.first() == Some(line) && abridges(rest, &printed[1..]),
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches(['#', ' ']).to_lowercase();
        Some(heading.replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', ""))
    };
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "CHANGELOG.md"].map(repository));
    for path in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&path).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has = |text: String| text.lines().filter_map(anchor).any(|it| it == heading);
            let leads =
                file.exists() && (heading.is_empty() || fs::read_to_string(file).is_ok_and(has));
            assert!(leads, "{}: {link}", path.display());
        }
    }
}
