//! Optimised builds of `dt`, the Python package and the comparison's `measure`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::once::Once;
use crate::process::{Run, cargo, command};
use crate::workspace::{beside, empty, target};

#[derive(Clone)]
pub(crate) struct Product {
    /// Where the programs are.
    pub(crate) folder: PathBuf,
}

impl Product {
    /// The one build that every check shares.
    pub(crate) fn for_checks() -> Result<Self> {
        static BUILT: Once<Product> = Once::new();
        BUILT.get(|| {
            // With a benchmark among its targets, a build has the features that the tests have,
            // and so shares their dependencies.
            let targets = "--workspace --lib --bin dt --bin measure --bench micro";
            optimised("build").args(targets.split(' ')).run()?;
            Self { folder: target("checks/debug") }.with_python()
        })
    }

    /// These packages, built as users build them.
    pub(crate) fn for_users(packages: &[&str]) -> Result<Self> {
        let selection = packages.iter().map(|package| format!("--package={package}"));
        cargo("build --release").args(selection).run()?;
        let product = Self { folder: target("release") };
        if packages.contains(&"dt-python") { product.with_python() } else { Ok(product) }
    }

    pub(crate) fn dt(&self) -> PathBuf {
        self.folder.join("dt")
    }

    /// For `PYTHONPATH`, so that no stale copy of the package stays in an environment.
    pub(crate) fn python_path(&self) -> PathBuf {
        self.folder.join("python")
    }

    /// Lays out the Python package. Maturin would compile every crate again, with other features.
    fn with_python(self) -> Result<Self> {
        let folder = self.python_path();
        empty(&folder)?;
        command("cp", "-R crates/dt-python/python/dt_trees").arg(&folder).run()?;
        let library = self.folder.join(format!("{DLL_PREFIX}dt_python{DLL_SUFFIX}"));
        fs::copy(library, folder.join("dt_trees/_native.abi3.so"))?;
        Ok(self)
    }
}

/// A Cargo command for the build that the checks share.
pub(crate) fn optimised(words: &str) -> Command {
    let mut cargo = cargo(words);
    cargo.args(["--config", "xtask/optimised.toml"]).envs(beside("checks"));
    cargo
}
