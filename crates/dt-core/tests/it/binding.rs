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
    assert_refused(bind(columns(), [true; 2]), "no column \"Height\"; did you mean \"hieght\"?");
}

#[test]
fn a_column_of_another_kind_is_refused_unless_it_is_empty() {
    let height = |cell: Option<&str>| vec![Column::categorical("Height", [cell])];
    assert_refused(
        bind(height(Some("tall")), [true, false]),
        "holds text, but the model needs numbers",
    );
    assert!(bind(height(None), [true, false]).unwrap().value(0, 0).is_nan());
}

#[test]
fn an_array_matches_by_position() {
    assert_eq!(array![[1.5f32, 0.0]].bind(&schema(), &[true, false]).unwrap().value(0, 0), 1.5);
    assert_refused(array![[1.5]].bind(&schema(), &[true, false]), "has 1 values, but 2");
}
