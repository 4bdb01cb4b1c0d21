use std::collections::HashSet;

use serde_json::json;

use crate::shell::{Shell, assert_has, assert_near};

const SPECIES: &str = "train data/penguins.csv --boost";
const MASS: &str = "train data/penguins.csv -t body_mass_g --boost";
const CREDIT: &str = "train data/credit.csv --boost";

fn numbers(shell: &Shell, arguments: &str, column: &str) -> Vec<f64> {
    shell.column(arguments, column).iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn automatic_rounds_end_where_the_curve_is_lowest() {
    let shell = Shell::new();
    let train = format!("{CREDIT} --rounds auto --learning-rate 0.3 --max-leaves 4 -o m.dt");
    assert_has(&shell.dt(&train), &["log-loss on held-back", "the lowest", "rounds of boosting"]);
    let info = shell.json("info m.dt");
    assert_eq!((&info["model"], &info["link"]), (&json!("boosted"), &json!("logistic")));
    let curve: Vec<f64> = serde_json::from_value(info["curve"].clone()).unwrap();
    let last = curve[info["rounds"].as_u64().unwrap() as usize - 1];
    assert!(curve.iter().all(|&loss| loss >= last), "{last} in {curve:?}");
    assert_has(&shell.dt("show m.dt --format html"), &["A boosted model for", "Learning curve"]);
}

#[test]
fn the_curve_of_a_validation_table_is_what_eval_finds_after_each_round() {
    let shell = Shell::new();
    let model = shell.json(&format!("{SPECIES} --rounds 3 --validation data/penguins.csv -o m.dt"));
    assert_eq!((&model["rounds"], &model["trees"]), (&json!(3), &json!(9)));
    for round in 1..=3 {
        let scores = shell.json(&format!("eval m.dt data/penguins.csv --rounds {round}"));
        let expected = model["curve"][round - 1].as_f64().unwrap();
        assert_near(&scores["log_loss"], expected, 1e-9);
    }
}

#[test]
fn each_flag_changes_the_model() {
    let shell = Shell::new();
    let flags = [
        "",
        "--loss absolute-error",
        "--loss huber",
        "--loss poisson",
        "--loss gamma",
        "--loss tweedie",
        "--tweedie-power 1.1",
        "--quantile 0.9",
        "--learning-rate 0.77",
        "--l2 77",
        "--max-leaves 3",
        "--max-depth 2",
        "--min-samples-leaf 77",
        "--max-features 1",
        "--sample-fraction 0.33",
        "--extra-trees",
        "--max-bins 3",
        "--increasing bill_depth_mm,year",
        "--decreasing bill_depth_mm,year",
        "--weight year",
        "--seed 1 --max-features 1",
    ];
    let predictions = flags.map(|flags| {
        shell.dt(&format!("{MASS} --rounds 3 {flags} -o m.dt"));
        shell.dt("predict m.dt data/penguins.csv")
    });
    assert_eq!(HashSet::from(predictions).len(), flags.len());
    let flags = "--rounds 1 --max-bins none --level-charge 2 --class-weight bad=5";
    let model = shell.json(&format!("{CREDIT} {flags}"));
    assert_eq!(model["class_weights"], json!([5.0, 1.0]));
    assert_eq!([&model["settings"]["max_bins"], &model["settings"]["level_charge"]], ["none", "2"]);
}

#[test]
fn a_loss_for_numbers_makes_few_whole_numbers_a_number() {
    let shell = Shell::new();
    let train = format!("{CREDIT} -t existing_credits --rounds 1");
    assert_eq!(shell.json(&train)["task"], "classification");
    for loss in ["--loss poisson", "--quantile 0.2"] {
        assert_eq!(shell.json(&format!("{train} {loss}"))["task"], "regression");
    }
    shell.refuses(&format!("{train} --loss poisson --task classify"), 2, &["--loss"]);
}

#[test]
fn flags_that_cannot_work_are_refused_by_name() {
    let shell = Shell::new();
    let refuses = |command: &str, flags: &str, word: &str| {
        let flag = flags.split(' ').next().unwrap();
        shell.refuses(&format!("{command} {flags}"), 2, &[flag, word]);
    };
    let of_others = "--trees 5,--bootstrap plain,--oob-importance,--shard 1/2,--algorithm c45,\
        --criterion gini,--multi-interval,--min-samples-split 9,--min-gain 1,--score brier,\
        --min-impurity-decrease 1,--prune error-based,--alpha 1,--cost error,--confidence 0.1,--folds 3";
    of_others.split(',').for_each(|flags| refuses(CREDIT, flags, "--boost"));
    let own = "--loss huber,--quantile 0.5,--tweedie-power 1.5,--rounds 5,--learning-rate 1,--l2 1,\
        --max-bins 9";
    for command in ["train data/iris.csv", "cv data/iris.csv --trees 2"] {
        own.split(',').for_each(|flags| refuses(command, flags, "--boost"));
    }
    let wrong = "--rounds 0,--rounds many,--learning-rate 0,--l2 -1,--max-bins 1,--max-bins few,\
        --quantile 1,--tweedie-power 2,--quantile 0.5 --loss gamma,--quantile 0.5 --tweedie-power 1.5,\
        --loss log-loss,--max-leaves 1,--sample-fraction 2,--increasing island,--class-weight balanced";
    wrong.split(',').for_each(|flags| refuses(MASS, flags, ""));
}

#[test]
fn a_direction_holds_in_every_kind_of_model() {
    let shell = Shell::new();
    let rows: String =
        (0..200).map(|x| format!("{x},{}\n", x * 37 % 101 + x.min(200 - x))).collect();
    shell.write("t.csv", format!("x,y\n{rows}"));
    for kind in ["--prune none", "--trees 3", "--boost --rounds 5"] {
        for (flag, sign) in [("--increasing", 1.0), ("--decreasing", -1.0)] {
            shell.dt(&format!("train t.csv {kind} {flag} x -o m.dt"));
            let predicted = numbers(&shell, "predict m.dt t.csv", "prediction");
            assert!(predicted.is_sorted_by_key(|it| sign * it), "{kind} {flag}");
            assert_ne!(predicted[0], predicted[199], "{kind} {flag}");
        }
    }
}

#[test]
fn added_rounds_and_first_rounds_are_those_of_one_run() {
    let shell = Shell::new();
    let rows: String = (0..99).map(|x| format!("{x},{},{}\n", x % 7, x * 37 % 101 - x)).collect();
    shell.write("t.csv", format!("\"a,b\",a,y\n{rows}"));
    let cases = [
        ("data/penguins.csv", "--class-weight balanced --extra-trees --seed 4 --max-depth 3", ""),
        (
            "data/credit.csv",
            "--class-weight bad=3 --ignore job --l2 9 --seed 2",
            "--test-fraction 0.2",
        ),
        (
            "data/credit.csv",
            "-t age --loss huber --sample-fraction 0.5 --max-bins 8",
            "--weight duration",
        ),
        ("t.csv", "--quantile 0.8 --increasing '\"a,b\",a' --max-features all", "--loss quantile"),
        ("t.csv", "--learning-rate 0.6 --max-leaves 3 --min-samples-leaf 20", "-t y"),
    ];
    for (table, once, again) in cases {
        let flags = format!("--boost {once} {again}");
        shell.dt(&format!("train {table} {flags} --rounds 5 -o whole.dt"));
        shell.dt(&format!("train {table} {flags} --rounds 2 -o m.dt"));
        let explained = |model| shell.dt(&format!("explain {model} {table} --shap"));
        let predicted = |model| shell.dt(&format!("predict {model} {table}"));
        assert_eq!(predicted("whole.dt --rounds 2"), predicted("m.dt"), "{once}");
        let (_, notes) =
            shell.both(&format!("train {table} {again} --add-to m.dt --rounds 3 -o m.dt"));
        assert!(!notes.contains("warning"), "{notes}");
        assert!(explained("m.dt") == explained("whole.dt"), "{once}");
    }
}

#[test]
fn added_rounds_take_new_settings_but_no_other_target_loss_or_direction() {
    let shell = Shell::new();
    shell.dt(&format!("{MASS} --rounds 2 --increasing year -o m.dt"));
    let add = "train data/penguins.csv --add-to m.dt";
    let model = shell.json(&format!("{add} --rounds 1 --l2 7 --increasing YEAR"));
    assert_eq!((&model["rounds"], &model["settings"]["l2"]), (&json!(3), &json!("7")));
    let others = "--target sex,--task classify,--ignore sex,--categorical year,--loss gamma,\
        --decreasing year,--trees 2";
    for flags in others.split(',') {
        shell.refuses(&format!("{add} --rounds 1 {flags}"), 2, &[flags.split(' ').next().unwrap()]);
    }
    shell.refuses(add, 2, &["--rounds"]);
    assert_has(&shell.both(&format!("{add} --rounds 1 --test-fraction 0.2")).1, &["flatter"]);
}

#[test]
fn cross_validation_reports_the_rounds_of_each_fold() {
    let scores = Shell::new().json("cv data/iris.csv --boost --rounds 8 --folds 3");
    assert!(scores["accuracy"].as_f64().unwrap() > 0.85, "{scores}");
    assert_eq!(scores["folds"][2]["rounds"], 8);
}

#[test]
fn shap_values_add_up_to_the_log_odds_of_either_class() {
    let shell = Shell::new();
    shell.dt(&format!("{CREDIT} --rounds 3 -o m.dt"));
    for class in ["bad", "good"] {
        let (values, note) =
            shell.both(&format!("explain m.dt data/credit.csv --shap --class {class}"));
        assert_has(&note, &[&format!("the log odds of {class}")]);
        let expected =
            numbers(&shell, "predict m.dt data/credit.csv --proba", &format!("p({class})"));
        assert_eq!(values.lines().count(), 1001);
        for (row, p) in values.lines().skip(1).zip(expected) {
            let sum: f64 = row.split(',').map(|cell| cell.parse::<f64>().unwrap()).sum();
            assert!((sum - (p / (1.0 - p)).ln()).abs() < 1e-10);
        }
    }
}

#[test]
fn a_tree_says_which_round_and_class_it_is_of() {
    let shell = Shell::new();
    shell.dt(&format!("{SPECIES} --rounds 2 -o m.dt"));
    assert_has(&shell.both("show m.dt").1, &["first of 6 trees"]);
    for format in ["text", "rules", "dot", "svg", "html"] {
        let shown = shell.dt(&format!("show m.dt --tree 5 --format {format}"));
        assert_has(&shown, &["score of Chinstrap added in round 2"]);
    }
}

#[test]
fn a_command_for_one_kind_of_model_names_the_kind_that_it_got() {
    let shell = Shell::new();
    shell.dt(&format!("{SPECIES} --rounds 2 -o m.dt"));
    shell.dt("train data/penguins.csv --trees 2 -o f.dt");
    shell.refuses("prune m.dt --alpha 1 -o p.dt", 2, &["m.dt is a boosted model"]);
    shell.refuses("merge f.dt m.dt --join -o p.dt", 1, &["m.dt", "a boosted model"]);
    shell.refuses("train data/penguins.csv --add-to f.dt", 2, &["--add-to", "a forest"]);
    for command in ["predict", "eval"] {
        shell.refuses(
            &format!("{command} f.dt data/penguins.csv --rounds 1"),
            2,
            &["--rounds", "a forest"],
        );
        shell.refuses(
            &format!("{command} m.dt data/penguins.csv --rounds 3"),
            2,
            &["--rounds", "2"],
        );
    }
}

#[test]
fn added_rounds_keep_the_weights_and_learn_new_categories() {
    let shell = Shell::new();
    shell.write("old.csv", format!("plan,w,y\n{}", "a,9,0.5\na,1,10.5\nb,1,20.5\n".repeat(20)));
    shell.write("new.csv", format!("plan,w,y\n{}", "c,3,30.5\nc,1,70.5\nb,1,20.5\n".repeat(20)));
    shell.dt("train old.csv --boost --weight w --rounds 150 -o m.dt");
    let (_, notes) = shell.both("train new.csv --add-to m.dt --rounds 150 -o m.dt");
    assert!(!notes.contains("missing"), "{notes}");
    for (table, expected) in [("old.csv", 1.5), ("new.csv", 40.5)] {
        assert_near(
            &json!(numbers(&shell, &format!("predict m.dt {table}"), "prediction")[0]),
            expected,
            0.01,
        );
    }
}

#[test]
fn a_race_says_what_won_and_its_model_takes_more_rounds() {
    let shell = Shell::new();
    let train = "train data/soybean.csv --boost --learning-rate 0.5 --recipes 3 -o m.dt";
    assert_has(&shell.dt(train), &["Kept ", " of 3 recipes: ", " leaves, "]);
    let first = shell.json("info m.dt");
    assert_eq!(first["trees"], first["rounds"]);
    let longer = shell.json("train data/soybean.csv --add-to m.dt --rounds 2");
    assert_eq!(longer["trees"].as_u64(), first["trees"].as_u64().map(|trees| trees + 2));
    shell.refuses(&format!("{train} --rounds 5"), 2, &["--recipes", "--rounds"]);
}

#[test]
fn tuning_is_the_widest_race() {
    let shell = Shell::new();
    let flags = "data/iris.csv --boost --learning-rate 0.5";
    let tuned = shell.json(&format!("tune {flags}"));
    assert_eq!(tuned["command"], format!("dt train {flags} --recipes 16"));
    assert_eq!(tuned["trials"][0]["settings"]["crosses"], "false");
    assert_eq!(tuned["curve"], shell.json(&format!("train {flags} --recipes 16"))["curve"]);
}
