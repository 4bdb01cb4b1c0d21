//! The invariants of `docs/architecture.md` that can be checked without running the code.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::circles;
use crate::process::{Run, cargo};
use crate::workspace::{Crate, crates, files_with, root};

/// Each crate and those directly below it. It may also use whatever those may.
const LAYERS: &[(&str, &[&str])] = &[
    ("dt-core", &[]),
    ("dt-split", &["dt-core"]),
    ("dt-model", &["dt-core"]),
    ("dt-prune", &["dt-model"]),
    ("dt-tree", &["dt-split", "dt-prune"]),
    ("dt-ensemble", &["dt-tree"]),
    ("dt-boost", &["dt-tree"]),
    ("dt-tune", &["dt-ensemble", "dt-boost"]),
    ("dt-io", &["dt-model"]),
    ("dt-explain", &["dt-model"]),
    ("dt-export", &["dt-model"]),
    ("dt-cli", &["dt-tune", "dt-io", "dt-explain", "dt-export"]),
    ("dt-python", &["dt-ensemble", "dt-boost", "dt-io", "dt-explain", "dt-export"]),
];

/// The crates whose own modules are layers too.
const WITHOUT_CIRCLES: [&str; 2] = ["crates/dt-split/src", "crates/dt-boost/src"];

/// Training, table and terminal code, none of which a program that only predicts may compile.
const NOT_FOR_SERVING: &[&[&str]] = &[
    &["dt-split", "dt-prune", "dt-tree", "dt-ensemble", "dt-boost", "dt-tune"],
    &["csv", "csv-core", "encoding_rs", "calamine", "parquet"],
    &["clap", "indicatif", "console", "anstream"],
];

/// Without its default features, `dt-io` has at most so many crates, and none for threads, files or time.
const MOST_LEAN_CRATES: usize = 23;
const NOT_LEAN: [&str; 3] = ["rayon", "tempfile", "jiff"];

/// The only places where `unsafe` may be allowed. Their crates deny it, and the others forbid it.
const KERNELS: [&str; 3] = [
    "crates/dt-split/src/kernels/",
    "crates/dt-model/src/predict/",
    "crates/dt-model/src/views.rs",
];

/// Libraries neither print nor panic. `xtask/library_lints` lists the disallowed methods.
const LIBRARY_LINTS: &str = "disallowed_methods print_stdout print_stderr dbg_macro exit panic \
                             unwrap_used expect_used todo unimplemented";

pub(super) fn check() -> Result<()> {
    WITHOUT_CIRCLES.iter().try_for_each(|src| circles::check(&root().join(src)))?;
    let crates = crates()?;
    for member in &crates {
        check_dependencies(&member.name, &member.dependencies)?;
    }
    let tree =
        cargo("tree --package dt-io --package dt-model --edges no-dev --prefix none").read()?;
    for name in tree.lines().filter_map(|line| line.split(' ').next()) {
        let is_barred = NOT_FOR_SERVING.iter().any(|group| group.contains(&name));
        ensure!(!is_barred, "a program with only dt-io and dt-model compiles {name}");
    }
    check_lean_build()?;
    let libraries = crates.iter().filter(|member| member.is_library());
    libraries.clone().try_for_each(check_unsafe)?;
    cargo("clippy --lib --all-features")
        .args(libraries.map(|library| format!("--package={}", library.name)))
        .arg("--")
        .args(LIBRARY_LINTS.split_whitespace().map(|lint| format!("-Dclippy::{lint}")))
        .env("CLIPPY_CONF_DIR", root().join("xtask/library_lints"))
        .run()
}

fn check_lean_build() -> Result<()> {
    let flags = "--no-default-features --features bincode,json,lightgbm,xgboost,catboost";
    let tree =
        cargo(&format!("tree --package dt-io {flags} --edges no-dev --prefix none")).read()?;
    let all = BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)")));
    ensure!(all.len() <= MOST_LEAN_CRATES, "a lean build compiles {} crates", all.len());
    let is_barred = |line: &&str| NOT_LEAN.iter().any(|name| line.starts_with(name));
    ensure!(!all.iter().any(is_barred), "a lean build has one of {NOT_LEAN:?}");
    Ok(())
}

fn check_dependencies(name: &str, dependencies: &[String]) -> Result<()> {
    let allowed = below(name)?;
    for used in dependencies.iter().filter(|used| used.starts_with("dt-")) {
        ensure!(allowed.contains(&used.as_str()), "{name} uses {used}, which is not below it");
    }
    Ok(())
}

fn below(name: &str) -> Result<Vec<&'static str>> {
    let layer = LAYERS.iter().find(|layer| layer.0 == name);
    let (_, direct) = layer.with_context(|| format!("{name} has no layer in {}", file!()))?;
    let mut all = direct.to_vec();
    for lower in *direct {
        all.extend(below(lower)?);
    }
    Ok(all)
}

fn check_unsafe(library: &Crate) -> Result<()> {
    let folder = library.folder.strip_prefix(root())?;
    let has_kernels = KERNELS.iter().any(|kernels| Path::new(kernels).starts_with(folder));
    let rule = format!("#![{}(unsafe_code)]", if has_kernels { "deny" } else { "forbid" });
    let front = folder.join("src/lib.rs");
    let has_rule = fs::read_to_string(&front)?.lines().any(|line| line == rule);
    ensure!(has_rule, "{} lacks {rule}", front.display());

    for file in files_with("unsafe_code", &[&folder.join("src").to_string_lossy()])? {
        let is_kernel = KERNELS.iter().any(|kernels| file.starts_with(kernels));
        ensure!(is_kernel || front == Path::new(&file), "{file} allows unsafe code");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::check_dependencies;

    #[test]
    fn a_crate_may_reach_down_but_not_up_or_across() {
        let may_use = |name, used: &str| check_dependencies(name, &[used.to_owned()]).is_ok();
        assert!(may_use("dt-ensemble", "dt-core"));
        assert!(!may_use("dt-model", "dt-tree"));
        assert!(!may_use("dt-io", "dt-split"));
        assert!(!may_use("dt-python", "dt-cli"));
        assert!(!may_use("dt-unlisted", "rayon"));
    }
}
