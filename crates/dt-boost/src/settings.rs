//! A learner's settings: checked, and written down for the model's record.

use std::collections::BTreeMap;

use dt_core::{Dataset, Error, Result};
use dt_tree::ClassWeights;

use crate::{AnyLoss, BoostLearner, Boosted, Link, Rounds};

impl BoostLearner {
    pub(crate) fn check(&self) -> Result<()> {
        let rounds = if let Rounds::Count(count) = self.rounds { count } else { 1 };
        let counts = [
            ("rounds", rounds, 1),
            ("max_leaves", self.most_leaves(), 2),
            ("max_depth", self.max_depth.unwrap_or(1), 1),
            ("min_samples_leaf", self.min_samples_leaf.unwrap_or(1), 1),
            ("max_bins", self.max_bins.unwrap_or(2), 2),
        ];
        if let Some((name, count, least)) = counts.into_iter().find(|it| it.1 < it.2) {
            return Err(Error::setting(name, format!("must be at least {least}, not {count}")));
        }
        let amounts = [
            (
                "learning_rate",
                self.learning_rate,
                f64::MIN_POSITIVE..=f64::MAX,
                "finite and above 0",
            ),
            ("l2", self.l2, 0.0..=f64::MAX, "finite and not negative"),
            ("level_charge", self.level_charge, 0.0..=f64::MAX, "finite and not negative"),
            (
                "sample_fraction",
                self.sample_fraction,
                f64::MIN_POSITIVE..=1.0,
                "above 0 and at most 1",
            ),
        ];
        match amounts.into_iter().find(|(_, amount, range, _)| !range.contains(amount)) {
            Some((name, amount, _, range)) => {
                Err(Error::setting(name, format!("must be {range}, not {amount}")))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn most_leaves(&self) -> usize {
        self.max_leaves.unwrap_or(31)
    }

    /// The fewest rows in a leaf. By default it is so many observations, of which a row may count several.
    pub(crate) fn least_rows(&self, data: &Dataset) -> usize {
        let (rows, observations) = (data.rows_with_weight().len() as f64, data.observations());
        let usual = ((observations as usize).isqrt() / 3).clamp(1, 20) as f64;
        self.min_samples_leaf.unwrap_or((usual * (rows / observations)).ceil() as usize)
    }

    /// Checks that rounds with this `loss` can be added to a model. Its trees keep no new direction.
    pub(crate) fn check_addition(&self, model: &Boosted, loss: &AnyLoss, link: Link) -> Result<()> {
        model.decision().refuse("adding rounds")?;
        let (own, earlier) = (self.settings(loss, None), &model.record().settings);
        // A parameter that was not given comes from the rows, and these may be others.
        let is_given = self.loss.as_ref().is_some_and(|loss| loss.parameter().is_some());
        let names = ["loss", "increasing", "decreasing"]
            .into_iter()
            .chain(is_given.then_some("loss_parameter"));
        for (name, value) in names.filter_map(|name| Some((name, own.get(name)?))) {
            if earlier.get(name) != Some(value) || link != model.link() {
                let earlier = earlier.get(name).map_or("none", String::as_str);
                return Err(Error::setting(
                    name,
                    format!("is {value}, but the model has {earlier}"),
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn settings(
        &self,
        loss: &AnyLoss,
        data: Option<&Dataset>,
    ) -> BTreeMap<String, String> {
        fn text(value: impl ToString) -> Option<String> {
            Some(value.to_string())
        }
        let class_weights = self
            .class_weights
            .as_ref()
            .map(|it| if *it == ClassWeights::Balanced { "balanced" } else { "given" });
        let settings = [
            ("loss", text(loss.name())),
            ("loss_parameter", loss.parameter().and_then(text)),
            ("rounds", text(self.rounds)),
            ("learning_rate", text(self.learning_rate)),
            ("l2", text(self.l2)),
            ("max_leaves", text(self.most_leaves())),
            ("max_depth", self.max_depth.and_then(text)),
            ("min_samples_leaf", data.and_then(|data| text(self.least_rows(data)))),
            ("max_features", text(self.max_features)),
            ("sample_fraction", text(self.sample_fraction).filter(|_| self.sample_fraction < 1.0)),
            ("random_thresholds", text(true).filter(|_| self.random_thresholds)),
            ("max_bins", self.max_bins.map_or(text("none"), text)),
            ("level_charge", text(self.level_charge)),
            ("class_weight", class_weights.and_then(text)),
            ("seed", text(self.seed)),
        ];
        let mut settings = settings
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect();
        self.directions.write(&mut settings);
        settings
    }
}
