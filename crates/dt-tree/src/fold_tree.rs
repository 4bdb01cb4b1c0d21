//! Trees for the folds of somebody else's cross-validation.

use std::sync::Arc;

use dt_core::internal::Fold;
use dt_core::{Observer, Result};
use dt_model::{Nodes, Record, Tree};

use crate::cross_validation::Curve;
use crate::internal::Prepared;
use crate::pruner::Pruner;

/// The tree of one fold, for one target. If α is to be cross-validated, these same folds choose it, so the tree
/// waits unpruned.
#[derive(Debug)]
#[doc(hidden)]
pub struct FoldTree {
    nodes: Nodes,
    curve: Option<Curve>,
}

impl Prepared {
    pub fn fit_fold(
        &self,
        fold: &Fold,
        in_parallel: bool,
        observer: &dyn Observer,
    ) -> Result<FoldTree> {
        let (weights, seed) = (self.weights(), self.settings.seed);
        let (nodes, curve) = match &self.pruner {
            Pruner::CrossValidated(plan) => {
                let (nodes, curve) =
                    plan.fit_fold(self, fold, (weights, seed), in_parallel, observer)?;
                (nodes, Some(curve))
            }
            _ => (
                self.fit(&fold.training_weights(weights), seed, in_parallel, observer)?.nodes,
                None,
            ),
        };
        Ok(FoldTree { nodes, curve })
    }

    /// The folds' trees, pruned at the α that is best for all of them together.
    pub fn finish_folds(&self, trees: &[FoldTree]) -> impl Iterator<Item = Result<Tree>> {
        let curves = Vec::from_iter(trees.iter().flat_map(|tree| &tree.curve));
        let alpha = match &self.pruner {
            Pruner::CrossValidated(plan) => plan.alpha_of(&curves),
            _ => 0.0,
        };
        trees.iter().map(move |FoldTree { nodes, curve }| {
            let nodes =
                curve.as_ref().map_or_else(|| Ok(nodes.clone()), |it| it.path.cut(nodes, alpha))?;
            Tree::new(Arc::clone(self.data().schema()), nodes, Record::default())
        })
    }
}
