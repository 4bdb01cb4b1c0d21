//! One learner on its way through the folds.

use dt_core::Task;
use dt_core::internal::Fold;
use dt_tree::internal::{FoldTree, Prepared};

use crate::judge::{Judge, Loss};
use crate::{BoostLearner, Dataset, ForestLearner, Learner, Observer, Result};

/// In the usual search, a forest is judged by two parts that each have one in so many of its trees.
const FOREST_PARTS: usize = 6;

pub(crate) struct Candidate<'a> {
    fitter: Fitter<'a>,
    data: &'a Dataset,
    /// A single tree's folds are kept, since each new one may move its α.
    trees: Vec<FoldTree>,
    /// For each fold so far, the weighted loss of each unit.
    pub(crate) losses: Vec<Vec<f64>>,
}

enum Fitter<'a> {
    Tree(Prepared),
    Forest { forest: &'a ForestLearner, prepared: Prepared, in_parts: bool },
    Boost(&'a BoostLearner),
}

/// What one fold gave.
pub(crate) enum Attempt {
    Tree(Box<FoldTree>),
    Losses(Vec<f64>),
}

impl<'a> Candidate<'a> {
    /// Checks the settings. The columns are sorted only if the `first` candidate's are of no use.
    pub(crate) fn new(
        learner: &'a Learner,
        data: &'a Dataset,
        in_parts: bool,
        first: Option<&Self>,
    ) -> Result<Self> {
        let shared = first.and_then(|first| match &first.fitter {
            Fitter::Tree(prepared) | Fitter::Forest { prepared, .. } => Some(prepared),
            Fitter::Boost(_) => None,
        });
        let fitter = match learner {
            Learner::Tree(tree) => Fitter::Tree(tree.prepare_beside(data, shared)?),
            Learner::Forest(forest) => {
                let prepared = forest.tree_learner(data.task()).prepare_beside(data, shared)?;
                Fitter::Forest { forest, prepared, in_parts }
            }
            Learner::Boost(boost) => Fitter::Boost(boost),
        };
        Ok(Self { fitter, data, trees: Vec::new(), losses: Vec::new() })
    }

    /// The loss that this learner aims at, and each row's weight times that of its class.
    pub(crate) fn aim(&self) -> Result<(Loss, Vec<f64>)> {
        match &self.fitter {
            Fitter::Forest { forest, prepared, .. }
                if self.data.task() == Task::Classification
                    && forest.tree.settings.score.is_none() =>
            {
                Ok((Loss::SharpBrier, prepared.weights().to_vec()))
            }
            Fitter::Tree(prepared) | Fitter::Forest { prepared, .. } => {
                Ok((Loss::of(prepared.metric()), prepared.weights().to_vec()))
            }
            Fitter::Boost(boost) => {
                let (loss, weights) = boost.aim(self.data)?;
                let is_numeric = self.data.task() == Task::Regression;
                Ok((if is_numeric { Loss::Own(loss) } else { Loss::Brier }, weights))
            }
        }
    }

    pub(crate) fn attempt(
        &self,
        (fold, judge): (&Fold, &Judge<'_>),
        in_parallel: bool,
        observer: &dyn Observer,
    ) -> Result<Attempt> {
        let losses = match &self.fitter {
            Fitter::Tree(prepared) => {
                return Ok(Attempt::Tree(prepared.fit_fold(fold, in_parallel, observer)?.into()));
            }
            &Fitter::Forest { forest, ref prepared, in_parts } => {
                let weights = fold.training_weights(prepared.weights());
                let (trees, forest) = (forest.tree_count(), forest.clone().bare());
                let answers = |trees| {
                    let part = forest.clone().shard(trees);
                    judge.answers(
                        part.fit_prepared(prepared, self.data, &weights, observer)?.whole(),
                    )
                };
                let part = trees.div_ceil(FOREST_PARTS);
                if in_parts && 2 * part < trees {
                    let grown = (2 * part) as f64 / trees as f64;
                    extrapolated(judge, [answers(0..part)?, answers(part..2 * part)?], grown)
                } else {
                    judge.losses(&answers(0..trees)?)
                }
            }
            Fitter::Boost(boost) => {
                let boost = (*boost).clone().stopping_by(&judge.test);
                let model = boost.fit(fold.training_rows(self.data)?.observed(observer))?;
                judge.losses(&judge.answers(&model)?)
            }
        };
        Ok(Attempt::Losses(losses))
    }

    /// Takes the attempts at the next folds of all `judges`.
    pub(crate) fn add(&mut self, attempts: Vec<Attempt>, judges: &[Judge<'_>]) -> Result<()> {
        for attempt in attempts {
            match attempt {
                Attempt::Tree(tree) => self.trees.push(*tree),
                Attempt::Losses(losses) => self.losses.push(losses),
            }
        }
        if let Fitter::Tree(prepared) = &self.fitter {
            let trees = prepared.finish_folds(&self.trees).zip(judges);
            let losses =
                trees.map(|(tree, judge)| Ok(judge.losses(&judge.answers(tree?.as_ref())?)));
            self.losses = losses.collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// Frees what only further folds would need.
    pub(crate) fn retire(&mut self) {
        self.trees = Vec::new();
    }
}

/// The losses of a whole forest, from the answers of two parts that make up the share `grown` of it.
/// A squared loss of t trees is L + V/t, and what the parts gain by joining tells V. Without this,
/// few trees would favour the settings whose trees vary least.
fn extrapolated(judge: &Judge<'_>, [one, other]: [Vec<f64>; 2], grown: f64) -> Vec<f64> {
    let joined = Vec::from_iter(one.iter().zip(&other).map(|(a, b)| a.midpoint(*b)));
    let apart = judge.losses(&one).into_iter().zip(judge.losses(&other));
    let whole =
        |(joined, (a, b)): (f64, (f64, f64))| joined - (1.0 - grown) * (a.midpoint(b) - joined);
    judge.losses(&joined).into_iter().zip(apart).map(whole).collect()
}
