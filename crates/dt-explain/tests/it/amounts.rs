//! Shares and means keep the digits that matter, in every format.

use dt_explain::ndarray::array;
use dt_explain::{TreeView, explain_row};
use dt_model::{Missing, NodesBuilder, Record, Schema, Tree, Value};

use crate::trees::*;

fn two_leaves(left: [f64; 2], right: [f64; 2]) -> Tree {
    let all = [left[0] + right[0], left[1] + right[1]];
    let sketches: Vec<Sketch> =
        vec![(cut(0, 0.5, Missing::Left), &all), (None, &left), (None, &right)];
    yes_or_no(vec![numeric("x")], sketches)
}

fn two_means(left: f64, right: f64) -> Tree {
    let mut nodes = NodesBuilder::new();
    nodes.push(cut(0, 0.5, Missing::Left), 2.0, None, Value::Number(left.midpoint(right)));
    nodes.push(None, 1.0, None, Value::Number(left));
    nodes.push(None, 1.0, None, Value::Number(right));
    let schema = Schema::new(vec![numeric("x")], "y", None).unwrap();
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}

#[track_caller]
fn assert_shown(tree: &Tree, leaves: [&str; 2]) {
    for (row, leaf) in leaves.into_iter().enumerate() {
        let explained = explain_row(tree, &array![[0.0], [1.0]], row).unwrap();
        let headline = explained.lines().next().unwrap().to_owned();
        for view in views(tree).into_iter().chain([headline]) {
            assert!(view.contains(leaf), "{leaf} is not in {view}");
        }
    }
}

#[test]
fn shares_tell_leaves_apart() {
    assert_shown(&two_leaves([60.0, 9940.0], [140.0, 9860.0]), ["99.4%", "98.6%"]);
    assert_shown(&two_leaves([2.0, 999_998.0], [30.0, 999_970.0]), ["99.9998%", "99.997%"]);
    assert_shown(&two_leaves([299.0, 701.0], [296.0, 704.0]), ["70.1%", "70.4%"]);
    assert_shown(&two_leaves([1.0, 2.0], [1.0, 6.0]), ["67%", "86%"]);
}

#[test]
fn only_all_rows_are_100_percent_and_only_none_are_0() {
    let lone = |weights: &[f64]| yes_or_no(vec![], vec![(None, weights)]);
    assert!(TreeView::new(&lone(&[1.0, 9999.0])).text().ends_with("99.99%)\n"));
    let [text, .., html] = views(&lone(&[1e-20, 1.0]));
    assert!(text.ends_with(">99.9999999999%)\n"), "{text}");
    assert!(html.contains("\\u003c0.0000000001%"));
}

#[test]
fn means_tell_leaves_apart() {
    assert_shown(&two_means(20_240_313.0, 30_240_314.0), ["20240313", "30240314"]);
    assert_shown(&two_means(1e9 + 0.25, 1e9 + 0.26), ["1000000000.25", "1000000000.26"]);
    assert_shown(&two_means(-1.0000002e-9, -1.0000001e-9), ["-1.0000002e-9", "-1.0000001e-9"]);
    let text = TreeView::new(&two_means(0.3, 0.1 + 0.2)).text();
    assert_eq!(text.matches("→ 0.3  ").count(), 2, "{text}");
}

#[test]
fn a_forest_explains_small_moves() {
    let explained = |tree| explain_row(&forest_of([tree]), &array![[1.0]], 0).unwrap();
    let rare = explained(two_leaves([2.0, 99_998.0], [30.0, 99_970.0]));
    assert!(["99.97%", "99.984%", "-0.014 points"].iter().all(|it| rare.contains(it)), "{rare}");
    let close = explained(two_means(1e9 + 0.25, 1e9 + 0.75));
    assert!(close.starts_with("y = 1000000000.75\n") && close.contains("is 1000000000.5."));
}

#[test]
fn every_format_says_that_class_weights_part_shares_from_probabilities() {
    let plain = two_leaves([8.0, 5.0], [1.0, 10.0]);
    let weighted = with_record(plain.clone(), |record| record.class_weights = Some(vec![1.0, 5.0]));
    for (tree, is_said) in [(plain, false), (weighted, true)] {
        let explained = explain_row(&tree, &array![[1.0]], 0).unwrap();
        for view in views(&tree).into_iter().chain([explained]) {
            assert_eq!(view.contains("probabilities also count the class weights"), is_said);
        }
    }
}
