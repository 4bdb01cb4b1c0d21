//! Columns that the prediction may only rise with, or only fall with.
//!
//! A split on such a column must order its children's values that way, and the point between
//! those then bounds all values below them. So the direction holds for every possible row.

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
    /// Whether the cut with this cell on its left keeps to the node's bounds and its column's
    /// direction. A value is a mean target, or the share of the second class.
    #[cold]
    pub(crate) fn keeps_direction(&self, column: usize, left: &[i64]) -> bool {
        let (node, direction) = (self.node, self.search.directions[column]);
        let grid = if node.layout.form == Form::Lanes { node.grids[0] } else { node.layout.grid };
        let value = |weight: i64, lane: i64| {
            node.mean() + grid.number(lane) / node.layout.grid.number(weight)
        };
        let values =
            [value(left[0], left[1]), value(node.total[0] - left[0], node.total[1] - left[1])];
        let clearance =
            CLEARANCE * node.impurity().abs().sqrt() + 4.0 * f64::EPSILON * node.mean().abs();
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
