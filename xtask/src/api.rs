//! The listing of the public API in `api/`: a file for each crate, for `dt` and for Python.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::process::{Run, cargo, command};
use crate::python::Environment;
use crate::workspace::{build_dt, crates, target};

pub(crate) fn refresh() -> Result<()> {
    fs::create_dir_all("api")?;
    listings()?.into_iter().try_for_each(|(file, text)| Ok(fs::write(file, text)?))
}

pub(crate) fn check() -> Result<()> {
    let mut changes = 0;
    for (file, text) in listings()? {
        let committed = fs::read_to_string(&file).unwrap_or_default();
        let [old, new] = [&committed, &text].map(|text| text.lines().collect::<BTreeSet<_>>());
        for (sign, lines) in [('-', old.difference(&new)), ('+', new.difference(&old))] {
            for line in lines {
                eprintln!("{}: {sign} {line}", file.display());
                changes += 1;
            }
        }
    }
    ensure!(changes == 0, "{changes} lines differ; if that is meant, run `cargo xtask api`");
    Ok(())
}

fn listings() -> Result<Vec<(PathBuf, String)>> {
    let mut listings = rust_items()?;
    listings.push(("dt".into(), command_line(&build_dt()?)?));
    listings.push(("dt_trees".into(), python_items()?));
    Ok(listings.into_iter().map(|(name, text)| (format!("api/{name}.txt").into(), text)).collect())
}

fn rust_items() -> Result<Vec<(String, String)>> {
    let libraries = crates()?.into_iter().filter(|member| member.is_library());
    let names: Vec<String> = libraries.map(|library| library.name).collect();
    // Rustdoc's JSON is unstable, so it takes RUSTC_BOOTSTRAP. Build scripts watch that
    // variable, hence a build folder apart.
    cargo("doc --quiet --no-deps --all-features --target-dir")
        .arg(target("api"))
        .args(names.iter().map(|name| format!("--package={name}")))
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
        .run()?;
    let list = |name: String| {
        let json = target(&format!("api/doc/{}.json", name.replace('-', "_")));
        let items =
            public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
        let lines = items.items().map(|item| format!("{item}\n"));
        let listing: String = lines.filter(|line| !is_incidental(line)).collect();
        let lacking = not_re_exported(&name.replace('-', "_"), &listing);
        ensure!(lacking.is_empty(), "{name} names {lacking:?}, but does not re-export them");
        Ok((name, listing))
    };
    names.into_iter().map(list).collect()
}

/// The types of sibling crates that a library's signatures name, and that its users could not
/// name without a second dependency.
fn not_re_exported<'a>(library: &str, listing: &'a str) -> BTreeSet<&'a str> {
    let exports = |name: &str| listing.contains(&format!("pub use {library}::{name}\n"));
    let is_reached = |path: &&str| {
        let mut parts = path.split("::");
        // The item itself, or a public module around it, such as `criterion`.
        parts.next() == Some(library) || parts.any(exports)
    };
    let paths = listing.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
    paths.filter(|path| path.starts_with("dt_") && !is_reached(path)).collect()
}

/// Of the traits that the compiler implements by itself, only `Send` and `Sync` are promised.
fn is_incidental(line: &str) -> bool {
    ["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"]
        .iter()
        .any(|name| line.starts_with("impl") && line.contains(&format!("{name} for ")))
}

fn python_items() -> Result<String> {
    let environment = Environment::for_checks()?;
    environment
        .python("xtask/python_api.py")
        .env("PYTHONPATH", environment.build_dt_trees()?)
        .read()
}

fn command_line(dt: &Path) -> Result<String> {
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
    fn a_siblings_type_in_a_signature_must_be_re_exported() {
        let listing = "pub use dt_a::Table\n\
                       pub fn dt_a::fit(&dt_b::table::Table) -> Option<dt_b::tree::Tree>\n";
        assert_eq!(super::not_re_exported("dt_a", listing), ["dt_b::tree::Tree"].into());
    }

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
