//! A model of numbers is also scored by the loss that it was fitted by.

use std::f64::consts::LN_2;

use serde_json::Value;

use crate::shell::{Shell, assert_has, assert_near, repository};

/// Every model of `flat.csv` predicts 4. In `new.csv` the weighted mean is 2, the median 1, and the
/// quantile 0.9 is 8.
fn tables() -> Shell {
    let shell = Shell::new();
    shell.write("flat.csv", "x,y\n1,4\n2,4\n3,4\n4,4\n");
    shell.write("new.csv", "x,w,y\n1,6,1\n2,1,8\n3,0,99\n");
    shell
}

#[test]
fn each_loss_stands_beside_that_of_its_best_constant() {
    let shell = tables();
    let weighted = |of_1: f64, of_8: f64| (6.0 * of_1 + of_8) / 7.0;
    let poisson = [weighted(6.0 - 4.0 * LN_2, 16.0 * LN_2 - 8.0), 20.0 * LN_2 / 7.0];
    let gamma = [weighted(4.0 * LN_2 - 1.5, 2.0 - 2.0 * LN_2), 8.0 * LN_2 / 7.0];
    // At the power 1.5 the deviance is 4 (√y − √mean)² / √mean.
    let tweedie = [4f64, 2.0].map(|mean| {
        let [of_1, of_8] =
            [1f64, 8.0].map(|y| 4.0 * (y.sqrt() - mean.sqrt()).powi(2) / mean.sqrt());
        weighted(of_1, of_8)
    });
    for (flags, key, name, [value, baseline]) in [
        ("--criterion poisson", "deviance", "Poisson deviance", poisson),
        ("--criterion poisson --trees 2", "deviance", "Poisson deviance", poisson),
        ("--boost --loss poisson", "deviance", "Poisson deviance", poisson),
        ("--boost --loss gamma", "deviance", "gamma deviance", gamma),
        ("--boost --loss tweedie", "deviance", "Tweedie deviance (power 1.5)", tweedie),
        ("--boost --quantile 0.9", "pinball", "(quantile 0.9)", [weighted(0.3, 3.6), 0.6]),
    ] {
        shell.dt(&format!("train flat.csv --task regress {flags} -o m.dt"));
        let scores = shell.json("eval m.dt new.csv --weight w");
        assert_near(&scores[key], value, 1e-9);
        assert_near(&scores["baseline"][key], baseline, 1e-9);
        shell.dt("eval m.dt new.csv -o page.html");
        assert_has(&shell.page("page.html"), &[name]);
        assert_has(&shell.dt("eval m.dt new.csv"), &[name]);
    }
    shell.dt("train flat.csv --task regress -o m.dt");
    assert_eq!(shell.json("eval m.dt new.csv")["deviance"], Value::Null);
}

#[test]
fn a_deviance_that_the_targets_do_not_allow_is_left_out_with_the_reason() {
    let shell = tables();
    shell.write("zero.csv", "x,y\n1,0\n2,3\n");
    shell.dt("train flat.csv --boost --loss gamma -o m.dt");
    assert_eq!(shell.json("eval m.dt zero.csv")["deviance"], Value::Null);
    assert_has(&shell.both("eval m.dt zero.csv -o page.html").1, &["deviance is left out"]);
    assert_has(&shell.page("page.html"), &["deviance is left out"]);
}

#[test]
fn held_back_rows_are_scored_by_it_too() {
    let shell = Shell::new();
    for (loss, key) in [("quantile", "pinball"), ("gamma", "deviance"), ("huber", "huber")] {
        let fit = format!("data/penguins.csv -t body_mass_g --boost --rounds 20 --loss {loss}");
        let tested = shell.json(&format!("train {fit} --test-fraction 0.3"));
        for scores in [&tested["test"], &shell.json(&format!("cv {fit} --folds 2"))] {
            assert!(scores[key].as_f64().unwrap() < scores["baseline"][key].as_f64().unwrap());
        }
        assert_has(
            &shell.dt(&format!("cv {fit} --folds 2")).replace(" loss", "").to_lowercase(),
            &[&format!("{key} by fold")],
        );
    }
}

#[test]
fn the_model_keeps_that_score_with_its_baseline() {
    let shell = Shell::new();
    let flags = "-t body_mass_g --criterion poisson --trees 9 --test-fraction 0.3";
    let tested = &shell.json(&format!("train data/penguins.csv {flags} -o m.dt"))["test"];
    let kept = &shell.json("info m.dt")["scores"][3];
    assert_eq!(kept["value"], tested["deviance"]);
    assert_eq!(kept["baseline"], tested["baseline"]["deviance"]);
    assert_has(&shell.dt("info m.dt"), &["Out-of-bag deviance", "Test deviance"]);
}

#[test]
fn a_model_of_an_earlier_format_knows_its_loss() {
    let shell = Shell::new();
    for name in ["boosted-exp.dt", "rows.csv"] {
        let file = repository("crates/dt-io/tests/format-2").join(name);
        std::fs::copy(file, shell.path(name)).unwrap();
    }
    assert_has(&shell.dt("eval boosted-exp.dt rows.csv"), &["gamma deviance"]);
}

#[test]
fn a_column_that_moves_only_the_quantile_is_important() {
    let shell = Shell::new();
    let row = |at: i32| {
        format!("{},{}\n", at % 2, f64::from((at / 2 % 21 - 10) * (1 + at % 2 * 9)) / 4.0)
    };
    shell.write("t.csv", "spread,y\n".to_owned() + &String::from_iter((0..420).map(row)));
    shell.dt("train t.csv --boost --quantile 0.9 --rounds 60 -o m.dt");
    let found = shell.json("explain m.dt t.csv --importance");
    assert_eq!(found["metric"], "pinball");
    assert!(found["importances"][0]["importance"].as_f64().unwrap() > 1.0, "{found}");
}
