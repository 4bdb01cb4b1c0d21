use serde_json::json;

use crate::shell::{Shell, assert_has};

const TRAIN: &str = "train data/penguins.csv --trees 6";

#[test]
fn a_forest_reports_its_out_of_bag_score_and_importances() {
    let shell = Shell::new();
    let report = shell.dt(&format!("{TRAIN} --oob-importance -o f.dt"));
    assert_has(&report, &["forest of 6 trees", "Out-of-bag accuracy", "bill_length_mm"]);
    let info = shell.json("info f.dt");
    assert_eq!((&info["trees"], &info["scores"][0]["source"]), (&json!(6), &json!("out-of-bag")));
    assert_eq!(info["oob_importances"].as_array().unwrap().len(), 7);
}

#[test]
fn merged_shards_predict_as_the_whole_forest() {
    let shell = Shell::new();
    shell.dt(&format!("{TRAIN} -o whole.dt"));
    for shard in 1..=4 {
        shell.dt(&format!("{TRAIN} --shard {shard}/4 -o {shard}.dt"));
    }
    assert_eq!(shell.json("merge 3.dt 1.dt 4.dt 2.dt -o merged.dt")["trees"], 6);
    let predict = |model| shell.dt(&format!("predict {model} data/penguins.csv --proba"));
    assert_eq!(predict("merged.dt"), predict("whole.dt"));
}

#[test]
fn only_shards_of_one_run_merge_but_any_forests_of_one_schema_join() {
    let shell = Shell::new();
    shell.dt(&format!("{TRAIN} --shard 1/2 -o a.dt"));
    shell.dt(&format!("{TRAIN} --shard 2/2 --seed 5 -o b.dt"));
    shell.dt("train data/loan.csv -o tree.dt");
    shell.refuses("merge a.dt a.dt -o m.dt", 1, &["overlap"]);
    shell.refuses("merge a.dt b.dt -o m.dt", 1, &["seed", "--join"]);
    shell.refuses("merge a.dt tree.dt -o m.dt", 1, &["tree.dt", "single tree"]);
    assert_eq!(shell.json("merge a.dt b.dt --join -o m.dt")["trees"], 6);
}

#[test]
fn each_forest_flag_changes_the_forest() {
    let shell = Shell::new();
    let flags = [
        "",
        "--seed 1",
        "--extra-trees",
        "--max-features 1",
        "--max-features all",
        "--sample-fraction 0.5",
        "--bootstrap balanced",
        "--bootstrap none",
        "--algorithm c45",
        "--alpha 0.05",
    ];
    let trees = flags.map(|flags| {
        shell.dt(&format!("{TRAIN} {flags} -o f.dt"));
        shell.dt("show f.dt")
    });
    assert_eq!(std::collections::HashSet::from(trees).len(), flags.len());
}

#[test]
fn forest_settings_out_of_range_are_refused_by_flag() {
    let shell = Shell::new();
    for flags in
        ["--shard 0/2", "--shard 3/2", "--shard 1/7", "--sample-fraction 0", "--max-features 0"]
    {
        shell.refuses(&format!("{TRAIN} {flags}"), 2, &[flags.split(' ').next().unwrap()]);
    }
    shell.refuses("train data/iris.csv --trees 0", 2, &["--trees"]);
}
