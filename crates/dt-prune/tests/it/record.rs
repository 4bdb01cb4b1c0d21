use dt_model::{Metric, PruningStep, Score, ScoreSource, Tree};
use dt_prune::{Cost, cost_complexity, error_based};

use crate::plain::case;

fn scored_tree() -> Tree {
    let (data, shape) = case(0, 200, 5, true);
    let tree = shape.fill(&data);
    let mut record = tree.record().clone();
    record.scores.push(Score::new(ScoreSource::Test, Metric::Accuracy, 0.9, 50));
    record.pruning.push(PruningStep::new(0.0, tree.leaves() as u64, 0.9, 0.01));
    Tree::new(tree.schema().clone(), tree.nodes().clone(), record).unwrap()
}

#[test]
fn scores_go_with_the_tree_that_earned_them() {
    let tree = scored_tree();
    let smaller = cost_complexity(&tree, 0.01, Cost::Impurity).unwrap();
    assert!(smaller.record().scores.is_empty() && smaller.record().pruning.is_empty());
    assert_eq!(smaller.record().alpha, Some(0.01));
    let same = cost_complexity(&tree, 0.0, Cost::Impurity).unwrap();
    assert_eq!(same.record().scores, tree.record().scores);
}

#[test]
fn the_record_lists_each_pruner_that_changed_the_tree() {
    let once = error_based(&scored_tree(), 0.25).unwrap();
    assert_eq!(error_based(&once, 0.25).unwrap(), once);
    let twice = cost_complexity(&once, 1.0, Cost::Error).unwrap();
    assert_eq!(twice.record().settings["prune"], "error-based, then cost-complexity");
    assert_eq!(twice.record().settings["cost"], "error");
}
