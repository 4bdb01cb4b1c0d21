//! From the rows to the rounds, and from their trees to a model.

use std::sync::Arc;

use dt_core::{Dataset, Derived, Error, Observed, Observer, Result};
use dt_model::internal::middle_of;
use dt_model::{Boosted, Link, Model, Record};
use dt_tree::internal::{BOOSTING, Settings};

use crate::interactions::Interactions;
use crate::large::{Large, Tally};
use crate::loss::Quantile;
use crate::plan::Plan;
use crate::problem::{Problem, choose_loss, rows_of};
use crate::progress::Progress;
use crate::quantiles::{self, MOST_QUANTILES};
use crate::race::Race;
use crate::recipe::Recipe;
use crate::rounds::{self, Grown};
use crate::training::Training;
use crate::{AnyLoss, BoostLearner, Rounds, absent, corrections};

/// Is shown a race before its winners are fitted to all rows.
pub(crate) type Watch<'a> = &'a mut (dyn FnMut(&Race<'_>) + Send);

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
    /// One fit, or one for each of several quantiles. Of those, the middle one's race is watched. The `data` of a `large` table
    /// is its sample.
    pub(crate) fn fit_each(
        &self,
        earlier: Option<&Boosted>,
        data: Observed<'_>,
        large: Option<Large<'_>>,
        watch: Watch<'_>,
    ) -> Result<Boosted> {
        let (mut own, Observed { data, observer }) = (self.capped(), data);
        if let Some(model) =
            earlier.filter(|it| !it.quantiles().is_empty() || own.settings.quantile.len() > 1)
        {
            own.settings.quantile = own.settings.quantile_levels();
            own.settings
                .inherit(&Settings::recorded(model.record(), model.schema()), &["quantile"])?;
        }
        let levels = own.settings.quantile_levels();
        let model = if levels.len() < 2 {
            own.fit_one(earlier, (data, large), observer, watch)?
        } else {
            Error::check_limit("quantiles", levels.len(), MOST_QUANTILES)?;
            levels.iter().try_for_each(|&level| Quantile::new(level).map(drop))?;
            let (progress, mut each) = (Progress::new(observer), Vec::new());
            for (place, &level) in levels.iter().enumerate() {
                own.settings.quantile = vec![level];
                let earlier = earlier.map(|model| quantiles::part(model, place)).transpose()?;
                let watch = &mut |race: &Race<'_>| {
                    if middle_of(&levels) == Some(place) {
                        watch(race)
                    }
                };
                each.push(own.fit_one(
                    earlier.as_ref(),
                    (data, large),
                    &progress.part(1.0 / levels.len() as f64),
                    watch,
                )?);
            }
            quantiles::join(each, &levels)?
        };
        with_cells(model, data, large)
    }

    fn fit_one(
        &self,
        earlier: Option<&Boosted>,
        (data, large): (&Dataset, Option<Large<'_>>),
        observer: &dyn Observer,
        watch: Watch<'_>,
    ) -> Result<Boosted> {
        let Some(model) = earlier else { return self.run(None, (data, large), observer, watch) };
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
        learner.run(Some(&model), (&data, large), observer, watch)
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
        if self.loss.as_ref().is_some_and(|loss| loss.batch().is_some()) {
            return Err(Error::Unsuitable(
                "tuning compares the losses of single rows, which a batch loss lacks".into(),
            ));
        }
        let weights = data.weights_times(self.class_factors(data, None)?.as_deref());
        Ok((choose_loss(self, data, &rows_of(data))?.0, weights))
    }

    fn run(
        &self,
        earlier: Option<&Boosted>,
        (data, large): (&Dataset, Option<Large<'_>>),
        observer: &dyn Observer,
        watch: Watch<'_>,
    ) -> Result<Boosted> {
        self.check(earlier.is_some())?;
        data.check_one_target("boosting")?;
        let on_other_rows = earlier.filter(|it| !data.has_fingerprint(it.record().fingerprint));
        // On the same rows, the total is corrected anew after the last round.
        let kept = earlier.filter(|it| on_other_rows.is_some() || it.link() != Link::Exp);
        // Inside the pool, the many short tasks of a round are handed over more quickly.
        let fit = || {
            let start = kept.map(Boosted::start);
            let problem = Problem::new(self, (earlier, start), (data, large))?;
            Ok::<_, Error>((grow(&problem, observer, watch)?, problem))
        };
        let (fitted, fingerprint) = rayon::join(fit, || data.fingerprint());
        let (Fitted { grown, derived, shift, blend }, problem) = fitted?;
        let mut record = record(&problem, &grown, blend);
        record.class_weights.clone_from(&problem.class_weights);
        record.fingerprint = on_other_rows.is_none().then_some(fingerprint);

        let mut trees = Vec::from_iter(grown.rounds.into_iter().flatten());
        if on_other_rows.is_some() {
            absent::leave_alone(&mut trees, &problem.data, problem.interactions.is_some())?;
        }
        let earlier_trees = earlier.iter().flat_map(|model| model.trees_with_credits());
        let mut trees = Vec::from_iter(earlier_trees.chain(trees));
        (0..).zip(&mut trees).for_each(|(index, (_, credit))| credit.index = index);
        let schema = problem.data.schema().with_derived(derived)?;
        let model = Boosted::with_head(schema, problem.head(problem.start.clone()), trees, record)?;
        let shift = match problem.link {
            _ if kept.is_some() => 0.0,
            Link::Exp => corrections::to_total(&model, &problem, observer)?,
            _ => shift,
        };
        let model = corrections::apply(shift, model, &problem)?.trimmed()?;
        observer.progress(1.0);
        Ok(model)
    }
}

/// A plain fit of so many rounds, or else the race.
fn grow(problem: &Problem<'_>, observer: &dyn Observer, watch: Watch<'_>) -> Result<Fitted> {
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
    let grown = rounds::take(&Plan::new(&training, &recipe)?, (count, 1), true, observer)?;
    Ok(Fitted { grown, derived: training.derived().cloned().collect(), shift: 0.0, blend: None })
}

/// A blend's settings differ among its members, so only those that were given are recorded.
fn record(problem: &Problem<'_>, grown: &Grown, blend: Option<String>) -> Record {
    let settings =
        if blend.is_some() { &problem.settings } else { &Recipe::plain(problem).settings };
    let gaps = (0..problem.bins.len()).filter(|&column| problem.bins[column].has_missing);
    let mut record = settings.record(BOOSTING, &problem.data, problem.unit_weight, gaps.collect());
    (record.rows, record.weighted) = (problem.rows as u64, problem.total_weight.is_some());
    record.settings.extend(blend.map(|blend| ("blend".into(), blend)));
    if problem.scorer.is_some() {
        record.settings.entry("metric".into()).or_insert("score".into());
    }
    if problem.settings.rounds != Rounds::Auto {
        record.settings.insert("rounds".into(), grown.rounds.len().to_string());
    }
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

/// Counts the rows for the rating table of a model whose settings keep each path to two columns. Another has no
/// use for such counts, which can single out a row.
fn with_cells(model: Boosted, data: &Dataset, large: Option<Large<'_>>) -> Result<Boosted> {
    let settings = Settings::recorded(model.record(), model.schema());
    let constraint = Interactions::new(&settings.interactions, model.schema())?;
    if !settings.has_small_trees() && !constraint.is_some_and(|it| it.are_at_most(2)) {
        return Ok(model);
    }
    let mut record = model.record().clone();
    // Tables that are too large to be shown are no fault of the fit.
    record.cells = model.cell_weights(data).unwrap_or_default();
    if let Some(Large { census, source }) = large.filter(|_| !record.cells.is_empty()) {
        let all = source.tally(&Tally::of_cells(model.clone().into(), census))?;
        record.cells.iter_mut().flatten().zip(all).for_each(|(cell, weight)| *cell = weight);
    }
    Model::from(model).with_record(record)?.try_into()
}
