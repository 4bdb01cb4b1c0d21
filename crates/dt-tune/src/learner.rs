use dt_core::internal::Fold;
use dt_model::Joint;
use dt_tree::Pruning;
use dt_tree::internal::{Axis, Settings, Tasks, over_folds};
use serde::{Deserialize, Serialize};

use crate::{BoostLearner, Dataset, ForestLearner, Model, Observed, Observer, Result, TreeLearner};

/// A learner of any kind. Make one with `.into()`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// Fits a model to a `&Dataset`, or to one that is [observed](Dataset::observed).
    ///
    /// # Errors
    /// As the learner's own `fit`.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Model> {
        match self {
            Self::Tree(tree) => tree.fit(data).map(Model::from),
            Self::Forest(forest) => forest.fit(data).map(Model::from),
            Self::Boost(boost) => boost.fit(data).map(Model::from),
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        match self {
            Self::Tree(tree) | Self::Forest(ForestLearner { tree, .. }) => &tree.settings,
            Self::Boost(boost) => &boost.settings,
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        match self {
            Self::Tree(tree) | Self::Forest(ForestLearner { tree, .. }) => {
                tree.settings.set(name, value)
            }
            Self::Boost(boost) => boost.settings.set(name, value),
        }
    }

    pub(crate) fn search_space(&self, data: &Dataset) -> Result<Vec<Axis>> {
        match self {
            Self::Tree(tree) => Ok(tree.search_space(data.task())),
            Self::Forest(forest) => forest.search_space(data),
            Self::Boost(boost) => Ok(boost.search_space()),
        }
    }
}

#[doc(hidden)]
impl Learner {
    /// Boosting, or else a forest if the settings have trees, or else a single tree.
    pub fn of(settings: Settings, boost: bool, validation: Option<Dataset>) -> Self {
        match settings.trees {
            _ if boost => BoostLearner::of(settings, validation).into(),
            Some(_) => ForestLearner::new(TreeLearner::of(settings, validation)).into(),
            None => TreeLearner::of(settings, validation).into(),
        }
    }

    /// The same, where a single tree that names no pruning gets the recommended one.
    pub fn with_usual_pruning(self, data: &Dataset) -> Result<Self> {
        Ok(match self {
            Self::Tree(tree) if tree.settings.pruner(tree.validation.is_some())?.is_none() => {
                let usual = Pruning::recommended(tree.settings.algorithm, data);
                tree.prune(usual).into()
            }
            other => other,
        })
    }

    /// Fits a model of one target, or a tree or forest of several.
    pub fn fit_joint<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Joint> {
        match self {
            Self::Tree(tree) => tree.fit_joint(data),
            Self::Forest(forest) => forest.fit_joint(data),
            Self::Boost(_) => self.fit(data).map(Joint::from),
        }
    }

    /// Fits a model to each fold's training rows, one after another, and shows it to `take` with those
    /// and the fold's test rows.
    pub fn fit_folds(
        &self,
        Observed { data, observer }: Observed<'_>,
        folds: &[Fold],
        mut take: impl FnMut(Joint, &Dataset, &Dataset) -> Result<()>,
    ) -> Result<()> {
        let learner = match self.clone() {
            Self::Forest(forest) => forest.bare().into(),
            other => other,
        };
        let fit = |fold: &Fold, _, observer: &dyn Observer| {
            let training = fold.training_rows(data)?;
            Ok((learner.fit_joint(training.observed(observer))?, training, fold.test_rows(data)?))
        };
        over_folds(folds, &Tasks::in_turn(observer, folds.len()), fit).try_for_each(|fitted| {
            fitted.and_then(|(model, training, test)| take(model, &training, &test))
        })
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
