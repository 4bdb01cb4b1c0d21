//! Small tables of the kinds that trip tree libraries, from the file to the prediction.

use crate::shell::{Shell, assert_has};

/// Trains `model.dt` on `train.csv`, and returns the shell and the number of leaves.
#[track_caller]
fn fit(table: impl AsRef<[u8]>, flags: &str) -> (Shell, u64) {
    let shell = Shell::new();
    shell.write("train.csv", table);
    let summary = shell.json(&format!("train train.csv -o model.dt --prune none {flags}"));
    (shell, summary["leaves"].as_u64().unwrap())
}

#[track_caller]
fn predict(shell: &Shell, table: impl AsRef<[u8]>) -> Vec<String> {
    shell.write("new.csv", table);
    shell.column("predict model.dt new.csv", "prediction")
}

#[track_caller]
fn refit(table: &str, flags: &str) -> Vec<String> {
    predict(&fit(table, flags).0, table)
}

#[track_caller]
fn assert_untrainable(table: impl AsRef<[u8]>, flags: &str, words: &[&str]) {
    let shell = Shell::new();
    shell.write("train.csv", table);
    shell.refuses(&format!("train train.csv {flags}"), 1, words);
}

#[test]
fn any_two_distinct_numbers_can_be_told_apart() {
    let pairs = [
        (3.0f64.next_down(), 3.0),
        (3.0, 3.0f64.next_up()),
        (1.1e308, f64::MAX),
        (f64::MIN, f64::MAX),
        (1_800_000_000.0, 1_800_000_001.0),
        (2e-30, 3e-30),
        (0.0, 5e-324),
    ];
    for (low, high) in pairs {
        assert_eq!(refit(&format!("v,side\n{low:e},low\n{high:e},high\n"), ""), ["low", "high"]);
    }
}

#[test]
fn the_infinities_are_values_and_not_gaps() {
    let table = "v,kind\ninf,top\n,gap\n0,middle\n-inf,bottom\n";
    assert_eq!(refit(table, ""), ["top", "gap", "middle", "bottom"]);
}

#[test]
fn a_value_on_the_threshold_goes_left() {
    let (shell, _) = fit("v,side\n0,low\n0.6,high\n", "");
    assert_eq!(predict(&shell, format!("v\n0.3\n{}\n", 0.3f64.next_up())), ["low", "high"]);
}

#[test]
fn targets_of_any_scale_or_offset_come_back_exactly() {
    for (low, high) in [("2e-15", "5e-15"), ("7000000000000", "7000000000001")] {
        let table = format!("v,t\n1,{low}\n2,{low}\n3,{high}\n4,{high}\n");
        let (shell, leaves) = fit(&table, "--task regress");
        assert_eq!(leaves, 2);
        assert_eq!(predict(&shell, "v\n2\n3\n"), [low, high]);
    }
}

#[test]
fn a_constant_target_is_one_leaf_with_that_very_value() {
    let rows: String = (0..11).map(|row| format!("{row},0.7\n")).collect();
    let (shell, leaves) = fit(format!("v,t\n{rows}"), "");
    assert_eq!((leaves, predict(&shell, "other\n1\n")), (1, vec!["0.7".to_owned()]));
}

#[test]
fn a_split_without_gain_is_taken_so_that_parity_is_learned() {
    let table = "p,q,parity\n1,1,even\n1,2,odd\n2,1,odd\n2,2,even\n";
    assert_eq!(refit(table, ""), ["even", "odd", "odd", "even"]);
}

#[test]
fn a_gap_can_be_the_only_sign() {
    let (shell, _) = fit("dose,seen\n2,yes\n,no\n2,yes\n,no\n", "");
    assert_eq!(predict(&shell, "dose,id\n,1\n2,2\n1e9,3\n"), ["no", "yes", "yes"]);
}

#[test]
fn rows_with_gaps_count_in_the_leaf_that_they_reach() {
    let table = "v,t\n1,0\n2,0\n7,10\n8,10\n,13\n";
    assert_eq!(refit(table, "--task regress --max-depth 1"), ["0", "0", "11", "11", "11"]);
}

#[test]
fn a_row_of_weight_zero_places_no_threshold() {
    let (shell, _) = fit("v,n,side\n2,1,low\n19,0,high\n20,1,high\n3,0,low\n", "--weight n");
    assert_eq!(predict(&shell, "v\n11\n11.5\n"), ["low", "high"]);
}

#[test]
fn a_negative_weight_is_refused_with_its_column_and_value() {
    assert_untrainable("v,count,t\n1,2,a\n2,-3,b\n", "--weight count", &["count", "-3"]);
}

#[test]
fn a_level_means_the_same_in_a_table_that_has_only_some() {
    let (shell, _) = fit("tree,height\nash,20.5\nelm,30.5\nyew,10.5\n", "");
    assert_eq!(predict(&shell, "tree\nyew\nelm\n"), ["10.5", "30.5"]);
}

#[test]
fn an_unseen_level_is_a_gap_and_a_warning() {
    let (shell, _) =
        fit(format!("soil,crop\n{}sand,rye\n", "clay,oat\n".repeat(4)), "--algorithm id3");
    shell.write("new.csv", "soil\npeat\npeat\n");
    let (out, err) = shell.both("predict model.dt new.csv --proba");
    assert_eq!(out, "prediction,p(oat),p(rye)\noat,0.8,0.2\noat,0.8,0.2\n");
    assert_has(&err, &["warning", "soil", "peat", "2"]);
}

#[test]
fn columns_match_by_name_and_only_tested_ones_are_needed() {
    let (shell, _) = fit("idle,width,size\n5,1,small\n5,9,large\n", "");
    assert_eq!(predict(&shell, "Width,note,idle\n9,x,1\n1,y,9\n"), ["large", "small"]);
    assert_eq!(predict(&shell, "width\n9\n"), ["large"]);
    shell.write("new.csv", "idle,widht\n5,1\n");
    shell.refuses("predict model.dt new.csv", 1, &["new.csv", "width", "widht"]);
}

#[test]
fn labels_come_back_as_they_were_typed() {
    let table = "v,t\n1,None\n2,\"salt, coarse\"\n3,\"6\"\" nail\"\n4,Ærø\n";
    assert_eq!(refit(table, ""), ["None", "salt, coarse", "6\" nail", "Ærø"]);
}

#[test]
fn sibling_leaves_of_one_class_keep_their_own_probabilities() {
    let (shell, _) = fit(format!("v,t\n{}2,rare\n", "1,usual\n2,usual\n".repeat(4)), "");
    shell.write("new.csv", "v\n1\n2\n");
    assert_eq!(shell.column("predict model.dt new.csv --proba", "p(rare)"), ["0", "0.2"]);
}

#[test]
fn a_continental_spreadsheet_trains_a_model_for_plain_numbers() {
    let (shell, _) = fit("\u{feff}Preis;Wahl\r\n0,5;ja\r\n1,25;ja\r\n1,75;nein\r\n;\r\n", "");
    assert_eq!(predict(&shell, "Preis\n1.5\n1.6\n"), ["ja", "nein"]);
}

#[test]
fn utf16_with_tabs_is_read_by_its_mark() {
    let text = "\u{feff}天气\t出门\r\n晴\t去\r\n雨\t不去\r\n";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(predict(&fit(&bytes, "").0, &bytes), ["去", "不去"]);
}

#[test]
fn a_legacy_encoding_must_be_named() {
    let table = b"caf\xe9,t\nth\xe9,oui\neau,non\n";
    assert_untrainable(table, "", &["--encoding"]);
    assert_eq!(
        predict(&fit(table, "--encoding windows-1252").0, "café\nthé\neau\n"),
        ["oui", "non"]
    );
}

#[test]
fn a_title_and_blank_lines_are_skipped() {
    let table = "Orchard survey, autumn\n\nage,row,fruit\n2,1,no\n\n9,1,yes\n8,1,yes\n";
    assert_eq!(refit(table, ""), ["no", "yes", "yes"]);
}

#[test]
fn padding_and_missing_markers_are_not_levels() {
    let (shell, _) =
        fit("age, Trade, t\n?, smith, a\n30, smith, a\nN/A, baker, b\n30, baker, b\n", "");
    assert_eq!(predict(&shell, "AGE,trade\n1,Baker\n1,smith\n"), ["b", "a"]);
}

#[test]
fn dates_are_ordered_unless_day_and_month_could_be_either() {
    let (shell, _) = fit("sown,t\n2019-03-20,early\n2019-04-02,early\n2019-11-15,late\n", "");
    assert_eq!(predict(&shell, "sown\n2031-01-01\n1999-12-31\n"), ["late", "early"]);
    let unclear = "sown,t\n03/04/2019,early\n04/02/2019,early\n11/12/2019,late\n";
    assert_untrainable(unclear, "", &["sown", "--date-format"]);
}

#[test]
fn a_mistyped_column_gets_the_nearest_name() {
    assert_untrainable("v,outcome\n1,a\n2,b\n", "--target outcmoe", &["outcmoe", "outcome"]);
}
