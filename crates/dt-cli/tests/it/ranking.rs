//! `dt rank` beyond the textbook's table.

use crate::shell::{Shell, assert_has, assert_near};

#[test]
fn carts_figure_is_that_of_the_best_two_way_split() {
    let shell = Shell::new();
    let [english, chinese] =
        ["loan-en", "loan"].map(|it| shell.json(&format!("rank data/{it}.csv")));
    // The book's least Gini indices are 0.27 for the house, 0.32 for the credit and the job, and
    // 0.44 for the age, down from 0.48.
    for (at, after) in [4.0 / 15.0, 0.32, 0.32, 0.44].into_iter().enumerate() {
        assert_near(&english["columns"][at]["cart_gini_decrease"], 0.48 - after, 1e-12);
        assert_near(
            &english["columns"][at]["gain"],
            chinese["columns"][at]["gain"].as_f64().unwrap(),
            1e-12,
        );
    }
    assert_near(&english["columns"][1]["gini_decrease"], 0.1956, 5e-5);
}

#[test]
fn the_scores_are_the_librarys_with_gaps_and_weights() {
    let shell = Shell::new();
    let x = [1.0, 2.0, f64::NAN, 4.0, 5.0, 6.0];
    let c = [Some("p"), None, Some("q"), Some("r"), Some("p"), Some("q")];
    let data = dt_core::Dataset::builder().numeric("x", x).categorical("c", c);
    let data = data.classes("y", ["a", "a", "b", "c", "b", "b"]).build().unwrap();
    let table = dt_split::ScoreTable::new(&data.with_weights([1, 2, 3, 1, 2, 5]).unwrap()).unwrap();
    shell.write("t.csv", "x,c,w,y\n1,p,1,a\n2,,2,a\n,q,3,b\n4,r,1,c\n5,p,2,b\n6,q,5,b\n");
    let printed = shell.json("rank t.csv --weight w");
    for score in table.columns {
        let mut columns = printed["columns"].as_array().unwrap().iter();
        let column = columns.find(|column| column["column"] == *score.name).unwrap();
        assert_near(&column["conditional_entropy"], score.conditional_entropy.unwrap(), 1e-12);
        assert_near(&column["gain_ratio"], score.gain_ratio.unwrap(), 1e-12);
        assert_near(&column["gini_decrease"], score.gini_decrease.unwrap(), 1e-12);
    }
}

#[test]
fn a_cut_is_shown_true_of_the_rows() {
    let shell = Shell::new();
    let rows = "20240313,0.1,0.30000000000000004,2024-03-01 11:00,a\n\
                20240314,0.2,0.3000000000000001,2024-03-01 13:00,b\n";
    shell.write("t.csv", format!("batch,x,close,when,y\n{rows}"));
    let cuts = ["≤ 20240313.5 ", "≤ 0.15 ", "≤ 0.30000000000000004 ", "≤ 2024-03-01 12:00:00 "];
    assert_has(&shell.dt("rank t.csv"), &cuts);
}

#[test]
fn a_small_gain_is_not_shown_as_none() {
    let shell = Shell::new();
    shell.write("t.csv", "x,w,y\np,1,bad\np,99999,good\nq,100000,good\n");
    // One row in 200,000 is told to be in one half: one bit each time.
    assert_has(&shell.dt("rank t.csv --weight w"), &[" 0.0000050 "]);
}

#[test]
fn a_summary_shortens_its_lists_of_levels() {
    let shell = Shell::new();
    let rows: String =
        (0..2000).map(|row| format!("l{},{}\n", row / 10, ["a", "b"][row / 10 % 2])).collect();
    shell.write("t.csv", format!("x,y\n{rows}"));
    for command in ["rank t.csv", "train t.csv --prune none"] {
        let printed = shell.dt(command);
        assert_has(&printed, &["… 93 more}"]);
        assert!(printed.lines().all(|line| line.len() < 200), "{printed}");
    }
}
