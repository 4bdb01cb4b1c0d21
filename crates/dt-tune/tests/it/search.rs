use std::collections::BTreeSet;
use std::sync::Mutex;

use dt_tune::dt_tree::criterion::Gini;
use dt_tune::{BoostLearner, Error, ForestLearner, Learner, Observer, TreeLearner, Tuner};

use crate::tables::mixed;

fn each_kind() -> [Learner; 3] {
    let boost = BoostLearner::new().learning_rate(0.5);
    [TreeLearner::cart().into(), ForestLearner::default().trees(9).into(), boost.into()]
}

#[test]
fn only_open_settings_are_searched() {
    let data = mixed(0, 40, 1.0, true);
    let searched = |learner: Learner| {
        let trials = Tuner::new(learner).fit(&data).unwrap().trials;
        assert!(trials[0].settings.is_empty());
        Vec::from_iter(BTreeSet::from_iter(
            trials.into_iter().flat_map(|it| it.settings.into_keys()),
        ))
    };
    assert_eq!(searched(TreeLearner::cart().into()), ["criterion", "min_samples_leaf", "shrink"]);
    assert_eq!(
        searched(TreeLearner::cart().criterion(Gini).shrink(0.0).into()),
        ["min_samples_leaf"]
    );
    let forest = ForestLearner::default().trees(3).max_features(1).oob_importance(true);
    assert_eq!(searched(forest.into()), ["min_samples_leaf"]);
    assert_eq!(
        searched(BoostLearner::new().rounds(2).max_leaves(31).into()),
        ["random_thresholds"]
    );
}

#[test]
fn a_hopeless_learner_is_dropped_after_the_first_stage() {
    let learners = [0, 4, 4].map(|depth| TreeLearner::cart().max_depth(depth));
    let tuned = Tuner::among(learners).fit(&mixed(0, 600, 2.0, false)).unwrap();
    let seen = Vec::from_iter(tuned.trials.iter().map(|trial| (trial.folds, trial.rows)));
    assert_eq!((seen, tuned.winner), (vec![(2, 120), (10, 600), (10, 600)], 1));
    assert_eq!(tuned.model.depth(), 4);
}

#[test]
fn the_defaults_yield_only_to_a_lead_of_a_standard_error() {
    let (mut lucky, mut displaced) = (0, 0);
    for seed in 0..12 {
        let tuned = Tuner::new(TreeLearner::cart()).fit(&mixed(seed, 120, 0.5, true)).unwrap();
        let (first, most) = (&tuned.trials[0], tuned.trials[tuned.winner].folds);
        if tuned.winner > 0 {
            assert!(first.behind > first.standard_error || first.folds < most);
            displaced += 1;
        } else if tuned.trials.iter().any(|it| it.folds == most && it.behind < 0.0) {
            lucky += 1;
        }
    }
    assert!(lucky > 0 && displaced > 0, "{lucky} {displaced}");
}

#[test]
fn the_result_is_the_winners_own_fit_on_any_number_of_threads() {
    let data = mixed(3, 150, 1.0, false);
    for learner in each_kind() {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Tuner::new(learner.clone()).fit(&data).unwrap())
        });
        assert_eq!((&one.trials, &one.model), (&three.trials, &three.model));
        assert_eq!(one.learner.fit(&data).unwrap(), one.model);
    }
}

/// Cancels once the progress has reached its limit.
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
fn an_observer_follows_the_search_and_can_cancel_it() {
    let data = mixed(4, 120, 1.0, true);
    for tuner in each_kind().map(Tuner::new) {
        let watcher = Watcher(Mutex::default(), 2.0);
        tuner.fit(data.observed(&watcher)).unwrap();
        let seen = watcher.0.into_inner().unwrap();
        assert!(seen.is_sorted() && seen[0] < 0.1 && seen[seen.len() - 1] > 0.999, "{seen:?}");
        let cancelled = tuner.fit(data.observed(&Watcher(Mutex::default(), 0.01)));
        assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
    }
}

#[test]
fn two_rows_are_enough_and_nothing_less() {
    for tuner in each_kind().map(Tuner::new) {
        assert_eq!(tuner.fit(&mixed(0, 2, 1.0, false)).unwrap().model.record().rows, 2);
        let error = tuner.fit(&mixed(0, 1, 1.0, false)).unwrap_err();
        assert_eq!(error.to_string(), "tuning needs at least 2 rows, not 1");
    }
    let error = Tuner::among(Vec::<Learner>::new()).fit(&mixed(0, 9, 1.0, true)).unwrap_err();
    assert_eq!(error.to_string(), "there is no learner to try");
}

#[test]
fn boosting_is_tuned_by_a_wider_race_whose_blend_wins() {
    let data = mixed(1, 200, 1.0, true);
    let tuned = Tuner::new(BoostLearner::new().learning_rate(0.5)).fit(&data).unwrap();
    let (blend, recipes) = tuned.trials.split_last().unwrap();
    assert_eq!((tuned.winner, recipes.len(), &blend.settings["recipes"][..]), (16, 16, "16"));
    // One with crosses may be ahead, by too little to be worth them.
    let mut uncrossed = recipes.iter().filter(|it| it.settings.contains_key("crosses"));
    assert!(
        uncrossed.clone().count() == 9 && uncrossed.all(|it| it.behind >= 0.0 && it.rows == 200)
    );
    assert!(recipes.iter().all(|it| !it.settings.contains_key("learning_rate")));
    assert_eq!(tuned.learner.fit(&data).unwrap(), tuned.model);
}
