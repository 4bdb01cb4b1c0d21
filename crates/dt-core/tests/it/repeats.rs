//! Copies of a row stay in one fold, and the observations of a table of counts do not.

use std::collections::BTreeSet;

use dt_core::internal::Random;
use dt_core::{Column, Dataset, Target};

/// Columns that each draw from so many values, and a target that draws from `targets`.
fn drawn(rows: usize, values: &[usize], targets: usize) -> Dataset {
    let mut random = Random::new(7);
    let mut draws = |values: usize| Vec::from_iter((0..rows).map(|_| random.below(values)));
    let column =
        |it: dt_core::DatasetBuilder, (at, &values)| it.numeric(format!("x{at}"), draws(values));
    let builder = (0..).zip(values).fold(Dataset::builder(), column);
    if targets > 10 {
        builder.numbers("y", draws(targets))
    } else {
        builder.classes("y", draws(targets))
    }
    .side_column(Column::numeric("origin", 0..rows))
    .build()
    .unwrap()
}

fn copied(data: &Dataset, times: impl Fn(usize) -> usize) -> Dataset {
    data.select(&Vec::from_iter((0..data.rows()).flat_map(|row| vec![row; times(row)]))).unwrap()
}

fn origins(data: &Dataset) -> BTreeSet<usize> {
    data.side_column("origin").unwrap().values().iter().map(|&row| row as usize).collect()
}

#[test]
fn no_row_is_tested_after_training_on_a_copy() {
    const MANY: usize = 1 << 20;
    let tables = [
        copied(&drawn(300, &[MANY; 4], 2), |_| 3),
        copied(&drawn(100, &[MANY; 4], 2), |_| 30),
        copied(&drawn(300, &[MANY], 2), |_| 2),
        copied(&drawn(1000, &[4; 6], 2), |_| 3),
        copied(&drawn(400, &[MANY; 2], 2), |row| if row % 20 == 0 { 40 } else { 1 }),
        copied(&drawn(900, &[60], MANY), |row| 1 + row % 4),
    ];
    for (at, data) in tables.iter().enumerate() {
        let folds = data.folds(5, 1).unwrap().map(Result::unwrap);
        for (training, test) in folds.chain(data.split(0.3, 1)) {
            assert!(origins(&training).is_disjoint(&origins(&test)), "table {at}");
            assert_eq!(training.rows() + test.rows(), data.rows());
        }
    }
}

#[test]
fn rows_that_are_alike_by_chance_are_no_copies() {
    let products = drawn(200, &[1 << 20; 3], 2);
    let sales = copied(&products, |_| 5);
    let bought = drawn(1000, &[1], 2).target().clone();
    let tables = [
        drawn(6000, &[10, 6], 2),
        drawn(2000, &[500], 2),
        drawn(2000, &[4; 6], 3),
        drawn(3000, &[10, 6], 40),
        copied(&products, |row| 20 + row % 21),
        // The columns describe the product, but its buyers differ.
        Dataset::new(sales.table().clone(), "y", bought).unwrap(),
    ];
    for (at, data) in tables.iter().enumerate() {
        assert_eq!(data.copies(), None, "table {at}");
    }
    let plans = (0..1000).map(|row| row % 200);
    let prices = Dataset::builder().categorical("plan", plans.clone().map(|it| format!("p{it}")));
    assert_eq!(prices.numbers("y", plans.map(|it| it * it)).build().unwrap().copies(), None);
}

/// A row for each of 30 values and two classes.
fn tallies(weight: impl Fn(usize) -> f64) -> Dataset {
    let builder = Dataset::builder().numeric("x", (0..60).map(|row| row / 2));
    builder.classes("y", (0..60).map(|row| row % 2)).weights((0..60).map(weight)).build().unwrap()
}

#[test]
fn each_observation_of_a_table_of_counts_is_tested_once() {
    let data = tallies(|row| (1 + row * row) as f64);
    let total = |data: &Dataset| data.weights().unwrap().iter().sum::<f64>();
    let mut tested = 0.0;
    for (training, test) in data.folds(5, 0).unwrap().map(Result::unwrap) {
        assert_eq!(total(&training) + total(&test), total(&data));
        assert!((total(&test) / total(&data) - 0.2).abs() < 0.01 && training.rows() > 55);
        assert_eq!(training.counts(), training.weights());
        tested += total(&test);
    }
    assert_eq!(tested, total(&data));
}

#[test]
fn shares_of_a_total_are_its_counts() {
    let count = |row: usize| (47 + 13 * row) as f64;
    assert_eq!(tallies(|row| count(row) / 60_001.0).counts(), tallies(count).weights());
}

#[test]
fn whole_weights_of_single_observations_are_no_counts() {
    for (values, targets) in [(&[1 << 20; 3][..], 2), (&[10, 6], 2), (&[4; 6], 2), (&[60], 1 << 20)]
    {
        let survey = drawn(600, values, targets).with_weights((0..600).map(|row| 200 + 7 * row));
        assert_eq!(survey.unwrap().counts(), None, "{values:?}");
    }
    let years =
        Dataset::builder().numeric("year", 1900..2000).classes("y", (0..100).map(|it| it % 2));
    assert_eq!(years.weights(100..200).build().unwrap().counts(), None);
}

#[test]
fn the_shares_of_one_observation_stay_together() {
    let share = |row: usize| (row as f64 + 0.5).sin().abs();
    let (training, test) = tallies(share).split(0.3, 0).unwrap();
    let values = |data: &Dataset| {
        BTreeSet::from_iter(data.table().columns()[0].values().iter().map(|&it| it as u8))
    };
    assert!(values(&training).is_disjoint(&values(&test)));
}

#[test]
fn one_row_weighs_the_divisor_of_small_multiples_and_else_the_mean() {
    let unit =
        |weights: [f64; 3]| drawn(3, &[1000], 2).with_weights(weights).unwrap().unit_weight();
    assert_eq!(
        [unit([2.0, 3.0, 0.0]), unit([0.5, 1.5, 1.0]), unit([1.0, 2.0, 300.0])],
        [1.0, 0.5, 101.0]
    );
    assert!((unit([2e-9, 3e-9, 7e-9]) / 1e-9 - 1.0).abs() < 1e-12);
}

#[test]
fn a_second_target_is_added_and_classes_have_numbers() {
    let builder =
        Dataset::builder().numeric("x", [1, 2]).classes("a", [7, 3]).classes("b", ["y", "n"]);
    let data = builder.build().unwrap();
    let targets = Vec::from_iter(data.targets().map(|(name, it)| (name, it.numbers().to_vec())));
    assert_eq!(targets, [("a", vec![7.0, 3.0]), ("b", vec![1.0, 0.0])]);
    assert_eq!(Target::from_labels(["0.5", "2"]).unwrap().numbers(), [0.5, 2.0]);
}
