//! The listing of the public API in `api/`: a file for each crate, for `dt` and for Python.
//!
//! Each line is one fact, so that a harmless change only adds lines. Most facts are something
//! that a program may use. `USE needs THING` is something that it must supply.

mod flags;
mod json_keys;
mod re_exports;
mod release;
mod rust;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub(crate) use release::COMMIT as RELEASE;

use crate::log::note;
use crate::process::Run;
use crate::product::Product;
use crate::python::Environment;

/// The text of each listing, by the name of its crate, command or package.
type Listings = BTreeMap<String, String>;

const NEEDS: &str = " needs ";

pub(crate) fn refresh() -> Result<()> {
    let present = listings()?;
    fs::create_dir_all("api")?;
    for (name, text) in &present {
        fs::write(format!("api/{name}.txt"), text)?;
    }
    release::check(&present)
}

pub(crate) fn check() -> Result<()> {
    let (present, committed) = (listings()?, read(Path::new("api"))?);
    release::check(&present)?;
    let mut changes = 0;
    for name in present.keys().chain(committed.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [&committed, &present].map(|listings| facts(listings, name));
        for (sign, lines) in [('-', old.difference(&new)), ('+', new.difference(&old))] {
            for line in lines {
                note(format_args!("api/{name}.txt: {sign} {line}"));
                changes += 1;
            }
        }
    }
    ensure!(changes == 0, "{changes} lines differ; if that is meant, run `cargo xtask api`");
    Ok(())
}

fn listings() -> Result<Listings> {
    let (mut listings, product) = (rust::list()?, Product::for_checks()?);
    listings.insert("dt".into(), flags::list(&product.dt())? + &json_keys::list(&product.dt())?);
    let mut python = Environment::for_checks()?.python("xtask/python_api.py");
    listings.insert("dt_trees".into(), python.env("PYTHONPATH", product.python_path()).read()?);
    Ok(listings)
}

fn read(folder: &Path) -> Result<Listings> {
    let mut listings = Listings::new();
    for entry in fs::read_dir(folder).with_context(|| format!("{}", folder.display()))? {
        let file = entry?.path();
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        listings.insert(name, fs::read_to_string(file)?);
    }
    Ok(listings)
}

fn facts<'a>(listings: &'a Listings, name: &str) -> BTreeSet<&'a str> {
    listings.get(name).into_iter().flat_map(|text| text.lines()).collect()
}

/// A listing of these facts, each where it first comes.
fn text_of(facts: impl IntoIterator<Item = String>) -> String {
    let mut seen = BTreeSet::new();
    facts.into_iter().filter(|fact| seen.insert(fact.clone())).map(|fact| fact + "\n").collect()
}
