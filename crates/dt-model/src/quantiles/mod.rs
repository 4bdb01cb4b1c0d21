//! Predicted quantiles. A boosted model has those that it was fitted for. In a forest (Meinshausen 2006), a
//! row's distribution is the mean over the trees of that of the targets in its leaf.

#[cfg(feature = "ndarray")]
mod coverage;
mod kept;
#[cfg(feature = "ndarray")]
mod predict;

use dt_core::internal::first_highest;
use dt_core::{Error, Result};

use crate::words::list;
use crate::{Forest, Model};
#[cfg(feature = "ndarray")]
pub use coverage::Coverage;
pub use kept::{KeptTargets, Rung};

impl Forest {
    /// Whether it can [predict quantiles](Model::predict_quantiles).
    pub fn has_kept_targets(&self) -> bool {
        self.credits().iter().all(|credit| credit.targets.is_some())
    }
}

/// Which of some rising quantiles is nearest the median; of two, the lower.
pub fn middle_of(quantiles: &[f64]) -> Option<usize> {
    first_highest(quantiles.iter().map(|level| 1.0 - (level - 0.5).abs()))
}

impl Model {
    /// The rising quantiles that a boosted model was fitted for, if those were several.
    pub fn quantiles(&self) -> &[f64] {
        &self.quantiles
    }

    /// The one among those that stands for the model where one number is asked of it.
    #[doc(hidden)]
    pub fn middle_quantile(&self) -> Option<usize> {
        middle_of(&self.quantiles)
    }

    /// Where some quantiles are among a boosted model's own.
    #[doc(hidden)]
    pub fn places_of(&self, quantiles: &[f64]) -> Result<Vec<usize>> {
        let place = |level| {
            let problem =
                || format!("must be among the model's {}, not {level}", list(&self.quantiles));
            self.quantiles
                .iter()
                .position(|it| it == level)
                .ok_or_else(|| Error::setting("quantiles", problem()))
        };
        quantiles.iter().map(place).collect()
    }

    /// Each tree's targets, if the model can answer for these quantiles.
    #[doc(hidden)]
    pub fn targets_for(&self, quantiles: &[f64]) -> Result<Vec<&KeptTargets>> {
        let refuse = |problem: String| Err(Error::setting("quantiles", problem));
        if let Some(stray) = quantiles.iter().find(|it| !(0.0..=1.0).contains(*it)) {
            return refuse(format!("must be from 0 to 1, not {stray}"));
        }
        if quantiles.is_empty() {
            return refuse("must be at least one".into());
        }
        let credits = self.as_forest().map(|forest| forest.credits());
        let kept = credits.and_then(|all| all.iter().map(|it| it.targets.as_ref()).collect());
        kept.map_or_else(
            || refuse("needs a forest of numbers that has kept its targets".into()),
            Ok,
        )
    }
}
