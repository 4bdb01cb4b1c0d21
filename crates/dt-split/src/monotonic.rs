//! Monotonic constraints. A column's *direction* is 1 if the prediction may only rise with it, −1
//! if it may only fall, and else 0. Where all are 0, the list of directions is empty.
//!
//! A split on such a column must order its children's values that way, and the point between
//! those then bounds all values below them. So the constraint holds for every possible row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dt_core::criterion::Row;
use dt_core::internal::{TIE_MARGIN, mean_target};

use crate::member::Member;
use crate::node::{Form, Node, NodeRows};
use crate::objective::Objective;

/// How far inside its bounds a value must be, as a share of the node's spread, so that rounding
/// cannot take it out.
const CLEARANCE: f64 = 1e-9;

/// The bounds on a value that no split above it limits.
pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The bounds on the values of two children and all below them, given those of their parent.
#[inline]
pub fn bounds_of_children(
    [least, most]: [f64; 2],
    direction: i8,
    values: [f64; 2],
) -> [[f64; 2]; 2] {
    let [left, right] = values.map(|value| value.max(least).min(most));
    let (lower, upper) = ([least, left.midpoint(right)], [left.midpoint(right), most]);
    match direction {
        0 => [[least, most]; 2],
        1.. => [lower, upper],
        _ => [upper, lower],
    }
}

/// The values on the two sides of the cut that has this cell on its left. A value is a mean target,
/// or the share of the second class.
#[cold]
pub(crate) fn values(node: &Node, left: &[i64]) -> [f64; 2] {
    let grid = if node.layout.form == Form::Lanes { node.grids[0] } else { node.layout.grid };
    let sides = [[left[0], left[1]], [node.total[0] - left[0], node.total[1] - left[1]]];
    sides.map(|[weight, lane]| node.mean + grid.number(lane) / node.layout.grid.number(weight))
}

/// Whether two sides with these values keep to the node's bounds and to their column's direction.
pub(crate) fn admits(objective: &Objective, node: &Node, direction: i8, values: [f64; 2]) -> bool {
    let impurity = node.impurity.abs();
    let spread = if objective.criterion.predicts_medians() { impurity } else { impurity.sqrt() };
    let clearance = CLEARANCE * spread + 4.0 * f64::EPSILON * node.mean.abs();
    let [least, most] = node.rows.bounds.unwrap_or(UNBOUNDED);
    values.iter().all(|value| (least + clearance..=most - clearance).contains(value))
        && (direction == 0 || f64::from(direction) * (values[1] - values[0]) > 4.0 * clearance)
}

/// Bounds the children of a node with these `bounds`, which was split on a column of this direction.
#[cold]
pub(crate) fn bound_children(
    &Objective { numbers, criterion, .. }: &Objective,
    direction: i8,
    bounds: Option<[f64; 2]>,
    children: &mut [Box<NodeRows>; 2],
) {
    let target = |it: &Member| numbers.get(it.row as usize).copied().unwrap_or(it.class.into());
    let values = children.each_ref().map(|rows| {
        let own = rows.members.iter().map(|it| Row::new(it.row as usize, it.weight, target(it)));
        if criterion.predicts_medians()
            && let Some(median) = criterion.leaf_value(&mut own.clone())
        {
            return median;
        }
        mean_target(own)
    });
    let own = bounds_of_children(bounds.unwrap_or(UNBOUNDED), direction, values);
    children.iter_mut().zip(own).for_each(|(child, bounds)| child.bounds = Some(bounds));
}

/// The weighted median of each prefix of an `order` of some `rows`, which are sorted by target.
#[cold]
pub(crate) fn medians(rows: &[Row], order: &[u32]) -> Vec<f64> {
    // The lower heap is the least that has half of the weight.
    let (mut lower, mut upper) = (BinaryHeap::new(), BinaryHeap::<Reverse<u32>>::new());
    let (mut below, mut half, row) = (0.0, 0.0, |position: u32| rows[position as usize]);
    let next = |position: u32| {
        half += row(position).weight / 2.0;
        if lower.peek() > Some(&position) {
            lower.push(position);
            below += row(position).weight;
        } else {
            upper.push(Reverse(position));
        }
        let needed = half * (1.0 - TIE_MARGIN);
        while let Some(&top) = lower.peek().filter(|&&top| below - row(top).weight >= needed) {
            lower.pop();
            upper.push(Reverse(top));
            below -= row(top).weight;
        }
        while below < needed
            && let Some(Reverse(least)) = upper.pop()
        {
            lower.push(least);
            below += row(least).weight;
        }
        let median = lower.peek().map_or(f64::NAN, |&top| row(top).target);
        let above = upper.peek().filter(|_| below < half * (1.0 + TIE_MARGIN));
        above.map_or(median, |&Reverse(above)| median.midpoint(row(above).target))
    };
    order.iter().copied().map(next).collect()
}
