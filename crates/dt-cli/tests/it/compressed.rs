//! Tables in archives.

use crate::shell::Shell;

fn packed(text: &[u8]) -> Vec<u8> {
    zstd::encode_all(text, 1).unwrap()
}

#[test]
fn an_archive_trains_and_predicts_as_its_text() {
    let shell = Shell::new();
    shell.dt("train data/penguins.csv -o plain.dt");
    shell.write("t.csv.zst", packed(&shell.read("data/penguins.csv")));
    shell.dt("train t.csv.zst -o packed.dt");
    assert_eq!(shell.read("packed.dt"), shell.read("plain.dt"));
    let predicted = |table| shell.dt(&format!("predict plain.dt {table} --proba"));
    assert_eq!(predicted("t.csv.zst"), predicted("data/penguins.csv"));
}

#[test]
fn an_archive_that_is_cut_after_some_predictions_leaves_no_result() {
    let shell = Shell::new();
    shell.write("t.csv", "x,y\n1,a\n2,b\n");
    shell.dt("train t.csv --prune none -o m.dt");
    let rows = format!("1,{}\n", "a".repeat(1000)).repeat(6000);
    let file = packed(format!("x,remark\n{rows}").as_bytes());
    shell.write("t.csv.zst", &file[..file.len() - 1]);
    shell.refuses("predict m.dt t.csv.zst -o out.csv", 1, &["t.csv.zst", "cut short"]);
    assert_eq!(shell.files(), ["m.dt", "t.csv", "t.csv.zst"]);
}
