use dt_explain::TreeView;

use crate::trees::*;

#[test]
fn each_leaf_is_a_rule_with_its_tests_merged_and_its_gaps_named() {
    let rules = TreeView::new(&with_gaps(applicants(), &[0, 1])).rules();
    let (rules, notes) = rules.split_once("\n\n").unwrap();
    let expected = "\
IF age ≤ 30 AND job = clerk THEN y = no  (4 rows, 100%)
IF age ≤ 30 AND job = cook THEN y = yes  (1 row, 100%)
IF (30 < age ≤ 45 or missing) AND job = cook THEN y = no  (2 rows, 50%)
IF (30 < age ≤ 45 or missing) AND (job ∈ {clerk, nurse} or missing) THEN y = yes  (8 rows, 100%)
IF age > 45 AND debt ≤ 1 THEN y = no  (1 row, 100%)
IF age > 45 AND 1 < debt ≤ 2 THEN y = no  (3 rows, 100%)
IF age > 45 AND debt > 2 THEN y = no  (1 row, 100%)";
    assert_eq!(rules, expected);
    assert!(notes.contains("is divided among") && notes.contains("no rule allows for"));
}

#[test]
fn notes_appear_only_where_they_apply() {
    assert!(!TreeView::new(&loan()).rules().contains("no rule allows for"));
    let expected = "IF x ≤ 0 THEN y = 0  (1 row)\nIF (x > 0 or missing) THEN y = 1  (1 row)\n";
    assert_eq!(TreeView::new(&ladder(numeric("x"), [0.0])).rules(), expected);
}

#[test]
fn a_column_that_had_no_gaps_gets_one_note_and_no_marks() {
    let rules = TreeView::new(&with_gaps(applicants(), &[1])).rules();
    assert!(rules.contains("IF 30 < age ≤ 45 AND (job ∈ {clerk, nurse} or missing) THEN"));
    assert_eq!(rules.matches("more training weight").count(), 1);
    let marked = TreeView::new(&with_gaps(applicants(), &[0, 1])).rules();
    assert!(!marked.contains("more training weight"));
}

#[test]
fn a_lone_leaf_always_applies() {
    let leaf = yes_or_no(vec![], vec![(None, &[1.0, 3.0])]);
    assert_eq!(TreeView::new(&leaf).rules(), "ALWAYS y = yes  (4 rows, 75%)\n");
}

#[test]
fn a_cut_makes_one_rule_of_a_subtree() {
    let rules = TreeView::new(&applicants()).max_depth(1).rules();
    assert!(rules.starts_with("IF age ≤ 30 THEN y = no  (5 rows, 80%)  … 2 leaves\n"));
    assert!(rules.ends_with("Cut at depth 1; the whole tree has 7 leaves and depth 3.\n"));
}

#[test]
fn the_rules_of_a_long_chain_stay_short() {
    let rules = TreeView::new(&ladder(numeric("x"), (0..30_000).map(f64::from))).rules();
    assert_eq!(rules.lines().nth(29_999), Some("IF 29998 < x ≤ 29999 THEN y = 29999  (1 row)"));
}

#[test]
fn a_followed_class_sorts_the_rules_by_its_share_and_gives_their_lift() {
    let tree = applicants();
    let view = TreeView::new(&tree).max_depth(1).class("yes").unwrap().title("Who pays");
    let expected = "\
Who pays

IF age > 30 THEN y = yes 60%  (15 rows, lift 1.2)  … 5 leaves
IF age ≤ 30 THEN y = yes 20%  (5 rows, lift 0.4)  … 2 leaves
";
    assert!(view.rules().starts_with(expected), "{}", view.rules());
    for shown in [view.text(), view.svg(), view.dot()] {
        assert!(
            shown.contains("yes 20%") && shown.contains("Who pays") && !shown.contains("no 80%")
        );
    }
    assert!(view.class("maybe").is_err());
    assert!(TreeView::new(&ladder(numeric("x"), [0.0])).class("yes").is_err());
}

#[test]
fn weights_are_not_called_rows() {
    let tree = with_record(applicants(), |record| record.weighted = true);
    assert!(
        views(&tree)
            .iter()
            .all(|shown| shown.contains("weight 4, 100%") && !shown.contains("4 rows"))
    );
}
