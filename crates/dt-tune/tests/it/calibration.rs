use dt_core::internal::Random;
use dt_model::{Datum, Metric};
use dt_tree::ClassWeights;
use dt_tune::{BoostLearner, Dataset, ForestLearner, Learner, TreeLearner};

use crate::tables::mixed;

#[test]
fn calibration_lowers_the_loss_of_overconfident_and_weighted_models() {
    let (training, test) = (mixed(1, 600, 0.7, true), mixed(2, 2000, 0.7, true));
    let weights = || ClassWeights::given([(1, 6.0)]);
    let learners: [Learner; 4] = [
        TreeLearner::cart().into(),
        TreeLearner::c45().class_weight(weights()).into(),
        ForestLearner::new(TreeLearner::cart().class_weight(weights())).trees(10).into(),
        BoostLearner::new().rounds(20).class_weight(weights()).into(),
    ];
    for learner in learners {
        let model = learner.fit(&training).unwrap();
        let calibrated = learner.calibrate(model.clone(), &training).unwrap();
        let [before, after] = [&model, &calibrated].map(|it| it.evaluate(&test).unwrap());
        assert!(after.get(Metric::LogLoss) < before.get(Metric::LogLoss), "{learner:?}");
        assert!(after.get(Metric::Brier) < after.baseline(Metric::Brier), "{learner:?}");
        let shares = calibrated.predict_proba(&test).unwrap();
        assert!((shares.column(1).mean().unwrap() - 0.5).abs() < 0.05, "{learner:?}");
    }
}

#[test]
fn a_single_row_gets_the_calibration_and_the_threshold_of_a_batch() {
    let data = mixed(3, 200, 1.0, true);
    let learner = Learner::from(ForestLearner::default());
    let model = learner.calibrate(learner.fit(&data).unwrap(), &data).unwrap();
    let model = model.with_threshold(0, 0.9).unwrap();
    let (shares, classes) = (model.predict_proba(&data).unwrap(), model.predict(&data).unwrap());
    let bound = model.bind(&data).unwrap();
    let levels = model.schema().fields()[2].levels().unwrap().names();
    for row in 0..data.rows() {
        let [a, b, c] = bound.row(row)[..] else { panic!("there are three columns") };
        let named = [("a", a.into()), ("b", b.into()), ("c", Datum::from(&*levels[c as usize]))];
        let alone = model.predict_named(&named).unwrap();
        assert_eq!(alone.probabilities(), shares.row(row).to_vec());
        assert_eq!(classes.codes()[row] == 0, shares[[row, 0]] >= 0.9);
        assert_eq!(alone.label(), Some(&i64::from(classes.codes()[row]).into()));
    }
}

#[test]
fn tiny_tables_and_rare_classes_still_give_probabilities() {
    let mut random = Random::new(0);
    for rows in 2..30 {
        let class = |row: usize| if row < 2 { row } else { (random.unit().powi(3) * 5.0) as usize };
        let classes = Vec::from_iter((0..rows).map(class).map(|it| it as i64));
        let x = (0..rows).map(|row| (row % 4) as f64);
        let data = Dataset::builder().numeric("x", x).classes("y", classes).build().unwrap();
        let learner = Learner::from(TreeLearner::cart());
        let model = learner.calibrate(learner.fit(&data).unwrap(), &data).unwrap();
        for shares in model.predict_proba(&data).unwrap().outer_iter() {
            assert!((shares.sum() - 1.0).abs() < 1e-12 && shares.iter().all(|&it| it > 0.0));
        }
    }
}

#[test]
fn numbers_and_other_rows_are_refused() {
    let learner = Learner::from(TreeLearner::cart());
    let refusal = |fitted: &Dataset, given: &Dataset| {
        learner.calibrate(learner.fit(fitted).unwrap(), given).unwrap_err().to_string()
    };
    let numbers = mixed(1, 30, 1.0, false);
    assert!(refusal(&numbers, &numbers).contains("is for classes"));
    assert!(refusal(&mixed(1, 30, 1.0, true), &mixed(2, 30, 1.0, true)).contains("these rows"));
}
