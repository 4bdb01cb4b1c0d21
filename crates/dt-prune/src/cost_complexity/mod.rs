//! Cost-complexity pruning: the smallest subtree with the least cost + α × leaves.

mod cost;
mod held_out;
mod weakest_links;

use dt_core::{Error, Result};
use dt_model::{Nodes, Tree};

use crate::cut::cut;
use crate::record::{Applied, require_counts};
pub use cost::Cost;

/// αs this close, as a share of the lower, are one step: only rounding sets them apart.
const SAME_ALPHA: f64 = 1e-9;

/// The smallest subtree that minimises its [`Cost`] plus `alpha` for each leaf. An `alpha` of 0
/// changes nothing. With [`Cost::Impurity`] this is scikit-learn's `ccp_alpha`.
///
/// # Errors
/// If `alpha` is negative or not finite, and as [`CostComplexityPath::new`].
pub fn cost_complexity(tree: &Tree, alpha: f64, cost: Cost) -> Result<Tree> {
    check_alpha(alpha)?;
    let nodes = CostComplexityPath::new(tree, cost)?.cut(tree.nodes(), alpha)?;
    Applied::CostComplexity { alpha: Some(alpha), cost }.finish(tree, nodes)
}

/// Refuses an α that no pruning could use.
pub fn check_alpha(alpha: f64) -> Result<()> {
    if (0.0..f64::INFINITY).contains(&alpha) {
        return Ok(());
    }
    Err(Error::setting("alpha", format!("must be finite and not negative, but is {alpha}")))
}

/// One tree on a [`CostComplexityPath`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathStep {
    /// The least α that gives this tree. Splits that save no cost go at any α above 0, so their
    /// step has [`f64::MIN_POSITIVE`].
    pub alpha: f64,
    /// Its number of leaves.
    pub leaves: usize,
    /// Its cost, without the charge for leaves.
    pub cost: f64,
}

/// Every tree that [`cost_complexity`] can make of one, from the full tree to its root.
#[derive(Clone, Debug, PartialEq)]
pub struct CostComplexityPath {
    steps: Vec<PathStep>,
    /// For each node, the first step at which it no longer splits. It never rises on the way
    /// down, and is 0 in a leaf.
    gone: Vec<u32>,
}

impl CostComplexityPath {
    /// Finds the whole path, in O(n log n) for n nodes.
    ///
    /// # Errors
    /// If the cost is the error rate and the tree predicts numbers or is shrunk, or the cost is the
    /// impurity and the tree was taken from a forest, which keeps none.
    pub fn new(tree: &Tree, cost: Cost) -> Result<Self> {
        cost.check(tree.schema().task())?;
        if cost == Cost::Error {
            require_counts(tree, "the error rate as a cost")?;
        }
        Self::of_nodes(tree.nodes(), cost)
    }

    #[doc(hidden)]
    pub fn of_nodes(nodes: &Nodes, cost: Cost) -> Result<Self> {
        let costs = cost.of_each(nodes)?;
        let leaves = nodes.iter().filter(|node| node.is_leaf());
        let cost = leaves.map(|leaf| costs[leaf.id().index()]).sum();
        let mut step = PathStep { alpha: 0.0, leaves: nodes.leaves(), cost };

        let (mut steps, mut gone) = (Vec::new(), vec![0; nodes.count()]);
        for link in weakest_links::in_order(nodes, &costs) {
            let alpha = link.alpha.max(f64::MIN_POSITIVE);
            if alpha > step.alpha * (1.0 + SAME_ALPHA) {
                steps.push(step);
                step.alpha = alpha;
            }
            step.leaves -= link.extra_leaves as usize;
            step.cost += link.saving;
            gone[link.node as usize] = steps.len() as u32;
        }
        steps.push(step);
        Ok(Self { steps, gone })
    }

    /// The trees, by rising α. The first is the full tree and the last a lone root.
    pub fn steps(&self) -> &[PathStep] {
        &self.steps
    }

    /// The position of the tree that `alpha` gives.
    #[doc(hidden)]
    pub fn step_at(&self, alpha: f64) -> usize {
        let reach = if alpha > 0.0 { alpha.max(f64::MIN_POSITIVE) } else { 0.0 };
        self.steps[1..].partition_point(|step| step.alpha <= reach * (1.0 + SAME_ALPHA))
    }

    /// Prunes the `nodes` that this path was made of.
    #[doc(hidden)]
    pub fn cut(&self, nodes: &Nodes, alpha: f64) -> Result<Nodes> {
        let step = self.step_at(alpha);
        cut(nodes, |node| self.gone[node.id().index()] as usize <= step)
    }
}
