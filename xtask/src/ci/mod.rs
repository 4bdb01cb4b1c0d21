//! The checks, as steps that can be run singly.

mod circles;
mod fuzz;
mod instruction_sets;
mod layers;
mod schedule;
mod targets;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

use crate::process::{Run, cargo};
use crate::product::{Product, optimised};
use crate::python::Environment;
use crate::workspace::{crates, files_with};
use crate::{compare, package, setup};

/// The trees of other libraries, which are too large to keep in the repository.
const REFERENCE: &str = "../shared/reference/check";
/// A test that hangs ends its run, and shows where each thread stands.
const PATIENCE: &str = "-o faulthandler_timeout=600 -o faulthandler_exit_on_timeout=true";

/// In the order in which they start, which puts the long builds first and side by side.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Step {
    /// rustfmt
    Fmt,
    /// The same models on every instruction set that this machine has
    Isa,
    /// `cargo test --workspace`
    Test,
    /// ruff's lints and formatting, on all Python
    Ruff,
    /// The HTML report in Chromium
    Browser,
    /// The unsafe code's tests under AddressSanitizer, on every instruction set
    Sanitizer,
    /// `cargo xtask package`
    Package,
    /// The tests of the Python package
    Python,
    /// Every benchmark and comparison runs, on small inputs
    Benches,
    /// SQL in SQLite, PostgreSQL and DuckDB, and ONNX in onnxruntime
    Exports,
    /// Models of LightGBM, XGBoost, CatBoost and scikit-learn, against those libraries
    Imports,
    /// The libraries for WebAssembly, macOS and Windows, and the web example in node and Chromium
    Targets,
    /// ONNX, Dask and the tools of scikit-learn again, on the oldest versions that the manual allows
    Oldest,
    /// Clippy on all targets
    Clippy,
    /// The trees and scores of other libraries, if they are beside the checkout
    Reference,
    /// Each crate of several features with none, and with each alone
    Features,
    /// The fuzz targets build, and pass on their seeds
    Fuzz,
    /// mypy on the Python that is not tests
    Mypy,
    /// Which crate may use which, where `unsafe` may be, and what libraries may not call
    Layers,
    /// Rustdoc, with warnings denied
    Doc,
}

/// Runs these steps, or all if none is named.
pub(crate) fn run(steps: &[Step]) -> Result<()> {
    schedule::run(if steps.is_empty() { Step::value_variants() } else { steps })
}

impl Step {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Returns its word for the summary.
    fn run(self) -> Result<String> {
        if self == Self::Reference && !Path::new(REFERENCE).exists() {
            return Ok(format!("skipped: there is no {REFERENCE}"));
        }
        self.check().map(|()| "ok".to_owned())
    }

    fn check(self) -> Result<()> {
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
            Self::Isa => instruction_sets::compare(),
            Self::Sanitizer => instruction_sets::sanitize(),
            Self::Fuzz => fuzz::check(),
            Self::Reference => {
                Environment::for_checks()?.python(REFERENCE).arg(Product::for_checks()?.dt()).run()
            }
            Self::Browser => setup::install().and_then(|()| pytest("tests/browser", None)?.run()),
            Self::Exports => setup::install().and_then(|()| pytest("tests/exports", None)?.run()),
            Self::Imports => pytest("tests/imports", None)?.run(),
            Self::Targets => {
                setup::install()?;
                pytest("tests/web", None)?.env("DT_WASM", targets::check()?).run()
            }
            Self::Python => pytest("crates/dt-python/tests", None)?.run(),
            Self::Oldest => oldest(),
            Self::Benches => {
                optimised("test --workspace --bench micro").run()?;
                setup::install()?;
                compare::run(&["--quick".to_owned()])
            }
            Self::Package => package::run(package::Purpose::Check),
        }
    }
}

fn features() -> Result<()> {
    for member in crates()?.iter().filter(|member| member.features.len() > 1) {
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
    files_with("", &["*.py", "*.pyi"])
}

fn oldest() -> Result<()> {
    let folder = Environment::for_checks()?.apart("oldest")?;
    pytest("tests/exports/test_shapes.py -k onnx", Some(&folder))?.run()?;
    pytest("crates/dt-python/tests/test_dask.py", Some(&folder))?.run()?;
    pytest("crates/dt-python/tests/test_dask_boosting.py", Some(&folder))?.run()?;
    pytest("crates/dt-python/tests/test_stand_in.py", Some(&folder))?.run()
}

/// Tests the optimised product. The packages in the folder `instead` hide the environment's.
fn pytest(words: &str, instead: Option<&Path>) -> Result<Command> {
    let mut pytest = Environment::for_checks()?.python("-m pytest --quiet -p no:cacheprovider");
    pytest.args(PATIENCE.split(' '));
    let product = Product::for_checks()?;
    let folders = std::iter::once(product.python_path()).chain(instead.map(Path::to_owned));
    pytest.args(words.split(' ')).env("DT", product.dt());
    pytest.env("PYTHONPATH", std::env::join_paths(folders)?);
    Ok(pytest)
}
