//! The training table's markers are missing values in whatever the model is given.

use dt_model::ndarray::array;
use dt_model::{
    Column, ColumnKind, Condition, Datum, Field, Levels, Missing, NodesBuilder, Notation, Record,
    Schema, Side, Table, Tree, Value,
};

const MISSING: f64 = 2.0;

/// Answers 1 on the left, and [`MISSING`] on the right.
fn stump(kind: ColumnKind, notation: Notation) -> Tree {
    let test = match kind {
        ColumnKind::Categorical(_) => {
            Condition::Subset { column: 0, levels: [0].into(), others: Side::Right }
        }
        _ => Condition::Threshold { column: 0, threshold: 1.72e9, missing: Missing::Right },
    };
    let mut nodes = NodesBuilder::new();
    nodes.push(Some(test), 2.0, None, Value::Number(1.5));
    nodes.push(None, 1.0, None, Value::Number(1.0));
    nodes.push(None, 1.0, None, Value::Number(MISSING));
    let schema = Schema::new(vec![Field::new("x0", kind).with_notation(notation)], "y", None);
    Tree::new(schema.unwrap(), nodes.finish().unwrap(), Record::default()).unwrap()
}

fn markers() -> Notation {
    Notation::default().with_markers(["-99.9", "0", "Unknown"])
}

fn named<'a>(tree: &Tree, datum: impl Into<Datum<'a>>) -> f64 {
    let found = tree.predict_named(&[("x0", datum.into())]).unwrap();
    assert_eq!(found.unseen(), []);
    found.number().unwrap()
}

#[test]
fn a_number_is_missing_in_tables_arrays_and_rows() {
    let (tree, expected) = (stump(ColumnKind::Numeric, markers()), [MISSING, 1.0, MISSING]);
    let table = Table::new(vec![Column::numeric("x0", [-99.9, -99.0, 0.0])]).unwrap();
    let sparse = Table::from_csc(30, &[0, 2], &[0, 1], &[-99.9, -99.0]).unwrap();
    assert_eq!(tree.predict(&table).unwrap().numbers(), expected);
    assert_eq!(tree.predict(&sparse).unwrap().numbers()[..3], expected);
    assert_eq!(tree.predict(&array![[-99.9], [-99.0], [0.0]]).unwrap().numbers(), expected);
    assert_eq!(tree.predict(&array![[-99.9f32], [-99.0], [0.0]]).unwrap().numbers(), expected);
    let mut out = [0.0];
    tree.predict_row(&[-99.9], &mut out).unwrap();
    assert_eq!([out[0], named(&tree, -99), named(&tree, 0)], expected);
    assert_eq!(named(&tree, " UNKNOWN"), MISSING);
}

#[test]
fn a_marker_among_categories_is_missing_and_is_no_code() {
    let tree = stump(ColumnKind::Categorical(Levels::new(["false"])), markers());
    let table = Table::new(vec![Column::categorical("x0", ["false", "0", "unknown"])]).unwrap();
    assert_eq!(tree.predict(&table).unwrap().numbers(), [1.0, MISSING, MISSING]);
    assert_eq!(tree.bind(&table).unwrap().unseen(), []);
    let mut out = [0.0];
    tree.predict_row(&[0.0], &mut out).unwrap();
    assert_eq!([out[0], named(&tree, 0)], [1.0, MISSING]);
}

#[test]
fn a_named_date_may_be_in_the_models_format() {
    let notation = Notation::default().with_date_format(Some("%d/%m/%Y".into()));
    let tree = stump(ColumnKind::Date, notation);
    let dates = ["09/03/2024", "03/09/2024", "2024-03-09"];
    assert_eq!(dates.map(|date| named(&tree, date)), [1.0, 2.0, 1.0]);
}
