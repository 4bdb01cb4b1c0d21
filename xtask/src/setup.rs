//! The system packages that the checks and the comparison need.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::log::note;
use crate::once::Once;
use crate::process::{Run, command};

const PACKAGES: [&str; 6] =
    ["chromium", "dataset-fashion-mnist", "fonts-noto-cjk", "nodejs", "postgresql", "python3-venv"];

/// Installs those that are missing. Other systems than Debian's family get only the list.
pub(crate) fn install() -> Result<()> {
    static DONE: Once<()> = Once::new();
    DONE.get(install_missing)
}

fn install_missing() -> Result<()> {
    if !Path::new("/etc/debian_version").exists() {
        note(format_args!("note: install your system's equivalents of {}", PACKAGES.join(", ")));
        return Ok(());
    }
    let known =
        command("dpkg-query", "--show --showformat ${Package}=${db:Status-Status}\\n").read()?;
    let is_missing = |name: &&str| !known.lines().any(|line| line == format!("{name}=installed"));
    let missing: Vec<&str> = PACKAGES.into_iter().filter(is_missing).collect();
    if missing.is_empty() {
        return Ok(());
    }
    apt("update")?.run()?;
    apt("install --yes --no-install-recommends")?.args(missing).run()
}

fn apt(words: &str) -> Result<Command> {
    let words = format!("DEBIAN_FRONTEND=noninteractive apt-get --quiet {words}");
    let is_root = command("id", "-u").read()?.trim() == "0";
    Ok(if is_root { command("env", &words) } else { command("sudo", &format!("env {words}")) })
}
