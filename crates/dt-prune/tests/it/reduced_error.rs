use dt_core::{Dataset, Error, Input};
use dt_model::{Node, Tree};
use dt_prune::reduced_error;

use crate::plain::{assert_no_dead_nodes, case, table};

/// The loss on `data`, with each fraction of a row counted where it ends.
fn loss(tree: &Tree, data: &Dataset) -> f64 {
    let (table, mut sum) = (data.bind(tree.schema(), &[true; 4]).unwrap(), 0.0);
    for row in 0..data.rows() {
        let miss = |node: Node<'_>| match node.number() {
            Some(number) => (number - data.target().numbers()[row]).powi(2),
            None => f64::from(node.class() != Some(data.target().codes()[row] as usize)),
        };
        let value_of = |column| table.value(row, column);
        tree.root().descend(value_of, |node, share| sum += data.weight(row) * share * miss(node));
    }
    sum
}

#[test]
fn the_validation_loss_is_no_higher_than_that_of_the_tree_or_of_other_subtrees() {
    let mut partly_pruned = 0;
    for seed in 0..90 {
        let (data, shape) = case(seed, 80, 5, seed % 3 > 0);
        let (tree, validation) = (shape.fill(&data), table(seed + 500, 60, 0.1, seed % 3 > 0));
        let pruned = reduced_error(&tree, &validation).unwrap();
        for alpha in [0.0, 0.003, 0.02, 10.0] {
            let other = dt_prune::cost_complexity(&tree, alpha, Default::default()).unwrap();
            assert!(loss(&pruned, &validation) <= loss(&other, &validation) + 1e-9, "seed {seed}");
        }
        assert_no_dead_nodes(&pruned);
        partly_pruned += usize::from(1 < pruned.leaves() && pruned.leaves() < tree.leaves());
    }
    assert!(partly_pruned > 45);
}

#[test]
fn a_subtree_that_no_validation_row_reaches_goes() {
    let (data, shape) = case(4, 200, 5, false);
    let (tree, one_row) = (shape.fill(&data), data.select(&[0]).unwrap());
    let pruned = reduced_error(&tree, &one_row).unwrap();
    assert_eq!(pruned.leaves(), pruned.depth() + 1);
    assert!(tree.leaves() > tree.depth() + 1);
}

#[test]
fn validation_rows_that_do_not_fit_the_tree_are_refused() {
    let (data, shape) = case(0, 80, 5, true);
    let tree = shape.fill(&data);
    let lacking = Dataset::builder().numeric("other", [1.0]).classes("y", [0]).build().unwrap();
    assert!(matches!(reduced_error(&tree, &lacking), Err(Error::UnknownColumn { .. })));

    let numbers = reduced_error(&tree, &table(1, 20, 0.0, false)).unwrap_err();
    assert!(numbers.to_string().contains("not for classification"));

    let labels = dt_core::Target::from_labels(vec!["other"; 80]).unwrap();
    let strangers = Dataset::new(data.table().clone(), "y", labels).unwrap();
    assert!(reduced_error(&tree, &strangers).unwrap_err().to_string().contains("class"));
}
