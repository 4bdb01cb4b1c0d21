use dt_model::internal::Credit;
use dt_model::*;

use crate::assert_refused;
use crate::loans::{self, at_most, push, schema};

fn build(list: &[(Option<Condition>, [f64; 2])]) -> Result<Tree> {
    let mut nodes = NodesBuilder::new();
    list.iter().for_each(|(test, classes)| push(&mut nodes, test.clone(), *classes));
    Tree::new(schema(), nodes.finish()?, Record::default())
}

fn stump(test: Option<Condition>) -> Result<Tree> {
    build(&[(test, [1.0, 1.0]), (None, [1.0, 0.0]), (None, [0.0, 1.0])])
}

fn leaf(weight: f64, value: Value<'_>) -> Result<Tree> {
    let mut nodes = NodesBuilder::new();
    nodes.push(None, weight, None, value);
    Tree::new(schema(), nodes.finish()?, Record::default())
}

#[test]
fn a_walk_returns_the_nodes_in_the_order_they_were_built() {
    let tree = loans::tree();
    let walk: Vec<_> = tree.nodes().walk().map(|(node, depth)| (node.weight(), depth)).collect();
    assert_eq!(walk, [(8.0, 0), (4.0, 1), (4.0, 1), (1.0, 2), (3.0, 2)]);
    assert_eq!((tree.leaves(), tree.depth()), (3, 2));
    assert_eq!(tree.tested_columns(), [true, true, false]);
}

#[test]
fn branches_and_nodes_must_pair_up() {
    assert_refused(build(&[]), "lead to no node");
    assert_refused(build(&[(at_most(0, 1.0), [1.0, 1.0]), (None, [1.0, 0.0])]), "lead to no node");
    assert_refused(stump(None), "no branch leads to");
}

#[test]
fn a_condition_must_suit_its_column() {
    let subset = |column, levels: &[u32]| {
        Some(Condition::Subset { column, levels: levels.into(), others: Side::Left })
    };
    assert_refused(stump(at_most(3, 1.0)), "column that the schema lacks");
    assert_refused(stump(at_most(usize::MAX, 1.0)), "column that the schema lacks");
    assert_refused(stump(at_most(1, 1.0)), "does not suit its column");
    assert_refused(stump(subset(0, &[0])), "does not suit its column");
    for test in [at_most(0, f64::NAN), subset(1, &[]), subset(1, &[2]), subset(1, &[1, 0])] {
        assert_refused(stump(test), "absent, unknown or out of order");
    }
}

#[test]
fn a_value_must_suit_the_target_and_the_weight() {
    let class = |class| [ClassTotal { class, weight: 1.0 }];
    assert_refused(leaf(1.0, Value::Number(1.0)), "suits the target");
    assert_refused(leaf(1.0, Value::Classes(&class(2))), "unknown or out of order");
    assert_refused(leaf(2.0, Value::Classes(&class(0))), "do not make up its weight");
    for weight in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(leaf(weight, Value::Classes(&class(0))), "not positive and finite");
    }
}

#[test]
fn a_record_must_fit_the_schema() {
    let mut record = Record::default();
    record.class_weights = Some(vec![1.0]);
    assert_refused(Model::from(loans::tree()).with_record(record), "class weights");
    assert_refused(Forest::new(schema(), Vec::new(), Record::default()), "no trees");
}

#[test]
fn a_tree_taken_from_a_forest_has_its_inner_values_again() {
    let tree = loans::tree();
    let trees = vec![(tree.nodes().clone(), Credit::default())];
    let forest = Forest::new(schema(), trees, Record::default()).unwrap();
    assert_eq!(forest.trees()[0].root().value(), Value::Dropped);
    assert_eq!(forest.tree(0).unwrap().root().value(), tree.root().value());
    assert_refused(forest.tree(1), "beyond");
}

#[test]
fn a_model_of_one_tree_answers_as_that_tree() {
    let (tree, model) = (loans::tree(), Model::from(loans::tree()));
    assert_eq!((model.as_tree(), model.as_forest()), (Some(&tree), None));
    assert_eq!(model.tree(0).unwrap(), tree);
    assert_refused(model.tree(1), "beyond");
}

#[test]
fn a_very_long_chain_is_built_and_used_without_recursion() {
    let mut list = Vec::new();
    for step in 0..100_000 {
        list.extend([(at_most(0, f64::from(step)), [1.0, 1.0]), (None, [1.0, 0.0])]);
    }
    list.push((None, [0.0, 1.0]));
    let chain = build(&list).unwrap();
    assert_eq!(chain.depth(), 100_000);
    assert_eq!(chain.predict_named(&[("age", 1e9.into())]).unwrap().probabilities(), [0.0, 1.0]);
}
