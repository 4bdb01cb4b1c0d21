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
        let (weights, seed) = (fold.training_weights(self.weights()), self.learner.seed);
        let Pruner::CrossValidated(plan) = &self.pruner else {
            return Ok(FoldTree {
                nodes: self.fit(&weights, seed, in_parallel, observer)?.each.remove(0),
                curve: None,
            });
        };
        let (path, mut each) =
            plan.path(self, self.grow(&weights, seed, in_parallel, observer)?, &weights)?;
        let curve = plan.curve(self, path, &each, &fold.test_weights(self.weights()));
        Ok(FoldTree { nodes: each.remove(0), curve: Some(curve) })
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
