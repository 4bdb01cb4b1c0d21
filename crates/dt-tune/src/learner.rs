use dt_core::internal::Unobserved;
use dt_model::Joint;

use crate::{BoostLearner, Dataset, ForestLearner, Model, Observer, Result, TreeLearner};

/// A learner of any kind. Make one with `.into()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Learner {
    /// Of a single tree.
    Tree(TreeLearner),
    /// Of a forest.
    Forest(ForestLearner),
    /// Of a boosted model.
    Boost(BoostLearner),
}

impl Learner {
    /// Fits a model.
    ///
    /// # Errors
    /// As the learner's own `fit`.
    pub fn fit(&self, data: &Dataset) -> Result<Model> {
        self.fit_observed(data, &Unobserved)
    }

    /// As [`fit`](Self::fit), with an observer that follows the work and can cancel it.
    ///
    /// # Errors
    /// Also if it is cancelled.
    pub fn fit_observed(&self, data: &Dataset, observer: &dyn Observer) -> Result<Model> {
        match self {
            Self::Tree(tree) => tree.fit_observed(data, observer).map(Model::from),
            Self::Forest(forest) => forest.fit_observed(data, observer).map(Model::from),
            Self::Boost(boost) => boost.fit_observed(data, observer).map(Model::from),
        }
    }

    /// Fits a model of one target, or a tree or forest of several.
    #[doc(hidden)]
    pub fn fit_joint_observed(&self, data: &Dataset, observer: &dyn Observer) -> Result<Joint> {
        match self {
            Self::Tree(tree) => tree.fit_joint_observed(data, observer),
            Self::Forest(forest) => forest.fit_joint_observed(data, observer),
            Self::Boost(_) => self.fit_observed(data, observer).map(Joint::from),
        }
    }

    pub(crate) fn seed(&self) -> u64 {
        match self {
            Self::Tree(tree) => tree.chosen_seed(),
            Self::Forest(forest) => forest.tree().chosen_seed(),
            Self::Boost(boost) => boost.chosen_seed(),
        }
    }
}

impl From<TreeLearner> for Learner {
    fn from(tree: TreeLearner) -> Self {
        Self::Tree(tree)
    }
}

impl From<ForestLearner> for Learner {
    fn from(forest: ForestLearner) -> Self {
        Self::Forest(forest)
    }
}

impl From<BoostLearner> for Learner {
    fn from(boost: BoostLearner) -> Self {
        Self::Boost(boost)
    }
}
