use std::sync::Mutex;

use dt_core::criterion::{SplitCriterion, Statistic, Sums};
use dt_ensemble::{Bootstrap, Error, ForestLearner, MaxFeatures, Observer, TreeLearner};
use dt_tree::{ClassWeights, Pruning};

use crate::{assert_refused, cart, tables};

struct Tsallis;

impl SplitCriterion for Tsallis {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        1.0 - sums.shares().map(|share| share * share.sqrt()).sum::<f64>()
    }
}

#[test]
fn a_forest_of_any_learner_beats_one_of_its_trees() {
    let classes = (tables::classes(0, 300), tables::classes(1, 1000));
    let numbers = (tables::numbers(0, 300), tables::numbers(1, 1000));
    for (learner, (training, test)) in [
        (cart(25), &classes),
        (cart(25), &numbers),
        (cart(25).extra_trees(true), &classes),
        (cart(25).extra_trees(true), &numbers),
        (ForestLearner::new(TreeLearner::id3()).trees(25), &classes),
        (ForestLearner::new(TreeLearner::c45()).trees(25), &classes),
        (ForestLearner::new(TreeLearner::cart().criterion(Tsallis)).trees(25), &classes),
    ] {
        let forest = learner.fit(training).unwrap();
        let alone = |index| forest.tree(index).unwrap().evaluate(test).unwrap().score() / 25.0;
        let (one, all) = ((0..25).map(alone).sum::<f64>(), forest.evaluate(test).unwrap().score());
        assert!(all > one + 0.03 && all > 0.65, "{all} against {one}: {learner:?}");
    }
}

#[test]
fn one_tree_on_all_rows_and_columns_is_the_single_tree() {
    let data = tables::classes(0, 200);
    let tree = TreeLearner::cart().max_depth(2);
    let learner = ForestLearner::new(tree.clone()).trees(1).bootstrap(Bootstrap::None);
    let (forest, tree) =
        (learner.max_features(MaxFeatures::All).fit(&data).unwrap(), tree.fit(&data).unwrap());
    assert_eq!(forest.predict_proba(&data), tree.predict_proba(&data));
    assert_eq!(forest.importances(), tree.importances());
}

#[test]
fn trees_are_pruned_only_if_a_pruner_is_named() {
    let data = tables::classes(0, 300);
    let leaves = |tree| ForestLearner::new(tree).trees(3).fit(&data).unwrap().leaves();
    let unpruned = leaves(TreeLearner::c45().prune(Pruning::None));
    assert_eq!(leaves(TreeLearner::c45()), unpruned);
    for pruning in [Pruning::error_based(), Pruning::reduced_error(), Pruning::cross_validated()] {
        assert!(leaves(TreeLearner::c45().prune(pruning)) < unpruned);
    }
}

#[test]
fn settings_that_cannot_work_are_refused_by_name() {
    let data = tables::classes(0, 30);
    let weighted = TreeLearner::cart().class_weight(ClassWeights::Balanced);
    for (learner, name) in [
        (cart(0), "trees"),
        (cart(1_000_001), "trees"),
        (cart(4).shard(2..2), "shard"),
        (cart(4).shard(2..5), "shard"),
        (cart(4).sample_fraction(0.0), "sample_fraction"),
        (cart(4).sample_fraction(f64::NAN), "sample_fraction"),
        (cart(4).sample_fraction(f64::INFINITY), "sample_fraction"),
        (cart(4).sample_rows(0), "sample_rows"),
        (cart(4).bootstrap(Bootstrap::None).sample_rows(31), "sample_rows"),
        (ForestLearner::new(weighted).bootstrap(Bootstrap::Balanced), "class weights"),
    ] {
        assert_refused(learner.fit(&data), name);
    }
    assert_refused(cart(4).bootstrap(Bootstrap::Balanced).fit(&tables::numbers(0, 30)), "numeric");
}

/// Keeps the reports, and cancels once one reaches its limit.
struct Watcher(Mutex<Vec<f64>>, f64);

impl Observer for Watcher {
    fn progress(&self, done: f64) {
        self.0.lock().unwrap().push(done);
    }

    fn is_cancelled(&self) -> bool {
        self.0.lock().unwrap().last().is_some_and(|&done| done >= self.1)
    }
}

#[test]
fn an_observer_hears_of_each_tree_and_can_cancel() {
    let data = tables::classes(0, 50);
    let patient = Watcher(Mutex::default(), 2.0);
    cart(4).fit(data.observed(&patient)).unwrap();
    assert_eq!(*patient.0.lock().unwrap(), [0.25, 0.5, 0.75, 1.0]);

    let impatient = Watcher(Mutex::default(), 0.001);
    assert_eq!(cart(1000).fit(data.observed(&impatient)), Err(Error::Cancelled));
    assert!(impatient.0.lock().unwrap().len() < 1000);
}
