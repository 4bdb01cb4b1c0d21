//! The settings that the usual search tries.

use std::collections::BTreeMap;

use dt_core::Task;
use dt_tree::criterion::Entropy;
use dt_tree::{Algorithm, MaxFeatures, Pruning};

use crate::{Dataset, Learner, Result, TreeLearner};

/// A learner, and what was changed to make it.
pub(crate) type Variant = (Learner, BTreeMap<String, String>);

#[derive(Clone, Copy)]
enum Change {
    Entropy,
    Shrink(f64),
    MinSamplesLeaf(usize),
    MaxFeatures(usize),
    RandomThresholds,
    MaxLeaves(usize),
}

/// Every combination of the values of the settings that are open, starting with no change.
pub(crate) fn around(learner: &Learner, data: &Dataset) -> Result<Vec<Variant>> {
    let start = match learner {
        Learner::Tree(tree) if !tree.gives("prune") => {
            tree.clone().prune(Pruning::recommended(tree.algorithm(), data)).into()
        }
        other => other.clone(),
    };
    let mut variants = vec![(start, BTreeMap::new())];
    for changes in axes(learner, data)? {
        let unchanged = variants.clone();
        for change in changes {
            let (name, value) = change.setting();
            variants.extend(unchanged.iter().filter(|_| !gives(learner, name)).map(
                |(learner, settings)| {
                    let mut settings = settings.clone();
                    settings.insert(name.into(), value.clone());
                    (change.apply(learner.clone()), settings)
                },
            ));
        }
    }
    Ok(variants)
}

/// For each setting, its values besides the default.
fn axes(learner: &Learner, data: &Dataset) -> Result<Vec<Vec<Change>>> {
    use Change::{MaxLeaves, MinSamplesLeaf, RandomThresholds};

    let is_cart = |tree: &TreeLearner| tree.algorithm() == Algorithm::Cart;
    Ok(match (learner, data.task()) {
        (Learner::Tree(tree), Task::Classification) => vec![
            Vec::from_iter(is_cart(tree).then_some(Change::Entropy)),
            [3.0, 10.0, 30.0].map(Change::Shrink).into(),
            vec![MinSamplesLeaf(5)],
        ],
        (Learner::Tree(_), Task::Regression) => {
            vec![
                [10.0, 30.0, 100.0, 300.0].map(Change::Shrink).into(),
                vec![MinSamplesLeaf(5), MinSamplesLeaf(20)],
            ]
        }
        (Learner::Forest(forest), task) => {
            let columns = data.table().columns().len();
            let usual = forest.tree_learner(task).searched_columns().unwrap_or(MaxFeatures::All);
            let usual = usual.of(columns)?;
            let more = (2 * usual).min(columns);
            vec![
                Vec::from_iter(is_cart(forest.tree()).then_some(RandomThresholds)),
                Vec::from_iter((more > usual).then_some(Change::MaxFeatures(more))),
                vec![MinSamplesLeaf(5)],
            ]
        }
        (Learner::Boost(_), _) => vec![vec![RandomThresholds], vec![MaxLeaves(6), MaxLeaves(96)]],
    })
}

fn gives(learner: &Learner, setting: &str) -> bool {
    match learner {
        Learner::Tree(tree) => tree.gives(setting),
        Learner::Forest(forest) => forest.gives(setting),
        Learner::Boost(boost) => boost.gives(setting),
    }
}

impl Change {
    fn setting(self) -> (&'static str, String) {
        match self {
            Self::Entropy => ("criterion", "entropy".into()),
            Self::Shrink(strength) => ("shrink", strength.to_string()),
            Self::MinSamplesLeaf(rows) => ("min_samples_leaf", rows.to_string()),
            Self::MaxFeatures(columns) => ("max_features", columns.to_string()),
            Self::RandomThresholds => ("random_thresholds", true.to_string()),
            Self::MaxLeaves(leaves) => ("max_leaves", leaves.to_string()),
        }
    }

    fn apply(self, learner: Learner) -> Learner {
        let of_tree = |tree: TreeLearner| match self {
            Self::Entropy => tree.criterion(Entropy::default()),
            Self::Shrink(strength) => tree.shrink(strength),
            Self::MinSamplesLeaf(rows) => tree.min_samples_leaf(rows),
            Self::MaxFeatures(columns) => tree.max_features(columns),
            Self::RandomThresholds => tree.random_thresholds(true),
            Self::MaxLeaves(leaves) => tree.max_leaves(leaves),
        };
        match (learner, self) {
            (Learner::Tree(tree), _) => of_tree(tree).into(),
            (Learner::Forest(forest), _) => forest.map_tree(of_tree).into(),
            (Learner::Boost(boost), Self::MaxLeaves(leaves)) => boost.max_leaves(leaves).into(),
            (Learner::Boost(boost), Self::RandomThresholds) => boost.random_thresholds(true).into(),
            (boost, _) => boost,
        }
    }
}
