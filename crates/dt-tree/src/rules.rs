//! From a tree's settings to the rules of its search, and the combinations that cannot work.

use dt_core::criterion::{Row, Statistic};
use dt_core::{Dataset, Error, Result, Task};
use dt_split::Criterion;
use dt_split::internal::Rules;

use crate::settings::{Bootstrap, FOREST, Learners, MOST_LOOKAHEAD_DEPTH, Settings, TREE};
use crate::{Algorithm, MaxFeatures, Metric, Pruning};

impl Settings {
    /// Which of the two learners of full trees these are for.
    pub fn tree_or_forest(&self) -> Learners {
        if self.trees.is_some() { FOREST } else { TREE }
    }

    /// How each tree draws its rows.
    pub fn draws(&self) -> Bootstrap {
        let usual = if self.random_thresholds { Bootstrap::None } else { Bootstrap::Plain };
        self.trees.map_or(Bootstrap::None, |_| self.bootstrap.unwrap_or(usual))
    }

    pub(crate) fn check_for(&self, task: Task) -> Result<()> {
        self.check(self.tree_or_forest())?;
        if self.algorithm != Algorithm::Cart && self.level_charge.is_some_and(|it| it > 0.0) {
            let problem = format!("is for the subsets of cart, and {} has none", self.algorithm);
            return Err(Error::setting("level_charge", problem));
        }
        if let Some(problem) = self.obstacle_to_lookahead().filter(|_| self.lookahead) {
            return Err(Error::setting("lookahead", problem));
        }
        match self.score {
            Some(_) if task == Task::Regression => {
                Err(Error::setting("score", "is for classes, and the target is numeric"))
            }
            None | Some(Metric::Accuracy | Metric::Brier) => Ok(()),
            Some(other) => {
                let problem = format!("must be the Brier score or the accuracy, not the {other}");
                Err(Error::setting("score", problem))
            }
        }
    }

    pub(crate) fn obstacle_to_lookahead(&self) -> Option<String> {
        let (depth, leaves) = (MOST_LOOKAHEAD_DEPTH, 1 << MOST_LOOKAHEAD_DEPTH);
        let is_small = self.max_depth.is_some_and(|it| it <= depth)
            || self.max_leaves.is_some_and(|it| it <= leaves);
        Some(if self.algorithm != Algorithm::Cart {
            format!("is for cart, and not for {}", self.algorithm)
        } else if !is_small {
            format!("needs `max_depth` of at most {depth}, or `max_leaves` of at most {leaves}")
        } else if self.random_thresholds {
            "does not go with `random_thresholds`".into()
        } else if self.max_features.is_some_and(|it| it != MaxFeatures::All) {
            "searches all columns, and does not go with `max_features`".into()
        } else if self.criterion.as_deref() == Some("gain-ratio") {
            "needs scores that are decreases in impurity, and those of gain-ratio are not".into()
        } else {
            return None;
        })
    }

    /// Refuses monotonic constraints that such a tree could not keep.
    pub(crate) fn check_constraints(
        &self,
        data: &Dataset,
        criterion: &Criterion,
        pruning: &Pruning,
    ) -> Result<()> {
        let has_own_value =
            || criterion.leaf_value(&mut [Row::new(0, 1.0, 1.0)].into_iter()).is_some();
        let is_known = match criterion.statistic() {
            Statistic::Classes => true,
            Statistic::Moments => !has_own_value(),
            Statistic::Prefixes(_) => criterion.predicts_medians(),
            _ => false,
        };
        self.refuse_constraints(&if self.algorithm != Algorithm::Cart {
            format!("is for cart, and not for {}", self.algorithm)
        } else if data.has_several_targets() {
            "cannot be used with several targets".into()
        } else if !is_known {
            format!("cannot be used with the criterion {}", criterion.name())
        } else if matches!(pruning, Pruning::ErrorBased { .. }) {
            "cannot be used with error-based pruning, which moves subtrees".into()
        } else {
            return Ok(());
        })
    }

    /// The search's rules for a tree of this total weight.
    pub(crate) fn rules(&self, total_weight: f64) -> Rules {
        let rules = Rules::new(self.algorithm);
        let rules = self.min_samples_leaf.map_or(rules, |least| rules.with_least_leaf(least));
        let share = self.min_weight_fraction_leaf.unwrap_or(0.0);
        Rules {
            least_weight: rules.least_weight.max(share * total_weight),
            level_charge: self.charge(),
            multi_interval: self.multi_interval,
            random: self.random_thresholds,
            ..rules
        }
    }
}
