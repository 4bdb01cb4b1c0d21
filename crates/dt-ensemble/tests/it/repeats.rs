//! Repeated rows, counts and the scale of the weights, in trees and forests.

use dt_core::internal::Random;
use dt_ensemble::dt_tree::Pruning;
use dt_ensemble::{Bootstrap, Dataset, ForestLearner, TreeLearner};

/// The class follows the first column with this chance, and is otherwise drawn.
fn noisy(rows: usize, signal: f64) -> Dataset {
    let mut random = Random::new(3);
    let [a, b, c, d] = [(); 4].map(|()| Vec::from_iter((0..rows).map(|_| random.unit())));
    let classes = (0..rows).map(|row| if c[row] < signal { a[row] } else { d[row] } > 0.5);
    Dataset::builder().classes("y", classes).numeric("a", a).numeric("b", b).build().unwrap()
}

#[test]
fn copies_flatter_neither_the_pruning_nor_the_out_of_bag_score() {
    let data = noisy(300, 0.0).select(&Vec::from_iter((0..900).map(|row| row % 300))).unwrap();
    assert!(
        TreeLearner::cart().prune(Pruning::cross_validated()).fit(&data).unwrap().leaves() < 10
    );
    let forest = ForestLearner::default().fit(&data).unwrap();
    assert!(forest.record().scores[0].value < 0.6, "{:?}", forest.record().scores);
}

#[test]
fn there_is_no_out_of_bag_score_without_the_heavy_rows() {
    let data =
        noisy(400, 0.5).with_weights((0..400).map(|row| if row < 8 { 99 } else { 1 })).unwrap();
    assert_eq!(ForestLearner::default().trees(30).fit(&data).unwrap().record().scores, []);
}

#[test]
fn trees_and_forests_learn_the_rates_of_a_table_of_counts() {
    let rate = |row: usize| 0.1 + (row / 2 * 7 % 9) as f64 / 10.0;
    let count =
        |row: usize| (999.0 * if row % 2 == 1 { rate(row) } else { 1.0 - rate(row) }).round();
    let builder = Dataset::builder().numeric("x", (0..40).map(|row| row / 2));
    let data = builder
        .classes("y", (0..40).map(|row| row % 2))
        .weights((0..40).map(count))
        .build()
        .unwrap();
    let tree = TreeLearner::cart().prune(Pruning::cross_validated()).fit(&data).unwrap();
    let forest = ForestLearner::default().fit(&data).unwrap();
    for found in [tree.predict_proba(&data).unwrap(), forest.predict_proba(&data).unwrap()] {
        assert!((0..40).all(|row| (found[[row, 1]] - rate(row)).abs() < 0.03), "{found:.2}");
    }
}

#[test]
fn the_scale_of_the_weights_changes_no_tree() {
    let data = noisy(300, 0.7);
    let scaled = |by: f64| {
        data.clone().with_weights((0..300).map(|row| by * (1.5 + f64::from(row).sin()))).unwrap()
    };
    let learners = [
        TreeLearner::c45(),
        TreeLearner::id3().min_samples_leaf(10),
        TreeLearner::cart().shrink(10.0),
        TreeLearner::cart().prune(Pruning::error_based()),
    ];
    for learner in learners {
        let forest = ForestLearner::new(learner.clone()).trees(3);
        let fit = |by: f64| {
            let tree = learner.fit(&scaled(by)).unwrap();
            assert!(
                (tree.root().weight() / scaled(by).weights_times(None).iter().sum::<f64>() - 1.0)
                    .abs()
                    < 1e-9
            );
            let of_forest = |it| {
                forest.clone().bootstrap(it).fit(&scaled(by)).unwrap().predict_proba(&data).unwrap()
            };
            tree.predict_proba(&data).unwrap()
                + of_forest(Bootstrap::Plain)
                + of_forest(Bootstrap::None)
        };
        for by in [1e-8, 1e6] {
            assert!((fit(by) - fit(1.0)).iter().all(|it| it.abs() < 1e-9), "{learner:?} at {by}");
        }
    }
}
