//! Columns that the prediction may only rise with, or only fall with.
//!
//! A split on such a column must order its children's values that way, and the point between
//! those then bounds all values below them. So the direction holds for every possible row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dt_core::criterion::Row;
use dt_core::internal::TIE_MARGIN;

use crate::context::Context;
use crate::node::{Form, NodeRows};
use crate::search::Search;

/// How far inside its bounds a value must be, as a share of the node's spread, so that rounding
/// cannot take it out.
const CLEARANCE: f64 = 1e-9;

/// The bounds on a value that no split above it limits.
#[doc(hidden)]
pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The bounds on the values of two children and all below them, given those of their parent.
#[doc(hidden)]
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

impl Context<'_> {
    /// Whether the cut with this cell on its left [keeps](Self::keeps_to) the directions. A value is a
    /// mean target, or the share of the second class.
    #[cold]
    pub(crate) fn keeps_direction(&self, column: usize, left: &[i64]) -> bool {
        let node = self.node;
        let grid = if node.layout.form == Form::Lanes { node.grids[0] } else { node.layout.grid };
        let value = |weight: i64, lane: i64| {
            node.mean() + grid.number(lane) / node.layout.grid.number(weight)
        };
        let right = value(node.total[0] - left[0], node.total[1] - left[1]);
        self.keeps_to(column, [value(left[0], left[1]), right])
    }

    /// Whether two sides with these values keep to the node's bounds and to their column's direction.
    pub(crate) fn keeps_to(&self, column: usize, values: [f64; 2]) -> bool {
        let (node, direction) = (self.node, self.search.directions[column]);
        let is_of_medians = self.search.criterion.predicts_medians();
        let spread =
            if is_of_medians { node.impurity().abs() } else { node.impurity().abs().sqrt() };
        let clearance = CLEARANCE * spread + 4.0 * f64::EPSILON * node.mean().abs();
        let [least, most] = node.rows.bounds.unwrap_or(UNBOUNDED);
        values.iter().all(|value| (least + clearance..=most - clearance).contains(value))
            && (direction == 0 || f64::from(direction) * (values[1] - values[0]) > 4.0 * clearance)
    }
}

impl Search<'_> {
    /// Bounds the children of a node with these `bounds`, which was split on `column`.
    #[cold]
    pub(crate) fn bound_children(
        &self,
        column: usize,
        bounds: Option<[f64; 2]>,
        children: &mut [Box<NodeRows>; 2],
    ) {
        let values = children.each_ref().map(|rows| {
            let target = |it: &crate::node::Member| {
                self.numbers.get(it.row as usize).copied().unwrap_or(it.class.into())
            };
            let mut own =
                rows.members.iter().map(|it| Row::new(it.row as usize, it.weight, target(it)));
            if self.criterion.predicts_medians()
                && let Some(median) = self.criterion.leaf_value(&mut own)
            {
                return median;
            }
            let (first, weight) = (target(&rows.members[0]), rows.weights().sum::<f64>());
            first
                + rows
                    .members
                    .iter()
                    .map(|it| it.weight / weight * (target(it) - first))
                    .sum::<f64>()
        });
        let own = bounds_of_children(bounds.unwrap_or(UNBOUNDED), self.directions[column], values);
        children.iter_mut().zip(own).for_each(|(child, bounds)| child.bounds = Some(bounds));
    }
}

/// The weighted median of each prefix of an `order` of some `rows`, which are sorted by target.
#[cold]
pub(crate) fn medians(rows: &[Row], order: impl Iterator<Item = u32>) -> Vec<f64> {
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
    order.map(next).collect()
}
