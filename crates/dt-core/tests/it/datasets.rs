use dt_core::ndarray::{Array2, ShapeBuilder, s};
use dt_core::{Column, Dataset, DatasetBuilder, Label, Table, Target};

use crate::assert_refused;

fn two_rows() -> DatasetBuilder {
    Dataset::builder().numeric("x", [1.0, 2.0]).classes("y", ["a", "b"])
}

#[test]
fn every_layout_gives_the_same_table() {
    // Larger than one tile in both directions.
    let (rows, columns) = (300, 19);
    let cell = |(row, column): (usize, usize)| (row * 100 + column) as f32;
    let column = |at| Column::numeric(format!("x{at}"), (0..rows).map(|row| cell((row, at))));
    let expected = Table::new((0..columns).map(column).collect()).unwrap();

    let by_rows = Array2::from_shape_fn((rows, columns), cell);
    let by_columns = Array2::from_shape_fn((rows, columns).f(), cell);
    let spaced = Array2::from_shape_fn((rows, 2 * columns), |(r, c)| cell((rows - 1 - r, c / 2)));
    for view in [by_rows.view(), by_columns.view(), spaced.slice(s![..;-1, ..;2])] {
        assert_eq!(Table::from_array(view).unwrap(), expected);
    }
    assert_eq!(Table::from_array(by_rows.mapv(f64::from).view()).unwrap(), expected);
    assert_eq!(Table::from_slice(by_rows.as_slice().unwrap(), columns).unwrap(), expected);
}

#[test]
fn numbers_may_be_owned_or_borrowed_of_any_width_or_absent() {
    let floats = vec![1.0, 0.0, f64::NAN];
    let expected = Column::numeric("x", &floats);
    assert_eq!(Column::numeric("x", [Some(1_i64), Some(0), None]), expected);
    assert_eq!(Column::numeric("x", [Some(true), Some(false), None]), expected);

    let address = floats.as_ptr();
    assert_eq!(Column::numeric("x", floats).values().as_ptr(), address);

    let (x, y) = (Array2::<usize>::ones((2, 1)), vec![0.5_f32, 2.0]);
    let borrowed = Dataset::regression(x.view(), &y).unwrap().with_weights(&y).unwrap();
    assert_eq!(borrowed.weights(), Some(&[0.5, 2.0][..]));
    assert_eq!(Dataset::regression(x.view(), y).unwrap().target(), borrowed.target());
    assert_refused(two_rows().weights([Some(1), None]).build(), "is NaN");
}

#[test]
fn integer_labels_sort_as_numbers() {
    let target = Target::from_labels([10, 9, -1]).unwrap();
    assert_eq!(target.classes().unwrap().labels(), [-1, 9, 10].map(Label::Integer));
    assert_eq!(target.codes(), [2, 1, 0]);
}

#[test]
fn levels_are_sorted_whatever_the_dictionary() {
    let typed = Column::categorical("c", [Some("b"), None, Some("a"), Some("b")]);
    assert_eq!(
        typed,
        Column::from_dictionary("c", &["b", "z", "a", "b"], [Some(0), None, Some(2), Some(3)])
            .unwrap()
    );
    assert_eq!(typed.field().levels().unwrap().names(), ["a", "b"]);
}

#[test]
fn selected_rows_keep_every_class_but_only_their_own_levels() {
    let data = two_rows().categorical("c", ["p", "q"]).weights([2.0, 3.0]).build().unwrap();
    let part = data.select(&[1]).unwrap();
    assert_eq!(part.schema().fields()[1].levels().unwrap().names(), ["q"]);
    assert_eq!((part.schema().class_count(), part.weights()), (2, Some(&[3.0][..])));
    assert_refused(data.select(&[2]), "no row at index 2");
}

#[test]
fn a_malformed_dataset_is_refused_with_its_cause() {
    assert_refused(two_rows().numeric("short", [1.0]).build(), "\"short\" has 1 values");
    assert_refused(two_rows().numeric("x", [1.0, 2.0]).build(), "\"x\" is used twice");
    assert_refused(two_rows().classes("z", ["a"]).build(), "target \"z\" has 1 values");
    assert_refused(
        Dataset::builder().numeric("x", [1, 2]).numbers("y", [1.0, f64::INFINITY]).build(),
        "must be finite",
    );
    assert_refused(Dataset::builder().numeric("x", [1.0]).build(), "no target");
    assert_refused(Dataset::builder().classes("y", ["a"]).build(), "no columns");
    assert_refused(Dataset::classification(Array2::<f64>::zeros((0, 2)).view(), [0; 0]), "no rows");
    assert_refused(Table::from_slice(&[1.0; 5], 2), "whole rows");
    assert_refused(Target::from_labels(0..10_001), "limit of 10000");
}

#[test]
fn weights_must_be_finite_and_not_all_zero() {
    for (weights, cause) in [
        ([1.0, -1.0], "is -1"),
        ([f64::NAN, 1.0], "is NaN"),
        ([0.0; 2], "all zero"),
        ([f64::MAX; 2], "overflow"),
    ] {
        assert_refused(two_rows().weights(weights).build(), cause);
    }
}
