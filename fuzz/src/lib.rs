//! What must hold of any model that loads.

use dt_io::{Model, ModelFormat};

/// If these bytes load, the model predicts any row and survives both formats unchanged.
pub fn check_model(bytes: &[u8]) {
    let Ok(model) = dt_io::from_bytes(bytes) else { return };
    let mut answer = vec![0.0; model.schema().class_count().max(1)];
    for value in [f64::NAN, f64::NEG_INFINITY, -1.0, 0.0, 1.0, 2.0, 1e300] {
        let row = vec![value; model.schema().fields().len()];
        model.predict_row(&row, &mut answer).expect("a row of the schema's width");
    }
    model.predict(&two_rows(&model)).expect("a table of the schema's columns");
    for format in [ModelFormat::Binary, ModelFormat::Json] {
        let saved = dt_io::to_bytes(&model, format).expect("a loaded model can be saved");
        assert_eq!(dt_io::from_bytes(&saved).expect("a saved model loads"), model);
    }
}

/// A row with a value in each column, and one of gaps.
fn two_rows(model: &Model) -> dt_model::Table {
    use dt_model::{Column, ColumnKind, Field};

    let column = |field: &Field| match field.kind() {
        ColumnKind::Categorical(levels) => {
            Column::categorical(field.name(), [levels.names().last(), None])
        }
        ColumnKind::Date => Column::date(field.name(), [0.0, f64::NAN]),
        _ => Column::numeric(field.name(), [0.0, f64::NAN]),
    };
    dt_model::Table::new(model.schema().fields().iter().map(column).collect())
        .expect("a schema's names are distinct")
}
