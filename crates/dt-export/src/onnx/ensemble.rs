//! Trees that keep rows whole, as one `TreeEnsemble`.
//!
//! Its leaves hold one number each, so each tree is a target of its own that answers with the
//! number of the end it reached.

use super::Parts;
use super::graph::Graph;
use super::input::Input;
use super::proto::{Attribute, Element, Tensor};
use crate::plan::{Arm, Fork, Place, Plan, Test};

const BRANCH_LEQ: u8 = 0;
const BRANCH_MEMBER: u8 = 6;

pub(super) fn ends(graph: &mut Graph, plan: &Plan<'_>, input: &Input) -> Parts {
    let ends = graph.apply_with("TreeEnsemble", &[&input.matrix], attributes(plan));
    let ends = graph.cast(&ends, Element::Integer);
    Parts { rows: graph.flatten(&input.rows), places: graph.flatten(&ends), shares: None }
}

fn attributes(plan: &Plan<'_>) -> Vec<Attribute> {
    // A root must be a fork, so a tree of one leaf gets one with both arms on that leaf.
    let (mut roots, mut stubs) = (Vec::new(), Vec::new());
    for &root in &plan.roots {
        if let Place::Fork(fork) = root {
            roots.push(fork);
        } else {
            let (column, arm) = (plan.columns[0], Arm { to: root, gap: 0.0 });
            roots.push(plan.forks.len() + stubs.len());
            stubs.push(Fork { column, test: Test::AtMost(0.0), yes: arm, no: arm });
        }
    }
    let forks = || plan.forks.iter().chain(&stubs);

    let (mut modes, mut splits, mut members) = (Vec::new(), Vec::new(), Vec::new());
    for fork in forks() {
        let (mode, split) = match &fork.test {
            Test::AtMost(top) => (BRANCH_LEQ, *top),
            Test::Among(codes) => {
                members.extend(codes.iter().map(|&code| f64::from(code)).chain([f64::NAN]));
                (BRANCH_MEMBER, 0.0)
            }
        };
        modes.push(mode);
        splits.push(split);
    }

    let each = |name, of: &dyn Fn(&Fork) -> usize| Attribute::ints(name, forks().map(of));
    let position = |Arm { to: Place::Fork(at) | Place::End(at), .. }| at;
    let is_end = |arm: Arm| usize::from(matches!(arm.to, Place::End(_)));
    let ends = (0..plan.ends.len()).map(|end| end as f64);
    let mut attributes = vec![
        Attribute::int("n_targets", plan.roots.len() as i64),
        Attribute::ints("tree_roots", roots),
        Attribute::tensor("nodes_modes", Tensor::bytes(modes)),
        Attribute::tensor("nodes_splits", Tensor::doubles(splits)),
        each("nodes_featureids", &|fork| plan.input_of(fork)),
        each("nodes_missing_value_tracks_true", &|fork| usize::from(fork.yes.gap > 0.0)),
        each("nodes_truenodeids", &|fork| position(fork.yes)),
        each("nodes_trueleafs", &|fork| is_end(fork.yes)),
        each("nodes_falsenodeids", &|fork| position(fork.no)),
        each("nodes_falseleafs", &|fork| is_end(fork.no)),
        Attribute::ints("leaf_targetids", plan.ends.iter().map(|end| end.tree)),
        Attribute::tensor("leaf_weights", Tensor::doubles(ends)),
    ];
    if !members.is_empty() {
        attributes.push(Attribute::tensor("membership_values", Tensor::doubles(members)));
    }
    attributes
}
