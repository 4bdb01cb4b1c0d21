//! What is written stays in bounds, however many levels and branches a tree has.

use dt_core::{Column, Table};
use dt_explain::{Report, TreeView, explain_row};
use dt_model::{Field, Missing, Side};

use crate::trees::*;

fn many_levels(count: u32) -> Field {
    let names: Vec<String> = (0..count).map(|level| format!("z{level:05}")).collect();
    categorical("zip", &names.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_wide_root_shows_its_largest_branches_and_says_so() {
    let mut sketches: Vec<Sketch> =
        vec![(multiway(0, &Vec::from_iter(0..12_000)), &[11_999.0, 5.0])];
    sketches.resize(12_000, (None, &[1.0, 0.0]));
    sketches.push((None, &[0.0, 5.0]));
    let tree = yes_or_no(vec![many_levels(12_000)], sketches);

    let html = Report::new(&tree).html().unwrap();
    assert_eq!(html.matches("\"branch\":").count(), 10_000);
    assert!(
        html.contains("the largest 10000 of the root's 12000 branches") && html.contains("z11999")
    );
    let dot = TreeView::new(&tree).dot();
    assert_eq!(dot.matches(" -> ").count(), 100);
    assert!(dot.contains("the largest 100 of the root's 12000 branches") && dot.contains("z11999"));
    assert_eq!(TreeView::new(&tree).max_depth(1).dot().matches(" -> ").count(), 12_000);
}

#[test]
fn a_long_list_is_written_once_for_all_its_rules_and_shortened_elsewhere() {
    let mut conditions = vec![subset(0, &Vec::from_iter(0..200), Side::Right)];
    conditions.extend((0..50).map(|at| cut(1, at.into(), Missing::Right)));
    let tree = chain(vec![many_levels(400), numeric("x")], conditions);

    let rules = TreeView::new(&tree).rules();
    assert_eq!(rules.matches("IF zip as in [2] AND ").count(), 51);
    assert_eq!(rules.matches("z00399").count(), 1);
    assert!(rules.contains("\n[2] zip ∈ {z00200, z00201, "));

    assert!(TreeView::new(&tree).brief_text().contains("z00005, z00006, … 193 more}"));
    let row = vec![Column::categorical("zip", ["z00150"]), Column::numeric("x", [0.0])];
    let path = explain_row(&tree, &Table::new(row).unwrap(), 0).unwrap();
    assert!(
        path.contains("zip is z00150, which is one of {z00000, ") && path.contains("… 189 more}")
    );
}

#[test]
fn a_chain_that_peels_levels_off_a_long_list_names_only_those() {
    let mut conditions = vec![subset(0, &Vec::from_iter(0..200), Side::Right)];
    for at in 0..20 {
        conditions.extend([cut(1, at.into(), Missing::Right), subset(0, &[200 + at], Side::Right)]);
    }
    let rules = TreeView::new(&chain(vec![many_levels(400), numeric("x")], conditions)).rules();
    assert_eq!(rules.matches("z00399").count(), 1);
    assert!(rules.contains("IF zip as in [3] AND 0 < x ≤ 1 THEN"));
    assert!(rules.contains("\n[3] as in [2], and zip ≠ z00200"), "{rules}");
}

#[test]
fn an_endless_level_or_class_is_cut_where_room_is_short() {
    let long = "w".repeat(100_000);
    let sketches: Vec<Sketch> =
        vec![(multiway(0, &[0, 1]), &[1.0, 1.0]), (None, &[1.0, 0.0]), (None, &[0.0, 1.0])];
    let tree = classifier(vec![categorical("c", &["a", &long])], ("y", &["a", &long]), sketches);
    assert!(TreeView::new(&tree).brief_text().len() < 300);
    assert!(Report::new(&tree).html().unwrap().len() < 30_000);
    assert!(TreeView::new(&tree).text().contains(&long));
}
