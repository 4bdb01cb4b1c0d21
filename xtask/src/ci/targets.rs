//! The libraries on other systems, and the web example in WebAssembly.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::log::note;
use crate::process::{Run, command};
use crate::workspace::{crates, target};

const WASM: &str = "wasm32-unknown-unknown";
const TARGETS: [&str; 3] = [WASM, "aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
/// The release of Rust that conda-forge has these targets for.
const CONDA_RUST: &str = "1.96.0";
/// Those that need no compiler of C.
const FEATURES: &str = "dt-io/arrow,dt-io/csv,dt-io/xlsx";

/// Checks the libraries for each target, and returns the path of the example's WebAssembly.
pub(super) fn check() -> Result<PathBuf> {
    let tools = tools()?;
    let libraries = crates()?.into_iter().filter(|it| it.is_library());
    let packages = String::from_iter(libraries.map(|it| format!(" --package={}", it.name)));
    for name in TARGETS {
        cargo(&tools, &format!("check --target={name} --features={FEATURES}{packages}"))?.run()?;
    }
    cargo(&tools, &format!("build --target={WASM} --package=dt-web-example"))?.run()?;
    Ok(target("targets").join(WASM).join("debug/dt_web_example.wasm"))
}

/// The folder of a toolchain that has the targets, unless the usual one does.
fn tools() -> Result<Option<PathBuf>> {
    let (folder, names) = (target("rust-targets"), TARGETS.join(" "));
    if !folder.join("bin/cargo").exists() {
        if command("timeout", &format!("60 rustup target add {names}")).run().is_ok() {
            return Ok(None);
        }
        note(format_args!("note: rustup cannot add the targets, so they come from conda-forge"));
        command(
            "micromamba",
            &format!("create --yes --quiet --channel conda-forge rust={CONDA_RUST} --prefix"),
        )
        .arg(&folder)
        .args(TARGETS.map(|name| format!("rust-std-{name}")))
        .run()?;
    }
    Ok(Some(folder.join("bin")))
}

fn cargo(tools: &Option<PathBuf>, words: &str) -> Result<Command> {
    let mut cargo = command(tools.as_ref().map_or("cargo".into(), |it| it.join("cargo")), words);
    let path = std::env::var_os("PATH").unwrap_or_default();
    cargo.env(
        "PATH",
        std::env::join_paths(tools.iter().cloned().chain(std::env::split_paths(&path)))?,
    );
    cargo.env("CARGO_TARGET_DIR", target("targets")).env("RUSTFLAGS", "-D warnings");
    Ok(cargo)
}
