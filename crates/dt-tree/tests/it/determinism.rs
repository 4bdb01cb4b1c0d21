use dt_io::ModelFormat;
use dt_tree::{Task, TreeLearner};

use crate::samples::mixed;

#[test]
fn one_and_four_threads_give_the_same_bytes() {
    let cases = [
        (TreeLearner::cart(), Task::Classification, 0),
        (TreeLearner::cart().min_samples_leaf(5), Task::Regression, 0),
        (TreeLearner::cart().max_features(8).seed(3), Task::Classification, 1),
        (TreeLearner::cart().max_leaves(40), Task::Classification, 1),
        (TreeLearner::c45().min_samples_leaf(20), Task::Classification, 0),
    ];
    for (learner, task, seed) in cases {
        let data = mixed(seed, 4500, task);
        let [one, four] = [1, 4].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            dt_io::to_bytes(&pool.install(|| learner.fit(&data)).unwrap(), ModelFormat::Binary)
                .unwrap()
        });
        assert!(one == four, "{learner:?}");
    }
}

#[test]
fn the_seed_decides_the_draws() {
    let data = mixed(0, 100, Task::Classification);
    for learner in
        [TreeLearner::cart().max_features(2), TreeLearner::cart().random_thresholds(true)]
    {
        let grown = |seed| learner.clone().seed(seed).fit(&data).unwrap().nodes().clone();
        assert_eq!(grown(1), grown(1));
        assert_ne!(grown(1), grown(2));
    }
}
