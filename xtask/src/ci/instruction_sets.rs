//! Runs the kernels under each instruction set that this machine has, by capping it in `DT_ISA`.

use std::fs;

use anyhow::{Result, ensure};

use crate::log::note;
use crate::process::{Run, cargo, command};
use crate::product::{Product, optimised};
use crate::workspace::{beside, root};

/// The crates that have `unsafe` code, and those that drive their kernels hardest.
const SANITIZED: &str =
    "--package dt-split --package dt-model --package dt-tree --package dt-boost";

/// Arguments of `dt train`: two classes, many classes and numbers; gaps, text and weights.
const TRAININGS: [&str; 11] = [
    "data/letter.csv --boost --rounds 3",
    "data/letter.csv --boost --rounds 5 --target x.box --loss poisson",
    "data/credit.csv --boost --class-weight balanced",
    "data/letter.csv --prune none",
    "data/letter.csv --prune none --criterion entropy",
    "data/letter.csv --trees 8",
    "data/letter.csv --prune none --target x.box --task regress",
    "data/credit.csv --class-weight balanced",
    "data/credit.csv --trees 20 --extra-trees",
    "data/soybean.csv --algorithm c45",
    "data/penguins.csv --target body_mass_g --trees 20",
];

/// Their tests pass under AddressSanitizer, which sees a read or write outside its allocation.
pub(super) fn sanitize() -> Result<()> {
    for set in available() {
        note(format_args!("DT_ISA={set}"));
        cargo(&format!("test {SANITIZED} --tests --no-fail-fast"))
            // Instrumented and unoptimised, the search would take longer to run than to optimise.
            .args(
                ["dt-core", "dt-split", "dt-boost"]
                    .map(|it| format!("--config=profile.dev.package.{it}.opt-level=1")),
            )
            .envs(beside("sanitizer"))
            .env("RUSTC_WORKSPACE_WRAPPER", root().join("xtask/wrappers/sanitized_rustc.sh"))
            .env("DT_ISA", set)
            .run()?;
    }
    Ok(())
}

/// The recorded trees are grown again, and the optimised `dt` writes the same models.
pub(super) fn compare() -> Result<()> {
    let sets = available();
    note(format_args!("this machine has: {}", sets.join(", ")));
    let dt = Product::for_checks()?.dt();
    for set in &sets {
        optimised("test --workspace --test recorded")
            .args(["--", "--ignored"])
            .env("DT_ISA", set)
            .run()?;
    }
    let scratch = tempfile::tempdir()?;
    for arguments in TRAININGS {
        let train = |set: &str| -> Result<Vec<u8>> {
            let model = scratch.path().join(format!("{set}.dt"));
            let words = format!("train {arguments} --quiet -o");
            command(&dt, &words).arg(&model).env("DT_ISA", set).read()?;
            Ok(fs::read(model)?)
        };
        let portable = train(sets[0])?;
        for set in &sets[1..] {
            ensure!(train(set)? == portable, "`dt train {arguments}` differs under {set}");
        }
    }
    Ok(())
}

fn available() -> Vec<&'static str> {
    let sets = [
        ("portable", true),
        #[cfg(target_arch = "x86_64")]
        ("avx2", is_x86_feature_detected!("avx2")),
    ];
    sets.into_iter().filter(|set| set.1).map(|set| set.0).collect()
}
