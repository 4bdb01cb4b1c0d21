//! The listing of the public API in `api/`: a file for each crate, for `dt` and for Python.

mod flags;
mod json_keys;
mod rust;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::process::Run;
use crate::python::Environment;
use crate::workspace::build_dt;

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
    let (mut listings, dt) = (rust::list()?, build_dt()?);
    listings.insert("dt".into(), flags::list(&dt)? + &json_keys::list(&dt)?);
    listings.insert("dt_trees".into(), python_items()?);
    Ok(listings.into_iter().map(|(name, text)| (format!("api/{name}.txt").into(), text)).collect())
}

fn python_items() -> Result<String> {
    let environment = Environment::for_checks()?;
    environment
        .python("xtask/python_api.py")
        .env("PYTHONPATH", environment.build_dt_trees()?)
        .read()
}
