//! Builds the fuzz targets, and gives each the files that would seed it.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::process::{Run, cargo, command};
use crate::workspace::{beside, target};

/// Each target, and the folder and extension of its inputs.
const SEEDS: [(&str, &str, &str); 3] = [
    ("binary_model", "crates/dt-io/tests/format-2", "dt"),
    ("json_model", "crates/dt-io/tests/format-2", "json"),
    ("table", "data", "csv"),
];

pub(super) fn check() -> Result<()> {
    cargo("fmt --check --manifest-path fuzz/Cargo.toml").run()?;
    // So that it has the workspace's versions.
    fs::copy("Cargo.lock", "fuzz/Cargo.lock")?;
    cargo("build --manifest-path fuzz/Cargo.toml --config profile.dev.debug=false")
        .envs(beside("fuzz"))
        .run()?;
    for (name, folder, extension) in SEEDS {
        let mut files: Vec<PathBuf> = Vec::new();
        for entry in fs::read_dir(folder)? {
            files.extend(
                Some(entry?.path()).filter(|it| it.extension() == Some(extension.as_ref())),
            );
        }
        // Given files, libFuzzer runs each once. Given none, it would fuzz for ever.
        ensure!(!files.is_empty(), "{folder} has no input for {name}");
        command(target("fuzz/debug").join(name), "").args(files).run()?;
    }
    Ok(())
}
