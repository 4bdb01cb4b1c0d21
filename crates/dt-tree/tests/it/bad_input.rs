use std::sync::Mutex;

use dt_tree::criterion::{Gini, Poisson, SquaredError};
use dt_tree::{ClassWeights, Error, Observer, Task, TreeLearner};

use crate::samples::{curve, line, mixed};

#[test]
fn a_bad_setting_is_refused_by_name() {
    let (cart, classes, numbers) = (TreeLearner::cart, line("aabb"), curve(&[1.0, -2.0]));
    let cases = [
        (cart().max_leaves(0), &classes, "max_leaves"),
        (cart().min_samples_split(1), &classes, "min_samples_split"),
        (cart().min_samples_leaf(0), &classes, "min_samples_leaf"),
        (cart().min_gain(f64::NAN), &classes, "min_gain"),
        (cart().min_impurity_decrease(-1.0), &classes, "min_impurity_decrease"),
        (cart().min_weight_fraction_leaf(0.6), &classes, "min_weight_fraction_leaf"),
        (cart().max_features(2), &classes, "max_features"),
        (cart().multi_interval(true), &classes, "multi_interval"),
        (cart().criterion(SquaredError), &classes, "squared-error is not for classification"),
        (cart().criterion(Gini), &numbers, "gini is not for regression"),
        (cart().criterion(Poisson), &numbers, "-2"),
        (TreeLearner::id3(), &numbers, "id3 is for classification"),
        (cart().class_weight(ClassWeights::Balanced), &numbers, "class_weight"),
        (cart().class_weight(ClassWeights::given([("z", 2.0)])), &classes, "no class \"z\""),
        (cart().class_weight(ClassWeights::given([("a", -2.0)])), &classes, "class_weight"),
        (cart().class_weight(ClassWeights::given([("a", 0.0), ("b", 0.0)])), &classes, "all zero"),
        (cart(), &curve(&[-1e308, 1e308]), "rescale"),
    ];
    for (learner, data, words) in cases {
        let message = learner.fit(data).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_largest_limits_give_a_lone_leaf() {
    for learner in [TreeLearner::cart(), TreeLearner::id3(), TreeLearner::c45()] {
        let learner = learner.min_samples_leaf(usize::MAX).min_samples_split(usize::MAX);
        assert_eq!(learner.fit(&line("aaaabbbb")).unwrap().leaves(), 1);
    }
}

/// Cancels once it has heard of this much progress.
struct Impatient(f64, Mutex<Vec<f64>>);

impl Observer for Impatient {
    fn progress(&self, done: f64) {
        self.1.lock().unwrap().push(done);
    }

    fn is_cancelled(&self) -> bool {
        self.1.lock().unwrap().last().is_some_and(|&done| done > self.0)
    }
}

#[test]
fn an_observer_follows_the_growth_and_can_cancel_it() {
    let data = mixed(0, 1500, Task::Classification);
    let patient = Impatient(1.0, Mutex::default());
    TreeLearner::cart().fit(data.observed(&patient)).unwrap();
    let heard = patient.1.into_inner().unwrap();
    assert!(heard.len() > 20 && heard.is_sorted() && heard.last() == Some(&1.0));
    let cancelled = TreeLearner::cart().fit(data.observed(&Impatient(0.1, Mutex::default())));
    assert_eq!(cancelled, Err(Error::Cancelled));
}
