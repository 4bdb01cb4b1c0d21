//! The charge for a column of many categories, whose best subset always looks good.
//!
//! Among k categories of pure noise, a subset of n rows explains up to about (k − 2)/(n − 1) of the
//! variance. Other criteria have no such law, so under all of them the subset is measured by the
//! variance that it explains, and loses the same share of its score. For squared error, and for
//! Gini with two classes, that subtracts (k − 2)/(n − 1) of the node's impurity.

use crate::best::Goal;
use crate::node::Node;

/// A column with more categories than this pays the charge.
const MOST_FREE_CATEGORIES: usize = 64;

/// Whether a column's subsets pay. A random one was not picked, so it owes nothing to luck.
#[inline]
pub fn is_charged(charge: f64, random: bool, categories: usize) -> bool {
    charge > 0.0 && !random && categories > MOST_FREE_CATEGORIES
}

/// The share of the variance of some `rows` that a subset of so many categories explains by chance. The
/// `choice` among several lines scales it, and is 1 for a single number.
#[inline]
pub fn share_by_chance(categories: usize, choice: f64, rows: f64) -> f64 {
    categories.saturating_sub(2) as f64 * choice * choice / (rows - 1.0)
}

/// The share of a subset's score that chance accounts for, times the `charge`. 1 or more is all.
/// `category_of` has each member's category, of `categories`, and `is_left` tells each category's
/// side.
pub(super) fn share(
    goal: &Goal<'_>,
    charge: f64,
    category_of: &[u32],
    categories: usize,
    is_left: impl Fn(usize) -> bool,
) -> f64 {
    if categories <= 2 {
        return 0.0;
    }
    let (node, classes) = (goal.node, goal.node.class_totals().len());
    let per_weight = (node.weight * node.scale).recip();
    let sides = category_of.iter().map(|&category| usize::from(!is_left(category as usize)));
    let rows =
        sides.zip(node.members()).map(|(side, member)| (side, member, member.weight * per_weight));
    let joint = goal.objective.criterion.joint();
    let explained = if let Some(joint) = joint {
        let point = |member| joint.point(member, &node.members()[0]);
        let left: f64 = rows.clone().map(|(side, _, weight)| weight * (1 - side) as f64).sum();
        // Several targets become a number in the same way as classes do below.
        let mut line = vec![0.0; joint.lanes];
        for (side, member, weight) in rows.clone() {
            let pull = if side == 0 { weight / left } else { -weight / (1.0 - left) };
            point(member).for_each(|(axis, amount)| line[axis] += pull * amount);
        }
        let place = |member| point(member).map(|(axis, amount)| line[axis] * amount).sum();
        explained(rows.map(|(side, member, weight)| (side, weight, place(member))))
    } else if classes > 0 {
        let mut shares = vec![[0.0; 2]; classes];
        rows.for_each(|(side, member, weight)| shares[node.label(member)][side] += weight);
        // Classes become a number: their place along the line from one side's shares to the
        // other's.
        let left: f64 = shares.iter().map(|own| own[0]).sum();
        let place = |own: &[f64; 2]| own[0] / left - own[1] / (1.0 - left);
        explained(shares.iter().flat_map(|own| [0, 1].map(|side| (side, own[side], place(own)))))
    } else {
        let of_medians = goal.objective.criterion.predicts_medians();
        explained(rows.zip(node.targets.iter()).map(|((side, _, weight), &target)| {
            // A median answers only to the side that a target is on.
            let sign = f64::from(target > node.value) - f64::from(target < node.value);
            (side, weight, if of_medians { sign } else { target - node.mean })
        }))
    };
    let count = if node.has_unit_weights() {
        node.size() as f64
    } else {
        effective_rows(node, category_of, categories)
    };
    // More classes offer more lines to choose from.
    let lines = joint.map_or(classes.saturating_sub(1), |joint| joint.dimensions());
    let choice = 1.0 + (lines.saturating_sub(1) as f64 / categories as f64).sqrt();
    let by_chance = share_by_chance(categories, choice, count);
    if explained > 0.0 && count > 1.0 { charge * by_chance / explained } else { 1.0 }
}

/// The share of some numbers' variance that their sides explain. Their weights add up to 1.
fn explained(rows: impl Iterator<Item = (usize, f64, f64)> + Clone) -> f64 {
    let mean: f64 = rows.clone().map(|(_, weight, number)| weight * number).sum();
    let (mut left, mut excess, mut variance) = (0.0, 0.0, 0.0);
    for (side, weight, number) in rows {
        let own = weight * (1 - side) as f64;
        (left, excess) = (left + own, excess + own * (number - mean));
        variance += weight * (number - mean) * (number - mean);
    }
    excess * excess / (left * (1.0 - left) * variance)
}

/// How many rows of equal weight would give the categories as much luck as the node's members do.
fn effective_rows(node: &Node, category_of: &[u32], categories: usize) -> f64 {
    let mut by_category = vec![(0.0, 0.0); categories];
    let mut by_class = vec![(0.0, 0.0); node.class_totals().len()];
    for (member, &category) in node.members().iter().zip(category_of) {
        let weight = member.weight / (node.weight * node.scale);
        let (plain, squares) = &mut by_category[category as usize];
        (*plain, *squares) = (*plain + weight, *squares + weight * weight);
        if !by_class.is_empty() {
            let (share, rows) = &mut by_class[node.label(member)];
            (*share, *rows) = (*share + weight, *rows + 1.0);
        }
    }
    // A category explains Σw²/Σw of noise. Where weight goes with the class, it explains more.
    let weighed = by_category.iter().filter(|sums| sums.0 > 0.0);
    let of_categories: f64 = weighed.map(|(plain, squares)| squares / plain).sum();
    let of_classes: f64 = by_class.iter().map(|(share, rows)| share * share / rows).sum();
    (of_categories / categories as f64).max(of_classes).recip()
}
