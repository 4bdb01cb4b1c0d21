//! Offsets, constraints, rating tables and several quantiles, from the command.

use serde_json::json;

use crate::shell::{Shell, assert_has, assert_near};

const CLAIMS: &str = "train data/claims.csv --boost --exposure years --rounds 20";

#[test]
fn a_model_keeps_its_exposure_through_files_and_added_rounds() {
    let shell = Shell::new();
    shell.dt(&format!("{CLAIMS} --interactions age,power -o m.json"));
    let info = shell.json("train data/claims.csv --add-to m.json --rounds 2 -o m.dt");
    assert_eq!(info["offset"], json!({ "column": "years", "is_exposure": true }));
    assert_eq!(
        shell.json("explain m.dt data/claims.csv --pairs")["pairs"][0]["columns"],
        json!(["age", "power"])
    );
    assert_has(&shell.dt("explain m.dt data/claims.csv --row 1"), &["years is"]);
    for (table, cause) in [
        ("age,power,region\n30,90,city", "years"),
        ("age,power,region,years\n30,90,city,0", "is 0"),
    ] {
        shell.write("new.csv", table);
        shell.refuses("predict m.dt new.csv", 1, &[cause]);
    }
}

#[test]
fn a_rating_table_takes_its_form_from_the_output_and_keeps_names_as_text() {
    let shell = Shell::new();
    shell.write("t.csv", "<b>,y\n=1+1,1.5\n=1+1,1.5\nplain,3.5\nplain,3.5\n");
    shell.dt("train t.csv --boost --rounds 1 --learning-rate 1 --l2 0 --interactions none -o m.dt");
    assert_has(
        &shell.dt("show m.dt --format table"),
        &["y = 2.5 + the points", "=1+1        2      -1"],
    );
    shell.dt("show m.dt --format table -o r.csv");
    assert_has(&shell.page("r.csv"), &["(base),,,,,2.5\n", "<b>,'=1+1,,,2,-1\n"]);
    shell.dt("show m.dt --format table -o r.html");
    assert!(shell.page("r.html").contains("<svg") && !shell.page("r.html").contains("<b>"));
    shell.refuses("show m.dt --format table -o r.svg", 2, &[".csv"]);
}

#[test]
fn deeper_interactions_have_no_table() {
    let shell = Shell::new();
    shell.dt(&format!("{CLAIMS} -o m.dt"));
    shell.refuses("show m.dt --format table", 1, &["two columns at most", "\"age\""]);
    shell.refuses(&format!("{CLAIMS} --interactions age,colour"), 2, &["--interactions", "colour"]);
}

#[test]
fn several_quantiles_are_predicted_scored_and_explained() {
    let shell = Shell::new();
    shell.dt("train data/credit.csv -t age --boost --rounds 9 --quantile 0.1,0.5,0.9 -o m.dt");
    assert!(shell.dt("predict m.dt data/credit.csv").starts_with("q(0.1),q(0.5),q(0.9)\n"));
    let numbers = |name| {
        let cells = shell.column("predict m.dt data/credit.csv --keep age --quantiles 0.9", name);
        Vec::from_iter(cells.iter().map(|it| it.parse::<f64>().unwrap()))
    };
    let errors = Vec::from_iter(
        numbers("age").iter().zip(numbers("q(0.9)")).map(|(age, bound)| age - bound),
    );
    let mean = |of: fn(&f64) -> f64| errors.iter().map(of).sum::<f64>() / errors.len() as f64;
    let scores = &shell.json("eval m.dt data/credit.csv")["quantiles"][2];
    assert_near(&scores["pinball"], mean(|it| (0.9 * it).max(-0.1 * it)), 1e-9);
    assert_near(&scores["at_or_below"], mean(|it| f64::from(*it <= 0.0)), 1e-9);
    assert_has(
        &shell.dt("explain m.dt data/credit.csv --row 2"),
        &["age: q(0.1) = ", "score for q(0.5)"],
    );
    assert_has(
        &shell.dt("explain m.dt data/credit.csv --shap"),
        &["q(0.1): base,", "q(0.9): base\n"],
    );
    assert_has(&shell.dt("show m.dt --tree 3"), &["q(0.9) of age added in round 1"]);
    shell.refuses("predict m.dt data/credit.csv --quantiles 0.2", 2, &["0.1, 0.5, 0.9"]);
}
