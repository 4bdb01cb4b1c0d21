//! `--calibrate` and `--threshold`.

use serde_json::json;

use crate::shell::{Shell, assert_has};

const KINDS: [&str; 3] =
    ["--max-depth 3 --prune none", "--trees 20 --min-samples-leaf 20", "--boost --rounds 8"];

fn probabilities(shell: &Shell, call: &str) -> Vec<f64> {
    shell.column(call, "p(bad)").iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn calibration_undoes_class_weights_and_keeps_the_order() {
    let shell = Shell::new();
    for kind in KINDS {
        let [weighted, calibrated] = ["", "--calibrate"].map(|flag| {
            shell
                .dt(&format!("train data/credit.csv {kind} --class-weight bad=5 {flag} -o m.json"));
            let (_, notes) = shell.both("predict m.json data/credit.csv --proba");
            assert_eq!(notes.contains("class weights"), flag.is_empty());
            probabilities(&shell, "predict m.json data/credit.csv --proba")
        });
        let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
        assert!(mean(&weighted) > 0.45 && (mean(&calibrated) - 0.3).abs() < 0.06, "{kind}");
        let mut pairs = Vec::from_iter(weighted.into_iter().zip(calibrated));
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert!(pairs.is_sorted_by(|a, b| a.1 <= b.1 + 1e-12), "{kind}");
        assert_eq!(shell.json("info m.json")["calibrated"], true);
        assert_has(&shell.dt("explain m.json data/credit.csv"), &[", calibrated)"]);
        assert_has(&shell.both("explain m.json data/credit.csv --shap").1, &["uncalibrated"]);
    }
}

#[test]
fn cross_validation_and_tuning_calibrate_too() {
    let shell = Shell::new();
    let flags = "data/credit.csv --prune none --class-weight bad=5";
    let brier =
        |flag| shell.json(&format!("cv {flags} --max-depth 3 --folds 3 {flag}"))["brier"].as_f64();
    assert!(brier("--calibrate").unwrap() < brier("").unwrap() - 0.03);

    let tuned = shell.json(&format!("tune {flags} --try max-depth=1,3 --calibrate -o m.dt"));
    let saved = shell.read("m.dt");
    shell.dt(&tuned["command"].as_str().unwrap()[3..]);
    assert!(tuned["calibrated"] == true && saved == shell.read("m.dt"));
}

#[test]
fn a_threshold_decides_predictions_scores_and_saved_models() {
    let shell = Shell::new();
    for kind in KINDS {
        shell.dt(&format!("train data/credit.csv {kind} -o m.dt"));
        let shares = probabilities(&shell, "predict m.dt data/credit.csv --proba");
        // Some row lies exactly on it.
        let least = shares.iter().copied().find(|share| (0.15..0.35).contains(share)).unwrap();
        let expected =
            Vec::from_iter(shares.iter().map(|&it| if it >= least { "bad" } else { "good" }));
        let flags = format!("--class bad --threshold {least}");
        shell.dt(&format!("export m.dt -o cut.dt {flags}"));
        for asked in [&format!("m.dt {flags}"), &format!("m.dt {flags} --proba"), "cut.dt"] {
            assert_eq!(
                shell.column(&format!("predict {asked} data/credit.csv"), "prediction"),
                expected
            );
        }
        let scores = shell.json(&format!("eval m.dt data/credit.csv {flags}"));
        assert_eq!(scores, shell.json("eval cut.dt data/credit.csv"));
        let cells = scores["confusion"].as_array().unwrap().iter();
        let flagged: f64 = cells
            .filter(|it| it["predicted"] == "bad")
            .filter_map(|it| it["weight"].as_f64())
            .sum();
        assert_eq!(flagged as usize, expected.iter().filter(|&&it| it == "bad").count());
        assert_eq!(
            shell.json("info cut.dt")["threshold"],
            json!({ "class": "bad", "at_least": least })
        );
    }
    assert_has(
        &shell.both("predict m.dt data/credit.csv --threshold 0.8").1,
        &["the class is good"],
    );
}

#[test]
fn a_shown_tree_has_the_classes_that_it_predicts() {
    let shell = Shell::new();
    shell.write("t.csv", "x,y\n0,a\n0,a\n0,b\n1,a\n1,a\n1,a\n");
    shell.dt("train t.csv -o m.dt");
    shell.dt("export m.dt -o cut.dt --threshold 0.3");
    let rule = "The class is b where its probability is at least 0.3.";
    assert_has(&shell.dt("show cut.dt"), &["→ b  (3 rows, 33%)", "→ a  (3 rows, 100%)", rule]);
    assert_has(&shell.dt("explain cut.dt t.csv"), &["y = b  (probability 33%)", rule]);
}

#[test]
fn what_cannot_be_calibrated_or_cut_off_is_refused_by_name() {
    let shell = Shell::new();
    shell.dt("train data/credit.csv --boost --rounds 3 --calibrate -o boosted.dt");
    shell.dt("train data/credit.csv --max-depth 2 --calibrate -o tree.dt");
    shell.dt("train data/credit.csv --trees 3 --calibrate -o forest.dt");
    shell.dt("train data/iris.csv -o three.dt");
    shell.dt("train data/penguins.csv -t body_mass_g -o number.dt");
    for (call, status, words) in [
        ("train data/penguins.csv -t body_mass_g --calibrate", 2, "--calibrate is for classes"),
        ("train data/credit.csv --trees 4 --shard 1/2 --calibrate", 2, "--shard does not go"),
        ("train data/credit.csv --add-to boosted.dt --rounds 1", 1, "calibration"),
        ("predict boosted.dt data/credit.csv --rounds 1", 1, "calibration"),
        ("prune tree.dt --alpha 1 -o less.dt", 1, "calibration"),
        ("merge forest.dt forest.dt --join -o more.dt", 1, "calibration"),
        ("predict tree.dt data/credit.csv --threshold -0.1", 2, "--threshold must be from 0 to 1"),
        ("predict tree.dt data/credit.csv --threshold nan", 2, "--threshold must be from 0 to 1"),
        ("predict tree.dt data/credit.csv --class bad", 2, "--threshold"),
        ("eval three.dt data/iris.csv --threshold 0.2", 2, "this model has 3"),
        ("export number.dt -o m.sql --threshold 0.2", 2, "predicts numbers"),
    ] {
        shell.refuses(call, status, &[words]);
    }
}
