//! Trees once they are grown.

use dt_model::internal::Credit;
use dt_model::{Nodes, Value};

pub(crate) type Tree = (Nodes, Credit);
/// A tree for each score, or one with vector leaves.
pub(crate) type Round = Vec<Tree>;

/// The value of a node that adds these numbers to its scores.
pub(crate) fn value_of(numbers: &[f64]) -> Value<'_> {
    if let [number] = numbers { Value::Number(*number) } else { Value::Numbers(numbers) }
}
