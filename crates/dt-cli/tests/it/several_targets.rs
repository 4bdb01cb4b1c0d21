//! `--target a --target b`.

use crate::shell::{Shell, assert_has};

const NUMBERS: &str = "data/penguins.csv -t bill_length_mm -t bill_depth_mm";
const CLASSES: &str = "data/penguins.csv -t species -t sex";

#[test]
fn all_targets_answer_side_by_side_as_each_does_alone() {
    let shell = Shell::new();
    for (table, flags, asked, targets, columns) in [
        (
            CLASSES,
            "--max-depth 3",
            "predict --proba",
            ["species", "sex"],
            ["prediction"].as_slice(),
        ),
        (CLASSES, "--trees 3", "explain --shap", ["species", "sex"], &["base", "island"]),
        (
            NUMBERS,
            "--trees 3 --keep-targets",
            "predict --quantiles 0.9",
            ["bill_length_mm", "bill_depth_mm"],
            &["prediction", "q(0.9)"],
        ),
    ] {
        shell.dt(&format!("train {table} {flags} --weight year -o m.json"));
        for target in targets {
            shell.dt(&format!("export m.json --target {target} -o one.dt"));
            for column in columns {
                let both = shell.column(
                    &format!("{asked} m.json data/penguins.csv"),
                    &format!("{target}: {column}"),
                );
                assert_eq!(
                    both,
                    shell.column(&format!("{asked} one.dt data/penguins.csv"), column)
                );
            }
        }
        let scores = shell.json("eval m.json data/penguins.csv");
        assert_eq!(scores["targets"][1], shell.json("eval one.dt data/penguins.csv"));
    }
}

#[test]
fn every_report_names_each_target() {
    let shell = Shell::new();
    let trained = shell.dt(&format!("train {CLASSES} --max-depth 3 --test-fraction 0.2 -o m.dt"));
    assert_has(
        &trained,
        &["mean over the targets", "species: Test accuracy", "sex: Test accuracy"],
    );
    for call in [
        "info m.dt",
        "show m.dt",
        "show m.dt --format rules",
        "show m.dt --format svg",
        "show m.dt --format dot",
        "eval m.dt data/penguins.csv",
        "explain m.dt data/penguins.csv --row 2",
        "explain m.dt data/penguins.csv --importance --repeats 1",
        &format!("cv {CLASSES} --folds 2 --prune none"),
    ] {
        assert_has(&shell.dt(call), &["species", "sex"]);
    }
}

#[test]
fn shards_merge_into_the_forest_of_one_run() {
    let shell = Shell::new();
    for part in ["-o whole.dt", "--shard 1/2 -o a.dt", "--shard 2/2 -o b.dt"] {
        shell.dt(&format!("train {NUMBERS} --trees 4 {part}"));
    }
    shell.dt("merge b.dt a.dt -o merged.dt");
    assert_eq!(
        shell.dt("predict merged.dt data/penguins.csv"),
        shell.dt("predict whole.dt data/penguins.csv")
    );
}

#[test]
fn whole_numbers_beside_a_measurement_are_numbers() {
    let object = Shell::new().json("train data/penguins.csv -t year -t bill_depth_mm --prune none");
    assert_eq!(object["targets"][0]["task"], "regression");
}

#[test]
fn what_is_for_one_target_says_so() {
    let shell = Shell::new();
    shell.dt(&format!("train {CLASSES} --max-depth 2 --prune none -o m.dt"));
    for call in [
        "export m.dt -o m.sql",
        "export m.dt -o m.onnx",
        "show m.dt -o m.html",
        "predict m.dt data/penguins.csv --threshold 0.3",
        "explain m.dt data/penguins.csv --effect year",
    ] {
        shell.refuses(call, 2, &["--target picks one of species, sex"]);
    }
    shell.refuses("show m.dt --target year", 2, &["predicts species, sex"]);
    shell.refuses("prune m.dt --path", 1, &["several targets"]);
    for (call, cause) in [
        ("train --boost", "boosting"),
        ("tune", "tuning"),
        ("train --calibrate", "calibration"),
        ("rank", "rank"),
    ] {
        shell.refuses(&format!("{call} {CLASSES}"), 1, &[cause, "takes one target"]);
    }
    shell.refuses(
        "train data/penguins.csv -t sex -t bill_depth_mm",
        1,
        &["all numbers or all classes"],
    );
}

#[test]
fn one_reading_scores_each_target_on_the_rows_that_have_it() {
    let shell = Shell::new();
    shell.write("t.csv", "x,a,b\n1,1,5\n2,2,5\n3,2,6\n");
    shell.write("new.csv", "x,w,a,b\n1,2,NA,5\n2,1,2,\n3,3,7,6\n1,1,,\n2,4,1,?\n");
    for task in ["classify", "regress"] {
        shell.dt(&format!("train t.csv -t a -t b --task {task} -o m.dt"));
        let both = shell.json("eval m.dt new.csv --weight w");
        for (at, (target, rows)) in [("a", 3), ("b", 2)].into_iter().enumerate() {
            let alone = shell.json(&format!("eval m.dt new.csv --weight w -t {target}"));
            assert_eq!((&both["targets"][at], &alone["rows"]), (&alone, &rows.into()));
        }
    }
    assert_eq!(shell.both("eval m.dt t.csv").1.matches("very rows").count(), 1);
    shell.write("none.csv", "x,a,b\n1,1,\n");
    shell.refuses("eval m.dt none.csv", 1, &["\"b\""]);
}
