//! Builds the fuzz targets, and gives each the files that would seed it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::process::{Run, cargo, command};
use crate::workspace::{beside, target};

/// Each target, the folder of its inputs, and how their names end.
const SEEDS: [(&str, &str, &str); 7] = [
    ("binary_model", "crates/dt-io/tests/format-3", "dt"),
    ("json_model", "crates/dt-io/tests/format-3", "json"),
    ("lightgbm", "crates/dt-io/tests/imports", "lightgbm.txt"),
    ("xgboost_json", "crates/dt-io/tests/imports", "xgboost.json"),
    ("xgboost_ubjson", "crates/dt-io/tests/imports", "xgboost.ubj"),
    ("catboost", "crates/dt-io/tests/imports", "catboost.json"),
    ("table", "data", "csv"),
];

pub(super) fn check() -> Result<()> {
    cargo("fmt --check --manifest-path fuzz/Cargo.toml").run()?;
    // So that it has the workspace's versions.
    fs::copy("Cargo.lock", "fuzz/Cargo.lock")?;
    cargo("build --manifest-path fuzz/Cargo.toml --config profile.dev.debug=false")
        .envs(beside("fuzz"))
        .run()?;
    for (name, folder, end) in SEEDS {
        let mut files: Vec<PathBuf> = Vec::new();
        for entry in fs::read_dir(folder)? {
            files.extend(Some(entry?.path()).filter(|it| it.to_string_lossy().ends_with(end)));
        }
        // Given files, libFuzzer runs each once. Given none, it would fuzz for ever.
        ensure!(!files.is_empty(), "{folder} has no input for {name}");
        command(target("fuzz/debug").join(name), "").args(files).run()?;
    }
    Ok(())
}
