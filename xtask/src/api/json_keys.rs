//! The keys that `dt` prints under `--json`, read from runs on the tables in `data/`.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::process::{Run, command};

/// Between them these print every key. They run in order, in a folder that has the tables.
const RUNS: [&str; 27] = [
    "train vote.csv --class-weight balanced --test-fraction 0.2 -o classes.dt",
    "train penguins.csv --target body_mass_g --test-fraction 0.2 -o numbers.dt",
    "train vote.csv --trees 4 --oob-importance -o forest.dt",
    "eval classes.dt vote.csv",
    "eval numbers.dt penguins.csv",
    "cv vote.csv --class-weight balanced --prune none",
    "cv penguins.csv --target body_mass_g --prune none",
    "tune vote.csv --try max-depth=1,2 --test-fraction 0.2",
    "rank vote.csv",
    "rank penguins.csv --target body_mass_g",
    "prune classes.dt --path",
    "prune classes.dt --alpha 1 -o pruned.dt",
    "info classes.dt",
    "info forest.dt",
    "explain classes.dt vote.csv --importance",
    "explain numbers.dt penguins.csv --importance",
    "explain classes.dt vote.csv --effect crime",
    "explain numbers.dt penguins.csv --effect bill_depth_mm",
    "train penguins.csv --target body_mass_g --trees 4 --keep-targets -o kept.dt",
    "eval kept.dt penguins.csv --quantiles 0.1,0.9",
    "train vote.csv --boost --rounds 2",
    "train penguins.csv -t species -t sex --max-depth 2 --test-fraction 0.2 -o both.dt",
    "eval both.dt penguins.csv",
    "info both.dt",
    "cv penguins.csv -t species -t sex --prune none",
    "explain both.dt penguins.csv --importance",
    "merge forest.dt -o merged.dt",
];

/// Its keys are the table's classes.
const OPEN_ENDED: &str = "class_weights";

pub(super) fn list(dt: &Path) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    for table in ["vote.csv", "penguins.csv"] {
        std::fs::copy(Path::new("data").join(table), scratch.path().join(table))?;
    }
    let mut lines = BTreeSet::new();
    for run in RUNS {
        let printed = command(dt, &format!("{run} --json --quiet")).current_dir(&scratch).read()?;
        let name = run.split(' ').next().unwrap_or(run);
        let keys = keys(&serde_json::from_str(&printed)?);
        lines.extend(keys.into_iter().map(|key| format!("dt {name} --json {key}\n")));
    }
    Ok(lines.into_iter().collect())
}

/// The path to each key at any depth, as `jq` writes it, and the type of each single value.
fn keys(value: &Value) -> Vec<String> {
    let under = |step: String, value| keys(value).into_iter().map(move |key| step.clone() + &key);
    let mut paths = match value {
        Value::Bool(_) => vec![" is true or false".to_owned()],
        Value::Number(_) => vec![" is a number".to_owned()],
        Value::String(_) => vec![" is text".to_owned()],
        _ => Vec::new(),
    };
    for item in value.as_array().into_iter().flatten() {
        paths.extend(under("[]".into(), item));
    }
    for (key, value) in value.as_object().into_iter().flatten() {
        paths.push(format!(".{key}"));
        if key != OPEN_ENDED {
            paths.extend(under(format!(".{key}"), value));
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_and_types_are_found_inside_lists_but_not_among_the_classes() {
        let printed = serde_json::json!({
            "alpha": null, "class_weights": { "yes": 2 }, "folds": [{ "rows": 3 }]
        });
        let expected =
            [".alpha", ".class_weights", ".folds", ".folds[].rows", ".folds[].rows is a number"];
        assert_eq!(super::keys(&printed), expected);
    }
}
