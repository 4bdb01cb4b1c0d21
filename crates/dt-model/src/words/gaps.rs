//! Which columns' branches say where missing values go.

use crate::{Derived, Node, Route, Tree};

/// Weights this close, as a share of the larger, are tied.
const TIED: f64 = 1e-9;

/// For each column, whether it had gaps in training or has a test that sends them to the lighter
/// branch. One sentence covers all the other columns, so their branches need no mark.
pub(super) fn marked_columns(tree: &Tree) -> Vec<bool> {
    let fields = tree.schema().all_fields();
    let mut marked =
        Vec::from_iter((0..fields.len()).map(|column| tree.had_missing_values(column)));
    for node in tree.nodes().iter() {
        if let Some(condition) = node.condition()
            && let Route::Branch(branch) = condition.route(f64::NAN)
            && !fields[condition.column()].derived().is_some_and(Derived::is_complete)
        {
            marked[condition.column()] |= branch != heavier_branch(node);
        }
    }
    marked
}

/// Of two equal branches, the first.
fn heavier_branch(parent: Node<'_>) -> usize {
    usize::from(parent.child(0).weight() < parent.child(1).weight() * (1.0 - TIED))
}
