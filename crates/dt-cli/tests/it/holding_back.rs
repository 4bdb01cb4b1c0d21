//! `--group`, `--time` and the warning about near-duplicates.

use std::fs;

use serde_json::{Value, json};

use crate::shell::{Shell, assert_has, assert_near, repository};

/// `loans.csv` has three monthly snapshots of the 400 loans in `once.csv`.
pub(crate) fn snapshots() -> Shell {
    let (shell, text) = (Shell::new(), fs::read_to_string(repository("data/credit.csv")).unwrap());
    let lines = Vec::from_iter(text.lines().take(401));
    let mut table = format!("loan,{},month\n", lines[0]);
    for month in 1..=3 {
        for (loan, line) in lines.iter().enumerate().skip(1) {
            table += &format!("L{loan},{line},2024-0{month}\n");
        }
    }
    shell.write("loans.csv", table);
    shell.write("once.csv", lines.join("\n"));
    shell
}

const GROUPED: &str = "loans.csv --group loan --ignore month";
const LEAKING: &str = "loans.csv --target class --ignore loan";
const COPIED: &str = "loans.csv --ignore loan,month";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn grouped_snapshots_score_as_one_does() {
    let shell = snapshots();
    let auc = |table: &str| shell.json(&format!("cv {table} --trees 20 --folds 4"))["auc"].clone();
    assert!(number(&auc(LEAKING)) > 0.93);
    assert_near(&auc(GROUPED), number(&auc("once.csv")), 0.06);
    assert_near(&auc(COPIED), number(&auc("once.csv")), 0.06);
    let trained = shell.json(&format!("train {GROUPED} --trees 20 --test-fraction 0.3"));
    assert!(number(&trained["test"]["auc"]) < 0.85);
    assert_eq!((&trained["settings"]["group"], &trained["rows"]), (&json!("loan"), &json!(840)));
    assert_eq!(trained["scores"].as_array().unwrap().len(), 1, "no out-of-bag score");
    assert!(trained["columns"].as_array().unwrap().iter().all(|column| column["name"] != "loan"));
}

#[test]
fn groups_also_choose_the_size_of_a_model() {
    let shell = snapshots();
    let sizes =
        [("--folds 4", "leaves"), ("--prune reduced-error", "leaves"), ("--boost", "rounds")];
    for (flags, size) in sizes {
        let size = |table: &str| number(&shell.json(&format!("train {table} {flags}"))[size]);
        assert!(2.0 * size(GROUPED) < size(LEAKING), "{flags}");
    }
}

#[test]
fn added_rounds_hold_the_same_groups_back() {
    let shell = snapshots();
    let train = format!("train {GROUPED} --test-fraction 0.3");
    shell.dt(&format!("{train} --boost --rounds 2 -o two.dt"));
    let added = shell.json(&format!("{train} --add-to two.dt --rounds 2"));
    assert_eq!(added["test"], shell.json(&format!("{train} --boost --rounds 4"))["test"]);
}

#[test]
fn no_model_sees_the_future() {
    // The target is the year, so a model of earlier years is off by a year or more.
    let shell = Shell::new();
    let row = |row: usize| format!("{0},{0},{1}-06-30\n", row % 4, 2020 + row % 4);
    shell.write("t.csv", "x,y,day\n".to_owned() + &String::from_iter((0..480).map(row)));
    let table = "t.csv --time day --task regress";
    for flags in ["", "--trees 3", "--boost"] {
        let scores = shell.json(&format!("cv {table} {flags}"));
        assert_eq!((scores["folds"].as_array().unwrap().len(), &scores["rows"]), (3, &json!(360)));
        assert!(number(&scores["mae"]) >= 1.0, "{flags}");
    }
    let trained = shell.json(&format!("train {table} --test-fraction 0.25"));
    assert_eq!((&trained["target"], &trained["columns"][1]["name"]), (&json!("y"), &json!("day")));
    assert_near(&trained["test"]["mae"], 1.0, 1e-9);
    assert_near(&trained["scores"][0]["value"], 1.0, 1e-9);
    let curve = shell.json(&format!("train {table} --boost"))["curve"].clone();
    assert!(curve.as_array().unwrap().iter().all(|loss| number(loss) >= 0.5));
}

#[test]
fn near_duplicates_are_warned_of_where_rows_are_held_back_at_random() {
    let shell = snapshots();
    let warns =
        |call: String| shell.both(&format!("{call} --max-depth 1")).1.contains("near-duplicate");
    assert!(warns(format!("cv {LEAKING} --prune none")));
    assert!(warns("train loans.csv --target class".into()));
    assert!(!warns(format!("train {LEAKING} --prune none")));
    assert!(!warns(format!("train {GROUPED}")));
    assert!(!warns(format!("train {COPIED}")));
    assert!(!warns("train once.csv".into()));
    let report = shell.dt("cv loans.csv --time month --ignore loan --max-depth 1");
    assert_has(&report, &["800 rows in 2 folds by time (month)"]);
}

#[test]
fn a_column_that_cannot_divide_the_rows_is_named() {
    let shell = Shell::new();
    shell.write("t.csv", "g,one,gap,x,y\na,5,1,1,p\na,5,,2,q\nb,5,3,3,p\nc,5,4,4,q\n");
    shell.refuses("cv t.csv --group g", 2, &["--folds is 10", "3 groups in \"g\""]);
    shell.refuses("train t.csv --group one", 1, &["group column \"one\" has only one value"]);
    shell.refuses("cv t.csv --time one", 1, &["time column \"one\" has only one value"]);
    shell.refuses("cv t.csv --time gap", 1, &["time column \"gap\" has missing values in 1 of 4"]);
    shell.refuses("cv t.csv --time g", 1, &["\"a\", which is no number"]);
    shell.refuses("cv t.csv --group gapp", 1, &["did you mean \"gap\""]);
    shell.refuses("cv t.csv --group y --target y", 2, &["names the target"]);
    shell.refuses("cv t.csv --group g --time x", 2, &["--group", "--time"]);
    shell.refuses(
        "train t.csv --group g --trees 3 --oob-importance",
        2,
        &["--oob-importance", "group"],
    );
}
