use dt_core::Dataset;
use dt_ensemble::{Bootstrap, Forest, ForestLearner, TreeLearner};
use dt_tree::ClassWeights;

use crate::{cart, tables};

/// For each tree, the weight that it gave each class.
fn class_totals(forest: &Forest) -> Vec<Vec<f64>> {
    let of_tree = |index| {
        let mut totals = vec![0.0; forest.schema().class_count()];
        for class in forest.tree(index).unwrap().root().class_totals() {
            totals[class.class as usize] = class.weight;
        }
        totals
    };
    (0..forest.trees().len()).map(of_tree).collect()
}

#[test]
fn rows_are_drawn_in_proportion_to_their_weight() {
    let weights = [1.0, 0.0, 4.0, 0.5, 2.5, 2.0];
    let data = tables::numbered(6).with_weights(weights).unwrap();
    let drawn = &class_totals(&cart(1).sample_rows(100_000).fit(&data).unwrap())[0];
    for (count, weight) in drawn.iter().zip(weights) {
        assert!((count - weight * 10_000.0).abs() <= 400.0 * weight.sqrt(), "{drawn:?}");
    }
}

#[test]
fn equal_weights_and_weightless_rows_change_no_tree() {
    let data = tables::classes(0, 90);
    let kept: Vec<usize> = (0..90).filter(|row| row % 3 > 0).collect();
    let weighted = data.clone().with_weights((0..90).map(|row| 0.3 * f64::from(row % 3 > 0)));
    let [weighted, plain] =
        [weighted, data.select(&kept)].map(|d| cart(4).fit(&d.unwrap()).unwrap());
    assert_eq!(weighted.trees(), plain.trees());
}

#[test]
fn the_sample_has_the_size_that_was_asked_for() {
    let data = tables::numbered(40);
    for (learner, size) in [
        (cart(3), 40.0),
        (cart(3).sample_fraction(0.25), 10.0),
        (cart(3).sample_fraction(1e-9), 1.0),
        (cart(3).sample_rows(55), 55.0),
    ] {
        assert!(
            learner.fit(&data).unwrap().trees().iter().all(|tree| tree.root().weight() == size)
        );
    }
}

#[test]
fn without_a_bootstrap_a_sample_repeats_no_row_and_favours_none() {
    let learner = cart(400).bootstrap(Bootstrap::None).sample_rows(2);
    let totals = class_totals(&learner.fit(&tables::numbered(4)).unwrap());
    assert!(totals.iter().all(|tree| tree.iter().filter(|&&weight| weight == 1.0).count() == 2));
    for row in 0..4 {
        assert!((totals.iter().map(|tree| tree[row]).sum::<f64>() - 200.0).abs() < 40.0);
    }
}

#[test]
fn a_balanced_bootstrap_draws_the_smallest_class_size_from_each() {
    let forest = cart(3).bootstrap(Bootstrap::Balanced).fit(&tables::credit()).unwrap();
    assert_eq!(class_totals(&forest), [[300.0, 300.0]; 3]);
}

#[test]
fn weighting_bad_loans_five_to_one_clearly_raises_their_recall() {
    let (training, test): (Dataset, Dataset) = tables::credit().split(0.3, 0).unwrap();
    let recall = |tree| {
        let forest = ForestLearner::new(tree).trees(40).fit(&training).unwrap();
        forest.evaluate(&test).unwrap().confusion().unwrap().recall(0).unwrap()
    };
    let weights = ClassWeights::given([("bad", 5.0), ("good", 1.0)]);
    let (plain, weighted) =
        (recall(TreeLearner::cart()), recall(TreeLearner::cart().class_weight(weights)));
    assert!(weighted > plain + 0.2, "{weighted} against {plain}");
}
