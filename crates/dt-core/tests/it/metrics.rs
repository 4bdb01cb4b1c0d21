use dt_core::internal::OwnLoss;
use dt_core::metrics::{Evaluation, Evaluator, Metric};
use dt_core::{Classes, Label, Target};

use crate::{assert_near, assert_refused};

fn two_classes() -> Evaluator {
    Evaluator::classification(Classes::new(["bad", "good"]).unwrap())
}

/// Each row is its label, its probability of "good" and its weight.
fn add(evaluator: &mut Evaluator, rows: &[(&str, f64, f64)]) {
    let truth = Target::from_labels(rows.iter().map(|row| row.0)).unwrap();
    let answers: Vec<f64> = rows.iter().flat_map(|row| [1.0 - row.1, row.1]).collect();
    let weights: Vec<f64> = rows.iter().map(|row| row.2).collect();
    evaluator.add(&truth, &answers, Some(&weights)).unwrap();
}

fn classes(rows: &[(&str, f64, f64)]) -> Evaluation {
    let mut evaluator = two_classes().with_class_weights(&[5.0, 1.0]).unwrap();
    add(&mut evaluator, rows);
    evaluator.finish().unwrap()
}

fn numbers(truth: &[f64], predicted: &[f64], weights: Option<&[f64]>) -> Evaluation {
    let mut evaluator = Evaluator::regression();
    evaluator.add(&Target::from_numbers(truth.iter().copied()), predicted, weights).unwrap();
    evaluator.finish().unwrap()
}

#[track_caller]
fn assert_scored(evaluation: &Evaluation, metric: Metric, value: f64, baseline: f64) {
    assert_near(evaluation.get(metric).unwrap(), value, 1e-12);
    assert_near(evaluation.baseline(metric).unwrap(), baseline, 1e-12);
}

const LOANS: [(&str, f64, f64); 4] =
    [("bad", 0.25, 1.0), ("bad", 0.75, 2.0), ("good", 0.75, 4.0), ("good", 0.5, 1.0)];

#[test]
fn class_metrics_count_each_row_by_its_weight() {
    // The last row is a tie, which goes to "bad".
    let found = classes(&LOANS);
    assert_scored(&found, Metric::Accuracy, 5.0 / 8.0, 5.0 / 8.0);
    assert_scored(&found, Metric::BalancedAccuracy, (1.0 / 3.0 + 0.8) / 2.0, 0.5);
    let loss = -(5.0 * 0.75f64.ln() + 2.0 * 0.25f64.ln() + 0.5f64.ln()) / 8.0;
    assert_scored(&found, Metric::LogLoss, loss, -0.375 * 0.375f64.ln() - 0.625 * 0.625f64.ln());
    // Of 15 pairs, 5 are in order and 8 are tied.
    assert_scored(&found, Metric::Auc, 9.0 / 15.0, 0.5);
    // The cut-off at 0.75 takes 4 of the 5 good and 2 of the 3 bad; the next takes the last good.
    assert_scored(&found, Metric::AveragePrecision, 0.8 * 4.0 / 6.0 + 0.2 * 5.0 / 7.0, 5.0 / 8.0);
    assert_scored(&found, Metric::KolmogorovSmirnov, 1.0 - 2.0 / 3.0, 0.0);
    // The cheapest guess is "bad", although "good" is commoner.
    assert_scored(&found, Metric::CostPerRow, 11.0 / 8.0, 5.0 / 8.0);

    let confusion = found.confusion().unwrap();
    let cells: Vec<_> = confusion.cells().collect();
    assert_eq!(cells, [(0, 0, 1.0), (0, 1, 2.0), (1, 0, 1.0), (1, 1, 4.0)]);
    assert_eq!((confusion.precision(0), confusion.recall(1)), (Some(0.5), Some(0.8)));
}

#[test]
fn any_class_can_be_ranked_against_the_rest() {
    let three = || Evaluator::classification(Classes::new(["a", "b", "c"]).unwrap());
    let scored = |mut evaluator: Evaluator| {
        let truth = Target::from_labels(["b", "a", "c", "a"]).unwrap();
        let answers = [0.8, 0.6, 0.4, 0.2].map(|first| [first, 1.0 - first, 0.0]);
        evaluator.add(&truth, answers.as_flattened(), None).unwrap();
        evaluator.finish().unwrap()
    };
    let found = scored(three().with_positive_class(0).unwrap());
    assert_eq!(found.positive_class(), Some(0));
    assert_scored(&found, Metric::Auc, 0.25, 0.5);
    assert_scored(&found, Metric::AveragePrecision, 0.5, 0.5);
    // The order is worse than chance, and a distance has no sign.
    assert_scored(&found, Metric::KolmogorovSmirnov, 0.5, 0.0);

    let unchosen = scored(three());
    assert_eq!((unchosen.positive_class(), unchosen.get(Metric::AveragePrecision)), (None, None));
}

#[test]
fn a_positive_class_must_exist_and_come_before_the_rows() {
    assert_refused(two_classes().with_positive_class(2), "beyond the last");
    assert_refused(Evaluator::regression().with_positive_class(0), "target of numbers");
    let mut evaluator = two_classes();
    add(&mut evaluator, &LOANS);
    assert_refused(evaluator.with_positive_class(0), "before rows");
}

#[test]
fn batches_score_as_one() {
    let mut evaluator = two_classes().with_class_weights(&[5.0, 1.0]).unwrap();
    LOANS.chunks(1).for_each(|row| add(&mut evaluator, row));
    assert_eq!(evaluator.finish().unwrap(), classes(&LOANS));
}

#[test]
fn a_label_the_model_never_saw_is_a_mistake() {
    let found = classes(&[("good", 1.0, 1.0), ("fraud", 1.0, 1.0), ("bad", 0.0, 0.0)]);
    assert_eq!((found.rows(), found.accuracy(), found.get(Metric::Auc)), (2, Some(0.5), None));
    assert_near(found.get(Metric::LogLoss).unwrap(), 26.0 * std::f64::consts::LN_2, 1e-12);
    let confusion = found.confusion().unwrap();
    assert_eq!(confusion.labels()[2], Label::from("fraud"));
    assert_eq!((confusion.recall(2), confusion.precision(2)), (Some(0.0), None));
}

#[test]
fn number_metrics_count_each_row_by_its_weight() {
    // The mean is 3, the median 1 and the variance 9.6.
    let found = numbers(&[1.0, 9.0, 3.0], &[2.0, 6.0, 3.0], Some(&[3.0, 1.0, 1.0]));
    assert_scored(&found, Metric::R2, 1.0 - 2.4 / 9.6, 0.0);
    assert_scored(&found, Metric::RootMeanSquaredError, 2.4f64.sqrt(), 9.6f64.sqrt());
    assert_scored(&found, Metric::MeanAbsoluteError, 1.2, 2.0);
    assert_eq!((found.accuracy(), found.confusion()), (None, None));
}

#[test]
fn r2_does_not_depend_on_the_unit() {
    for unit in [1e-200, 1.0, 1e200] {
        assert_near(numbers(&[0.0, 4.0 * unit], &[unit, 3.0 * unit], None).score(), 0.75, 1e-12);
    }
}

#[test]
fn r2_of_a_constant_target_is_one_or_zero() {
    assert_eq!(numbers(&[0.1; 3], &[0.1; 3], None).r2(), Some(1.0));
    assert_eq!(numbers(&[0.1; 3], &[0.2; 3], None).r2(), Some(0.0));
}

#[test]
fn predictions_that_do_not_fit_the_truth_are_refused() {
    let truth = Target::from_labels(["bad"]).unwrap();
    assert_refused(two_classes().add(&truth, &[1.0], None), "1 values, but 2");
    assert_refused(two_classes().add(&truth, &[1.0, 0.0], Some(&[-1.0])), "is -1");
    assert_refused(Evaluator::regression().add(&truth, &[1.0], None), "not for regression");
    assert_refused(two_classes().with_class_weights(&[1.0]), "class weights");
    assert_refused(two_classes().finish(), "no rows");
}

#[test]
fn the_brier_score_counts_one_of_two_classes_and_all_of_more() {
    let brier = |classes: &[&str], answers: &[f64]| {
        let mut evaluator = Evaluator::classification(Classes::new(classes.to_vec()).unwrap());
        evaluator.add(&Target::from_labels(["a", "b"]).unwrap(), answers, None).unwrap();
        let found = evaluator.finish().unwrap();
        (found.get(Metric::Brier).unwrap(), found.baseline(Metric::Brier).unwrap())
    };
    assert_eq!(brier(&["a", "b"], &[0.75, 0.25, 0.5, 0.5]), ((0.0625 + 0.25) / 2.0, 0.25));
    assert_eq!(
        brier(&["a", "b", "c"], &[0.5, 0.25, 0.25, 0.0, 0.0, 1.0]),
        ((0.375 + 2.0) / 2.0, 0.5)
    );
}

#[test]
fn hubers_baseline_is_neither_the_mean_nor_the_median() {
    let mut evaluator = Evaluator::regression_by(Some(OwnLoss::Huber(1.0)));
    evaluator.add(&Target::from_numbers([0.0, 1e9]), &[0.5, 1e9 - 3.0], Some(&[4.0, 1.0])).unwrap();
    let scores = evaluator.finish().unwrap();
    assert_near(scores.get(Metric::Huber).unwrap(), (4.0 * 0.125 + 2.5) / 5.0, 1e-12);
    // The far row pulls with 1, and the near one with 4 times the constant, which is thus 0.25.
    assert_near(scores.baseline(Metric::Huber).unwrap(), (4.0 / 32.0 + 1e9 - 0.75) / 5.0, 1e-6);
}
