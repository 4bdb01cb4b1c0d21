use dt_core::criterion::{Entropy, Gini, Row, RowStatistic, SquaredError, Statistic, Sums};
use dt_core::{Dataset, Error, SplitCriterion, Task};
use dt_model::Tree;
use dt_prune::{error_based, error_based_with_raising};

use crate::plain::{
    Parts, Shape, all_rows, assert_no_dead_nodes, case, class_weights, table, weight,
};

/// The upper quartile of the standard normal distribution, from tables.
const Z: f64 = 0.674_489_750_196_081_7;

fn charge(n: f64, e: f64) -> f64 {
    if e < 1.0 {
        let u = n * (1.0 - 0.25f64.powf(1.0 / n));
        return u + e * (charge(n, 1.0) - u);
    }
    if e + 0.5 >= n {
        return n.max(e);
    }
    let f = (e + 0.5) / n;
    let root = (f * (1.0 - f) / n + Z * Z / (4.0 * n * n)).sqrt();
    n * (f + Z * Z / (2.0 * n) + Z * root) / (1.0 + Z * Z / n)
}

fn estimate(shape: &Shape, data: &Dataset, parts: &Parts) -> f64 {
    if parts.is_empty() {
        return 0.0;
    }
    if shape.condition.is_none() {
        let heaviest = class_weights(data, parts).into_iter().fold(0.0, f64::max);
        return charge(weight(parts), weight(parts) - heaviest);
    }
    let branches = shape.children.iter().zip(shape.divide(data, parts));
    branches.map(|(child, parts)| estimate(child, data, &parts)).sum()
}

/// Prunes by the definition, and returns how often it raised a subtree.
fn prune(shape: &mut Shape, data: &Dataset, parts: &Parts, raising: bool) -> usize {
    let branches = shape.divide(data, parts);
    let heavier =
        |a: usize, b: usize| if weight(&branches[b]) > weight(&branches[a]) - 1e-6 { b } else { a };
    let Some(heaviest) = (0..branches.len()).reduce(heavier) else { return 0 };
    let children = shape.children.iter_mut().zip(&branches);
    let raises: usize = children.map(|(child, parts)| prune(child, data, parts, raising)).sum();

    let (leaf, subtree) = (estimate(&Shape::default(), data, parts), estimate(shape, data, parts));
    let raised = if raising { estimate(&shape.children[heaviest], data, parts) } else { f64::MAX };
    if leaf < subtree.min(raised) + 0.100_001 {
        *shape = Shape::default();
    } else if raised < subtree + 0.100_001 {
        *shape = shape.children[heaviest].clone();
        return raises + 1 + prune(shape, data, parts, raising);
    }
    raises
}

fn assert_alike(found: &Tree, expected: &Tree, seed: u64) {
    assert_eq!(found.nodes().count(), expected.nodes().count(), "seed {seed}");
    for (a, b) in found.nodes().iter().zip(expected.nodes().iter()) {
        assert_eq!(a.condition(), b.condition(), "seed {seed}");
        assert!((a.impurity().unwrap() - b.impurity().unwrap()).abs() < 1e-9, "seed {seed}");
        assert_eq!(a.class_totals().len(), b.class_totals().len());
        for (a, b) in a.class_totals().iter().zip(b.class_totals()) {
            assert!(a.class == b.class && (a.weight - b.weight).abs() < 1e-9, "seed {seed}");
        }
    }
    assert_no_dead_nodes(found);
}

/// Gini, by lanes of its own.
struct OwnGini;

impl RowStatistic for OwnGini {
    fn task(&self) -> Task {
        Task::Classification
    }

    fn lanes(&self) -> usize {
        3
    }

    fn row(&self, row: Row, _: f64, lanes: &mut [f64]) {
        lanes[row.target as usize] = row.weight;
    }
}

impl SplitCriterion for OwnGini {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Rows(self)
    }

    fn impurity(&self, sums: Sums<'_>) -> f64 {
        Gini.impurity(sums)
    }
}

#[test]
fn raising_gives_the_tree_of_the_definition() {
    let mut raises = 0;
    for seed in 0..200 {
        let (data, mut shape) = case(seed, 90, 5, true);
        let criterion: &dyn SplitCriterion = if seed % 3 == 0 { &OwnGini } else { &Gini };
        let pruned = error_based_with_raising(&shape.fill(&data), 0.25, &data, criterion).unwrap();
        raises += prune(&mut shape, &data, &all_rows(&data), true);
        assert_alike(&pruned, &shape.fill(&data), seed);
    }
    assert!(raises > 200, "only {raises} subtrees were raised");
}

#[test]
fn without_rows_only_leaves_replace_subtrees() {
    for seed in 0..60 {
        let (data, mut shape) = case(seed, 90, 5, true);
        let pruned = error_based(&shape.fill(&data), 0.25).unwrap();
        prune(&mut shape, &data, &all_rows(&data), false);
        assert_alike(&pruned, &shape.fill(&data), seed);
    }
}

#[test]
fn collapsing_removes_exactly_the_subtrees_that_save_no_errors() {
    for seed in (0..60).step_by(2) {
        let (data, shape) = case(seed, 60, 5, true);
        let tree = shape.fill(&data);
        let expected = dt_prune::cost_complexity(&tree, 1e-9, dt_prune::Cost::Error).unwrap();
        assert_eq!(&dt_prune::internal::collapse(tree.nodes()).unwrap(), expected.nodes());
    }
}

#[test]
fn what_does_not_suit_the_tree_is_refused() {
    let (data, shape) = case(0, 80, 5, true);
    let tree = shape.fill(&data);
    for confidence in [0.0, 0.6, f64::NAN] {
        let refusal = error_based(&tree, confidence);
        assert!(matches!(refusal, Err(Error::Setting { name: "confidence", .. })));
    }
    let other_rows = error_based_with_raising(&tree, 0.25, &table(9, 80, 0.0, true), &Gini);
    assert!(other_rows.unwrap_err().to_string().contains("trained on"));
    let for_numbers = error_based_with_raising(&tree, 0.25, &data, &SquaredError);
    assert!(matches!(for_numbers, Err(Error::Criterion { .. })));

    let mut record = tree.record().clone();
    record.settings.insert("criterion".into(), "gini".into());
    let named = Tree::new(tree.schema().clone(), tree.nodes().clone(), record).unwrap();
    let other_criterion = error_based_with_raising(&named, 0.25, &data, &Entropy::default());
    assert!(other_criterion.unwrap_err().to_string().contains("grown by gini"));

    let (data, shape) = case(0, 30, 3, false);
    assert!(error_based(&shape.fill(&data), 0.25).unwrap_err().to_string().contains("classes"));
}
