//! What must hold of any model that loads.

use dt_io::internal::{Library, joint_from_bytes, joint_to_bytes};
use dt_io::{Joint, Model, ModelFormat};
use dt_model::{Column, ColumnKind, Condition, Field, Table};

/// Enough for a batch to take any kernel.
const ROWS: usize = 40;

/// If these bytes load, the model predicts any row, every kernel gives the same bits, and it
/// survives both formats unchanged.
pub fn check_model(bytes: &[u8]) {
    joint_from_bytes(bytes).into_iter().for_each(check_joint);
}

/// The same for another library's file, however it starts.
pub fn check_import(library: Library, bytes: &[u8]) {
    library.read(bytes).and_then(|draft| draft.finish()).into_iter().for_each(check_joint);
}

fn check_joint(joint: Joint) {
    for format in [ModelFormat::Binary, ModelFormat::Json] {
        let saved = joint_to_bytes(&joint, format).expect("a loaded model can be saved");
        assert_eq!(joint_from_bytes(&saved).expect("a saved model loads"), joint);
    }
    joint.models().iter().filter(|it| it.offset().is_none()).for_each(check_target);
}

fn check_target(model: &Model) {
    let table = rows_near_thresholds(model);
    let bound = model.bind(&table).expect("a table of the schema's columns");
    let answer = |row: &[f64]| {
        let mut answer = vec![0.0; model.schema().outputs().max(model.quantiles().len())];
        model.predict_row(row, &mut answer).expect("a row of the schema's width");
        answer
    };
    let strange = [f64::NEG_INFINITY, -1.0, 2.0, 1e300].map(|it| vec![it; table.columns().len()]);
    let rows = Vec::from_iter((0..table.rows()).map(|row| bound.row(row)).chain(strange));
    let one_by_one = || Vec::from_iter(rows.iter().flat_map(|row| answer(row)).map(f64::to_bits));
    // Until the model has been readied for single rows, they go down the stored trees.
    let stored = one_by_one();
    let names = Vec::from_iter(model.schema().fields().iter().map(Field::name));
    drop(model.named_row(&names));
    assert_eq!(one_by_one(), stored);
    let batch = model.predict_rows(&table).expect("a table of the schema's columns");
    assert!(batch.iter().zip(&stored).all(|(together, &alone)| together.to_bits() == alone));
}

/// Gaps, levels, and the model's thresholds with their neighbours.
fn rows_near_thresholds(model: &Model) -> Table {
    let mut numbers = vec![vec![f64::NAN, 0.0, f64::INFINITY]; model.schema().all_fields().len()];
    for condition in model.trees().iter().flat_map(|it| it.iter()).filter_map(|it| it.condition()) {
        if let Condition::Threshold { column, threshold: it, .. } = *condition {
            numbers[column].extend([it, it.next_up(), it.next_down(), f64::from(it as f32)]);
        }
    }
    let column = |(at, (field, numbers)): (usize, (&Field, &Vec<f64>))| {
        let places = (0..ROWS).map(|row| row * (2 * at + 1) + at);
        let values = places.clone().map(|place| numbers[place % numbers.len()]);
        match field.kind() {
            ColumnKind::Categorical(levels) => {
                let names = levels.names();
                Column::categorical(
                    field.name(),
                    places.map(|it| names.get(it % (names.len() + 1))),
                )
            }
            ColumnKind::Date => Column::date(field.name(), values),
            _ => Column::numeric(field.name(), values),
        }
    };
    Table::new(model.schema().fields().iter().zip(&numbers).enumerate().map(column).collect())
        .expect("a schema's names are distinct")
}
