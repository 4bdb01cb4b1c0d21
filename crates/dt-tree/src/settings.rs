//! A learner's settings: checked, and written down for the model's record.

use std::collections::BTreeMap;

use dt_core::criterion::{Row, Statistic};
use dt_core::{Dataset, Error, Result, Task};
use dt_split::Criterion;
use dt_split::internal::Rules;

use crate::{Algorithm, ClassWeights, Metric, Pruning, TreeLearner};

/// Enough above 1 that a column of noise seldom gets through by luck.
pub const USUAL_LEVEL_CHARGE: f64 = 1.25;

impl TreeLearner {
    pub(crate) fn check(&self, task: Task) -> Result<()> {
        self.check_ranges()?;
        if self.algorithm != Algorithm::Cart && self.level_charge.is_some_and(|it| it > 0.0) {
            let problem = format!("is for the subsets of cart, and {} has none", self.algorithm);
            return Err(Error::setting("level_charge", problem));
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

    /// Each column's direction, as the search takes it.
    pub(crate) fn directions(&self, data: &Dataset, criterion: &Criterion) -> Result<Vec<i8>> {
        let has_own_value =
            || criterion.leaf_value(&mut [Row::new(0, 1.0, 1.0)].into_iter()).is_some();
        let is_known = match criterion.statistic() {
            Statistic::Classes => true,
            Statistic::Moments => !has_own_value(),
            Statistic::Prefixes(_) => criterion.predicts_medians(),
            _ => false,
        };
        if self.algorithm != Algorithm::Cart {
            self.directions.refuse(&format!("is for cart, and not for {}", self.algorithm))?;
        } else if data.has_several_targets() {
            self.directions.refuse("cannot be used with several targets")?;
        } else if !is_known {
            self.directions
                .refuse(&format!("cannot be used with the criterion {}", criterion.name()))?;
        } else if matches!(self.chosen_pruning(), Pruning::ErrorBased { .. }) {
            self.directions
                .refuse("cannot be used with error-based pruning, which moves subtrees")?;
        }
        self.directions.resolve(data.schema())
    }

    fn check_ranges(&self) -> Result<()> {
        let counts = [
            ("max_leaves", self.max_leaves, 1),
            ("min_samples_split", self.min_samples_split, 2),
            ("min_samples_leaf", self.min_samples_leaf, 1),
        ];
        for (name, count, least) in counts {
            if let Some(count) = count.filter(|&count| count < least) {
                return Err(Error::setting(name, format!("must be at least {least}, not {count}")));
            }
        }
        let amounts = [
            ("min_gain", self.min_gain, f64::MAX, "finite and not negative"),
            (
                "min_impurity_decrease",
                self.min_impurity_decrease,
                f64::MAX,
                "finite and not negative",
            ),
            ("level_charge", self.level_charge, f64::MAX, "finite and not negative"),
            ("shrink", self.shrink, f64::MAX, "finite and not negative"),
            ("min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0.5, "from 0 to 0.5"),
        ];
        for (name, amount, most, range) in amounts {
            if let Some(amount) = amount.filter(|amount| !(0.0..=most).contains(amount)) {
                return Err(Error::setting(name, format!("must be {range}, not {amount}")));
            }
        }
        Ok(())
    }

    /// The pruning that was named, or else the preset's.
    pub(crate) fn chosen_pruning(&self) -> Pruning {
        self.pruning.clone().unwrap_or_else(|| match self.algorithm {
            Algorithm::C45 => Pruning::error_based(),
            _ => Pruning::None,
        })
    }

    /// The search's rules for a tree of this total weight.
    pub(crate) fn rules(&self, total_weight: f64) -> Rules {
        let rules = Rules::new(self.algorithm);
        let rules = self.min_samples_leaf.map_or(rules, |least| rules.with_least_leaf(least));
        let share = self.min_weight_fraction_leaf.unwrap_or(0.0);
        Rules {
            least_weight: rules.least_weight.max(share * total_weight),
            level_charge: self.level_charge.unwrap_or(USUAL_LEVEL_CHARGE),
            multi_interval: self.multi_interval,
            random: self.random_thresholds,
            ..rules
        }
    }

    pub(crate) fn settings(&self, criterion: &Criterion) -> BTreeMap<String, String> {
        fn text(value: Option<impl ToString>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let class_weights = self.class_weights.as_ref().map(|weights| match weights {
            ClassWeights::Balanced => "balanced",
            ClassWeights::Given(_) => "given",
        });
        let score = self.score.map(|it| if it == Metric::Brier { "brier" } else { "accuracy" });
        let settings = [
            ("algorithm", text(Some(self.algorithm))),
            ("criterion", text(Some(criterion.name()))),
            ("max_depth", text(self.max_depth)),
            ("max_leaves", text(self.max_leaves)),
            ("min_samples_split", text(self.min_samples_split)),
            ("min_samples_leaf", text(self.min_samples_leaf)),
            ("min_weight_fraction_leaf", text(self.min_weight_fraction_leaf)),
            ("min_gain", text(self.min_gain)),
            ("min_impurity_decrease", text(self.min_impurity_decrease)),
            ("level_charge", text(self.level_charge)),
            ("multi_interval", text(self.multi_interval.then_some(true))),
            ("max_features", text(self.max_features)),
            ("random_thresholds", text(self.random_thresholds.then_some(true))),
            ("class_weight", text(class_weights)),
            ("shrink", text(self.shrink.filter(|&strength| strength > 0.0))),
            ("score", text(score)),
            ("seed", text(Some(self.seed))),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}
