//! A tree small enough to work by hand.

use dt_model::*;

pub(crate) fn schema() -> Schema {
    let jobs = ColumnKind::Categorical(Levels::new(["café", "clerk"]));
    let fields = [("age", ColumnKind::Numeric), ("job", jobs), ("since", ColumnKind::Date)];
    let fields = fields.into_iter().map(|(name, kind)| Field::new(name, kind)).collect();
    Schema::new(fields, "repaid", Some(Classes::new(["no", "yes"]).unwrap())).unwrap()
}

pub(crate) fn at_most(column: usize, threshold: f64) -> Option<Condition> {
    Some(Condition::Threshold { column, threshold, missing: Missing::Left })
}

/// Adds a node with these weights of "no" and "yes", and their Gini impurity.
pub(crate) fn push(nodes: &mut NodesBuilder, test: Option<Condition>, [no, yes]: [f64; 2]) {
    let mut classes =
        vec![ClassTotal { class: 0, weight: no }, ClassTotal { class: 1, weight: yes }];
    classes.retain(|class| class.weight != 0.0);
    let gini = 2.0 * no * yes / ((no + yes) * (no + yes));
    nodes.push(test, no + yes, Some(gini), Value::Classes(&classes));
}

/// Up to 30, no. Above that, yes for a clerk and no for the café. `since` is not tested.
pub(crate) fn tree() -> Tree {
    let mut nodes = NodesBuilder::new();
    push(&mut nodes, at_most(0, 30.0), [5.0, 3.0]);
    push(&mut nodes, None, [4.0, 0.0]);
    push(&mut nodes, Some(Condition::Multiway { column: 1, levels: [0, 1].into() }), [1.0, 3.0]);
    push(&mut nodes, None, [1.0, 0.0]);
    push(&mut nodes, None, [0.0, 3.0]);
    Tree::new(schema(), nodes.finish().unwrap(), Record::default()).unwrap()
}

/// Predicts 10 up to the threshold, and 20 above it.
pub(crate) fn regression_stump(kind: ColumnKind, threshold: f64) -> Tree {
    let mut nodes = NodesBuilder::new();
    nodes.push(at_most(0, threshold), 2.0, Some(25.0), Value::Number(15.0));
    nodes.push(None, 1.0, Some(0.0), Value::Number(10.0));
    nodes.push(None, 1.0, Some(0.0), Value::Number(20.0));
    let schema = Schema::new(vec![Field::new("x", kind)], "y", None).unwrap();
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}
