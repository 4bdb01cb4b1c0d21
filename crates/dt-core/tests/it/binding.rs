use dt_core::ndarray::array;
use dt_core::{BoundTable, Column, ColumnKind, Field, Input, Levels, Result, Schema, Table};

use crate::assert_refused;

fn schema() -> Schema {
    let levels = ColumnKind::Categorical(Levels::new(["AA", "Aa", "cook"]));
    let fields = vec![Field::new("Height", ColumnKind::Numeric), Field::new("kind", levels)];
    Schema::new(fields, "y", None).unwrap()
}

fn bind(columns: Vec<Column>, needed: [bool; 2]) -> Result<BoundTable> {
    Table::new(columns).unwrap().bind(&schema(), &needed)
}

#[test]
fn columns_match_by_name_in_any_order_and_case() {
    let kind = Column::categorical("KIND", ["Cook"]);
    let columns = vec![kind, Column::numeric("extra", [7.0]), Column::numeric("height", [1.5])];
    assert_eq!(bind(columns, [true; 2]).unwrap().row(0), [1.5, 2.0]);
}

#[test]
fn an_exact_name_beats_another_case() {
    let columns = vec![Column::numeric("height", [1.0]), Column::numeric("Height", [2.0])];
    assert_eq!(bind(columns, [true, false]).unwrap().value(0, 0), 2.0);
}

#[test]
fn an_unseen_or_ambiguous_level_is_missing_and_counted() {
    let kind = Column::categorical("kind", ["aa", "Aa", "pilot", "pilot"]);
    let bound = bind(vec![kind], [false, true]).unwrap();
    let missing: Vec<bool> = bound.column(1).unwrap().iter().map(|code| code.is_nan()).collect();
    assert_eq!(missing, [true, false, true, true]);
    let unseen: Vec<_> = bound.unseen().iter().map(|it| (it.level.as_str(), it.rows)).collect();
    assert_eq!(unseen, [("aa", 1), ("pilot", 2)]);
}

#[test]
fn only_a_needed_column_must_be_there() {
    let columns = || vec![Column::numeric("hieght", [1.0]), Column::categorical("kind", ["AA"])];
    assert_eq!(bind(columns(), [false, true]).unwrap().value(0, 1), 0.0);
    assert_refused(bind(columns(), [true; 2]), "no column \"hieght\"; did you mean \"Height\"?");
}

#[test]
fn a_column_of_another_kind_is_refused_unless_it_is_empty() {
    let height = |cell: Option<&str>| vec![Column::categorical("Height", [cell])];
    assert_refused(
        bind(height(Some("tall")), [true, false]),
        "holds text, but the model needs numbers",
    );
    for gap in [None, Some(" ")] {
        assert!(bind(height(gap), [true, false]).unwrap().value(0, 0).is_nan());
    }
}

#[test]
fn an_array_matches_by_position() {
    assert_eq!(array![[1.5f32, 0.0]].bind(&schema(), &[true, false]).unwrap().value(0, 0), 1.5);
    assert_refused(array![[1.5]].bind(&schema(), &[true, false]), "has 1 values, but 2");
}

#[test]
fn padding_is_ignored_and_blank_text_is_a_gap_without_a_warning() {
    let kind = Column::categorical(" kind", ["\tcook ", "Aa\u{a0}", "", "  "]);
    let bound = bind(vec![kind], [false, true]).unwrap();
    assert_eq!(format!("{:?}", bound.column(1).unwrap()), "[2.0, 1.0, NaN, NaN]");
    assert_eq!(bound.unseen(), []);
}

#[test]
fn a_tables_numbers_find_levels_by_value_and_an_arrays_do_not() {
    let levels = ColumnKind::Categorical(Levels::new(["007", "1.50", "True"]));
    let schema = Schema::new(vec![Field::new("x", levels)], "y", None).unwrap();
    let table = Table::new(vec![Column::numeric("x", [1.5, 7.0, 1.0, 9.0])]).unwrap();
    let bound = table.bind(&schema, &[true]).unwrap();
    assert_eq!(format!("{:?}", bound.column(0).unwrap()), "[1.0, 0.0, 2.0, NaN]");
    assert_eq!(bound.unseen()[0].level, "9");
    assert_refused(array![[1.0]].bind(&schema, &[true]), "holds numbers, but the model needs text");
    assert_refused(bind(vec![Column::numeric("kind", [1])], [false, true]), "holds numbers");
}
