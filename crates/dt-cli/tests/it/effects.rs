//! `dt explain --effect`.

use serde_json::json;

use crate::shell::{Shell, assert_has};

/// The rent is the area, and 100 more with a lift.
fn flats() -> Shell {
    let shell = Shell::new();
    shell.write("flats.csv", "area,lift,rent\n10,no,10\n10,yes,110\n30,no,30\n30,yes,130\n");
    shell.write("new.csv", "lift,area,count\nno,10,3\nyes,30,1\n");
    shell.dt("train flats.csv --task regress -o m.dt");
    shell
}

#[test]
fn an_effect_is_a_table_json_or_a_chart_of_rows_without_a_target() {
    let shell = flats();
    let points = |flags| shell.json(&format!("explain m.dt new.csv {flags}"))["points"].clone();
    let point = |value, weight: f64, mean: f64| json!({ "value": value, "weight": weight, "means": [mean] });
    assert_eq!(
        points("--effect area"),
        json!([point(json!(10.0), 1.0, 60.0), point(json!(30.0), 1.0, 80.0)])
    );
    assert_eq!(
        points("--effect lift --weight count"),
        json!([point(json!("no"), 3.0, 15.0), point(json!("yes"), 1.0, 115.0)])
    );
    assert_has(
        &shell.dt("explain m.dt new.csv --effect area"),
        &["area  rows  rent", "30       1    80"],
    );
    assert_has(
        &shell.both("explain m.dt new.csv --effect lift --points 1").1,
        &["1 rarer category"],
    );
    shell.dt("explain m.dt new.csv --effect area -o area.svg");
    assert!(shell.read("area.svg").starts_with(b"<svg"));
}

#[test]
fn a_wrong_question_is_refused_by_name() {
    let shell = flats();
    for (flags, status, words) in [
        ("--effect aera", 1, "did you mean \"area\""),
        ("--effect rent", 1, "what the model predicts"),
        ("--effect area --points 0", 2, "--points must be at least 1"),
        ("--effect area --weight lift", 2, "does not hold numbers"),
        ("--effect area --weight cuont", 1, "count"),
        ("--effect area -o area.png", 2, "svg"),
        ("--shap --points 3", 2, "only for --effect"),
    ] {
        shell.refuses(&format!("explain m.dt new.csv {flags}"), status, &[words]);
    }
}
