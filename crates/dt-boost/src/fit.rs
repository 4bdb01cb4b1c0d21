//! The ways to fit, and from the rounds' trees to a model.

use std::sync::Arc;

use dt_core::{Dataset, Error, Observed, Observer, Result};
use dt_model::Boosted;
use dt_tree::internal::BOOSTING;

use crate::problem::{Problem, choose_loss, rows_of};
use crate::rounds::{self, Grown};
use crate::{AnyLoss, BoostLearner, Rounds, absent};

impl BoostLearner {
    /// Runs the rounds on a `&Dataset`, or on one that is [observed](Dataset::observed).
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the target, the loss fails, or the fit diverges
    /// or is cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Boosted> {
        let Observed { data, observer } = data.into();
        self.run(None, data, observer)
    }

    /// Adds this learner's rounds to a model. On the same rows and settings, that gives the trees
    /// that one longer fit would. They learn the categories that are new to the model, and add
    /// nothing for those that `data` lacks.
    ///
    /// # Errors
    /// Also if the model has another loss or lacks a monotonic constraint, or the rounds are
    /// [`Rounds::Auto`] without validation rows: it has seen the others.
    pub fn add_rounds<'a>(
        &self,
        model: &Boosted,
        data: impl Into<Observed<'a>>,
    ) -> Result<Boosted> {
        let Observed { data, observer } = data.into();
        if self.settings.rounds == Rounds::Auto && self.validation.is_none() {
            return Err(Error::setting(
                "rounds",
                "must be a count when they are added to a model, unless there are validation rows",
            ));
        }
        let model = &model.clone().recoded(model.widened_schema(data)?)?;
        let learner = self.continuing(model, data)?;
        let data = learner.with_derived(data.with_schema(model.schema())?, Some(model))?;
        learner.run(Some(&model.clone().recoded(Arc::clone(data.schema()))?), &data, observer)
    }

    /// The rows with this learner's derived columns, and those that an `earlier` model tests.
    pub(crate) fn with_derived(&self, data: Dataset, earlier: Option<&Boosted>) -> Result<Dataset> {
        let earlier = earlier.into_iter().flat_map(|model| model.schema().derived().cloned());
        let own = self.settings.derived(&data)?;
        data.with_derived(earlier.chain(own))
    }

    /// The loss that a fit would minimise, and each row's weight times that of its class.
    #[doc(hidden)]
    pub fn aim(&self, data: &Dataset) -> Result<(AnyLoss, Vec<f64>)> {
        let weights = data.weights_times(self.class_factors(data)?.as_deref());
        Ok((choose_loss(self, data, &rows_of(data))?.0, weights))
    }

    fn class_factors(&self, data: &Dataset) -> Result<Option<Vec<f64>>> {
        self.settings.class_weight.as_ref().map(|weights| weights.resolve(data)).transpose()
    }

    fn run(
        &self,
        earlier: Option<&Boosted>,
        data: &Dataset,
        observer: &dyn Observer,
    ) -> Result<Boosted> {
        self.settings.check(BOOSTING)?;
        data.check_one_target("boosting")?;
        let class_weights = self.class_factors(data)?;
        // Inside the pool, the many short tasks of a round are handed over more quickly.
        let fit = || {
            let problem = Problem::new(self, earlier, data, class_weights.as_deref())?;
            Ok::<_, Error>((rounds::run(&problem, observer)?, problem))
        };
        let (fitted, fingerprint) = rayon::join(fit, || data.fingerprint());
        let (Grown { mut trees, curve, held_back }, problem) = fitted?;
        if earlier.is_some_and(|model| model.record().fingerprint != Some(fingerprint)) {
            absent::leave_alone(&mut trees, &problem.data)?;
        }

        let trees = Vec::from_iter(
            earlier.iter().flat_map(|model| model.trees_with_credits()).chain(trees),
        );
        let gaps = problem.table.columns_with_gaps();
        let mut record =
            problem.settings.record(BOOSTING, &problem.data, problem.unit_weight, gaps);
        (record.class_weights, record.fingerprint) = (class_weights, Some(fingerprint));
        if let Some(model) = earlier {
            // A curve starts at the first round, and the earlier rounds may have had other rows.
            record
                .settings
                .insert("rounds".into(), (trees.len() / problem.start.len()).to_string());
            record.fingerprint.take_if(|own| model.record().fingerprint != Some(*own));
        } else {
            record.settings.extend(held_back.map(|rows| ("held_back".into(), rows.into())));
            record.curve = curve;
        }
        Boosted::new(Arc::clone(problem.data.schema()), problem.link, problem.start, trees, record)?
            .trimmed()
    }
}
