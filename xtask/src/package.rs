//! Packages every crate, then installs as a user would: outside the checkout, from those
//! packages and from a git URL.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::{Run, cargo, command};
use crate::python::Environment;
use crate::workspace::{Crate, beside, crates, empty, packages, root, target};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LICENCES: [&str; 2] = ["LICENSE-MIT", "LICENSE-APACHE"];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// The wheel is optimised, and the installs take the newest dependencies, as a user's do.
    Release,
    /// The wheel is not optimised, and the dependencies are the locked ones, which are compiled.
    Check,
}

pub(crate) fn run(purpose: Purpose) -> Result<()> {
    let crates = crates()?;
    let scratch = tempfile::tempdir()?;
    let [unpacked, cloned] = ["packages", "git"].map(|name| scratch.path().join(name));

    unpack_packages(&crates, &unpacked)?;
    let [cli, python] =
        ["dt-cli", "dt-python"].map(|name| unpacked.join(format!("{name}-{VERSION}")));
    // The checkout's manifests are those that the git URL and Python's source package hold.
    [&cli, &python, root()].into_iter().try_for_each(check_sources)?;
    try_command(&unpacked, &["--path", &format!("dt-cli-{VERSION}")], purpose)?;
    try_project(&crates, &unpacked, &format!("version = \"={VERSION}\""), purpose)?;

    let url = make_repository(&cloned)?;
    try_command(&cloned, &["--git", &url, "dt-cli"], purpose)?;
    try_project(&crates, &cloned, &format!("git = \"{url}\""), purpose)?;

    try_python(scratch.path(), &python, &url, purpose)
}

/// Leaves the packages in `target/package`, and their contents in `folder`, under a Cargo
/// configuration that puts them in the registry's place.
fn unpack_packages(crates: &[Crate], folder: &Path) -> Result<()> {
    // The installs below build every package, which is all that Cargo's verifying would do.
    cargo("package --no-verify --allow-dirty")
        .args(crates.iter().map(|member| format!("--package={}", member.name)))
        .run()?;
    fs::create_dir_all(folder.join(".cargo"))?;
    let mut patches = "[patch.crates-io]\n".to_owned();
    for member in crates {
        let package = format!("{}-{VERSION}", member.name);
        let archive = target(&format!("package/{package}.crate"));
        command("tar", "-xzf").arg(archive).current_dir(folder).run()?;
        for licence in LICENCES {
            let packaged = fs::read(folder.join(&package).join(licence)).unwrap_or_default();
            let link = format!("ln -s ../../{licence} crates/{}", member.name);
            ensure!(packaged == fs::read(licence)?, "{package} lacks {licence}: run `{link}`");
        }
        if member.name != "dt-python" {
            patches += &format!("{} = {{ path = \"{package}\" }}\n", member.name);
        }
    }
    Ok(fs::write(folder.join(".cargo/config.toml"), patches)?)
}

/// Commits the working tree to a new repository in `folder`, and returns its URL. The
/// checkout's own may be shallow, and lacks what is not committed yet.
fn make_repository(folder: &Path) -> Result<String> {
    let repository = folder.join("dt.git");
    command("git", "init --quiet --bare --initial-branch main").arg(&repository).run()?;
    let commit = "-c user.name=dt -c user.email=dt@example.invalid -c commit.gpgsign=false \
                  commit --quiet --message Snapshot";
    for words in ["add --all", commit] {
        command("git", words).env("GIT_DIR", &repository).env("GIT_WORK_TREE", root()).run()?;
    }
    Ok(format!("file://{}", repository.display()))
}

/// Runs a build in `folder`. The question is whether the sources are complete, so it is not
/// optimised, and reuses the third-party crates that the tests have compiled.
fn build_in<'a>(folder: &Path, build: &'a mut Command) -> &'a mut Command {
    build
        .current_dir(folder)
        .envs(beside("installs"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("MATURIN_PEP517_ARGS", "--profile dev")
}

/// Installs `dt` from `source`, and trains with it.
fn try_command(folder: &Path, source: &[&str], purpose: Purpose) -> Result<()> {
    let mut install = cargo("install --debug --root installed");
    install.args((purpose == Purpose::Check).then_some("--locked"));
    // `cargo install` reads no configuration but the user's unless it is told to.
    let configuration = folder.join(".cargo/config.toml");
    if configuration.exists() {
        install.arg("--config").arg(configuration);
    }
    build_in(folder, install.args(source)).run()?;
    fs::copy("data/penguins.csv", folder.join("penguins.csv"))?;
    let dt = |words| command(folder.join("installed/bin/dt"), words).current_dir(folder).read();
    dt("train penguins.csv --quiet -o penguins.dt")?;
    let predictions = dt("predict penguins.dt penguins.csv --quiet")?.lines().count();
    let rows = fs::read_to_string("data/penguins.csv")?.lines().count();
    ensure!(predictions == rows, "the installed dt wrote {predictions} lines for {rows}");
    Ok(())
}

/// Runs a new project that takes every library from `source`.
fn try_project(crates: &[Crate], folder: &Path, source: &str, purpose: Purpose) -> Result<()> {
    let project = folder.join("project");
    fs::create_dir_all(project.join("src"))?;
    let mut manifest =
        "[package]\nname = \"project\"\nedition = \"2024\"\n\n[dependencies]\n".to_owned();
    for library in crates.iter().filter(|member| member.is_library()) {
        manifest += &format!("{} = {{ {source} }}\n", library.name);
    }
    if purpose == Purpose::Check {
        // Cargo warns that this is no library, and does not build it. But the libraries get the
        // features that they had in its install, so less is compiled again.
        manifest += &format!("dt-cli = {{ {source} }}\n");
        fs::copy("Cargo.lock", project.join("Cargo.lock"))?;
    }
    fs::write(project.join("Cargo.toml"), manifest)?;
    fs::copy("xtask/install_check/main.rs", project.join("src/main.rs"))?;
    check_sources(&project)?;
    build_in(&project, &mut cargo("run")).run()
}

/// Other people have published crates with some of our names.
fn check_sources(project: &Path) -> Result<()> {
    packages(project, "")?.iter().try_for_each(check_source)
}

fn check_source(package: &Value) -> Result<()> {
    let [name, source] = ["name", "source"].map(|key| package[key].as_str().unwrap_or_default());
    let is_local = source.is_empty() || source.starts_with("git+file://");
    ensure!(is_local || !name.starts_with("dt-"), "{name} comes from {source}");
    Ok(())
}

/// Installs the Python package in a new environment, in each of its forms, and fits with it. The
/// wheel also takes scikit-learn's own tests.
fn try_python(folder: &Path, package: &Path, url: &str, purpose: Purpose) -> Result<()> {
    // The source archive and the clone lie as the checkout does, and may bear old dates, so Cargo
    // could take an earlier run's build for theirs. It keeps apart the builds of each wrapper.
    let wrapper = folder.join("env");
    command("ln", "-s /usr/bin/env").arg(&wrapper).run()?;
    let tools = Environment::for_checks()?;
    let maturin = |words: &str, out: &str| -> Result<PathBuf> {
        empty(&target(out))?;
        let mut maturin = tools.maturin(words);
        maturin.args(["--manifest-path", "crates/dt-python/Cargo.toml", "--out"]).arg(target(out));
        build_in(root(), &mut maturin).env("RUSTC_WORKSPACE_WRAPPER", &wrapper).run()?;
        Ok(fs::read_dir(target(out))?.next().context("maturin wrote nothing")??.path())
    };
    let profile = if purpose == Purpose::Release { "release" } else { "dev" };
    let wheel = maturin(&format!("build --profile {profile}"), "wheels")?;
    let sdist = maturin("sdist", "sdist")?;
    let git = PathBuf::from(format!("git+{url}#subdirectory=crates/dt-python"));
    let fresh = Environment::at(folder.join("venv"))?;
    fs::copy("xtask/install_check/fit.py", folder.join("fit.py"))?;
    for source in [&wheel, &sdist, package, &git] {
        let (mut install, mut fit) = (fresh.install(), fresh.python("fit.py"));
        if source == wheel {
            // With no program to be found, there is no Rust.
            install.env("PATH", "");
            fit.env("PATH", "");
        } else {
            // Or pip installs the wheel that it built from an earlier file of this name.
            install.arg("--no-cache-dir");
        }
        build_in(folder, install.arg(source)).env("RUSTC_WORKSPACE_WRAPPER", &wrapper).run()?;
        fit.arg(root().join("crates/dt-python/python"));
        fit.current_dir(folder).env_remove("PYTHONPATH").run()?;
        if source == wheel {
            fresh.install().args(["pytest", "pandas", "matplotlib"]).run()?;
            let mut theirs = fresh.python("");
            theirs.arg(root().join("tests/stand_in/run.py"));
            theirs.current_dir(folder).env_remove("PYTHONPATH").run()?;
        }
        fresh.python("-m pip uninstall --quiet --yes dt_trees").run()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_other_peoples_crates_may_come_from_a_registry() {
        let passes = |name: &str, source: Option<&str>| {
            super::check_source(&serde_json::json!({ "name": name, "source": source })).is_ok()
        };
        let registry = Some("registry+https://registry.invalid/index");
        assert!(passes("rayon", registry) && !passes("dt-core", registry));
        assert!(passes("dt-core", None) && passes("dt-core", Some("git+file:///dt.git#0")));
    }
}
