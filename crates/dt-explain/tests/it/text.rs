use dt_explain::TreeView;
use dt_model::{Missing, Record, Side, Tree};

use crate::trees::*;

fn text(tree: &Tree) -> String {
    TreeView::new(tree).text()
}

#[test]
fn each_node_is_a_line_with_its_rows_and_class() {
    let expected = "\
类别: 15 rows, 是 60%
├─ 有自己的房子 = 否: 9 rows, 否 67%
│  ├─ 有工作 = 否 → 否  (6 rows, 100%)
│  └─ 有工作 = 是 → 是  (3 rows, 100%)
└─ 有自己的房子 = 是 → 是  (6 rows, 100%)
";
    assert_eq!(text(&loan()), expected);
    assert_eq!(TreeView::new(&loan()).max_depth(2).text(), expected);
}

#[test]
fn a_cut_says_what_it_hides() {
    let expected = "\
类别: 15 rows, 是 60%
├─ 有自己的房子 = 否: 9 rows, 否 67%  … 2 leaves
└─ 有自己的房子 = 是 → 是  (6 rows, 100%)
Cut at depth 1; the whole tree has 3 leaves and depth 2.
";
    assert_eq!(TreeView::new(&loan()).max_depth(1).text(), expected);
}

#[test]
fn class_weights_are_divided_out_and_named_where_they_decide() {
    let sketches: Vec<Sketch> =
        vec![(cut(0, 1.0, Missing::Left), &[9.0, 15.0]), (None, &[8.0, 5.0]), (None, &[1.0, 10.0])];
    let plain = yes_or_no(vec![numeric("x")], sketches);
    let mut record = Record::default();
    record.class_weights = Some(vec![1.0, 5.0]);
    let tree = Tree::new(plain.schema().clone(), plain.nodes().clone(), record).unwrap();
    let expected = "\
y: 12 rows, yes 25%, by class weight
├─ x ≤ 1 → no  (9 rows, 89%)
└─ x > 1 → yes  (3 rows, 67%)
Shares are of the rows; the model's probabilities also count the class weights.
";
    assert_eq!(text(&tree), expected);
}

#[test]
fn a_bootstrap_that_drew_by_class_weight_keeps_its_size() {
    let plain = yes_or_no(vec![], vec![(None, &[20.0, 80.0])]);
    let mut record = Record::default();
    record.class_weights = Some(vec![1.0, 16.0]);
    record.settings.insert("bootstrap".into(), "plain".into());
    let tree = Tree::new(plain.schema().clone(), plain.nodes().clone(), record).unwrap();
    assert!(text(&tree).starts_with("y → yes  (100 rows, 20%, by class weight)\n"));
}

#[test]
fn a_branch_lists_only_the_levels_that_reach_it() {
    let field = categorical("c", &["a", "b", "c", "d, e"]);
    let tree =
        chain(vec![field], vec![subset(0, &[1], Side::Right), subset(0, &[0, 1], Side::Right)]);
    assert_eq!(
        branches(&tree),
        ["c = b", "c ∈ {a, c, \"d, e\"} or missing", "c = a", "c ∈ {c, \"d, e\"} or missing"]
    );
}

#[test]
fn missing_values_are_named_in_a_column_that_had_them() {
    let sketches: Vec<Sketch> =
        vec![(subset(0, &[0], Side::Right), &[9.0, 1.0]), (None, &[0.0, 1.0]), (None, &[9.0, 0.0])];
    let tree = yes_or_no(vec![categorical("deck", &["A", "G"])], sketches);
    assert_eq!(branches(&tree), ["deck = A", "deck = G"]);
    assert_eq!(branches(&with_gaps(tree, &[0])), ["deck = A", "deck = G or missing"]);
}

#[test]
fn missing_values_are_named_in_a_column_where_they_ever_leave_the_heavier_branch() {
    let conditions =
        vec![cut(0, 1.0, Missing::Right), cut(0, 2.0, Missing::Left), cut(0, 3.0, Missing::Right)];
    let expected = ["x ≤ 1", "x > 1 or missing", "x ≤ 2 or missing", "x > 2", "x ≤ 3", "x > 3"];
    assert_eq!(branches(&chain(vec![numeric("x")], conditions)), expected);
    assert_eq!(
        branches(&ladder(numeric("x"), [f64::INFINITY])),
        ["x is not missing", "x is missing"]
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let tree = ladder(numeric("a\u{1b}[2J\nb\u{202e}"), [1.0]);
    assert_eq!(branches(&tree)[0], "a[2J b ≤ 1");
}

#[test]
fn the_lines_of_a_long_chain_stay_short() {
    let text = text(&ladder(numeric("x"), (0..100_000).map(f64::from)));
    assert_eq!(text.lines().count(), 200_001);
    assert!(text.lines().all(|line| line.len() < 200));
    assert!(text.ends_with("└─ [depth 100000] x > 99999 or missing → 100000  (1 row)\n"));
}

#[test]
fn a_chain_of_many_levels_does_not_repeat_them_on_every_line() {
    let names: Vec<String> = (0..5_000).map(|level| format!("{level:04}")).collect();
    let field = categorical("c", &names.iter().map(String::as_str).collect::<Vec<_>>());
    let tree = chain(vec![field], (0..4_999).map(|at| subset(0, &[at], Side::Right)).collect());
    assert_eq!(branches(&tree)[..2], ["c = 0000", "c ≠ 0000 or missing"]);
    assert!(text(&tree).lines().all(|line| line.len() < 300));
}
