//! Where things are, and what Cargo knows of the crates.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::process::{Run, cargo, command};

/// A member of the workspace under `crates/`.
pub(crate) struct Crate {
    pub(crate) name: String,
    pub(crate) folder: PathBuf,
    /// All but `default`.
    pub(crate) features: Vec<String>,
    /// All but those of its tests and examples.
    pub(crate) dependencies: Vec<String>,
}

impl Crate {
    /// Whether Rust programs are meant to depend on it.
    pub(crate) fn is_library(&self) -> bool {
        !matches!(self.name.as_str(), "dt-cli" | "dt-python")
    }
}

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask/ is in the workspace")
}

/// A path in Cargo's build folder.
pub(crate) fn target(path: &str) -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join(path)
}

/// The environment for a build that shares compiled crates with all others, but leaves its
/// programs in a folder of its own under `target`, where they replace none that is being tested.
pub(crate) fn beside(folder: &str) -> [(&'static str, PathBuf); 2] {
    [("CARGO_BUILD_BUILD_DIR", target("")), ("CARGO_TARGET_DIR", target(folder))]
}

/// Makes `folder`, with nothing in it.
pub(crate) fn empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// The files that hold `text` among `paths`, but for those that git ignores. The checkout need not
/// be a repository.
pub(crate) fn files_with(text: &str, paths: &[&str]) -> Result<Vec<String>> {
    let mut search = command("git", "grep --no-index --exclude-standard --files-with-matches -e");
    Ok(search.args([text, "--"]).args(paths).read()?.lines().map(str::to_owned).collect())
}

pub(crate) fn crates() -> Result<Vec<Crate>> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let read = |package: Value| {
        let features = package["features"].as_object().into_iter().flat_map(|map| map.keys());
        let dependencies = package["dependencies"].as_array().into_iter().flatten();
        Crate {
            name: text(&package["name"]),
            folder: PathBuf::from(text(&package["manifest_path"])).with_file_name(""),
            features: features.filter(|name| *name != "default").cloned().collect(),
            dependencies: dependencies
                .filter(|dependency| dependency["kind"] != "dev")
                .map(|dependency| text(&dependency["name"]))
                .collect(),
        }
    };
    let members = packages(root(), "--no-deps")?.into_iter().map(read);
    Ok(members.filter(|member| member.folder.starts_with(root().join("crates"))).collect())
}

/// The packages in `cargo metadata` for the project in `folder`.
pub(crate) fn packages(folder: &Path, flags: &str) -> Result<Vec<Value>> {
    let text = cargo(&format!("metadata --format-version 1 {flags}")).current_dir(folder).read()?;
    Ok(serde_json::from_value(serde_json::from_str::<Value>(&text)?["packages"].take())?)
}
