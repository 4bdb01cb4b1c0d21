//! `dt show`, `dt info`, `dt explain` and `dt export`.

use crate::shell::{Shell, assert_has, assert_near};

fn with_loans() -> Shell {
    let shell = Shell::new();
    shell.dt("train data/loan.csv --algorithm id3 -o tree.dt");
    shell.dt("train data/loan.csv --trees 3 -o forest.dt");
    shell
}

#[test]
fn show_takes_its_format_from_the_flag_or_the_extension() {
    let shell = with_loans();
    for (format, file, mark) in [
        ("text", "t.txt", "├─"),
        ("dot", "t.dot", "digraph"),
        ("svg", "t.SVG", "<svg"),
        ("html", "t.html", "<html"),
    ] {
        let printed = shell.dt(&format!("show tree.dt --format {format}"));
        assert_has(&printed, &[mark, "有工作"]);
        shell.dt(&format!("show tree.dt -o {file}"));
        assert_eq!(shell.read(file), printed.as_bytes());
    }
    assert_eq!(shell.dt("show tree.dt --format rules").matches("有自己的房子").count(), 3);
    assert!(!shell.dt("show tree.dt --depth 1").contains("有工作"));
    shell.refuses("show tree.dt -o t.png", 2, &["png", "svg"]);
}

#[test]
fn show_counts_the_trees_of_a_forest_from_1() {
    let shell = with_loans();
    let (first, note) = shell.both("show forest.dt");
    assert_has(&note, &["--tree"]);
    assert_eq!(shell.dt("show forest.dt --tree 1"), first);
    assert_ne!(shell.dt("show forest.dt --tree 3"), first);
    shell.refuses("show forest.dt --tree 4", 2, &["--tree", "3 trees"]);
    shell.refuses("show tree.dt --tree 2", 2, &["--tree"]);
}

#[test]
fn info_describes_the_model() {
    let shell = with_loans();
    assert_has(&shell.dt("info tree.dt"), &["类别", "信贷情况", "id3", "3 leaves", "15 rows"]);
    // The house gains 0.42 of the 0.971 bits, and the job the rest.
    let top = &shell.json("info tree.dt")["importances"][0];
    assert_eq!(top["column"], "有工作");
    assert_near(&top["importance"], 1.0 - 0.42 / 0.971, 1e-4);
}

#[test]
fn explain_follows_one_row_down_the_tree() {
    let shell = with_loans();
    // The third applicant has a job but no house, and the fourth has a house.
    assert_has(&shell.dt("explain tree.dt data/loan.csv --row 3"), &["有自己的房子", "有工作"]);
    assert!(!shell.dt("explain tree.dt data/loan.csv --row 4").contains("有工作"));
    assert_has(&shell.dt("explain forest.dt data/loan.csv --row 3"), &["3 trees"]);
    shell.refuses("explain tree.dt data/loan.csv --row 16", 2, &["--row", "15 rows"]);
}

#[test]
fn shap_values_add_up_to_the_probability() {
    let shell = with_loans();
    for (model, class, flag) in [("tree.dt", "是", ""), ("forest.dt", "否", "--class 否")] {
        let values = shell.dt(&format!("explain {model} data/loan.csv --shap {flag}"));
        assert_eq!(values.lines().next(), Some("年龄,有工作,有自己的房子,信贷情况,base"));
        let shares =
            shell.column(&format!("predict {model} data/loan.csv --proba"), &format!("p({class})"));
        assert_eq!(values.lines().count(), 16);
        for (row, share) in values.lines().skip(1).zip(shares) {
            let sum: f64 = row.split(',').map(|value| value.parse::<f64>().unwrap()).sum();
            assert_near(&sum.into(), share.parse().unwrap(), 1e-12);
        }
    }
    shell.refuses("explain tree.dt data/loan.csv --shap --class maybe", 2, &["--class", "maybe"]);
}

#[test]
fn weighted_probabilities_come_with_a_note() {
    let shell = with_loans();
    shell.dt("train data/loan.csv --class-weight balanced -o weighted.dt");
    for (model, is_noted) in [("tree.dt", false), ("weighted.dt", true)] {
        for command in [
            format!("predict {model} data/loan.csv --proba"),
            format!("explain {model} data/loan.csv --shap"),
            format!("export {model} --format sql --proba"),
        ] {
            assert_eq!(shell.both(&command).1.contains("class weights"), is_noted, "dt {command}");
        }
    }
    assert!(!shell.both("predict weighted.dt data/loan.csv").1.contains("class weights"));
}

#[test]
fn only_tested_columns_have_a_permutation_importance() {
    let found = with_loans().json("explain tree.dt data/loan.csv --importance");
    let positive = |at: usize| found["importances"][at]["importance"].as_f64().unwrap() > 0.0;
    assert_eq!([0, 1, 2, 3].map(positive), [true, true, false, false]);
    let chart = with_loans().dt("explain tree.dt data/loan.csv --importance");
    assert_has(&chart, &["It is 0 for 年龄, 信贷情况."]);
}

#[test]
fn the_two_model_formats_convert_without_loss() {
    let shell = with_loans();
    shell.dt("export forest.dt -o forest.json");
    shell.dt("export forest.json -o again.dt");
    assert!(shell.read("forest.json").starts_with(b"{"));
    assert_eq!(shell.read("again.dt"), shell.read("forest.dt"));
}

#[test]
fn export_takes_the_flags_of_its_format_only() {
    let shell = with_loans();
    let query =
        shell.dt("export forest.dt --format sql --table applicants --dialect postgres --proba");
    assert_has(&query, &["\"applicants\"", "prediction", "p(是)"]);
    shell.dt("export forest.dt -o forest.onnx");
    assert_has(&String::from_utf8_lossy(&shell.read("forest.onnx")), &["TreeEnsemble"]);
    shell.refuses("export forest.dt -o forest.onnx --table t", 2, &["--table"]);
    shell.refuses("export forest.dt -o forest.pmml", 2, &["pmml", "onnx"]);
}

#[test]
fn a_leaf_number_is_a_position_in_the_json_model() {
    let shell = Shell::new();
    shell.dt("train data/iris.csv --target petalwidth --max-depth 3 --prune none -o m.json");
    let file: serde_json::Value = serde_json::from_slice(&shell.read("m.json")).unwrap();
    let leaves = shell.column("explain m.json data/iris.csv --leaves", "leaf");
    let predictions = shell.column("predict m.json data/iris.csv", "prediction");
    assert_eq!(leaves.len(), 150);
    for (leaf, prediction) in leaves.iter().zip(predictions) {
        let node = &file["trees"][0][leaf.parse::<usize>().unwrap()];
        assert_near(&node["value"], prediction.parse().unwrap(), 0.0);
    }
}
