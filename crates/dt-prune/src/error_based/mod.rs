//! C4.5's error-based pruning.

mod divide;
mod draft;
mod estimate;
mod raising;

use dt_core::{Dataset, Error, Result, SplitCriterion, Task};
use dt_model::{Nodes, Tree};

use crate::cut::{cut, over_children};
use crate::record::{Applied, require_counts};
use crate::rows::Rows;
use draft::Draft;
use estimate::{Estimator, is_about_as_good};

/// C4.5's own confidence. A lower one prunes more.
#[doc(hidden)]
pub const DEFAULT_CONFIDENCE: f64 = 0.25;

/// Turns a subtree into a leaf wherever that is expected to make hardly more errors, from the
/// bottom up. A leaf is charged the upper end of a `confidence` interval for its training
/// errors.
///
/// # Errors
/// If the tree predicts numbers or is shrunk, or `confidence` is not above 0 and at most 0.5.
pub fn error_based(tree: &Tree, confidence: f64) -> Result<Tree> {
    check(tree, confidence)?;
    let (nodes, estimator) =
        (tree.nodes(), Estimator::new(confidence, tree.record().unit_weight()));
    let mut pruned = vec![0.0; nodes.count()];
    let mut goes = vec![false; nodes.count()];
    for node in nodes.iter().rev() {
        let at = node.id().index();
        let leaf = estimator.errors(node.weight(), node.class_totals());
        let subtree = over_children(node, &pruned);
        goes[at] = node.is_leaf() || is_about_as_good(leaf, subtree);
        pruned[at] = if goes[at] { leaf } else { subtree };
    }
    let nodes = cut(nodes, |node| goes[node.id().index()])?;
    Applied::ErrorBased { confidence, raising: false }.finish(tree, nodes)
}

/// As [`error_based`], but a node may also give way to its heaviest child, which then takes all
/// of the node's rows. This is the pruning of C4.5 and of Weka's J48.
///
/// `training` and `criterion` are those that grew the tree. They refill the class weights and
/// impurities of a raised subtree.
///
/// # Errors
/// As [`error_based`], and if the tree was grown from other rows or by another criterion.
pub fn error_based_with_raising(
    tree: &Tree,
    confidence: f64,
    training: &Dataset,
    criterion: &dyn SplitCriterion,
) -> Result<Tree> {
    check(tree, confidence)?;
    let refuse = |problem: String| Err(Error::Criterion { name: criterion.name().into(), problem });
    if criterion.statistic().task() != Task::Classification {
        return refuse("it is for regression, and the tree predicts classes".into());
    }
    let grown_by = tree.record().settings.get("criterion");
    if let Some(other) = grown_by.filter(|&name| name != criterion.name()) {
        return refuse(format!("the tree was grown by {other}"));
    }
    let (rows, weights) = Rows::for_tree(training, tree)?;
    let draft = Draft::new(tree.nodes(), &rows, &weights, criterion);
    let nodes = draft.prune(Estimator::new(confidence, tree.record().unit_weight()), true)?;
    Applied::ErrorBased { confidence, raising: true }.finish(tree, nodes)
}

fn check(tree: &Tree, confidence: f64) -> Result<()> {
    check_confidence(confidence, tree.schema().task())?;
    require_counts(tree, "error-based pruning")
}

/// Error-based pruning with raising, given the rows and weights that grew `nodes`, and the weight of one row.
pub fn prune_nodes(
    nodes: &Nodes,
    confidence: f64,
    rows: &Rows,
    (weights, unit): (&[f64], f64),
    criterion: &dyn SplitCriterion,
) -> Result<Nodes> {
    Draft::new(nodes, rows, weights, criterion).prune(Estimator::new(confidence, unit), false)
}

/// Refuses a confidence or a task that error-based pruning cannot use.
pub fn check_confidence(confidence: f64, task: Task) -> Result<()> {
    if task == Task::Regression {
        let problem = "can be error-based only for classes, and the target is numeric";
        return Err(Error::setting("prune", problem));
    }
    if confidence > 0.0 && confidence <= 0.5 {
        return Ok(());
    }
    let problem = format!("must be above 0 and at most 0.5, but is {confidence}");
    Err(Error::setting("confidence", problem))
}
