use std::sync::Mutex;

use dt_boost::{BoostLearner, Column, Dataset, Error, Observer};
use dt_core::ColumnKind;
use dt_core::internal::{Random, Values};

use crate::cases::{answers, learner, table};

#[test]
fn the_model_is_the_same_on_any_number_of_threads() {
    for (rows, classes) in [(40_000, 0), (40_000, 2), (500, 4)] {
        let data = table(0, rows, classes, classes == 0);
        let fit = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learner(2).sample_fraction(0.9).fit(&data).unwrap())
        };
        assert_eq!(fit(1), fit(3), "{classes} classes");
    }
}

#[test]
fn the_first_rounds_are_a_shorter_fit_and_added_ones_a_longer() {
    for classes in [0, 3] {
        let data = table(3, 200, classes, true);
        let drawing = |rounds| BoostLearner::new().rounds(rounds).sample_fraction(0.7);
        let (short, long) = (drawing(4).fit(&data).unwrap(), drawing(10).fit(&data).unwrap());
        assert_eq!(long.first_rounds(4).unwrap(), short);
        assert_eq!(drawing(6).add_rounds(&short, &data).unwrap(), long);
    }
}

#[test]
fn the_curve_is_the_loss_on_the_validation_rows_and_its_lowest_point_is_kept() {
    let (data, held) = (table(4, 120, 0, true), table(5, 80, 0, true));
    let model = BoostLearner::new().learning_rate(0.3).validation(held.clone()).fit(&data).unwrap();
    let curve = &model.record().curve;
    assert!(
        curve.len() > model.rounds() && curve.iter().all(|&loss| loss >= curve[model.rounds() - 1])
    );
    for rounds in [1, model.rounds()] {
        let found = answers(&model.first_rounds(rounds).unwrap(), &held);
        let errors = (0..80)
            .map(|row| held.weight(row) * (found[row] - held.target().value(row)).powi(2) / 2.0);
        let expected = errors.sum::<f64>() / held.weights_times(None).iter().sum::<f64>();
        assert!((curve[rounds - 1] - expected).abs() < 1e-12);
    }
}

#[test]
fn folds_choose_the_rounds_and_then_all_rows_are_fitted() {
    let data = table(6, 150, 2, false);
    let model = BoostLearner::new().learning_rate(0.3).recipes(1).fit(&data).unwrap();
    assert_eq!(model.record().settings["held_back"], "folds");
    assert_eq!(
        model.trees(),
        BoostLearner::new().learning_rate(0.3).rounds(model.rounds()).fit(&data).unwrap().trees()
    );
    assert!(model.evaluate(&table(7, 500, 2, false)).unwrap().score() > 0.8);
}

#[test]
fn a_whole_weight_counts_as_that_many_rows() {
    let data = table(8, 90, 3, false);
    let repeated =
        data.select(&Vec::from_iter((0..90).flat_map(|row| vec![row; row % 3]))).unwrap();
    let numeric = |data: &Dataset| learner(3).min_samples_leaf(1).max_leaves(3).fit(data).unwrap();
    let [a, b] = [
        numeric(&data.clone().with_weights((0..90).map(|row| row % 3)).unwrap()),
        numeric(&repeated),
    ];
    assert!(
        answers(&a, &repeated)
            .iter()
            .zip(answers(&b, &repeated))
            .all(|(a, b)| (a - b).abs() < 1e-9)
    );
}

#[test]
fn no_leaf_has_too_few_rows() {
    let model = learner(3).min_samples_leaf(150).fit(&table(9, 6000, 2, false)).unwrap();
    let sizes = || model.trees().iter().flat_map(|tree| tree.iter()).map(|node| node.weight());
    assert!(sizes().all(|rows| rows >= 150.0) && sizes().any(|rows| rows < 170.0));
}

#[test]
fn a_column_of_many_levels_of_noise_is_hardly_used() {
    let (data, mut random) = (table(10, 3000, 0, false), Random::new(0));
    let noise = Column::categorical("id", (0..3000).map(|_| format!("n{}", random.below(400))));
    let columns = [data.table().columns(), &[noise]].concat();
    let data =
        Dataset::new(dt_boost::Table::new(columns).unwrap(), "y", data.target().clone()).unwrap();
    let share = |charge| learner(10).level_charge(charge).fit(&data).unwrap().importances()[3];
    assert!(share(1.25) < 0.001 && share(0.0) > 0.01, "{} and {}", share(1.25), share(0.0));
}

#[test]
fn progress_rises_to_the_end_and_an_observer_can_cancel() {
    struct Watch(Mutex<Vec<f64>>, usize);
    impl Observer for Watch {
        fn progress(&self, done: f64) {
            self.0.lock().unwrap().push(done);
        }
        fn is_cancelled(&self) -> bool {
            self.0.lock().unwrap().len() >= self.1
        }
    }
    let (data, learner) = (table(11, 60, 2, false), BoostLearner::new().learning_rate(0.3));
    let (patient, hasty) = (Watch(Mutex::default(), usize::MAX), Watch(Mutex::default(), 3));
    learner.fit(data.observed(&patient)).unwrap();
    let seen = patient.0.into_inner().unwrap();
    assert!(seen.is_sorted() && seen.last() == Some(&1.0));
    assert_eq!(learner.fit(data.observed(&hasty)), Err(Error::Cancelled));
}

#[test]
fn a_table_too_wide_to_keep_histograms_gets_the_same_trees() {
    let data = table(12, 200, 2, true);
    let constant = (0..1100).map(|name| Column::numeric(format!("x{name}"), [1; 200]));
    let wide =
        dt_boost::Table::new(data.table().columns().iter().cloned().chain(constant).collect())
            .unwrap();
    let wide = Dataset::new(wide, "y", data.target().clone())
        .unwrap()
        .with_weights(data.weights_times(None))
        .unwrap();
    for learner in [learner(1), learner(1).thresholds(3)] {
        assert_eq!(learner.fit(&wide).unwrap().trees(), learner.fit(&data).unwrap().trees());
    }
}

#[test]
fn a_sparse_table_gets_the_trees_of_the_dense_one() {
    // Some columns are too empty to split, and one has more values than there are bins.
    let (rows, mut random) = (6000, Random::new(13));
    let mut cell = |column: usize| match random.below(9 + column * column / 8) {
        0 if random.below(9) == 0 => f64::NAN,
        0 => random.unit() - 0.3,
        _ => 0.0,
    };
    let dense = Vec::from_iter((0..120).map(|at| Vec::from_iter((0..rows).map(|_| cell(at)))));
    let targets = (0..rows).map(|row| dense.iter().filter(|it| it[row] > 0.2).count() as f64);
    let targets = dt_boost::Target::from_numbers(targets);
    let fit = |learner: &BoostLearner, is_sparse: bool| {
        let column = |(at, all): (usize, &Vec<f64>)| {
            let stored = (0..).zip(all.iter().copied()).filter(|it| it.1 != 0.0).collect();
            let values =
                if is_sparse { Values::from_entries(rows, stored) } else { all.clone().into() };
            assert!(at == 0 || values.sparse().is_some() == is_sparse);
            Column::new(format!("x{at}"), ColumnKind::Numeric, values)
        };
        let table = dt_boost::Table::new(dense.iter().enumerate().map(column).collect()).unwrap();
        let data = Dataset::new(table, "y", targets.clone()).unwrap();
        learner.fit(&data.with_weights((0..rows).map(|row| row % 3)).unwrap()).unwrap()
    };
    for learner in
        [learner(3), learner(3).thresholds(2).sample_fraction(0.5), learner(2).increasing(["x1"])]
    {
        assert_eq!(fit(&learner, true).trees(), fit(&learner, false).trees());
    }
}
