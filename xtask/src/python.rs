//! Python virtual environments.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::log::note;
use crate::once::Once;
use crate::process::{Run, command};
use crate::setup;
use crate::workspace::{root, target};

#[derive(Clone)]
pub(crate) struct Environment {
    folder: PathBuf,
}

impl Environment {
    /// The environment in `folder`, which is made if it is not there.
    pub(crate) fn at(folder: PathBuf) -> Result<Self> {
        if !folder.join("bin/pip").exists() {
            // Debian's Python comes without the means to make one.
            if command("python3", "-m ensurepip --version").read().is_err() {
                setup::install()?;
            }
            command("python3", "-m venv").arg(&folder).run()?;
        }
        Ok(Self { folder })
    }

    /// The project's own environment, with the pinned tools of the checks.
    pub(crate) fn for_checks() -> Result<Self> {
        static MADE: Once<Environment> = Once::new();
        MADE.get(|| {
            let environment = Self::at(target("venv"))?;
            environment.install().args(["--requirement", "requirements/checks.txt"]).run()?;
            Ok(environment)
        })
    }

    /// Adds each package in the file `list` that this machine can have.
    pub(crate) fn add_optional(&self, list: &str) -> Result<()> {
        if self.install().args(["--requirement", list]).run().is_ok() {
            return Ok(());
        }
        for package in fs::read_to_string(list)?.lines().filter(|line| !line.starts_with('#')) {
            if self.install().arg(package).run().is_err() {
                note(format_args!("warning: {package} cannot be installed, and will be skipped"));
            }
        }
        Ok(())
    }

    /// Installs `requirements/NAME.txt` in a folder of its own, whose packages can hide the environment's.
    pub(crate) fn apart(&self, name: &str) -> Result<PathBuf> {
        let (folder, pip) = (target(name), "-m pip install --quiet --no-deps --upgrade");
        self.python(&format!("{pip} --requirement requirements/{name}.txt --target"))
            .arg(&folder)
            .run()?;
        Ok(folder)
    }

    pub(crate) fn python(&self, words: &str) -> Command {
        let mut python = command(self.folder.join("bin/python"), words);
        // `install` leaves it to the first import to compile a module, for all later ones.
        python.env_remove("PYTHONDONTWRITEBYTECODE");
        python
    }

    /// `pip install`, held to the pinned versions.
    pub(crate) fn install(&self) -> Command {
        let mut pip =
            self.python("-m pip install --quiet --no-compile --disable-pip-version-check");
        for list in ["requirements/checks.txt", "requirements/indirect.txt"] {
            pip.arg("--constraint").arg(root().join(list));
        }
        pip
    }

    pub(crate) fn maturin(&self, words: &str) -> Command {
        let mut maturin = command(self.folder.join("bin/maturin"), words);
        maturin.env("VIRTUAL_ENV", &self.folder);
        maturin
    }
}
