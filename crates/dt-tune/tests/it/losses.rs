//! A trial's loss, against models that are fitted and scored fold by fold.

use dt_core::Column;
use dt_tune::dt_boost::loss::Quantile;
use dt_tune::dt_model::Metric;
use dt_tune::{BoostLearner, Dataset, ForestLearner, Learner, TreeLearner, Tuner};

use crate::tables::mixed;

fn pooled(learner: &Learner, data: &Dataset, folds: usize, metric: Metric) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for (training, test) in data.folds(folds, 0).unwrap().map(Result::unwrap) {
        let weight: f64 = test.weights().unwrap().iter().sum();
        let scores = learner.fit(&training).unwrap().evaluate(&test).unwrap();
        (sum, total) = (sum + weight * scores.get(metric).unwrap(), total + weight);
    }
    sum / total
}

/// Equal learners drop nothing, so they see every fold.
fn tried(learner: &Learner, data: &Dataset) -> f64 {
    Tuner::among([learner.clone(), learner.clone()]).fit(data).unwrap().trials[1].loss
}

#[test]
fn a_loss_is_that_of_cross_validation_at_random_by_group_and_by_time() {
    let key = Column::numeric("key", (0..150).map(|row| row % 25));
    for (as_classes, metric) in [(true, Metric::Brier), (false, Metric::MeanSquaredError)] {
        let tree = TreeLearner::cart().max_depth(2);
        let member = if as_classes { tree.clone().score(metric) } else { tree.clone() };
        let learners: [(Learner, usize); 3] = [
            (tree.shrink(5.0).into(), 10),
            (ForestLearner::new(member).trees(4).into(), 5),
            (BoostLearner::new().rounds(3).into(), 5),
        ];
        let plain = mixed(0, 150, 1.0, as_classes);
        let keyed =
            [Dataset::with_groups, Dataset::with_times].map(|it| it(plain.clone(), &key).unwrap());
        for data in keyed.iter().chain([&plain]) {
            for (learner, folds) in &learners {
                let (found, expected) =
                    (tried(learner, data), pooled(learner, data, *folds, metric));
                assert!((found - expected).abs() < 1e-9, "{found}, not {expected}: {learner:?}");
            }
        }
    }
}

#[test]
fn a_forest_of_classes_is_judged_by_sharpened_shares() {
    let data = mixed(3, 150, 1.0, true);
    let forest: Learner = ForestLearner::new(TreeLearner::cart().max_depth(2)).trees(4).into();
    let (mut sum, mut total) = (0.0, 0.0);
    for (training, test) in data.folds(5, 0).unwrap().map(Result::unwrap) {
        let shares = forest.fit(&training).unwrap().predict_proba(test.table()).unwrap();
        let classes = test.target().codes().iter().zip(test.weights().unwrap());
        for (row, (&class, weight)) in classes.enumerate() {
            let squares: Vec<f64> = shares.row(row).iter().map(|share| share * share).collect();
            let sharp = squares.iter().map(|square| square / squares.iter().sum::<f64>());
            let misses = sharp.enumerate().map(|(at, it)| it - f64::from(at == class as usize));
            let counted = if squares.len() == 2 { 0.5 } else { 1.0 };
            sum += weight * counted * misses.map(|miss| miss * miss).sum::<f64>();
            total += weight;
        }
    }
    assert!((tried(&forest, &data) - sum / total).abs() < 1e-9);
}

#[test]
fn boosting_for_numbers_is_judged_by_its_own_loss() {
    let data = mixed(1, 150, 1.0, false);
    let median = BoostLearner::new().loss(Quantile::new(0.5).unwrap()).rounds(3).into();
    let expected = pooled(&median, &data, 5, Metric::MeanAbsoluteError) / 2.0;
    assert!((tried(&median, &data) - expected).abs() < 1e-9);
}

#[test]
fn a_third_of_a_forest_tells_the_loss_of_the_whole() {
    let data = mixed(2, 600, 1.0, false);
    let forest = |trees| {
        ForestLearner::new(TreeLearner::cart().min_samples_leaf(1))
            .extra_trees(true)
            .max_features(1)
            .trees(trees)
    };
    // Nothing is open, so the search ends after one fold.
    let [third, whole] =
        [4, 12].map(|trees| Tuner::among([forest(trees)]).fit(&data).unwrap().trials[0].loss);
    let estimated = Tuner::new(forest(12)).fit(&data).unwrap().trials[0].loss;
    assert!((estimated - whole).abs() < (third - whole) / 2.0, "{estimated} {third} {whole}");
}
