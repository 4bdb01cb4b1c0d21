use dt_core::{Dataset, Error};
use dt_model::{Node, Tree};
use dt_prune::internal::{Loss, Rows};
use dt_prune::{Cost, CostComplexityPath, cost_complexity};

use crate::plain::{assert_no_dead_nodes, case, subtrees, table};

fn leaf_cost(node: Node<'_>, cost: Cost, tree: &Tree) -> f64 {
    let heaviest = node.class_totals().iter().map(|class| class.weight).fold(0.0, f64::max);
    let amount = match cost {
        Cost::Error => node.weight() - heaviest,
        _ => node.weight() * node.impurity().unwrap(),
    };
    amount / tree.root().weight()
}

#[test]
fn every_alpha_gives_the_smallest_of_the_best_subtrees() {
    for seed in 0..120 {
        let (classes, cost) =
            [(true, Cost::Impurity), (true, Cost::Error), (false, Cost::Impurity)]
                [seed as usize % 3];
        let (data, shape) = case(seed, 60, 5, classes);
        let tree = shape.fill(&data);
        let all = subtrees(tree.root(), &|node| [leaf_cost(node, cost, &tree), 0.0]);
        let path = CostComplexityPath::new(&tree, cost).unwrap();
        let steps = path.steps();
        assert_eq!((steps[0].alpha, steps[0].leaves), (0.0, tree.leaves()));
        assert_eq!(steps[steps.len() - 1].leaves, 1);

        for (before, step) in steps.iter().zip(&steps[1..]) {
            let between =
                (before.alpha > 0.0).then_some((before.alpha.midpoint(step.alpha), before));
            for (alpha, listed) in between.into_iter().chain([(step.alpha, step)]) {
                let charged = |&(cost, leaves): &(f64, usize)| cost + alpha * leaves as f64;
                let least = all.iter().map(charged).fold(f64::INFINITY, f64::min);
                let best = all.iter().find(|subtree| charged(subtree) <= least + 1e-13).unwrap();

                let pruned = cost_complexity(&tree, alpha, cost).unwrap();
                let leaves = pruned.nodes().iter().filter(Node::is_leaf);
                let found: f64 = leaves.map(|leaf| leaf_cost(leaf, cost, &tree)).sum();
                assert_eq!((pruned.leaves(), listed.leaves), (best.1, best.1), "{seed} at {alpha}");
                assert!((found - best.0).abs() < 1e-12 && (listed.cost - best.0).abs() < 1e-12);
                assert_no_dead_nodes(&pruned);
            }
        }
    }
}

#[test]
fn an_alpha_of_zero_keeps_even_the_splits_that_save_nothing() {
    let (data, shape) = case(2, 60, 5, true);
    let tree = shape.fill(&data);
    assert_eq!(cost_complexity(&tree, 0.0, Cost::Error).unwrap().nodes(), tree.nodes());
    assert!(cost_complexity(&tree, 5e-324, Cost::Error).unwrap().leaves() < tree.leaves());
}

fn mean_loss(tree: &Tree, data: &Dataset, loss: Loss) -> f64 {
    let (said, truth) = (tree.predict(data).unwrap(), data.target());
    let shares = tree.predict_proba(data).unwrap_or_default();
    let of = |row: usize| match loss {
        Loss::Brier => {
            let off = |(share, class)| share - f64::from(class == truth.codes()[row]);
            shares.row(row).iter().zip(0..).map(off).map(|off: f64| off * off).sum()
        }
        Loss::Errors => f64::from(said.codes()[row] != truth.codes()[row]),
        Loss::Squared => (said.numbers()[row] - truth.numbers()[row]).powi(2),
        Loss::Absolute => (said.numbers()[row] - truth.numbers()[row]).abs(),
    };
    let weights = data.weights().unwrap();
    (0..data.rows()).map(|row| weights[row] * of(row)).sum::<f64>() / weights.iter().sum::<f64>()
}

#[test]
fn one_sweep_scores_each_step_as_its_tree_predicts() {
    for seed in 0..48 {
        let loss = [Loss::Errors, Loss::Brier, Loss::Squared, Loss::Absolute][seed as usize % 4];
        let classes = matches!(loss, Loss::Errors | Loss::Brier);
        let (data, shape) = case(seed, 60, 5, classes);
        let (tree, held_out) = (shape.fill(&data), table(seed + 500, 50, 0.2, classes));
        let path = CostComplexityPath::new(&tree, Cost::Impurity).unwrap();
        let rows = Rows::new(&held_out, tree.schema(), tree.tested_columns()).unwrap();
        let losses = path.losses(tree.nodes(), &rows, held_out.weights().unwrap(), loss);
        assert_eq!(losses.len(), path.steps().len());
        for (step, swept) in path.steps().iter().zip(losses) {
            let pruned = cost_complexity(&tree, step.alpha, Cost::Impurity).unwrap();
            assert!((swept - mean_loss(&pruned, &held_out, loss)).abs() < 1e-12, "seed {seed}");
        }
    }
}

#[test]
fn unusable_settings_are_refused_by_name() {
    let (data, shape) = case(0, 30, 3, false);
    let refused = |alpha, cost| match cost_complexity(&shape.fill(&data), alpha, cost) {
        Err(Error::Setting { name, .. }) => name,
        other => panic!("{other:?}"),
    };
    for alpha in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(refused(alpha, Cost::Impurity), "alpha");
    }
    assert_eq!(refused(0.1, Cost::Error), "cost");
}
