//! The ways to fit, and from the rounds' trees to a model.

use std::sync::Arc;

use dt_core::{Dataset, Derived, Error, Observed, Observer, Result};
use dt_model::{Boosted, Link, Record};
use dt_tree::internal::BOOSTING;

use crate::plan::Plan;
use crate::problem::{Problem, choose_loss, rows_of};
use crate::progress::Progress;
use crate::race::Race;
use crate::recipe::Recipe;
use crate::rounds::{self, Grown};
use crate::standings::Standings;
use crate::training::Training;
use crate::{AnyLoss, BoostLearner, Rounds, absent, corrections};

/// What the rounds came to.
struct Fitted {
    grown: Grown,
    /// The columns after the given ones.
    derived: Vec<Derived>,
    /// What is added to the start.
    shift: f64,
    /// For the record: what won a race.
    blend: Option<String>,
}

impl BoostLearner {
    /// Runs the rounds on a `&Dataset`, or on one that is [observed](Dataset::observed).
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the target, the loss fails, or the fit diverges
    /// or is cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Boosted> {
        let Observed { data, observer } = data.into();
        self.run(None, data, observer, |_| ())
    }

    /// The same, with the standings of the race. Without one they are empty.
    #[doc(hidden)]
    pub fn fit_racing(&self, data: Observed<'_>) -> Result<(Boosted, Standings)> {
        let mut standings = Standings::default();
        let model =
            self.run(None, data.data, data.observer, |race| standings = race.standings())?;
        Ok((model, standings))
    }

    /// Adds this learner's rounds to a model, without a race. On the same rows and settings, that
    /// gives the trees of one longer plain fit. They learn the categories that are new to the model,
    /// and add nothing for those that `data` lacks.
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
        let model = model.clone().recoded(Arc::clone(data.schema()))?;
        learner.run(Some(&model), &data, observer, |_| ())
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
        watch: impl FnOnce(&Race<'_>) + Send,
    ) -> Result<Boosted> {
        self.check(earlier.is_some())?;
        data.check_one_target("boosting")?;
        let class_weights = self.class_factors(data)?;
        let on_other_rows =
            earlier.filter(|it| it.record().fingerprint != Some(data.fingerprint()));
        // On the same rows, the total is corrected anew after the last round.
        let kept = earlier.filter(|it| on_other_rows.is_some() || it.link() != Link::Exp);
        // Inside the pool, the many short tasks of a round are handed over more quickly.
        let fit = || {
            let start = kept.map(Boosted::start);
            let problem = Problem::new(self, (earlier, start), data, class_weights.as_deref())?;
            Ok::<_, Error>((grow(&problem, observer, watch)?, problem))
        };
        let (fitted, fingerprint) = rayon::join(fit, || data.fingerprint());
        let (Fitted { grown, derived, shift, blend }, problem) = fitted?;
        let mut record = record(&problem, &grown, blend);
        record.class_weights = class_weights;
        record.fingerprint = on_other_rows.is_none().then_some(fingerprint);

        let mut trees = Vec::from_iter(grown.rounds.into_iter().flatten());
        if on_other_rows.is_some() {
            absent::leave_alone(&mut trees, &problem.data)?;
        }
        let earlier_trees = earlier.iter().flat_map(|model| model.trees_with_credits());
        let mut trees = Vec::from_iter(earlier_trees.chain(trees));
        (0..).zip(&mut trees).for_each(|(index, (_, credit))| credit.index = index);
        let schema = problem.data.schema().with_derived(derived)?;
        let model = Boosted::new(schema, problem.link, problem.start.clone(), trees, record)?;
        let shift = match problem.link {
            _ if kept.is_some() => 0.0,
            Link::Exp => corrections::to_total(&model, &problem.data, observer)?,
            _ => shift,
        };
        let model = corrections::apply(shift, model, &problem)?.trimmed()?;
        observer.progress(1.0);
        Ok(model)
    }
}

/// A plain fit of so many rounds, or else the race.
fn grow(
    problem: &Problem<'_>,
    observer: &dyn Observer,
    watch: impl FnOnce(&Race<'_>),
) -> Result<Fitted> {
    let count = match problem.settings.rounds {
        Rounds::Count(count) => count,
        _ if problem.validation.is_some() || problem.rows > 1 => {
            let progress = Progress::new(observer);
            let mut race = Race::run(problem, &progress)?;
            watch(&race);
            let (shift, blend) = (corrections::by_held_back(&race), race.summary());
            let (grown, derived) = race.finish(&progress)?;
            return Ok(Fitted { grown, derived, shift, blend });
        }
        _ => 1,
    };
    let (training, recipe) = (Training::of_all(problem)?, Recipe::plain(problem));
    let grown = rounds::take(&Plan::new(&training, &recipe)?, count, 1, observer)?;
    Ok(Fitted { grown, derived: training.derived().cloned().collect(), shift: 0.0, blend: None })
}

/// A blend's settings differ among its members, so only those that were given are recorded.
fn record(problem: &Problem<'_>, grown: &Grown, blend: Option<String>) -> Record {
    let settings =
        if blend.is_some() { &problem.settings } else { &Recipe::plain(problem).settings };
    let gaps = (0..problem.bins.len()).filter(|&column| problem.bins[column].has_missing);
    let mut record = settings.record(BOOSTING, &problem.data, problem.unit_weight, gaps.collect());
    record.settings.extend(blend.map(|blend| ("blend".into(), blend)));
    if let Some(model) = problem.earlier {
        // It has no curve, since that starts at the first round, and those may have had other rows.
        record.settings.insert("rounds".into(), (model.rounds() + grown.rounds.len()).to_string());
    } else if !grown.curve.is_empty() {
        let rows = if problem.validation.is_some() { "validation" } else { "folds" };
        record.settings.insert("held_back".into(), rows.into());
        record.curve.clone_from(&grown.curve);
    }
    record
}
