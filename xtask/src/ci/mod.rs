//! The checks, as steps that can be run singly.

mod instruction_sets;
mod layers;

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::process::{Run, cargo, command};
use crate::python::Environment;
use crate::workspace::{build_dt, crates};
use crate::{api, compare, package, setup};

/// The trees of other libraries, which are too large to keep in the repository.
const REFERENCE: &str = "../shared/reference/check";

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Step {
    /// rustfmt
    Fmt,
    /// Which crate may use which, where `unsafe` may be, and what libraries may not call
    Layers,
    /// `cargo test --workspace`
    Test,
    /// Clippy on all targets
    Clippy,
    /// Rustdoc, with warnings denied
    Doc,
    /// Each crate with no feature, and with each feature alone
    Features,
    /// ruff's lints and formatting, on all Python
    Ruff,
    /// mypy on the Python that is not tests
    Mypy,
    /// The same results on every instruction set that this machine has
    Isa,
    /// The trees and scores of other libraries, if they are beside the checkout
    Reference,
    /// The HTML report in Chromium
    Browser,
    /// SQL in SQLite, PostgreSQL and DuckDB, and ONNX in onnxruntime
    Exports,
    /// The tests of the Python package
    Python,
    /// The public API against its listing in api/
    Api,
    /// Every benchmark and comparison runs, on small inputs
    Benches,
    /// `cargo xtask package`
    Package,
}

/// Runs these steps, or all if none is named. A failure does not stop the later ones.
pub(crate) fn run(steps: &[Step]) -> Result<()> {
    let steps = if steps.is_empty() { Step::value_variants() } else { steps };
    let mut summary = String::new();
    let mut failed = Vec::new();
    for &step in steps {
        let name = format!("{step:?}").to_lowercase();
        eprintln!("\n=== {name}");
        let start = Instant::now();
        let outcome = if step == Step::Reference && !Path::new(REFERENCE).exists() {
            format!("skipped: there is no {REFERENCE}")
        } else if let Err(error) = step.run() {
            failed.push(name.clone());
            format!("FAILED: {error:#}")
        } else {
            "ok".to_owned()
        };
        summary += &format!("{name:<10}{:>5} s  {outcome}\n", start.elapsed().as_secs());
    }
    eprint!("\n{summary}");
    ensure!(failed.is_empty(), "to run what failed again: cargo xtask ci {}", failed.join(" "));
    Ok(())
}

impl Step {
    fn run(self) -> Result<()> {
        match self {
            Self::Fmt => cargo("fmt --all --check").run(),
            Self::Layers => layers::check(),
            Self::Test => cargo("test --workspace --no-fail-fast").run(),
            Self::Clippy => {
                cargo("clippy --workspace --all-targets --all-features -- -D warnings").run()
            }
            Self::Doc => cargo("doc --workspace --no-deps --all-features")
                .env("RUSTDOCFLAGS", "-D warnings")
                .run(),
            Self::Features => features(),
            Self::Ruff => ruff(),
            Self::Mypy => mypy(),
            Self::Isa => instruction_sets::check(),
            Self::Reference => Environment::for_checks()?.python(REFERENCE).arg(build_dt()?).run(),
            Self::Browser => setup::install().and_then(|()| pytest("tests/browser", false)),
            Self::Exports => setup::install().and_then(|()| pytest("tests/exports", false)),
            Self::Python => pytest("crates/dt-python/tests", true),
            Self::Api => api::check(),
            Self::Benches => {
                cargo("test --package dt-benches --bench micro").run()?;
                compare::run(&["--quick".to_owned()])
            }
            Self::Package => package::run(),
        }
    }
}

fn features() -> Result<()> {
    for member in crates()?.iter().filter(|member| !member.features.is_empty()) {
        for feature in std::iter::once("").chain(member.features.iter().map(String::as_str)) {
            let flags = format!("--package {} --no-default-features", member.name);
            cargo(&format!("clippy {flags} --features={feature} -- -D warnings")).run()?;
        }
    }
    Ok(())
}

fn ruff() -> Result<()> {
    let environment = Environment::for_checks()?;
    environment.python("-m ruff check").run()?;
    environment.python("-m ruff format --check").args(python_files()?).run()
}

fn mypy() -> Result<()> {
    let is_source = |file: &String| !file.split('/').any(|part| part == "tests");
    let sources = python_files()?.into_iter().filter(is_source);
    Environment::for_checks()?.python("-m mypy").args(sources).run()
}

fn python_files() -> Result<Vec<String>> {
    let files =
        command("git", "ls-files --cached --others --exclude-standard *.py *.pyi").read()?;
    Ok(files.lines().filter(|file| Path::new(file).exists()).map(str::to_owned).collect())
}

fn pytest(folder: &str, with_dt_trees: bool) -> Result<()> {
    let environment = Environment::for_checks()?;
    let mut pytest = environment.python("-m pytest --quiet");
    if with_dt_trees {
        pytest.env("PYTHONPATH", environment.build_dt_trees()?);
    }
    pytest.arg(folder).env("DT", build_dt()?).run()
}
