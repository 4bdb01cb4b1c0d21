//! What a browser makes of the page is tested in the repository's `tests/browser`.

use dt_explain::Report;
use dt_model::{Metric, PruningStep, Record, Score, ScoreSource, Tree};
use serde_json::Value;

use crate::trees::*;

fn data(html: &str) -> Value {
    let json = html.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(json).unwrap()
}

#[test]
fn no_name_ends_the_script_or_becomes_markup() {
    let name = "</script><!--<b>";
    let html = Report::new(&named(name)).title(name).html().unwrap();
    assert_eq!(html.matches("</script>").count(), 2);
    assert!(!html.contains("<!--") && !html.contains("<b>"));
    assert_eq!(data(&html)[0]["nodes"][1]["branch"], format!("{name} = {name}"));
}

#[test]
fn the_record_gives_the_scores_and_the_chosen_point_of_the_pruning_curve() {
    let mut record = Record::default();
    let steps = [(0.0, 5, 0.7), (0.1, 3, 0.8), (0.3, 1, 0.6)];
    record.pruning =
        steps.map(|(alpha, leaves, score)| PruningStep::new(alpha, leaves, score, 0.05)).into();
    record.class_weights = Some(vec![1.0, 2.0]);
    record.alpha = Some(0.2);
    record.scores = vec![Score::new(ScoreSource::CrossValidation, Metric::Accuracy, 0.8, 15)];
    let tree = Tree::new(loan().schema().clone(), loan().nodes().clone(), record).unwrap();
    let html = Report::new(&tree).html().unwrap();
    assert!(
        html.contains("<b>80.0%</b> cross-validated accuracy, on 15 rows, with the class weights (always guessing: 0.6000)")
    );
    assert!(html.contains("α = 0.2: 3 leaves, accuracy 80.0%"));
    assert!(!Report::new(&loan()).html().unwrap().contains("<section id=\"pruning\">"));
}

#[test]
fn a_large_forest_says_which_trees_and_depths_it_leaves_out() {
    let (deep, stump) =
        (ladder(numeric("x"), (0..150).map(f64::from)), ladder(numeric("x"), [0.0]));
    let html = Report::new(&forest_of([vec![deep], vec![stump; 249]].concat())).html().unwrap();
    assert!(html.contains("of 250</label> <small>(this page holds the first 200 trees)"));
    let trees = data(&html);
    assert_eq!(trees.as_array().unwrap().len(), 200);
    assert_eq!(trees[0]["note"], "Cut at depth 49; the whole tree has 151 leaves and depth 150.");
    assert_eq!(trees[1]["note"], Value::Null);
}

#[test]
fn a_long_pruning_table_is_drawn_with_a_point_per_pixel_and_its_own_dot() {
    let mut record = Record::default();
    let step = |at: u64| PruningStep::new(at as f64, 50_000 - at, 0.5, 0.1);
    record.pruning = (0..50_000).map(step).collect();
    record.alpha = Some(7.0);
    let tree = Tree::new(loan().schema().clone(), loan().nodes().clone(), record).unwrap();
    let page = Report::new(&tree).html().unwrap();
    let line = page.split_once("<polyline points=\"").unwrap().1.split_once('"').unwrap().0;
    let across: Vec<_> = line.split_whitespace().filter_map(|it| it.split(',').next()).collect();
    // The plot runs from 72 to 396.
    assert!((200..=325).contains(&across.len()), "{}", across.len());
    assert_eq!([across[0], across[across.len() - 1]], ["396.0", "72.0"]);
    assert!(page.contains("49993 leaves"));
}
