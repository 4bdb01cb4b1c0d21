//! Trees made by hand.

use dt_export::dt_model::{
    ClassTotal, Classes, ColumnKind, Condition, Field, Missing, NodesBuilder, Record, Schema, Side,
    Tree, Value,
};

pub(crate) fn numeric(names: &[&str]) -> Vec<Field> {
    names.iter().map(|&name| Field::new(name, ColumnKind::Numeric)).collect()
}

/// A regression tree in which each split tests the next column, and has a leaf on one side: the
/// right if `leans_left`.
pub(crate) fn chain(fields: Vec<Field>, depth: usize, leans_left: bool) -> Tree {
    let mut nodes = NodesBuilder::new();
    let mut push = |condition| nodes.push(condition, 1.0, None, Value::Number(0.5));
    for level in 0..depth {
        let column = level % fields.len();
        push(Some(match fields[column].levels() {
            Some(_) => Condition::Subset { column, levels: [0].into(), others: Side::Right },
            None => Condition::Threshold { column, threshold: 0.1, missing: Missing::Left },
        }));
        if !leans_left {
            push(None);
        }
    }
    for _ in 0..=if leans_left { depth } else { 0 } {
        push(None);
    }
    let schema = Schema::new(fields, "y", None).unwrap();
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}

/// One leaf, in a schema of this many classes.
pub(crate) fn leaf(classes: u32) -> Tree {
    let mut nodes = NodesBuilder::new();
    nodes.push(None, 1.0, None, Value::Classes(&[ClassTotal { class: 0, weight: 1.0 }]));
    let schema = Schema::new(numeric(&["x"]), "y", Some(Classes::new(0..classes).unwrap()));
    Tree::new(schema.unwrap(), nodes.finish().unwrap(), Record::default()).unwrap()
}
