use dt_export::dt_model::{ColumnKind, Field, Levels};
use dt_export::{Dialect, Error, SqlOptions, to_onnx, to_sql};

use crate::models::{chain, leaf, numeric};

/// The dialects that refuse a tree that tests these columns.
fn refusing(fields: &[Field]) -> Vec<Dialect> {
    let tree = chain(fields.to_vec(), fields.len(), false);
    let refuses = |&dialect: &Dialect| to_sql(&tree, &SqlOptions::new().dialect(dialect)).is_err();
    Dialect::ALL.iter().copied().filter(refuses).collect()
}

#[test]
fn columns_that_a_database_takes_for_one_are_refused() {
    assert_eq!(refusing(&numeric(&["age", "Age"])), [Dialect::Sqlite, Dialect::DuckDb]);
    let long = |end| format!("{}{end}", "x".repeat(63));
    assert_eq!(refusing(&numeric(&[&long("a"), &long("b")])), [Dialect::Postgres]);
    assert_eq!(refusing(&numeric(&["dt_row"])), Dialect::ALL);
}

#[test]
fn text_that_a_query_cannot_hold_is_refused() {
    let level = Field::new("x", ColumnKind::Categorical(Levels::new(["a\0b"])));
    assert_eq!(refusing(&[level]), Dialect::ALL);
    assert_eq!(refusing(&numeric(&["a\0b"])), Dialect::ALL);
    assert_eq!(refusing(&numeric(&[""])), Dialect::ALL);
}

#[test]
fn a_table_that_a_step_would_hide_is_refused() {
    let error = to_sql(&leaf(2), &SqlOptions::new().table("DT_Input")).unwrap_err();
    let expected = r#""DT_Input" cannot be written for SQLite: the query uses this name itself"#;
    assert_eq!(error.to_string(), expected);
}

#[test]
fn probabilities_need_classes_and_room_in_the_result() {
    let options = SqlOptions::new().probabilities(true);
    assert_eq!(to_sql(&chain(numeric(&["x"]), 1, false), &options), Err(Error::NoProbabilities));
    assert!(matches!(to_sql(&leaf(2000), &options), Err(Error::Limit { limit: 2000, .. })));
    assert!(to_sql(&leaf(2000), &options.dialect(Dialect::DuckDb)).is_ok());
    assert!(to_sql(&leaf(2000), &SqlOptions::new()).is_ok());
}

#[test]
fn the_plain_form_reserves_no_name() {
    let options = SqlOptions::new().plain(true).table("dt_input");
    assert!(to_sql(&chain(numeric(&["dt_row"]), 1, false), &options).is_ok());
}

#[test]
fn a_schema_needs_a_name() {
    assert!(matches!(to_sql(&leaf(2), &SqlOptions::new().schema("")), Err(Error::Text { .. })));
}

#[test]
fn onnx_takes_a_depth_of_ten_thousand_and_no_more() {
    assert!(to_onnx(&chain(numeric(&["x"]), 10_000, false)).is_ok());
    let error = to_onnx(&chain(numeric(&["x"]), 10_001, false)).unwrap_err();
    assert_eq!(error.to_string(), "the model needs 10001 levels of depth, but ONNX allows 10000");
}

#[test]
fn onnx_needs_a_column_to_count_rows_by() {
    assert_eq!(to_onnx(&chain(Vec::new(), 0, false)), Err(Error::NoColumns));
}
