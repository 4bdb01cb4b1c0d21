use dt_core::internal::TIE_MARGIN;
use dt_core::{Dataset, Error, Result};
use dt_model::{Nodes, Tree};

use crate::cut::{cut, over_children};
use crate::record::Applied;
use crate::rows::{Loss, Rows, Tally};

/// Turns a subtree into a leaf wherever that does not raise the loss on `validation`, from the
/// bottom up. So a subtree that no validation row reaches goes too.
///
/// The loss is the errors or the squared error, with row weights and the tree's class weights.
/// Leaves keep their training values.
///
/// # Errors
/// If `validation` lacks a column that the tree tests, is for the other task, or has no row of
/// a class that the tree knows and gives weight.
pub fn reduced_error(tree: &Tree, validation: &Dataset) -> Result<Tree> {
    let (rows, weights) = Rows::for_tree(validation, tree)?;
    Applied::ReducedError.finish(tree, prune_nodes(tree.nodes(), &rows, &weights)?)
}

/// Reduced-error pruning on the rows that have weight.
pub fn prune_nodes(nodes: &Nodes, rows: &Rows, weights: &[f64]) -> Result<Nodes> {
    // Every subtree would tie with its leaf, and the whole tree would go without a word.
    if !weights.iter().zip(&rows.targets).any(|(&weight, target)| weight > 0.0 && !target.is_nan())
    {
        let problem = "no validation row has both weight and a class that the tree knows";
        return Err(Error::Unsuitable(problem.into()));
    }
    let loss = if rows.classes > 0 { Loss::Errors } else { Loss::Squared };
    let Tally { reaching, ending: mut pruned } = rows.tally(nodes, weights, loss);
    let mut goes = vec![false; nodes.count()];
    for node in nodes.iter().rev() {
        let at = node.id().index();
        let subtree = pruned[at] + over_children(node, &pruned);
        goes[at] = reaching[at] <= subtree * (1.0 + TIE_MARGIN);
        pruned[at] = if goes[at] { reaching[at] } else { subtree };
    }
    cut(nodes, |node| goes[node.id().index()])
}
