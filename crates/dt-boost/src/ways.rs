//! The ways to fit, and whether a table is then held whole.

use std::sync::Mutex;

use dt_core::internal::{SAMPLE_ROWS, Unobserved};
use dt_core::{Dataset, Error, Observed, Observer, Result};
use dt_model::Boosted;
use dt_split::internal::lock;
use dt_tree::internal::{BOOSTING, Bins};

use crate::derived::FEW_CATEGORIES;
use crate::folds::LEAST_VARIETY;
use crate::large::{Batches, Census, InMemory, Large, Reader, Source, survey};
use crate::loss::Row;
use crate::recipe::LARGE;
use crate::standings::Standings;
use crate::{BoostLearner, Rounds};

impl BoostLearner {
    /// Runs the rounds on a `&Dataset`, or on one that is [observed](Dataset::observed).
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the target, the loss fails, or the fit diverges
    /// or is cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Boosted> {
        self.fit_dataset(None, data.into())
    }

    /// Fits a table that need not fit in memory, of which it keeps about two bytes a cell. The model is that
    /// of [`fit`](Self::fit) on all the rows, but a race on a large table has no statistics.
    ///
    /// `batches` is called for each reading: twice for a count of rounds, and once more for each further
    /// run. It must give the same rows each time. The batches need the same columns, and may differ in
    /// their categories and classes.
    ///
    /// ```
    /// use dt_boost::{BoostLearner, Dataset};
    ///
    /// let batch = |year: i32| {
    ///     let areas = (20..220).map(f64::from);
    ///     let rents = areas.clone().map(|area| f64::from(year - 2015) * area);
    ///     Dataset::builder().numeric("area", areas).numeric("year", [year; 200]).numbers("rent", rents).build()
    /// };
    /// let model = BoostLearner::new().rounds(100).fit_batches(|| (2020..2025).map(batch))?;
    /// assert!(model.evaluate(&batch(2022)?)?.score() > 0.99);
    /// # Ok::<(), dt_boost::Error>(())
    /// ```
    ///
    /// # Errors
    /// As `fit`, and the first error of a batch. Groups, times, side columns, a [`BatchLoss`](crate::BatchLoss)
    /// and exact bins need the whole table, and are refused.
    pub fn fit_batches<I, E>(&self, batches: impl Fn() -> I + Sync) -> Result<Boosted, E>
    where
        I: IntoIterator<Item = Result<Dataset, E>>,
        E: From<Error> + Send,
    {
        self.fit_batches_observed(batches, &Unobserved)
    }

    /// The same, with an `observer` that follows the work and can cancel it.
    ///
    /// # Errors
    /// As [`fit_batches`](Self::fit_batches).
    pub fn fit_batches_observed<I, E>(
        &self,
        batches: impl Fn() -> I + Sync,
        observer: &dyn Observer,
    ) -> Result<Boosted, E>
    where
        I: IntoIterator<Item = Result<Dataset, E>>,
        E: From<Error> + Send,
    {
        let source = Repeated { batches, failure: Mutex::new(None) };
        let model = self.fit_source(&source, observer);
        lock(&source.failure).take().map_or(model.map_err(E::from), Err)
    }

    /// As [`fit`](Self::fit), with the standings of the race. Without one they are empty.
    #[doc(hidden)]
    pub fn fit_racing(&self, data: Observed<'_>) -> Result<(Boosted, Standings)> {
        let mut standings = Standings::default();
        let model = self.fit_each(None, data, None, &mut |race| standings = race.standings())?;
        Ok((model, standings))
    }

    /// Adds this learner's rounds to a model, without a race. On the same rows and settings, that
    /// gives the trees of one longer plain fit. They learn the categories that are new to the model,
    /// and add nothing for those that `data` lacks.
    ///
    /// # Errors
    /// Also if the model has another loss, offset or constraint, or the rounds are
    /// [`Rounds::Auto`] without validation rows: it has seen the others.
    pub fn add_rounds<'a>(
        &self,
        model: &Boosted,
        data: impl Into<Observed<'a>>,
    ) -> Result<Boosted> {
        self.fit_dataset(Some(model), data.into())
    }

    fn fit_dataset(&self, earlier: Option<&Boosted>, observed: Observed<'_>) -> Result<Boosted> {
        let (Observed { data, observer }, rows) = (observed, observed.data.weighted_rows());
        // A sparse table is small already.
        let is_dense = || data.table().columns().iter().all(|it| it.kept().sparse().is_none());
        let may_sample = rows > SAMPLE_ROWS && self.check_batch(data).is_ok() && is_dense();
        // Rounds that are added on other rows must know every category that those have.
        let suits = |sample: &Dataset| match earlier {
            Some(model) => model.record().fingerprint == Some(sample.fingerprint()),
            None => !self.prefers_whole(sample, rows),
        };
        match may_sample.then(|| data.sample()).transpose()?.flatten().filter(suits) {
            Some(sample) => {
                let batches = InMemory(&data.with_learned_levels()?);
                self.fit_read(earlier, sample.observed(observer), &Census::of(data), &batches)
            }
            None => self.fit_each(earlier, observed, None, &mut |_| ()),
        }
    }

    /// Fits some `batches`, or their whole table if that can be had and is better.
    #[doc(hidden)]
    pub fn fit_source(&self, batches: &dyn Batches, observer: &dyn Observer) -> Result<Boosted> {
        let whole = || Some(batches.whole()?.and_then(|data| self.fit(data.observed(observer))));
        let is_small = batches.rows().is_some_and(|rows| rows <= SAMPLE_ROWS);
        if let Some(model) = (is_small || self.check_for_batches().is_err()).then(whole).flatten() {
            return model;
        }
        self.capped().settings.check(BOOSTING)?;
        let (sample, census) = survey(batches, |it| observer.check().and(self.check_batch(it)))?;
        if census.rows <= SAMPLE_ROWS {
            return self.fit(sample.observed(observer));
        }
        let preferred = self.prefers_whole(&sample, census.rows).then(whole).flatten();
        preferred
            .unwrap_or_else(|| self.fit_read(None, sample.observed(observer), &census, batches))
    }

    fn fit_read(
        &self,
        earlier: Option<&Boosted>,
        sample: Observed<'_>,
        census: &Census,
        batches: &dyn Batches,
    ) -> Result<Boosted> {
        let (schema, observer) = (sample.data.schema(), sample.observer);
        // The model that rounds are added to has codes of its own for the categories.
        let widened = earlier.map(|it| it.widened_schema(sample.data)).transpose()?;
        let schema = widened.as_ref().unwrap_or(schema).with_derived([])?;
        let source = &Reader { batches, schema: &schema, rows: census.rows, observer };
        self.fit_each(earlier, sample, Some(Large { census, source }), &mut |_| ())
    }

    /// Fits a table whose rows stay with workers, from its `sample` and its `census`.
    #[doc(hidden)]
    pub fn fit_away(
        &self,
        sample: Observed<'_>,
        census: &Census,
        source: &dyn Source,
    ) -> Result<Boosted> {
        self.check_for_workers()?;
        self.fit_each(None, sample, Some(Large { census, source }), &mut |_| ())
    }

    /// Refuses the settings that need the rows of a leaf together.
    #[doc(hidden)]
    pub fn check_for_workers(&self) -> Result<()> {
        self.check_for_batches()?;
        match self.named_loss()?.filter(|it| it.leaf(&mut [Row::new(0, 1.0, 0.0)]).is_some()) {
            Some(loss) => Err(loss.error(
                "its leaves take a quantile of their rows, which cannot be summed over workers",
            )),
            None => Ok(()),
        }
    }

    /// Refuses the settings that need the whole table.
    #[doc(hidden)]
    pub fn check_for_batches(&self) -> Result<()> {
        if let Some(loss) = self.loss.as_ref().filter(|it| it.batch().is_some()) {
            return Err(loss.error(
                "it sees all rows at once, so it cannot be summed over batches or workers",
            ));
        }
        let problem = "must be a number, unless the table is held whole";
        if self.settings.max_bins == Some(Bins::Exact) {
            Err(Error::setting("max_bins", problem))
        } else {
            Ok(())
        }
    }

    /// The same, and the rows that do.
    #[doc(hidden)]
    pub fn check_batch(&self, batch: &Dataset) -> Result<()> {
        batch.check_one_target("boosting")?;
        if batch.held_back_by().is_some() || batch.has_side_columns() {
            return Err(Error::Unsuitable(
                "groups, times and side columns need the whole table".into(),
            ));
        }
        self.check_for_batches()
    }

    /// Whether early stopping does better on the whole of so many `rows`, by some `sample` of them. It can then hold back
    /// more than the sample has, learn statistics, and divide counts.
    #[doc(hidden)]
    pub fn prefers_whole(&self, sample: &Dataset, rows: usize) -> bool {
        let has_statistics = || {
            let mut categories = sample.schema().fields().iter().filter_map(|it| it.levels());
            self.settings.races()
                && self.settings.statistics
                && categories.any(|it| it.names().len() > FEW_CATEGORIES)
        };
        let has_rare_targets = || {
            let mut targets =
                Vec::from_iter((0..sample.rows()).map(|row| sample.target().value(row)));
            let median = *targets.select_nth_unstable_by(sample.rows() / 2, f64::total_cmp).1;
            targets.iter().filter(|&&it| it != median).count() < RARE_TARGETS
        };
        self.capped().settings.rounds == Rounds::Auto
            && (rows < LARGE || has_statistics() || has_rare_targets() || sample.counts().is_some())
    }
}

/// With fewer rows of another target than the median in the sample, too few of them are held back.
const RARE_TARGETS: usize = 10 * LEAST_VARIETY;

/// The batches that a function gives, and the error of its own type that has ended them.
struct Repeated<F, E> {
    batches: F,
    failure: Mutex<Option<E>>,
}

impl<F, I, E> Batches for Repeated<F, E>
where
    F: Fn() -> I + Sync,
    I: IntoIterator<Item = Result<Dataset, E>>,
    E: Send,
{
    fn for_each(&self, visit: &mut dyn FnMut(Dataset) -> Result<()>) -> Result<()> {
        let keep = |error| {
            *lock(&self.failure) = Some(error);
            Error::Cancelled
        };
        (self.batches)().into_iter().try_for_each(|batch| visit(batch.map_err(keep)?))
    }
}
