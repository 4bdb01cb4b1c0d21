use dt_model::*;

use crate::{assert_refused, loans};

fn applicants() -> Dataset {
    Dataset::builder()
        .categorical("job", ["clerk", "clerk", "café", "clerk"])
        .numeric("age", [20, 40, 40, 25])
        .classes("repaid", ["no", "yes", "late", "yes"])
        .weights([1.0, 5.0, 2.0, 0.0])
        .build()
        .unwrap()
}

#[test]
fn labels_match_by_name_and_an_unknown_one_is_a_mistake() {
    let evaluation = loans::tree().evaluate(&applicants()).unwrap();
    assert_eq!((evaluation.rows(), evaluation.accuracy()), (3, Some(0.75)));
    assert_eq!(evaluation.get(Metric::CostPerRow), None);
}

#[test]
fn a_model_with_class_weights_reports_the_cost() {
    let mut record = Record::default();
    record.class_weights = Some(vec![3.0, 1.0]);
    let model = Model::from(loans::tree()).with_record(record).unwrap();
    assert_eq!(model.evaluate(&applicants()).unwrap().get(Metric::CostPerRow), Some(0.25));
}

#[test]
fn numbers_are_scored_by_r2() {
    let data = Dataset::builder().numeric("x", [0, 2]).numbers("y", [5, 25]).build().unwrap();
    let stump = loans::regression_stump(ColumnKind::Numeric, 1.0);
    assert_eq!(stump.evaluate(&data).unwrap().r2(), Some(0.75));
    assert_refused(stump.evaluate(&applicants()), "not for regression");
}
