//! Python virtual environments, and our package built for them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, command};
use crate::workspace::{root, target};

pub(crate) struct Environment {
    folder: PathBuf,
}

impl Environment {
    /// The environment in `folder`, which is made if it is not there.
    pub(crate) fn at(folder: PathBuf) -> Result<Self> {
        if !folder.join("bin/pip").exists() {
            command("python3", "-m venv").arg(&folder).run()?;
        }
        Ok(Self { folder })
    }

    /// The project's own environment, with the pinned tools of the checks.
    pub(crate) fn for_checks() -> Result<Self> {
        let environment = Self::at(target("venv"))?;
        environment.install().args(["--requirement", "requirements/checks.txt"]).run()?;
        Ok(environment)
    }

    /// Adds each peer that this machine can have.
    pub(crate) fn add_peers(&self) -> Result<()> {
        if self.install().args(["--requirement", "requirements/peers.txt"]).run().is_ok() {
            return Ok(());
        }
        let peers = fs::read_to_string("requirements/peers.txt")?;
        for peer in peers.lines().filter(|line| !line.starts_with('#')) {
            if self.install().arg(peer).run().is_err() {
                eprintln!("warning: {peer} cannot be installed, and will be skipped");
            }
        }
        Ok(())
    }

    pub(crate) fn python(&self, words: &str) -> Command {
        command(self.folder.join("bin/python"), words)
    }

    /// `pip install`, held to the pinned versions.
    pub(crate) fn install(&self) -> Command {
        let mut pip = self.python("-m pip install --quiet --disable-pip-version-check");
        for list in ["requirements/checks.txt", "requirements/indirect.txt"] {
            pip.arg("--constraint").arg(root().join(list));
        }
        pip
    }

    /// Runs maturin's `build` or `sdist`, and returns the one file that it leaves in `folder`.
    pub(crate) fn maturin(&self, words: &str, folder: &Path) -> Result<PathBuf> {
        empty(folder)?;
        command(self.folder.join("bin/maturin"), words)
            .args(["--manifest-path", "crates/dt-python/Cargo.toml", "--out"])
            .arg(folder)
            .env("VIRTUAL_ENV", &self.folder)
            .run()?;
        Ok(fs::read_dir(folder)?.next().context("maturin wrote nothing")??.path())
    }

    /// Builds a release wheel of `dt_trees` and unpacks it into a folder for `PYTHONPATH`, so
    /// that no stale copy stays in the environment.
    pub(crate) fn build_dt_trees(&self) -> Result<PathBuf> {
        let wheel = self.maturin("build --release", &target("wheels"))?;
        let folder = target("python");
        empty(&folder)?;
        self.install().args(["--no-deps", "--target"]).arg(&folder).arg(wheel).run()?;
        Ok(folder)
    }
}

fn empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}
