//! `--keep-targets` and `--quantiles`.

use crate::shell::{Shell, assert_has, assert_near};

const MASS: &str = "data/penguins.csv --target body_mass_g";

#[test]
fn eval_counts_what_predict_writes() {
    let shell = Shell::new();
    shell.dt(&format!("train {MASS} --trees 12 --min-samples-leaf 8 --keep-targets -o m.dt"));
    let asked = "m.dt data/penguins.csv --quantiles '0.9, 0.1'";
    let [truth, low, high] = ["body_mass_g", "q(0.1)", "q(0.9)"]
        .map(|name| shell.column(&format!("predict {asked} --keep body_mass_g"), name));
    let rows = (0..truth.len()).filter(|&row| !truth[row].is_empty());
    let rows = Vec::from_iter(
        rows.map(|row| [&low, &truth, &high].map(|it| it[row].parse::<f64>().unwrap())),
    );
    let mean = |of: fn(&[f64; 3]) -> f64| rows.iter().map(of).sum::<f64>() / rows.len() as f64;

    let scores = shell.json(&format!("eval {asked}"));
    assert_near(&scores["coverage"], mean(|row| f64::from(row.is_sorted())), 1e-12);
    assert_near(&scores["width"], mean(|row| row[2] - row[0]), 1e-9);
    assert_near(
        &scores["quantiles"][0]["at_or_below"],
        mean(|row| f64::from(row[1] <= row[0])),
        1e-12,
    );
    shell.dt(&format!("eval {asked} -o page.html"));
    for report in
        [shell.dt(&format!("eval {asked}")), String::from_utf8(shell.read("page.html")).unwrap()]
    {
        assert_has(&report, &["from q(0.1) to q(0.9)", "mean width"]);
    }
}

#[test]
fn kept_targets_survive_shards_and_both_formats() {
    let shell = Shell::new();
    let train = format!("train {MASS} --weight year --trees 6 --max-depth 3 --keep-targets");
    shell.dt(&format!("{train} -o whole.dt"));
    shell.dt(&format!("{train} --shard 1/2 -o 1.dt"));
    shell.dt(&format!("{train} --shard 2/2 -o 2.json"));
    shell.dt("merge 2.json 1.dt -o merged.json");
    let predict =
        |model| shell.dt(&format!("predict {model} data/penguins.csv --quantiles 0,0.5,1"));
    assert_eq!(predict("merged.json"), predict("whole.dt"));
}

#[test]
fn quantiles_that_cannot_be_given_are_refused_by_name() {
    let shell = Shell::new();
    shell.dt(&format!("train {MASS} --trees 2 --keep-targets -o kept.dt"));
    shell.dt(&format!("train {MASS} --trees 2 -o forest.dt"));
    shell.dt(&format!("train {MASS} -o tree.dt"));
    shell.dt("train data/penguins.csv --trees 2 -o classes.dt");
    for (asked, words) in [
        ("kept.dt --quantiles 5,95", "--quantiles must be from 0 to 1, not 5"),
        ("kept.dt --quantiles -0.1", "--quantiles must be from 0 to 1"),
        ("kept.dt --quantiles low", "--quantiles takes a number"),
        ("forest.dt --quantiles 0.5", "--keep-targets"),
        ("tree.dt --quantiles 0.5", "this is a single tree"),
        ("classes.dt --quantiles 0.5", "predicts classes"),
    ] {
        for command in ["predict", "eval"] {
            shell.refuses(&format!("{command} {asked} data/penguins.csv"), 2, &[words]);
        }
    }
    shell.refuses(&format!("train {MASS} --keep-targets"), 2, &["add --trees"]);
    shell.refuses(
        "train data/penguins.csv --trees 2 --keep-targets",
        2,
        &["--keep-targets is for numbers"],
    );
    shell.refuses("merge kept.dt forest.dt --join -o both.dt", 1, &["kept their targets"]);
}
