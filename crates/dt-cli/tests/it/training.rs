use serde_json::json;

use crate::shell::{Shell, assert_has, assert_near};

#[test]
fn id3_asks_the_loan_applicants_about_a_house_and_then_a_job() {
    let shell = Shell::new();
    let summary = shell.json("train data/loan.csv --algorithm id3 -o loan.dt");
    assert_eq!([&summary["leaves"], &summary["depth"], &summary["rows"]], [3, 2, 15]);
    assert!(summary["fit_seconds"].is_f64());
    let lines = ["├─ 有自己的房子 = 否: 9 rows, 否 67%", "│  ├─ 有工作 = 否 → 否  (6 rows, 100%)"];
    assert_has(&shell.dt("show loan.dt"), &lines);
}

#[test]
fn the_report_has_the_columns_the_tree_and_a_named_score() {
    let report = Shell::new().dt("train data/penguins.csv");
    assert_has(
        &report,
        &[
            "species (3 classes",
            "island, sex",
            "flipper_length_mm",
            "├─",
            "Cross-validated accuracy",
        ],
    );
}

#[test]
fn each_stopping_flag_stops_the_tree() {
    // Unstopped, the loan tree cuts 15 rows into 6 and 9, and then those 9 into 3 and 6.
    let flags =
        ["--max-depth 1", "--max-leaves 2", "--min-samples-split 10", "--min-samples-leaf 5"];
    let leaves =
        |flags: &str| Shell::new().json(&format!("train data/loan.csv {flags}"))["leaves"].clone();
    assert_eq!(leaves(""), 3);
    flags.iter().for_each(|flag| assert_eq!(leaves(flag), 2, "{flag}"));
    // Its first split lowers the Gini impurity by 0.2133.
    for flag in ["--min-gain", "--min-impurity-decrease"] {
        assert_eq!([leaves(&format!("{flag} 0.21")), leaves(&format!("{flag} 0.22"))], [3, 1]);
    }
}

#[test]
fn column_flags_decide_what_is_learned_from() {
    let flags =
        "--target sex --ignore island,species --categorical year --max-depth 1 --prune none";
    let summary = Shell::new().json(&format!("train data/penguins.csv {flags}"));
    assert_eq!((&summary["classes"], &summary["rows"]), (&json!(["female", "male"]), &json!(333)));
    assert_eq!(summary["columns"].as_array().unwrap().len(), 5);
    assert_eq!(
        summary["columns"][4],
        json!({ "name": "year", "kind": "categorical", "levels": 3 })
    );
}

#[test]
fn held_back_rows_are_scored_and_the_score_is_saved() {
    let shell = Shell::new();
    let summary =
        shell.json("train data/iris.csv --test-fraction 0.2 --max-depth 1 --prune none -o m.dt");
    assert_eq!(summary["rows"], 120);
    // One cut tells setosa from the rest, and so gets two of three equal classes right.
    let score = &shell.json("info m.dt")["scores"][0];
    assert_eq!((&score["source"], &score["rows"]), (&json!("test"), &json!(30)));
    assert_near(&score["value"], 2.0 / 3.0, 1e-12);
}

#[test]
fn class_weights_turn_a_leaf() {
    let shell = Shell::new();
    shell.write("t.csv", "v,t\n1,good\n1,good\n1,good\n1,bad\n");
    for (weights, share) in [("bad=9", "0.75"), ("bad=9,good=1", "0.75"), ("balanced", "0.5")] {
        shell.dt(&format!("train t.csv --class-weight {weights} -o m.dt"));
        assert_eq!(shell.column("predict m.dt t.csv --proba", "p(bad)")[0], share);
    }
    shell.refuses("train t.csv --class-weight bda=2", 2, &["--class-weight", "bda"]);
    shell.refuses("train t.csv --class-weight bad", 2, &["--class-weight", "CLASS=WEIGHT"]);
}

#[test]
fn the_thread_count_does_not_change_the_model() {
    let shell = Shell::new();
    shell.dt("train data/penguins.csv --threads 1 -o one.dt");
    shell.dt("train data/penguins.csv --threads 4 -o four.dt");
    assert_eq!(shell.read("one.dt"), shell.read("four.dt"));
}

#[test]
fn a_flag_that_does_not_apply_is_refused_by_name() {
    let shell = Shell::new();
    let cases = [
        ("--criterion poisson", "--criterion"),
        ("--multi-interval", "--multi-interval"),
        ("--oob-importance", "--trees"),
        ("--bootstrap balanced", "--trees"),
        ("--prune none --alpha 0.1", "--alpha"),
        ("--alpha 0.1 --folds 3", "--folds"),
        ("--alpha 0.1 --confidence 0.1", "--confidence"),
        ("--alpha -1", "--alpha"),
        ("--test-fraction 1", "--test-fraction"),
        ("--target petalwidth --algorithm C4.5", "regression needs cart"),
        ("--target petalwidth --class-weight balanced", "--class-weight"),
        ("--target petalwidth --confidence 0.1", "error-based"),
        ("-o model.onnx", "dt export"),
    ];
    for (flags, named) in cases {
        shell.refuses(&format!("train data/iris.csv {flags}"), 2, &[named]);
    }
}

#[test]
fn stating_a_default_is_fine() {
    let defaults = "--bootstrap plain --sample-fraction 1 --max-features all --folds 10 --cost impurity --confidence 0.25";
    assert_eq!(
        Shell::new().json(&format!("train data/loan.csv --prune none {defaults}"))["leaves"],
        3
    );
}

#[test]
fn lists_may_be_spaced_repeated_and_quoted() {
    let shell = Shell::new();
    shell.write("t.csv", "a,b,\"c, net\",d,t\n1,1,1,-9,\"x, y\"\n2,2,2,5,<=7\n");
    let flags = r#"--ignore 'a, b' --ignore '"c, net"' --na -9 --class-weight '"x, y=2",<=7=3'"#;
    let summary = shell.json(&format!("train t.csv {flags} -o m.dt"));
    assert_eq!(summary["columns"], json!([{ "name": "d", "kind": "numeric", "levels": null }]));
    assert_eq!(summary["class_weights"], json!([3.0, 2.0]));
    assert_has(&shell.dt("show m.dt"), &["missing"]);
}

#[test]
fn the_reading_flags_settle_an_unusual_file() {
    let shell = Shell::new();
    shell.write(
        "t.txt",
        "made:by:hand\n1.200:01/02/2020:Low\n1.400:02/01/2020:low\n3.000:03/01/2020:high\n",
    );
    let reading =
        "--delimiter : --skip-rows 1 --header no --decimal , --date-format %d/%m/%Y --ignore-case";
    let summary = shell.json(&format!("train t.txt {reading} -o m.dt"));
    assert_eq!(summary["columns"][1]["kind"], "date");
    assert_eq!(summary["classes"].as_array().unwrap().len(), 2);
    assert_has(&shell.dt("show m.dt"), &["x0 ≤ 2200"]);
}

#[test]
fn the_report_counts_the_gaps_and_says_where_they_go() {
    let shell = Shell::new();
    shell.write("gaps.csv", "x,y\n1,a\n2,a\n3,b\n4,b\n,b\n");
    assert_has(&shell.dt("train gaps.csv"), &["missing: 1 in x", "x > 2.5 or missing"]);
    assert_has(&shell.dt("train gaps.csv --algorithm id3"), &["divided among the branches"]);
    assert!(!shell.dt("train data/loan.csv").contains("missing"));
}

#[test]
fn a_numeric_flag_says_what_it_takes() {
    for (flag, message) in [
        ("--max-depth -1", r#"--max-depth takes a whole number without a sign, not "-1""#),
        ("--test-fraction 25%", r#"--test-fraction takes a number such as 0.25, not "25%""#),
        ("--seed 99999999999999999999", "--seed takes a smaller number"),
    ] {
        Shell::new().refuses(&format!("train data/loan.csv {flag}"), 2, &[message]);
    }
    Shell::new().refuses("show model.dt --tree 0", 2, &["--tree counts from 1"]);
}
