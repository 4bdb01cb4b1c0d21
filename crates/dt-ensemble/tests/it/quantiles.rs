use dt_core::internal::Random;
use dt_ensemble::{Bootstrap, Dataset, ForestLearner, TreeLearner};

/// The noise grows with `x`. Some targets repeat, and some `x` are missing.
fn spread(seed: u64, rows: usize) -> Dataset {
    let mut random = Random::new(seed);
    let [x, noise, weights] = [(); 3].map(|()| Vec::from_iter((0..rows).map(|_| random.unit())));
    Dataset::builder()
        .numeric("x", (0..rows).map(|row| (row % 11 > 0).then_some(x[row])))
        .categorical("kind", (0..rows).map(|row| ["a", "b", "c"][row % 3]))
        .numbers("y", (0..rows).map(|row| (200.0 * x[row] * noise[row]).round()))
        .weights(weights)
        .build()
        .unwrap()
}

#[test]
fn quantiles_are_those_of_meinshausens_weights() {
    let quantiles = [0.0, 0.0513, 0.4987, 0.9311, 1.0];
    for (seed, least) in (0..).zip([1, 3, 10, 200]) {
        let (data, new) = (spread(seed, 120), spread(seed + 9, 30));
        // Without a bootstrap, each tree has every row at its own weight.
        let learner = ForestLearner::new(TreeLearner::cart().min_samples_leaf(least));
        let learner = learner.trees(7).extra_trees(true).bootstrap(Bootstrap::None);
        let forest = learner.keep_targets(true).fit(&data).unwrap();
        let (old_ends, new_ends) = (forest.apply(&data).unwrap(), forest.apply(&new).unwrap());
        let (found, targets) =
            (forest.predict_quantiles(&new, &quantiles).unwrap(), data.target().numbers());
        for ((row, at), &value) in found.indexed_iter() {
            let share = |counts: &dyn Fn(f64) -> bool| {
                let of_tree = |tree: usize| {
                    let mates =
                        (0..data.rows()).filter(|&it| old_ends[tree][it] == new_ends[tree][row]);
                    let own = mates.clone().filter(|&it| counts(targets[it]));
                    own.map(|it| data.weight(it)).sum::<f64>()
                        / mates.map(|it| data.weight(it)).sum::<f64>()
                };
                (0..7).map(of_tree).sum::<f64>() / 7.0
            };
            let (below, reached) = (share(&|it| it < value), share(&|it| it <= value));
            assert!(below < reached && below <= quantiles[at] && quantiles[at] <= reached + 1e-9);
        }
    }
}

#[test]
fn intervals_cover_new_rows_and_leave_the_trees_alone() {
    let (data, new) = (spread(1, 1500), spread(2, 1500));
    let learner = ForestLearner::new(TreeLearner::cart().min_samples_leaf(60)).trees(20);
    let (plain, kept) =
        (learner.fit(&data).unwrap(), learner.keep_targets(true).fit(&data).unwrap());
    assert_eq!(plain.trees(), kept.trees());
    let coverage = kept.coverage(&new, &[0.95, 0.05]).unwrap();
    assert!((coverage.covered - coverage.nominal()).abs() < 0.04, "{coverage:?}");
    let refusal = plain.predict_quantiles(&new, &[0.5]).unwrap_err();
    assert!(refusal.to_string().contains("kept its targets"));
}
