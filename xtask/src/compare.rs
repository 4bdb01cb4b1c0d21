//! Starts the comparison in `benches/compare`, and builds what it asks for.

use std::path::PathBuf;

use anyhow::Result;

use crate::api::RELEASE;
use crate::process::{Run, cargo, command};
use crate::product::Product;
use crate::python::Environment;
use crate::workspace::{empty, target};

pub(crate) fn run(arguments: &[String]) -> Result<()> {
    let environment = Environment::for_checks()?;
    let compare = || {
        let mut python = environment.python("-m benches.compare --target");
        python.arg(target("")).args(arguments);
        python
    };
    let has = |flag| arguments.iter().any(|argument| argument == flag);
    if has("--help") || has("-h") {
        return compare().run();
    }
    // Everything is built before the first measurement, and only if a chosen section runs it.
    let (mut measure, mut packages) = (compare(), vec!["dt-benches"]);
    let mut released = Vec::new();
    for need in compare().arg("--needs").read()?.split_whitespace() {
        match need {
            "peers" | "workloads" => {
                environment.add_optional(&format!("requirements/{need}.txt"))?
            }
            "release" => released.push("dt-benches"),
            "release_dt" => released.push("dt-cli"),
            "dt" => packages.push("dt-cli"),
            "dt_trees" => packages.push("dt-python"),
            _ => anyhow::bail!("the comparison needs {need:?}, which xtask cannot build"),
        }
    }
    if !released.is_empty() && !has("--quick") && has_release() {
        measure.arg("--release").arg(build_release(&released)?);
    }
    let product =
        if has("--quick") { Product::for_checks()? } else { Product::for_users(&packages)? };
    measure.arg("--programs").arg(&product.folder).env("PYTHONPATH", product.python_path()).run()
}

/// A shallow clone or a copy has not.
fn has_release() -> bool {
    command("git", &format!("rev-parse --quiet --verify {RELEASE}^{{commit}}")).read().is_ok()
}

/// Builds the release's own `packages`, with its own lock file and profile, and returns their
/// folder.
fn build_release(packages: &[&str]) -> Result<PathBuf> {
    let folder = target(&format!("release-{}", &RELEASE[..7]));
    let [archive, source, built] = ["source.tar", "source", "target"].map(|name| folder.join(name));
    // The files get the commit's date, so Cargo compiles them only once.
    empty(&source)?;
    command("git", "archive --output").arg(&archive).arg(RELEASE).run()?;
    command("tar", "-xf").arg(archive).current_dir(&source).run()?;
    let mut build = cargo("build --release --locked --target-dir");
    let selection = packages.iter().map(|package| format!("--package={package}"));
    build.arg(&built).args(selection).current_dir(source).run()?;
    Ok(built.join("release"))
}
