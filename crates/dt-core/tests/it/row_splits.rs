use dt_core::internal::mix;
use dt_core::{Column, Dataset};

use crate::assert_refused;

/// Classes of these sizes, and one column that numbers the rows.
fn classes(sizes: &[usize]) -> Dataset {
    let labels: Vec<usize> = (0..sizes.len()).flat_map(|at| vec![at; sizes[at]]).collect();
    let numbers = 0..labels.len() as u32;
    Dataset::builder().numeric("row", numbers).classes("y", labels).build().unwrap()
}

fn rows(data: &Dataset) -> Vec<usize> {
    data.table().columns()[0].values().iter().map(|&row| row as usize).collect()
}

fn all_rows(parts: &[&Dataset]) -> Vec<usize> {
    let mut all: Vec<usize> = parts.iter().flat_map(|part| rows(part)).collect();
    all.sort_unstable();
    all
}

#[track_caller]
fn assert_shares(part: &Dataset, sizes: &[usize], share: f64) {
    for (class, &size) in sizes.iter().enumerate() {
        let found = part.target().codes().iter().filter(|&&code| code as usize == class).count();
        assert!((found as f64 - share * size as f64).abs() < 1.0, "{found} of {size}");
    }
}

#[test]
fn a_split_keeps_every_row_and_each_class_share() {
    let sizes = [61, 30, 8, 1];
    for (seed, fraction) in (0..).zip([0.01, 0.1, 0.25, 0.5, 0.9]) {
        let (training, test) = classes(&sizes).split(fraction, seed).unwrap();
        assert_eq!(all_rows(&[&training, &test]), Vec::from_iter(0..100));
        assert_eq!(test.rows() as f64, 100.0 * fraction);
        assert_shares(&test, &sizes, fraction);
    }
}

#[test]
fn folds_test_every_row_once_and_keep_each_class_share() {
    let (sizes, data) = ([23, 12, 2], classes(&[23, 12, 2]));
    let folds: Vec<_> = data.folds(5, 3).unwrap().map(Result::unwrap).collect();
    for (training, test) in &folds {
        assert_eq!(all_rows(&[training, test]), Vec::from_iter(0..37));
        assert_shares(test, &sizes, 0.2);
    }
    let tests: Vec<&Dataset> = folds.iter().map(|fold| &fold.1).collect();
    assert_eq!(all_rows(&tests), Vec::from_iter(0..37));
}

#[test]
fn the_seed_decides_the_rows() {
    let test = |seed| rows(&classes(&[20, 20]).split(0.5, seed).unwrap().1);
    assert_eq!(test(1), test(1));
    assert_ne!(test(1), test(2));
}

#[test]
fn rows_of_weight_zero_split_as_if_absent() {
    let weighted = classes(&[9, 9]).with_weights((0..18).map(|row| f64::from(row % 3))).unwrap();
    let kept: Vec<usize> = (0..18).filter(|row| row % 3 > 0).collect();
    assert_eq!(weighted.split(0.25, 0), weighted.select(&kept).unwrap().split(0.25, 0));
}

#[test]
fn neither_part_is_ever_empty() {
    for fraction in [1e-9, 1.0 - 1e-9] {
        let (training, test) = classes(&[2]).split(fraction, 0).unwrap();
        assert_eq!((training.rows(), test.rows()), (1, 1));
    }
}

#[test]
fn impossible_splits_are_refused() {
    for fraction in [0.0, 1.0, -0.5, f64::NAN] {
        assert_refused(classes(&[5]).split(fraction, 0), "fraction must be above 0");
    }
    assert_refused(classes(&[1]).split(0.5, 0), "at least 2 rows");
    assert_refused(classes(&[5]).folds(1, 0), "folds must be at least 2");
    assert_refused(classes(&[5]).folds(6, 0), "more than the 5 rows");
}

fn keys(keys: impl IntoIterator<Item = u32>) -> Column {
    Column::numeric("key", keys)
}

#[test]
fn a_group_is_tested_once_and_never_trained_on_then() {
    // Groups of four rows, of which ten have the rare class.
    let data = classes(&[160, 40]).with_groups(&keys((0..200).map(|row| row / 4))).unwrap();
    let mut pairs: Vec<_> = data.folds(5, 1).unwrap().map(Result::unwrap).collect();
    assert_eq!(all_rows(&Vec::from_iter(pairs.iter().map(|pair| &pair.1))), rows(&data));
    pairs.push(data.split(0.2, 1).unwrap());
    for (training, test) in &pairs {
        assert_eq!(all_rows(&[training, test]), rows(&data));
        assert_shares(test, &[160, 40], 0.2);
    }
    // A part keeps its groups, for the folds inside it.
    pairs.push(pairs[0].0.split(0.3, 0).unwrap());
    for (training, test) in &pairs {
        let trained = rows(training);
        assert!(rows(test).iter().all(|row| trained.iter().all(|other| other / 4 != row / 4)));
    }
    assert_ne!(data.split(0.2, 1), data.split(0.2, 2));
}

#[test]
fn each_side_gets_a_group_however_uneven_they_are() {
    let data = classes(&[10]).with_groups(&keys((0..10).map(|row| row / 9))).unwrap();
    assert_eq!(rows(&data.split(0.01, 0).unwrap().1), [9]);
    assert_eq!(rows(&data.split(0.99, 0).unwrap().0), [9]);
}

#[test]
fn times_are_tested_after_training_on_earlier_ones_alone() {
    let data = classes(&[4, 4]).with_times(&keys([7, 5, 5, 9, 1, 1, 7, 9])).unwrap();
    let both = |(training, test): (Dataset, Dataset)| (rows(&training), rows(&test));
    let folds = |count| Vec::from_iter(data.folds(count, 0).unwrap().map(|it| both(it.unwrap())));
    let expected = [
        (vec![4, 5], vec![1, 2]),
        (vec![1, 2, 4, 5], vec![0, 6]),
        (vec![0, 1, 2, 4, 5, 6], vec![3, 7]),
    ];
    assert_eq!((folds(3), folds(usize::MAX)), (expected.to_vec(), expected.to_vec()));
    assert_eq!(folds(2).len(), 2);
    assert_eq!(both(data.split(0.01, 0).unwrap()), expected[2]);
    assert_eq!(rows(&data.split(0.45, 0).unwrap().1), [0, 3, 6, 7]);
}

#[test]
fn text_is_a_time_only_if_it_sorts_as_one() {
    let timed = |texts: [&str; 3]| classes(&[3]).with_times(&Column::categorical("key", texts));
    let quarters = timed(["2024Q1", "2023Q4", "2023Q3"]).unwrap();
    assert_eq!(rows(&quarters.split(0.3, 0).unwrap().1), [0]);
    for texts in
        [["Jan", "Feb", "Mar"], ["2024-9", "2024-10", "2024-11"], ["Q1 24", "Q2 23", "Q3 23"]]
    {
        assert_refused(timed(texts), "no number, date or period");
    }
}

#[test]
fn groups_and_times_that_cannot_divide_the_rows_are_refused() {
    let (data, three) = (|| classes(&[3]), keys([1, 2, 3]));
    let gap = Column::categorical("key", ["a", " ", "b"]);
    assert_refused(
        data().with_groups(&gap),
        "group column \"key\" has missing values in 1 of 3 rows",
    );
    assert_refused(data().with_times(&keys([4, 4, 4])), "time column \"key\" has only one value");
    assert_refused(data().with_times(&keys([1, 2])), "has 2 values");
    assert_refused(data().with_times(&three).unwrap().with_groups(&three), "not both");
    let grouped = data().with_groups(&keys([1, 1, 2])).unwrap();
    assert_refused(grouped.folds(3, 0), "more than the 2 groups in \"key\"");
    assert_refused(grouped.select(&[0, 1]).unwrap().split(0.5, 0), "at least 2 groups");
}

#[test]
fn twins_are_rows_that_agree_beyond_chance_though_a_column_differs() {
    let table = |copies: u64, values: u64| {
        let rows = || (0..600).map(|row| (row / copies, row % copies));
        let column = |at| rows().map(move |(loan, _)| (mix(at, loan) % values) as f64);
        let builder = Dataset::builder().numeric("month", rows().map(|it| it.1 as f64));
        let builder = (0..5).fold(builder, |it, at| it.numeric(at.to_string(), column(at)));
        builder.numbers("y", column(5)).build().unwrap()
    };
    assert_eq!(table(3, 50).twin_share(), 1.0);
    // Here one row in twenty shares three of its five values with some other.
    assert!(table(1, 50).twin_share() < 0.1);
    // With 32 patterns, every row is repeated by chance.
    assert_eq!(table(1, 2).twin_share(), 0.0);
}
