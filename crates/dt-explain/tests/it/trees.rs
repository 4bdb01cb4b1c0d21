//! Trees to test with.

use dt_explain::{Report, TreeView};
use dt_model::internal::Credit;
use dt_model::{
    ClassTotal, Classes, ColumnKind, Condition, Field, Forest, Levels, Missing, Nodes,
    NodesBuilder, Record, Schema, Side, Tree, Value,
};

/// A node in reading order: its condition, and the weight of each class.
pub(crate) type Sketch<'a> = (Option<Condition>, &'a [f64]);

pub(crate) fn numeric(name: &str) -> Field {
    Field::new(name, ColumnKind::Numeric)
}

pub(crate) fn categorical(name: &str, levels: &[&str]) -> Field {
    Field::new(name, ColumnKind::Categorical(Levels::new(levels.iter().copied())))
}

pub(crate) fn cut(column: usize, threshold: f64, missing: Missing) -> Option<Condition> {
    Some(Condition::Threshold { column, threshold, missing })
}

pub(crate) fn subset(column: usize, levels: &[u32], others: Side) -> Option<Condition> {
    Some(Condition::Subset { column, levels: levels.into(), others })
}

pub(crate) fn multiway(column: usize, levels: &[u32]) -> Option<Condition> {
    Some(Condition::Multiway { column, levels: levels.into() })
}

pub(crate) fn push(nodes: &mut NodesBuilder, (condition, weights): Sketch<'_>) {
    let entries = (0..).zip(weights).map(|(class, &weight)| ClassTotal { class, weight });
    let classes: Vec<_> = entries.filter(|entry| entry.weight > 0.0).collect();
    nodes.push(condition, weights.iter().sum(), None, Value::Classes(&classes));
}

pub(crate) fn classifier(
    fields: Vec<Field>,
    (target, classes): (&str, &[&str]),
    sketches: Vec<Sketch<'_>>,
) -> Tree {
    let schema = Schema::new(fields, target, Some(Classes::new(classes).unwrap())).unwrap();
    let mut nodes = NodesBuilder::new();
    sketches.into_iter().for_each(|sketch| push(&mut nodes, sketch));
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}

pub(crate) fn yes_or_no(fields: Vec<Field>, sketches: Vec<Sketch<'_>>) -> Tree {
    classifier(fields, ("y", &["no", "yes"]), sketches)
}

pub(crate) fn loan() -> Tree {
    classifier(
        vec![categorical("有工作", &["否", "是"]), categorical("有自己的房子", &["否", "是"])],
        ("类别", &["否", "是"]),
        vec![
            (multiway(1, &[0, 1]), &[6.0, 9.0]),
            (multiway(0, &[0, 1]), &[6.0, 3.0]),
            (None, &[6.0, 0.0]),
            (None, &[0.0, 3.0]),
            (None, &[0.0, 6.0]),
        ],
    )
}

/// A regression tree in which each condition splits off one row, whose value is its depth.
pub(crate) fn chain(fields: Vec<Field>, conditions: Vec<Option<Condition>>) -> Tree {
    let depth = conditions.len() as f64;
    let mut nodes = NodesBuilder::new();
    for (at, condition) in conditions.into_iter().enumerate() {
        let at = at as f64;
        nodes.push(condition, depth + 1.0 - at, None, Value::Number((at + depth) / 2.0));
        nodes.push(None, 1.0, None, Value::Number(at));
    }
    nodes.push(None, 1.0, None, Value::Number(depth));
    let schema = Schema::new(fields, "y", None).unwrap();
    Tree::new(schema, nodes.finish().unwrap(), Record::default()).unwrap()
}

/// The same tree, as if these columns had had gaps in training.
pub(crate) fn with_gaps(tree: Tree, columns: &[usize]) -> Tree {
    with_record(tree, |record| record.columns_with_gaps = columns.into())
}

/// A chain of rising thresholds on one column.
pub(crate) fn ladder(field: Field, thresholds: impl IntoIterator<Item = f64>) -> Tree {
    chain(vec![field], thresholds.into_iter().map(|at| cut(0, at, Missing::Right)).collect())
}

/// Every kind of test, with age tested twice on one path.
pub(crate) fn applicants() -> Tree {
    yes_or_no(
        vec![numeric("age"), categorical("job", &["clerk", "cook", "nurse"]), numeric("debt")],
        vec![
            (cut(0, 30.0, Missing::Right), &[10.0, 10.0]),
            (multiway(1, &[0, 1]), &[4.0, 1.0]),
            (None, &[4.0, 0.0]),
            (None, &[0.0, 1.0]),
            (cut(0, 45.0, Missing::Left), &[6.0, 9.0]),
            (subset(1, &[1], Side::Right), &[1.0, 9.0]),
            (None, &[1.0, 1.0]),
            (None, &[0.0, 8.0]),
            (Some(Condition::Intervals { column: 2, thresholds: [1.0, 2.0].into() }), &[5.0, 0.0]),
            (None, &[1.0, 0.0]),
            (None, &[3.0, 0.0]),
            (None, &[1.0, 0.0]),
        ],
    )
}

/// A tree whose column, level, class and target all have this name.
pub(crate) fn named(name: &str) -> Tree {
    let sketches: Vec<Sketch> =
        vec![(multiway(0, &[0, 1]), &[1.0, 1.0]), (None, &[1.0, 0.0]), (None, &[0.0, 1.0])];
    classifier(vec![categorical(name, &[name, "other"])], (name, &[name, "other"]), sketches)
}

/// The branch that leads to each node below the root.
pub(crate) fn branches(tree: &Tree) -> Vec<String> {
    let branch = |line: &str| {
        let line = line.split_once("─ ").unwrap().1;
        line.split_once(" → ").or(line.split_once(": ")).unwrap().0.to_owned()
    };
    TreeView::new(tree).text().lines().skip(1).map(branch).collect()
}

/// The tree in every format.
pub(crate) fn views(tree: &Tree) -> [String; 5] {
    let view = TreeView::new(tree);
    [view.text(), view.rules(), view.svg(), view.dot(), Report::new(tree).html().unwrap()]
}

/// The same tree, after a change to its record.
pub(crate) fn with_record(tree: Tree, change: impl FnOnce(&mut Record)) -> Tree {
    let mut record = tree.record().clone();
    change(&mut record);
    Tree::new(tree.schema().clone(), tree.nodes().clone(), record).unwrap()
}

pub(crate) fn forest_of(trees: impl IntoIterator<Item = Tree>) -> Forest {
    let trees: Vec<Tree> = trees.into_iter().collect();
    let members = trees.iter().map(|tree| (tree.nodes().clone(), Credit::default())).collect();
    Forest::new(trees[0].schema().clone(), members, Record::default()).unwrap()
}

/// The same splits with vector leaves, whose numbers come from a node's own and a class.
pub(crate) fn with_vectors(
    nodes: &Nodes,
    classes: usize,
    mut score: impl FnMut(f64, usize) -> f64,
) -> Nodes {
    let mut vectors = NodesBuilder::new();
    for (node, _) in nodes.walk() {
        let scores = Vec::from_iter((0..classes).map(|it| score(node.number().unwrap(), it)));
        let condition = node.condition().map(|it| it.into_owned());
        vectors.push(condition, node.weight(), None, Value::Numbers(&scores));
    }
    vectors.finish().unwrap()
}
