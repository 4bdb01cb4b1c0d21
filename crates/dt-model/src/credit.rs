use serde::{Deserialize, Serialize};

use crate::quantiles::KeptTargets;

/// What one of many trees brings besides its nodes. It is kept per tree, so that merged
/// shards report the same importances as a forest grown whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Credit {
    /// The tree's number in the run that grew it, which with the seed decides its draws.
    pub index: u32,
    /// For each tested column, in rising order: the impurity that its splits removed, as a
    /// mean over the tree's weight.
    pub impurity: Vec<(u32, f64)>,
    /// For each tested column that is not derived, in rising order: how much worse the tree scored on its
    /// out-of-bag rows with that column shuffled. `None` if that was not measured.
    pub permutation: Option<Vec<(u32, f64)>>,
    /// The targets in its leaves, if a forest kept them.
    #[serde(skip)]
    pub targets: Option<KeptTargets>,
}
