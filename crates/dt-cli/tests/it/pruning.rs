use crate::shell::{Shell, assert_has, assert_near};

#[test]
fn cart_is_pruned_by_default_from_100_rows_on() {
    let shell = Shell::new();
    // The class follows `v`, but for one stray row that only an unpruned tree sets apart.
    let class = |row| if row < 50 && row != 20 { "low" } else { "high" };
    for (rows, leaves) in [(99, 4), (100, 2)] {
        let table: String = (0..rows).map(|row| format!("{row},{}\n", class(row))).collect();
        shell.write("t.csv", format!("v,t\n{table}"));
        assert_eq!(shell.json("train t.csv")["leaves"], leaves);
    }
}

#[test]
fn pruning_a_saved_tree_equals_pruning_in_training() {
    let shell = Shell::new();
    let credit = std::fs::read_to_string(crate::shell::repository("data/credit.csv")).unwrap();
    let lines: Vec<&str> = credit.lines().collect();
    shell.write("a.csv", lines[..300].join("\n"));
    shell.write("b.csv", [&lines[..1], &lines[300..600]].concat().join("\n"));
    let cases = [
        ("", "--alpha 0.01", "--alpha 0.01"),
        ("", "--alpha 0.01 --cost error", "--alpha 0.01 --cost error"),
        ("", "--validation b.csv", "b.csv --prune reduced-error"),
        ("--algorithm c45", "--confidence 0.1", "a.csv --confidence 0.1"),
    ];
    for (learner, in_training, afterwards) in cases {
        shell.dt(&format!("train a.csv {learner} --prune none -o full.dt"));
        shell.dt(&format!("train a.csv {learner} {in_training} -o during.dt"));
        shell.dt(&format!("prune full.dt {afterwards} -o after.dt"));
        assert_eq!(shell.dt("show after.dt"), shell.dt("show during.dt"), "{afterwards}");
        assert!(shell.dt("show after.dt").len() < shell.dt("show full.dt").len());
    }
}

#[test]
fn the_path_runs_from_the_full_tree_to_its_root() {
    let shell = Shell::new();
    shell.dt("train data/loan.csv -o m.dt");
    // Both splits together remove all of the Gini impurity of 0.48, for two more leaves.
    let path = &shell.json("prune m.dt --path")["path"];
    assert_eq!([&path[0]["leaves"], &path[1]["leaves"]], [3, 1]);
    assert_near(&path[1]["alpha"], 0.24, 1e-12);
}

#[test]
fn error_based_pruning_without_the_training_rows_says_what_it_skips() {
    let shell = Shell::new();
    shell.dt("train data/loan.csv -o m.dt");
    assert_has(&shell.both("prune m.dt --prune error-based -o m.dt").1, &["note", "raise"]);
}

#[test]
fn pruning_that_cannot_be_done_is_refused_with_the_reason() {
    let shell = Shell::new();
    shell.dt("train data/loan.csv -o tree.dt");
    shell.dt("train data/loan.csv --trees 2 -o forest.dt");
    shell.write("short.csv", "有工作,类别\n是,是\n");
    shell.refuses("prune tree.dt -o out.dt", 2, &["--alpha"]);
    shell.refuses("prune tree.dt --alpha 0.1", 2, &["--output"]);
    shell.refuses("prune tree.dt --prune reduced-error -o out.dt", 2, &["table"]);
    shell.refuses("prune tree.dt data/loan.csv -o out.dt", 2, &["did not see", "error-based"]);
    shell.refuses("prune forest.dt --alpha 0.1 -o out.dt", 2, &["forest"]);
    shell.refuses(
        "prune tree.dt short.csv --prune reduced-error -o out.dt",
        1,
        &["short.csv", "有自己的房子"],
    );
    shell.refuses("train data/loan.csv --validation short.csv", 1, &["short.csv", "no column"]);
    shell.refuses("train data/loan.csv --folds 16", 2, &["--folds", "15 rows"]);
}

#[test]
fn the_brier_score_chooses_alpha_and_the_accuracy_keeps_its_keys() {
    // One row in 50 is bad where x is 0, and one in 5 where it is 1.
    let is_bad = |row: u32| row.is_multiple_of(if row < 1000 { 50 } else { 5 });
    let rows = (0..2000).map(|row| format!("{},{}\n", row / 1000, is_bad(row)));
    let shell = Shell::new();
    shell.write("t.csv", "x,bad\n".to_owned() + &String::from_iter(rows));
    assert_eq!(shell.json("train t.csv --score accuracy")["leaves"], 1);

    shell.dt("train t.csv -o m.dt");
    let info = shell.json("info m.dt");
    assert_eq!(info["leaves"], 2);
    assert_eq!([&info["scores"][0]["metric"], &info["scores"][1]["metric"]], ["accuracy", "brier"]);
    assert_eq!(info["pruning"][0]["score"], info["scores"][0]["value"]);
    assert_eq!(info["pruning"][0]["brier"], info["scores"][1]["value"]);
    let importance = |flag| {
        let found = shell.json(&format!("explain m.dt t.csv --importance {flag}"));
        found["importances"][0]["importance"].as_f64().unwrap()
    };
    assert!(importance("--score accuracy") == 0.0 && importance("") > 0.01);
}

#[test]
fn a_shrunk_model_is_saved_explained_and_pruned_as_it_predicts() {
    let (shell, table) = (Shell::new(), "data/penguins.csv");
    let train = format!("train {table} --shrink 20");
    let numbers = |call: String, name: &str| {
        Vec::from_iter(shell.column(&call, name).iter().map(|it| it.parse::<f64>().unwrap()))
    };
    let predict = |model: &str| numbers(format!("predict {model} {table} --proba"), "p(Gentoo)");
    for flags in ["--trees 3", "--algorithm c45", "--prune none"] {
        assert_eq!(shell.json(&format!("{train} {flags} -o m.dt"))["settings"]["shrink"], "20");
        shell.dt("export m.dt -o m.json");
        let shares = predict("m.dt");
        assert!(shares.iter().all(|share| (0.001..0.999).contains(share)), "{flags}");
        assert_eq!(shares, predict("m.json"));
        let shap = shell.dt(&format!("explain m.dt {table} --shap"));
        for (line, share) in shap.lines().skip(1).zip(shares) {
            let sum: f64 = line.split(',').map(|it| it.parse::<f64>().unwrap()).sum();
            assert!((sum - share).abs() < 1e-9, "{flags}");
        }
    }
    shell.dt("prune m.dt --alpha 0.02 -o after.dt");
    shell.dt(&format!("{train} --alpha 0.02 -o during.dt"));
    assert_eq!(predict("after.dt"), predict("during.dt"));

    shell.refuses("prune m.dt --prune error-based -o x.dt", 1, &["shrunk"]);
    shell.refuses(&format!("prune m.dt {table} --prune error-based -o x.dt"), 1, &["shrunk"]);
    shell.refuses("prune m.dt --path --cost error", 1, &["shrunk"]);
    shell.refuses(&format!("train {table} --shrink -1"), 2, &["--shrink must be finite"]);
}
