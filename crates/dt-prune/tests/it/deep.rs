use dt_core::criterion::Gini;
use dt_core::{Condition, Dataset, Missing};
use dt_model::{ClassTotal, NodesBuilder, Record, Tree, Value};
use dt_prune::{Cost, CostComplexityPath, error_based, error_based_with_raising, reduced_error};

const DEPTH: usize = 100_000;

/// Rows of weight 10 along one column, in stripes of equal class, and the chain that takes them
/// off one at a time.
fn chain(stripe: usize) -> (Dataset, Tree) {
    let class = |row: usize| (row / stripe % 2) as u32;
    let data = Dataset::builder().numeric("x", (0..=DEPTH).map(|row| row as f64));
    let data = data.classes("y", (0..=DEPTH).map(class)).weights(vec![10.0; DEPTH + 1]);
    let data = data.build().unwrap();

    let mut remaining = [0.0; 2];
    (0..=DEPTH).for_each(|row| remaining[class(row) as usize] += 10.0);
    let mut builder = NodesBuilder::new();
    for row in 0..=DEPTH {
        if row < DEPTH {
            let classes =
                remaining.iter().zip(0..).map(|(&weight, class)| ClassTotal { class, weight });
            let classes: Vec<_> = classes.filter(|class| class.weight > 0.0).collect();
            let test =
                Condition::Threshold { column: 0, threshold: row as f64, missing: Missing::Both };
            builder.push(Some(test), remaining[0] + remaining[1], None, Value::Classes(&classes));
        }
        builder.push(
            None,
            10.0,
            None,
            Value::Classes(&[ClassTotal { class: class(row), weight: 10.0 }]),
        );
        remaining[class(row) as usize] -= 10.0;
    }
    let tree = Tree::new(data.schema().clone(), builder.finish().unwrap(), Record::default());
    (data, tree.unwrap())
}

#[test]
fn every_pruner_handles_a_very_long_chain() {
    let (data, tree) = chain(1);
    let path = CostComplexityPath::new(&tree, Cost::Error).unwrap();
    assert_eq!(path.steps()[0].leaves, DEPTH + 1);
    assert_eq!(path.steps().last().unwrap().leaves, 1);
    assert_eq!(error_based(&tree, 0.25).unwrap().depth(), DEPTH);
    // The row before the last is of class 1, which only its own leaf predicts.
    let validation = data.select(&[DEPTH - 2, DEPTH - 1, DEPTH]).unwrap();
    assert_eq!(reduced_error(&tree, &validation).unwrap().depth(), DEPTH);
}

#[test]
fn raising_joins_the_neighbouring_leaves_of_one_class_all_along_a_chain() {
    let (data, tree) = chain(2);
    let pruned = error_based_with_raising(&tree, 0.25, &data, &Gini).unwrap();
    assert_eq!(pruned.leaves(), DEPTH / 2 + 1);
}
