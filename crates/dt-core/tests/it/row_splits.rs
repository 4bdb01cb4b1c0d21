use dt_core::Dataset;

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
