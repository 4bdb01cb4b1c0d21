//! Runs the search under each instruction set that this machine has, by capping it in `DT_ISA`.

use std::fs;

use anyhow::{Result, ensure};

use crate::process::{Run, cargo, command};
use crate::workspace::build_dt;

/// Arguments of `dt train`: two classes, many classes and numbers; gaps, text and weights.
const TRAININGS: [&str; 8] = [
    "data/letter.csv --prune none",
    "data/letter.csv --prune none --criterion entropy",
    "data/letter.csv --trees 8",
    "data/letter.csv --prune none --target x.box --task regress",
    "data/credit.csv --class-weight balanced",
    "data/credit.csv --trees 20 --extra-trees",
    "data/soybean.csv --algorithm c45",
    "data/penguins.csv --target body_mass_g --trees 20",
];

pub(super) fn check() -> Result<()> {
    let sets = available();
    eprintln!("this machine has: {}", sets.join(", "));
    for set in &sets {
        cargo("test --package dt-split --package dt-tree --tests").env("DT_ISA", set).run()?;
    }
    let dt = build_dt()?;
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
        #[cfg(target_arch = "x86_64")]
        ("avx512", is_x86_feature_detected!("avx512f")),
    ];
    sets.into_iter().filter(|set| set.1).map(|set| set.0).collect()
}
