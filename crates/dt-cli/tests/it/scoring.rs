//! `dt eval`, `dt cv` and `dt rank`.

use serde_json::json;

use crate::shell::{Shell, assert_has, assert_near};

#[test]
fn eval_reports_classes_beside_always_guessing() {
    let shell = Shell::new();
    // Of the 9 applicants without a house, 3 got the loan; the stump refuses them all.
    shell.dt("train data/loan.csv --max-depth 1 --class-weight 否=2 -o m.dt");
    let scores = shell.json("eval m.dt data/loan.csv");
    for (key, value) in [
        ("accuracy", 0.8),
        ("balanced_accuracy", 5.0 / 6.0),
        ("auc", 5.0 / 6.0),
        // The 6 with a house all got it, and the other 3 come with all the rest.
        ("average_precision", 6.0 / 9.0 + 3.0 / 9.0 * 0.6),
        ("ks", 6.0 / 9.0),
        ("cost_per_row", 0.2),
    ] {
        assert_near(&scores[key], value, 1e-12);
    }
    assert_near(&scores["baseline"]["accuracy"], 0.6, 1e-12);
    assert_eq!(scores["confusion"][1], json!({ "true": "是", "predicted": "否", "weight": 3.0 }));
    let (report, notes) = shell.both("eval m.dt data/loan.csv");
    assert_has(&report, &["always guessing", "log loss", "precision", "0.6667", "predicted"]);
    assert_has(&notes, &["trained on"]);
}

#[test]
fn eval_ranks_the_class_that_is_named() {
    let shell = Shell::new();
    shell.dt("train data/loan.csv --max-depth 1 -o two.dt");
    assert_has(&shell.dt("eval two.dt data/loan.csv"), &["average precision (是)", "\nKS  "]);
    let refused = shell.json("eval two.dt data/loan.csv --class 否");
    assert_eq!(refused["positive_class"], "否");
    assert_near(&refused["average_precision"], 6.0 / 9.0, 1e-12);
    assert_near(&refused["baseline"]["average_precision"], 0.4, 1e-12);

    shell.dt("train data/penguins.csv -o three.dt");
    assert!(shell.json("eval three.dt data/penguins.csv")["ks"].is_null());
    assert_has(&shell.dt("eval three.dt data/penguins.csv --class Gentoo"), &["KS (Gentoo)"]);
    shell.refuses("eval three.dt data/penguins.csv --class Emu", 2, &["\"Emu\"", "Adelie"]);
}

#[test]
fn eval_refuses_a_class_that_it_cannot_rank() {
    let shell = Shell::new();
    shell.write("t.csv", "v,t\n1,a\n2,b\n");
    shell.write("one.csv", "v,t\n1,a\n");
    shell.dt("train t.csv -o m.dt");
    shell.refuses("eval m.dt one.csv --class b -o r.html", 1, &["--class", "\"b\""]);
    assert!(!shell.path("r.html").exists());
    shell.dt("train t.csv --target v --task regress --categorical t -o numbers.dt");
    shell.refuses("eval numbers.dt t.csv --class a", 2, &["--class", "numbers"]);
}

#[test]
fn eval_writes_the_format_that_its_output_is_named_for() {
    let shell = Shell::new();
    shell.dt("train data/loan.csv -o m.dt");
    let eval = "eval m.dt data/loan.csv";
    for (file, flag) in [("r.txt", ""), ("r.json", "--json")] {
        assert_eq!(shell.dt(&format!("{eval} -o {file}")), "");
        assert_eq!(shell.read(file), shell.dt(&format!("{eval} {flag}")).as_bytes());
    }
    shell.dt(&format!("{eval} -o r.HTML"));
    assert!(shell.read("r.HTML").starts_with(b"<!doctype html>"));
    shell.refuses(&format!("{eval} -o r.pdf"), 2, &[".pdf", "html, json, txt"]);
    shell.refuses(&format!("{eval} -o r.html --json"), 2, &[".html", "--json"]);
    shell.refuses(&format!("{eval} -o m.dt"), 2, &["also an input"]);
}

#[test]
fn eval_warns_of_the_table_that_a_test_fraction_came_from() {
    let shell = Shell::new();
    shell.dt("train data/iris.csv --test-fraction 0.2 -o m.dt");
    assert_has(&shell.both("eval m.dt data/iris.csv").1, &["warning:", "120 of its rows"]);
    let iris = String::from_utf8(shell.read("data/iris.csv")).unwrap();
    shell.write("part.csv", iris.lines().take(100).collect::<Vec<_>>().join("\n"));
    assert_eq!(shell.both("eval m.dt part.csv").1, "");
}

#[test]
fn eval_reports_numbers_and_takes_row_weights() {
    let shell = Shell::new();
    shell.write("train.csv", "v,t\n1,0.5\n2,4.5\n");
    shell.write("test.csv", "t,v,n\n0.5,1,3\n8.5,2,1\n");
    shell.dt("train train.csv -o m.dt");
    let scores = shell.json("eval m.dt test.csv --weight n");
    for (key, value) in [("r2", 1.0 - 4.0 / 12.0), ("rmse", 2.0), ("mae", 1.0)] {
        assert_near(&scores[key], value, 1e-12);
    }
    shell.write("test.csv", "v,truth\n1,0.5\n");
    shell.refuses("eval m.dt test.csv", 1, &["test.csv", "\"t\""]);
}

#[test]
fn eval_counts_a_new_label_as_a_mistake_and_says_so() {
    let shell = Shell::new();
    shell.write("train.csv", "v,t\n1,a\n2,b\n");
    shell.write("test.csv", "v,t\n1,a\n2,other\n");
    shell.dt("train train.csv -o m.dt");
    assert_eq!(shell.json("eval m.dt test.csv")["accuracy"], 0.5);
    assert_has(&shell.both("eval m.dt test.csv").1, &["warning", "other"]);
}

#[test]
fn cv_scores_rows_that_each_model_did_not_see() {
    let shell = Shell::new();
    // Neighbours always differ, so a tree that has not seen a row gets it wrong.
    let rows: String = (0..20).map(|row| format!("{row},{}\n", ["a", "b"][row % 2])).collect();
    shell.write("t.csv", format!("v,t\n{rows}"));
    let scores = shell.json("cv t.csv --folds 20");
    assert_eq!((&scores["accuracy"], &scores["rows"]), (&json!(0.0), &json!(20)));
    assert_eq!(scores["folds"].as_array().unwrap().len(), 20);
    shell.refuses("cv t.csv --folds 21", 2, &["--folds", "20 rows"]);
}

#[test]
fn cv_takes_the_settings_of_train() {
    let shell = Shell::new();
    assert_near(
        &shell.json("cv data/iris.csv --max-depth 1 --folds 5")["accuracy"],
        2.0 / 3.0,
        1e-12,
    );
    assert_has(&shell.dt("cv data/iris.csv --trees 3 --folds 3"), &["3 folds", "accuracy"]);
}

#[test]
fn rank_gives_the_textbook_table_for_the_root_and_for_a_node() {
    let shell = Shell::new();
    let best = &shell.json("rank data/loan.csv")["columns"][0];
    assert_eq!(best["column"], "有自己的房子");
    for (key, value) in [("gain", 0.42), ("gain_ratio", 0.4325), ("gini_decrease", 0.2133)] {
        assert_near(&best[key], value, 5e-5);
    }
    let node = shell.json("rank data/loan.csv --where 有自己的房子=否");
    assert_eq!((&node["rows"], &node["columns"][0]["column"]), (&json!(9), &json!("有工作")));
    assert_near(&node["columns"][0]["gain"], 0.9183, 5e-5);
}

#[test]
fn rank_cuts_numbers_and_scores_a_numeric_target_by_variance() {
    let shell = Shell::new();
    shell.write("t.csv", "v,c,t\n1,p,0.5\n2,q,0.5\n3,p,4.5\n4,q,4.5\n9,q,100\n");
    let table = shell.json("rank t.csv --where 'v <= 4'");
    assert_near(&table["columns"][0]["variance_decrease"], 4.0, 1e-12);
    assert_near(&table["columns"][1]["variance_decrease"], 0.0, 1e-12);
    shell.refuses("rank t.csv --where c=z", 2, &["--where", "\"z\""]);
    shell.refuses("rank t.csv --where 'v>4' --where c=p", 2, &["--where", "no row"]);
}

#[test]
fn the_page_of_scores_has_every_caveat_of_the_terminal_even_when_that_is_quiet() {
    let shell = Shell::new();
    shell.write("t.csv", "colour,noise,y\n".to_owned() + &"red,1,a\nblue,1,b\n".repeat(20));
    shell.write("odd.csv", "colour,y\nred,a\n<i>,b\nblue,c\nred,\n");
    for (flags, table, count) in
        [("", "t.csv", 1), ("--test-fraction 0.25", "t.csv", 1), ("", "odd.csv", 3)]
    {
        shell.dt(&format!("train t.csv {flags} -o m.dt"));
        let told = shell.both(&format!("eval m.dt {table}")).1;
        shell.dt(&format!("eval m.dt {table} --quiet -o page.html"));
        let page = shell.page("page.html");
        let caveats = page.split_once("Caveats").unwrap().1.split_once("</ul>").unwrap().0;
        assert_eq!([told.lines().count(), caveats.matches("<li>").count()], [count; 2], "{told}");
        assert_eq!(told.contains("flatter"), caveats.contains("flatter"));
        assert!(!page.contains("<i>"));
    }
}

#[test]
fn the_report_on_a_model_qualifies_each_score_as_the_terminal_does() {
    let shell = Shell::new();
    for flags in ["--class-weight bad=2 --max-depth 2", "--trees 3 --calibrate --test-fraction 0.2"]
    {
        shell.dt(&format!("train data/credit.csv {flags} -o m.dt"));
        shell.dt("show m.dt -o page.html");
        let info = shell.dt("info m.dt");
        let words = Vec::from_iter(info.lines().filter_map(|it| Some(it.split_once(" on ")?.1)));
        let words = Vec::from_iter(words.into_iter().filter(|it| it.starts_with(char::is_numeric)));
        assert!(words.len() >= 2, "{info}");
        assert_has(&shell.page("page.html"), &words);
        assert_has(&shell.page("page.html"), &["favours columns with many values"]);
    }
}
