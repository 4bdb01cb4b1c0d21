use dt_tree::dt_model::Node;
use dt_tree::{Alpha, Cost, Metric, Pruning, Task, TreeLearner};

use crate::samples::{curve, line, mixed};

#[track_caller]
fn assert_close(found: impl IntoIterator<Item = f64>, expected: &[f64]) {
    let found = Vec::from_iter(found);
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{found:?}");
}

#[test]
fn each_step_is_scaled_by_the_weight_of_the_node_above_it() {
    // From 7 at the root of 4 rows to 2 or 12, by a half; and from a node of 2 rows by a third.
    let data = curve(&[0.5, 3.5, 12.0, 12.0]);
    let tree = TreeLearner::cart().shrink(4.0).fit(&data).unwrap();
    assert_close(tree.predict(&data).unwrap().numbers().to_vec(), &[4.0, 5.0, 9.5, 9.5]);

    let data = line("aaab");
    let tree = TreeLearner::cart().shrink(4.0).fit(&data).unwrap();
    assert_close(
        tree.predict_proba(&data).unwrap().column(1).to_vec(),
        &[0.125, 0.125, 0.125, 0.625],
    );
}

#[test]
fn every_learner_keeps_its_splits_and_follows_the_formula() {
    let data = mixed(1, 300, Task::Classification);
    let share = |node: Node<'_>| {
        let total = node.class_totals().iter().find(|total| total.class == 2);
        total.map_or(0.0, |total| total.weight / node.weight())
    };
    let mean_weight = data.weights().unwrap().iter().sum::<f64>() / 300.0;
    let by_errors = Pruning::CostComplexity { alpha: Alpha::Fixed(0.004), cost: Cost::Error };
    for learner in [TreeLearner::cart().prune(by_errors), TreeLearner::id3(), TreeLearner::c45()] {
        let (plain, shrunk) =
            (learner.fit(&data).unwrap(), learner.shrink(7.0).fit(&data).unwrap());
        assert!(plain.depth() > 2);
        let mut expected = vec![share(plain.root()); plain.nodes().count()];
        for (node, twin) in plain.nodes().iter().zip(shrunk.nodes().iter()) {
            assert_eq!((node.condition(), node.weight()), (twin.condition(), twin.weight()));
            for child in node.children() {
                let step = (share(child) - share(node)) / (1.0 + 7.0 * mean_weight / node.weight());
                expected[child.id().index()] = expected[node.id().index()] + step;
            }
        }
        assert_close(shrunk.nodes().iter().map(share), &expected);
    }
}

#[test]
fn alpha_is_chosen_for_the_shrunk_tree() {
    let data = mixed(0, 200, Task::Regression).with_weights((0..200).map(|it| 1 + it % 3)).unwrap();
    let learner = TreeLearner::cart().shrink(20.0).max_depth(1);
    let error = |(training, test)| {
        let scores = learner.fit(&training).unwrap().evaluate(&test).unwrap();
        scores.get(Metric::MeanSquaredError).unwrap() / 10.0
    };
    let expected = data.folds(10, 0).unwrap().map(Result::unwrap).map(error).sum();
    let tree = learner.prune(Pruning::cross_validated()).fit(&data).unwrap();
    assert_close([tree.record().pruning[0].score], &[expected]);
}

#[test]
fn a_direction_still_holds() {
    let data = curve(&Vec::from_iter((0..200).map(|x| f64::from(x / 3 + x * 37 % 41))));
    let tree = TreeLearner::cart().increasing(["x"]).shrink(30.0).fit(&data).unwrap();
    assert!(tree.leaves() > 10);
    assert!(tree.predict(&data).unwrap().numbers().is_sorted_by(|a, b| *a <= b + 1e-12));
}
