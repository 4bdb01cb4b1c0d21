use dt_ensemble::{ForestLearner, TreeLearner};
use dt_io::ModelFormat;
use dt_tree::Pruning;

use crate::{cart, tables};

#[test]
fn a_forest_has_the_same_bytes_on_any_number_of_threads() {
    let (classes, numbers) = (tables::classes(0, 400), tables::numbers(0, 400));
    let pruned = TreeLearner::cart().prune(Pruning::cross_validated());
    for (learner, data) in [
        (cart(8).oob_importance(true), &classes),
        (cart(8).oob_importance(true), &numbers),
        (cart(8).extra_trees(true), &numbers),
        (ForestLearner::new(TreeLearner::c45()).trees(8), &classes),
        (ForestLearner::new(pruned).trees(2), &classes),
    ] {
        let bytes = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let forest = pool.install(|| learner.fit(data)).unwrap();
            dt_io::to_bytes(&forest, ModelFormat::Json).unwrap()
        });
        assert!(bytes[0] == bytes[1] && bytes[0] == bytes[2], "{learner:?}");
    }
}

#[test]
fn neighbouring_seeds_share_no_tree() {
    let data = tables::numbers(0, 60);
    let forests = [0, 1, 2, 3].map(|seed| cart(12).seed(seed).fit(&data).unwrap());
    let trees: Vec<_> = forests.iter().flat_map(|forest| forest.trees()).collect();
    for (at, tree) in trees.iter().enumerate() {
        assert!(!trees[..at].contains(tree));
    }
}

#[test]
fn more_trees_leave_the_first_ones_as_they_were() {
    let data = tables::classes(0, 100);
    assert_eq!(cart(3).fit(&data).unwrap().trees(), &cart(7).fit(&data).unwrap().trees()[..3]);
}
