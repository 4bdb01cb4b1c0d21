//! The curves themselves are held to scikit-learn's in the repository's `tests/browser`.

use dt_explain::EvaluationReport;
use dt_model::{Dataset, Missing, Tree};

use crate::trees::*;

/// Each of `leaves` leaves has its own probability.
fn staircase(leaves: u32) -> Tree {
    let all = f64::from(leaves);
    let weights: Vec<[f64; 2]> = (0..leaves).map(|at| [all - f64::from(at), at.into()]).collect();
    let mut rest = weights.clone();
    for at in (1..rest.len()).rev() {
        rest[at - 1] = [0, 1].map(|class| rest[at - 1][class] + rest[at][class]);
    }
    let step =
        |at: usize| [(cut(0, at as f64, Missing::Right), &rest[at][..]), (None, &weights[at][..])];
    let mut sketches: Vec<Sketch<'_>> = (0..weights.len()).flat_map(step).collect();
    sketches.remove(sketches.len() - 2);
    yes_or_no(vec![numeric("x")], sketches)
}

fn labelled(rows: impl Iterator<Item = (f64, &'static str)>) -> Dataset {
    let (values, labels): (Vec<_>, Vec<_>) = rows.unzip();
    Dataset::builder().numeric("x", values).classes("y", labels).build().unwrap()
}

fn numbers(rows: impl Iterator<Item = (f64, f64)>) -> Dataset {
    let (values, truths): (Vec<_>, Vec<_>) = rows.unzip();
    Dataset::builder().numeric("x", values).numbers("y", truths).build().unwrap()
}

#[test]
fn thousands_of_cut_offs_make_a_small_page() {
    let rows = (0..5000).map(|row| (row as f64, ["no", "yes"][row * row % 7 % 2]));
    let page = EvaluationReport::new(&staircase(5000)).html(&labelled(rows)).unwrap();
    assert_eq!(page.matches("<polyline").count(), 4);
    assert!(page.len() < 40_000, "{}", page.len());
}

#[test]
fn numbers_that_fill_their_charts_make_a_small_page() {
    let tree = ladder(numeric("x"), (0..100).map(f64::from));
    let rows = (0..100_000).map(|row| (f64::from(row % 100), f64::from(row / 100) / 10.0));
    let page = EvaluationReport::new(&tree).html(&numbers(rows)).unwrap();
    assert!(page.matches("h0").count() > 5000);
    assert!(page.len() < 150_000, "{}", page.len());
}

#[test]
fn a_lift_within_a_tie_is_that_of_the_whole_tie() {
    let rows = [(0.0, "no"), (0.0, "no"), (1.0, "no"), (1.0, "yes")];
    let page = EvaluationReport::new(&staircase(2)).html(&labelled(rows.into_iter())).unwrap();
    let line = page.rsplit_once("<polyline points=\"").unwrap().1.split_once('"').unwrap().0;
    let heights: Vec<_> = line.split_whitespace().filter_map(|it| it.split(',').nth(1)).collect();
    assert_eq!(heights[..50], [heights[0]; 50]);
    assert_ne!(heights[50], heights[0]);
}

#[test]
fn extreme_and_constant_numbers_are_drawn_at_finite_places() {
    let tree = ladder(numeric("x"), [0.0]);
    for truths in [[0.0, 0.0], [f64::MAX, f64::MIN], [5e-324, 0.0], [1e17, 1e17 + 16.0]] {
        let rows = numbers(truths.into_iter().map(|truth| (0.0, truth)));
        let page = EvaluationReport::new(&tree).html(&rows).unwrap();
        let charts = page.split_once("<svg").unwrap().1;
        assert!(!charts.contains("NaN") && !charts.contains("inf"), "{charts}");
        assert_eq!(charts.matches("class=\"cloud\"").count(), 2);
    }
}

#[test]
fn the_page_says_why_rows_or_curves_are_absent() {
    let rows = labelled([(0.0, "no"), (1.0, "maybe")].into_iter());
    let page = EvaluationReport::new(&staircase(2)).html(&rows).unwrap();
    assert!(page.contains("in no ranking: maybe") && page.contains("There are none"));
    assert!(!page.contains("<svg"));
    let refusal = EvaluationReport::new(&staircase(2)).class(2).html(&rows).unwrap_err();
    assert!(refusal.to_string().starts_with("class "));
}

#[test]
fn of_many_classes_the_commonest_are_listed_with_the_commonest_mistakes() {
    let names: Vec<String> = (10..99).map(|class| format!("c{class}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let tree = classifier(vec![numeric("x")], ("y", &names), vec![(None, &[1.0])]);
    let labels = [&names[..], &["c77"]].concat();
    let rows = Dataset::builder().numeric("x", [0.0; 90]).classes("y", labels).build().unwrap();
    let page = EvaluationReport::new(&tree).html(&rows).unwrap();
    assert!(page.contains("<tbody><tr><th>c77</th><th>c10</th><td>2</td>"));
    assert!(page.contains("the 30 commonest of 89") && page.contains(">c77</text>"));
    assert!(!page.contains("c76"));
}
