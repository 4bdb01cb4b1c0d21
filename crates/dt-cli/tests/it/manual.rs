//! Keeps the pages about `dt` true.

use std::collections::BTreeSet;
use std::fs;

use crate::shell::{Shell, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository("docs").join(name)).unwrap()
}

/// Every `--flag` in some text.
fn flags<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '-'));
    words
        .filter(|word| {
            word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
        })
        .collect()
}

#[test]
fn the_reference_lists_exactly_the_flags_of_each_command() {
    let (shell, reference) = (Shell::new(), page("cli.md"));
    let overview = shell.dt("--help");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"train"), "{overview}");

    for command in commands.into_iter().filter(|&command| command != "help") {
        // A section is about the commands that its heading or its first paragraph names.
        let name = format!("`dt {command}`");
        let is_about = |section: &&str| {
            let opening: String = section.split("\n\n").take(2).collect();
            let shared = !section.starts_with('`');
            section.starts_with(&name)
                || shared && (opening.contains(&name) || opening.contains("every command"))
        };
        let sections: Vec<&str> = reference.split("\n## ").skip(1).filter(is_about).collect();
        assert!(sections.iter().any(|section| section.starts_with(&name)), "{name} has no section");
        let rows = sections.iter().flat_map(|section| section.lines());
        let documented = flags(rows.filter_map(|row| row.strip_prefix("| `")?.split(" | ").next()));

        let help = shell.dt(&format!("{command} -h"));
        let entries =
            help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let offered = flags(entries.filter_map(|line| line.trim_start().split("  ").next()));
        assert_eq!(documented, offered, "{name}");
    }
}

#[test]
fn the_tutorial_shows_what_its_commands_print() {
    replay("tutorial.md");
}

#[test]
fn the_page_on_choosing_shows_what_its_commands_print() {
    replay("choosing.md");
}

/// After a deliberate change of output, run the tests with `UPDATE_DOCS=1` and review the diff.
fn replay(name: &str) {
    let (shell, text) = (Shell::new(), page(name));
    let (mut replayed, mut in_console, mut commands) = (String::new(), false, 0);
    for line in text.lines() {
        if line.starts_with("```") {
            in_console = line == "```console";
        } else if let Some(arguments) = line.strip_prefix("$ dt ").filter(|_| in_console) {
            let (out, err) = shell.both(arguments);
            replayed += &format!("{line}\n{err}{out}");
            commands += 1;
            continue;
        } else if in_console {
            continue;
        }
        replayed += &format!("{line}\n");
    }
    assert!(commands > 0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(repository("docs").join(name), replayed).unwrap();
    }
    for (number, (shown, printed)) in (1..).zip(text.lines().zip(replayed.lines())) {
        assert_eq!(shown, printed, "docs/{name}:{number}");
    }
    assert_eq!(text.lines().count(), replayed.lines().count());
}
