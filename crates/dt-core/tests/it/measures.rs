use dt_core::Column;
use dt_core::measures::*;

use crate::assert_near;

/// The class counts of each branch.
type Split = Vec<Vec<f64>>;

/// A teaching table's class counts, and the split that each column makes.
fn textbook(name: &str) -> (Vec<f64>, Vec<Split>) {
    let path = format!("{}/../../data/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<&str>> = text.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let column = |at: usize| Column::categorical("", rows.iter().map(|row| row[at]));
    let last = rows[0].len() - 1;
    let split = |by: Column| {
        let mut counts = vec![vec![0.0; 2]; by.field().levels().unwrap().names().len()];
        for (&level, &class) in by.values().iter().zip(column(last).values()) {
            counts[level as usize][class as usize] += 1.0;
        }
        counts
    };
    let all = split(Column::categorical("", rows.iter().map(|_| "all")));
    (all[0].clone(), (0..last).map(|at| split(column(at))).collect())
}

#[track_caller]
fn assert_columns(name: &str, measure: fn(&[Vec<f64>]) -> f64, expected: &[f64]) {
    let (_, splits) = textbook(name);
    assert_eq!(splits.len(), expected.len());
    for (split, &expected) in splits.iter().zip(expected) {
        assert_near(measure(split), expected, 5e-5);
    }
}

#[test]
fn entropies_are_the_textbooks() {
    for (name, bits) in
        [("loan", 0.9710), ("weather", 0.9403), ("default", 0.5917), ("computer", 0.9957)]
    {
        assert_near(entropy(&textbook(name).0), bits, 5e-5);
    }
}

#[test]
fn gains_are_the_textbooks() {
    assert_columns("loan", gain, &[0.0830, 0.3237, 0.4200, 0.3630]);
    assert_columns("weather", gain, &[0.2467, 0.1039, 0.0481, 0.1022]);
    assert_columns("default", gain, &[0.2449, 0.1004, 0.0]);
    assert_columns("computer", gain, &[0.0650, 0.0650, 0.1546, 0.2310]);
}

#[test]
fn gain_ratio_divides_by_the_split_information() {
    assert_columns("loan", gain_ratio, &[0.0524, 0.3524, 0.4325, 0.2319]);
    assert_columns("computer", gain_ratio, &[0.0412, 0.0412, 0.2496, 0.2320]);
    assert_eq!(gain_ratio(&textbook("default").1[2]), 0.0);
    assert_eq!(split_information(&[[1.0, 1.0], [0.0, 1.0], [1.0, 0.0]]), 1.5);
}

#[test]
fn conditional_entropy_weighs_each_branch_by_its_size() {
    assert_eq!(conditional_entropy(&[[1.0, 1.0], [6.0, 0.0]]), 0.25);
}

#[test]
fn gini_of_the_loans_falls_as_in_the_textbook() {
    assert_near(gini(&textbook("loan").0), 0.48, 1e-15);
    assert_columns("loan", gini_decrease, &[0.0533, 0.1600, 0.2133, 0.1956]);
}

#[test]
fn nothing_measures_zero() {
    let nothing = [[0.0, 0.0]];
    let found = [entropy(&[]), gini(&[0.0]), gain(&nothing), gain_ratio(&nothing), variance(&[])];
    assert_eq!(found, [0.0; 5]);
}

#[test]
fn a_split_that_changes_no_share_gains_exactly_zero() {
    assert_eq!(gain(&[[0.1, 0.2], [0.3, 0.6], [0.7, 1.4]]), 0.0);
}

#[test]
fn variance_survives_a_large_offset() {
    assert_eq!(variance(&[1e12 + 1.0, 1e12 + 3.0]), 1.0);
    assert_eq!(variance(&[0.1; 7]), 0.0);
    assert_eq!(weighted_variance([(0.0, 3.0), (4.0, 1.0), (99.0, 0.0)]), 3.0);
}
