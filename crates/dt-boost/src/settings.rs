//! What boosting makes of the settings that were left open.

use dt_core::{Dataset, Error, Result, Task};
use dt_model::{Boosted, Link};
use dt_tree::MaxFeatures;
use dt_tree::internal::Settings;

use crate::learner::BoostLearner;
use crate::loss::{AnyLoss, Huber, LogLoss, Quantile, SquaredError, Tweedie};

const USUAL_LEAVES: usize = 31;

impl BoostLearner {
    /// The loss that the settings name or imply, if any.
    #[doc(hidden)]
    pub fn named_loss(&self) -> Result<Option<AnyLoss>> {
        let it = &self.settings;
        let (mut name, mut parameter) = (it.loss.as_deref(), it.loss_parameter);
        let implying =
            [("quantile", "quantile", it.quantile), ("tweedie_power", "tweedie", it.tweedie_power)];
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
            (_, None, _) => return Ok(None),
            (_, Some("quantile"), Some(level)) => Quantile::new(level)?.into(),
            (_, Some("tweedie"), Some(power)) => Tweedie::new(power)?.into(),
            (_, Some("huber"), Some(delta)) => Huber::new(delta)?.into(),
            (_, Some(name), _) => name.parse()?,
        }))
    }

    /// That loss, or else the usual one for the rows.
    pub(crate) fn chosen_loss(&self, data: &Dataset) -> Result<AnyLoss> {
        let usual =
            if data.task() == Task::Regression { SquaredError.into() } else { LogLoss.into() };
        self.named_loss()?.unwrap_or(usual).suited_to(data)
    }

    /// The settings of a fit to `data` by this `loss`, with none left open.
    pub(crate) fn settled(&self, data: &Dataset, loss: &AnyLoss) -> Settings {
        let it = self.settings.clone();
        // The least is so many observations, of which a row may count several.
        let (rows, observations) = (data.rows_with_weight().len() as f64, data.observations());
        let least = ((observations as usize).isqrt() / 3).clamp(1, 20) as f64;
        Settings {
            loss: Some(loss.name().into()),
            loss_parameter: loss.parameter(),
            quantile: None,
            tweedie_power: None,
            max_leaves: it.max_leaves.or(Some(USUAL_LEAVES)),
            min_samples_leaf: it
                .min_samples_leaf
                .or(Some((least * (rows / observations)).ceil() as usize)),
            max_features: it.max_features.or(Some(MaxFeatures::Third)),
            level_charge: Some(it.charge()),
            ..it
        }
    }

    /// The learner that adds rounds to a model. They must have its loss, and keep its monotonic
    /// constraints. They can have no other, since the earlier trees would not.
    pub(crate) fn continuing(&self, model: &Boosted, data: &Dataset) -> Result<Self> {
        model.decision().refuse("adding rounds")?;
        let (loss, schema) = (self.chosen_loss(data)?, model.schema());
        let (earlier, mut own) = (Settings::recorded(model.record(), schema), self.clone());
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
        if !self.settings.calendar && schema.derived().next().is_some() {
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
