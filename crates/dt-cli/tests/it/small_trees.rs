//! `--lookahead`, and what makes a small tree fit to be shown.

use crate::shell::{Shell, assert_has};

#[test]
fn looking_ahead_needs_a_size_and_is_tuned_when_there_is_one() {
    let shell = Shell::new();
    shell.refuses("train data/penguins.csv --lookahead", 2, &["--lookahead", "--max-depth"]);
    shell.refuses(
        "train data/penguins.csv --lookahead --max-depth 3 --trees 5",
        2,
        &["--lookahead"],
    );
    assert_has(&shell.dt("tune data/penguins.csv --max-depth 2"), &["--lookahead"]);
    assert!(!shell.dt("tune data/iris.csv").contains("--lookahead"));
}

#[test]
fn a_class_is_followed_under_a_title_in_every_format() {
    let shell = Shell::new();
    shell.dt("train data/credit.csv --max-depth 2 --prune none -o m.dt");
    for format in ["text", "rules", "svg", "dot", "html"] {
        let shown =
            shell.dt(&format!("show m.dt --class bad --title 'Who defaults' --format {format}"));
        assert_has(&shown, &["Who defaults", "bad "]);
        assert!(!shown.contains("good 70%"), "{format}");
    }
    shell.refuses("show m.dt --class worse", 2, &["--class", "bad"]);
}

#[test]
fn days_are_divided_by_a_day_and_weights_are_not_called_rows() {
    let shell = Shell::new();
    let rows =
        (10..20).map(|day| format!("2024-03-{day},2.5,{}\n", if day < 15 { "a" } else { "b" }));
    shell.write("days.csv", format!("day,w,y\n{}", String::from_iter(rows)));
    shell.dt("train days.csv --weight w -o m.dt");
    let shown = shell.dt("show m.dt");
    assert_has(&shown, &["day ≤ 2024-03-14 →", "weight 12.5"]);
    assert!(!shown.contains("rows") && !shown.contains("12:00"), "{shown}");
}
