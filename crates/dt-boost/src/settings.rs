//! The loss that the settings imply, and which of them go together.

use dt_core::{Dataset, Derived, Error, Result, Task};
use dt_model::internal::middle_of;
use dt_model::{Boosted, Link};
use dt_tree::ClassWeights;
use dt_tree::internal::{BOOSTING, Rounds, Settings};

use crate::learner::BoostLearner;
use crate::loss::{AnyLoss, LogLoss, Loss, Poisson, SquaredError};

impl BoostLearner {
    /// The loss that the settings name or imply, if any.
    #[doc(hidden)]
    pub fn named_loss(&self) -> Result<Option<AnyLoss>> {
        let it = &self.settings;
        let (mut name, mut parameter) = (it.loss.as_deref(), it.loss_parameter);
        let levels = it.quantile_levels();
        let middle = middle_of(&levels).map(|at| levels[at]);
        let implying =
            [("quantile", "quantile", middle), ("tweedie_power", "tweedie", it.tweedie_power)];
        for (setting, implied, number) in implying.into_iter().filter(|it| it.2.is_some()) {
            if let Some(other) = name.filter(|&name| name != implied) {
                // Without a named loss, only the first of the two can have implied the other.
                let cause =
                    it.loss.as_ref().map_or("`quantile`".into(), |_| format!("`loss` {other}"));
                return Err(Error::setting(setting, format!("does not go with {cause}")));
            }
            (name, parameter) = (Some(implied), number);
        }
        let given =
            self.loss.as_ref().filter(|it| (Some(it.name()), it.parameter()) == (name, parameter));
        Ok(Some(match (given, name, parameter) {
            (Some(given), ..) => given.clone(),
            (_, None, _) if it.exposure.is_some() => Poisson.into(),
            (_, None, _) => return Ok(None),
            (_, Some(name), _) => AnyLoss::named(name, parameter)?,
        }))
    }

    /// That loss, or else the usual one for the rows.
    pub(crate) fn chosen_loss(&self, data: &Dataset) -> Result<AnyLoss> {
        let usual =
            if data.task() == Task::Regression { SquaredError.into() } else { LogLoss.into() };
        // An exposure implies a loss only for numbers.
        let is_implied = self.settings.loss.is_none() && self.settings.exposure.is_some();
        let named = self.named_loss()?.filter(|_| !is_implied || data.task() == Task::Regression);
        named.unwrap_or(usual).suited_to(data)
    }

    /// The factor of each class, if they are weighted. Their `totals` are those in `data`, unless it is a sample.
    pub(crate) fn class_factors(
        &self,
        data: &Dataset,
        totals: Option<&[f64]>,
    ) -> Result<Option<Vec<f64>>> {
        let factors = |weights: &ClassWeights| match totals {
            Some(totals) if *weights == ClassWeights::Balanced => {
                Ok(ClassWeights::balancing(totals))
            }
            _ => weights.resolve(data),
        };
        self.settings.class_weight.as_ref().map(factors).transpose()
    }

    /// The settings, with the `loss` that they came to.
    pub(crate) fn with_loss(&self, loss: &AnyLoss) -> Settings {
        Settings {
            loss: Some(loss.name().into()),
            loss_parameter: loss.parameter(),
            quantile: Vec::new(),
            tweedie_power: None,
            ..self.settings.clone()
        }
    }

    /// The same learner, where a count of rounds beside a rule for stopping early is the most rounds.
    pub(crate) fn capped(&self) -> Self {
        let (mut own, it) = (self.clone(), &self.settings);
        let has_rule = it.patience.is_some() || it.tolerance.is_some() || it.metric.is_some();
        if let (Rounds::Count(count), true, None) = (it.rounds, has_rule, it.max_rounds) {
            (own.settings.rounds, own.settings.max_rounds) = (Rounds::Auto, Some(count));
        }
        own
    }

    /// Refuses settings that are out of range or contradict each other. Rounds that `are_added` to a
    /// model may have come with the settings of its race.
    pub(crate) fn check(&self, are_added: bool) -> Result<()> {
        let it = &self.settings;
        it.check(BOOSTING)?;
        let (setting, problem) = match it.loss.as_deref() {
            _ if it.random_thresholds && it.thresholds.is_some() => {
                ("thresholds", "does not go with `random_thresholds`, which draws one")
            }
            _ if it.recipes > Some(1) && it.rounds != Rounds::Auto && !are_added => {
                ("recipes", "race under early stopping, and so do not go with a count of `rounds`")
            }
            _ if it.max_rounds.is_some() && it.rounds != Rounds::Auto => {
                ("max_rounds", "is for early stopping, and does not go with a count of `rounds`")
            }
            Some(loss) if it.vector_leaves && loss != LogLoss.name() => {
                ("vector_leaves", "needs the log loss")
            }
            _ => return Ok(()),
        };
        Err(Error::setting(setting, problem))
    }

    /// The learner that adds rounds to a model. They must have its loss and offset, and keep its
    /// constraints. They can have no other, since the earlier trees would not.
    pub(crate) fn continuing(&self, model: &Boosted, data: &Dataset) -> Result<Self> {
        model.decision().refuse("adding rounds")?;
        if let Some(library) = model.record().library() {
            return Err(Error::Unsuitable(format!(
                "rounds cannot be added to a model from {library}"
            )));
        }
        let schema = model.schema();
        let (earlier, mut own) = (Settings::recorded(model.record(), schema), self.clone());
        own.settings.inherit(&earlier, &["offset", "exposure", "interactions", "order"])?;
        let loss = own.chosen_loss(data)?;
        let differs = |name, own: String, earlier: Option<String>| {
            let earlier = earlier.unwrap_or("none".into());
            Err(Error::setting(name, format!("is {own}, but the model has {earlier}")))
        };
        let name = model.record().settings.get("loss");
        let link = if model.link() == Link::Softmax { Link::Logistic } else { model.link() };
        if name.is_none_or(|name| name != loss.name())
            || ![link, model.link()].contains(&loss.link())
        {
            return differs("loss", loss.name().into(), name.cloned());
        }
        // A parameter that was not given comes from the rows, and these may be others.
        if let Some(given) = loss.parameter().filter(|&it| Some(it) != earlier.loss_parameter) {
            return differs(
                "loss_parameter",
                given.to_string(),
                earlier.loss_parameter.map(|it| it.to_string()),
            );
        }
        own.settings.vector_leaves = model.trees_per_round() < model.start().len();
        if self.settings.vector_leaves && model.trees_per_round() > 1 {
            return Err(Error::setting("vector_leaves", "cannot change: the model has none"));
        }
        if !self.settings.calendar && schema.derived().any(|it| matches!(it, Derived::Calendar(..)))
        {
            return Err(Error::setting(
                "calendar",
                "cannot change: the model tests parts of dates",
            ));
        }
        let constraints = [
            ("increasing", &mut own.settings.increasing, earlier.increasing),
            ("decreasing", &mut own.settings.decreasing, earlier.decreasing),
        ];
        for (setting, given, kept) in constraints {
            let is_new =
                |name: &&String| kept.iter().all(|it| schema.find(it) != schema.find(name));
            if let Some(name) = given.iter().find(is_new) {
                let problem = format!("names {name:?}, but the model's rounds do not keep to that");
                return Err(Error::setting(setting, problem));
            }
            *given = kept;
        }
        Ok(own)
    }
}
