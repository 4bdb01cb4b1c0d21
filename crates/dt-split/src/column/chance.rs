//! The charge for a column of many levels, whose best subset always looks good.
//!
//! Among k levels of pure noise, a subset of n rows explains up to about (k − 2)/(n − 1) of the
//! variance. Other criteria have no such law, so under all of them the subset is judged by the
//! variance that it explains, and loses the same share of its score. For squared error, and for
//! Gini with two classes, that subtracts (k − 2)/(n − 1) of the node's impurity.

use crate::context::Context;
use crate::node::Node;

/// A column with more levels than this pays the charge.
const MOST_FREE_LEVELS: usize = 64;

/// Whether a column's subsets pay. A random one was not picked, so it owes nothing to luck.
pub(super) fn applies(context: &Context<'_>, column: usize) -> bool {
    let rules = context.rules;
    rules.level_charge > 0.0
        && !rules.random
        && context.table.column(column).levels > MOST_FREE_LEVELS
}

/// The share of a subset's score that chance accounts for: 1 or more if it accounts for all.
/// `level_of` has each member's level, of `levels`, and `is_left` tells each level's side.
pub(super) fn share(
    context: &Context<'_>,
    level_of: &[u32],
    levels: usize,
    is_left: impl Fn(usize) -> bool,
) -> f64 {
    if levels <= 2 {
        return 0.0;
    }
    let node = context.node;
    let rows = || {
        node.members().iter().map(|member| member.weight / (node.weight() * node.scale)).enumerate()
    };
    let goes_left = |row: usize| is_left(level_of[row] as usize);
    let label = |row: usize| node.label(&node.members()[row]);
    let left: f64 = rows().filter(|&(row, _)| goes_left(row)).map(|(_, weight)| weight).sum();
    // A row's weight within its side, which is negative on the right.
    let signed = |(row, weight): (usize, f64)| weight / (left - f64::from(!goes_left(row)));

    // Classes become a number: their place along the line from one side's shares to the other's.
    let mut places = vec![0.0; node.class_totals().len()];
    if !places.is_empty() {
        rows().for_each(|row| places[label(row.0)] += signed(row));
    }
    let number = |row: usize| match node.targets.get(row) {
        None => places[label(row)],
        // A median answers only to the side that a target is on.
        Some(&target) if context.criterion.predicts_medians() => {
            f64::from(target > node.value()) - f64::from(target < node.value())
        }
        Some(target) => target - node.mean(),
    };
    let mean: f64 = rows().map(|(row, weight)| weight * number(row)).sum();
    let deviation = |row: usize| number(row) - mean;
    let variance: f64 = rows().map(|(row, weight)| weight * deviation(row) * deviation(row)).sum();
    let apart: f64 = rows().map(|row| signed(row) * deviation(row.0)).sum();
    let explained = left * (1.0 - left) * apart * apart / variance;

    let count = effective_rows(context.node, level_of, levels);
    // More classes offer more lines to choose from.
    let choice = 1.0 + (places.len().saturating_sub(2) as f64 / levels as f64).sqrt();
    let by_chance = (levels - 2) as f64 * choice * choice / (count - 1.0);
    if explained > 0.0 && count > 1.0 {
        context.rules.level_charge * by_chance / explained
    } else {
        1.0
    }
}

/// How many rows of equal weight would give the levels as much luck as the node's members do.
fn effective_rows(node: &Node, level_of: &[u32], levels: usize) -> f64 {
    let mut by_level = vec![(0.0, 0.0); levels];
    let mut by_class = vec![(0.0, 0.0); node.class_totals().len()];
    for (member, &level) in node.members().iter().zip(level_of) {
        let weight = member.weight / (node.weight() * node.scale);
        let (plain, squares) = &mut by_level[level as usize];
        (*plain, *squares) = (*plain + weight, *squares + weight * weight);
        if !by_class.is_empty() {
            let (share, rows) = &mut by_class[node.label(member)];
            (*share, *rows) = (*share + weight, *rows + 1.0);
        }
    }
    // A level explains Σw²/Σw of noise. Where weight goes with the class, it explains more.
    let weighed = by_level.iter().filter(|sums| sums.0 > 0.0);
    let of_levels: f64 = weighed.map(|(plain, squares)| squares / plain).sum();
    let of_classes: f64 = by_class.iter().map(|(share, rows)| share * share / rows).sum();
    (of_levels / levels as f64).max(of_classes).recip()
}
