use dt_core::internal::Part;
use dt_tree::internal::Axis;

use crate::race::{self, STAGES};
use crate::trial::Changes;
use crate::{Dataset, Error, Learner, Model, Observed, Result, Trial, recipes};

/// Which learners to try. All are scored on the same folds, and those that fall behind are dropped.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuner(Search);

#[derive(Clone, Debug)]
enum Search {
    Around(Box<Learner>),
    Among(Vec<Learner>),
}

/// The outcome of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// What the winner makes of all rows.
    pub model: Model,
    /// The winner.
    pub learner: Learner,
    /// Its position among the trials.
    pub winner: usize,
    /// One for each learner that was tried, in their order.
    pub trials: Vec<Trial>,
    /// What the trials' losses are: `brier`, `sharp-brier`, `error-rate`, `squared-error`, `absolute-error`, or the
    /// name of boosting's own loss.
    pub loss_name: String,
}

impl Tuner {
    /// Searches the settings that matter most, of those that `learner` leaves open. The first trial
    /// changes nothing, and wins unless another is better by over two standard errors. A single
    /// tree that names no pruning gets the [recommended](dt_tree::Pruning::recommended) one.
    ///
    /// Boosting under early stopping races all its [recipes](crate::BoostLearner::recipes) instead.
    /// Each is a trial, and their blend is the last trial and the winner.
    pub fn new(learner: impl Into<Learner>) -> Self {
        Self(Search::Around(Box::new(learner.into())))
    }

    /// Tries these learners as they are, and the lowest loss wins. The first gives the seed of the
    /// folds, the loss and the class weights.
    pub fn among(learners: impl IntoIterator<Item = impl Into<Learner>>) -> Self {
        Self(Search::Among(learners.into_iter().map(Into::into).collect()))
    }

    /// Runs the trials, and fits the winner to all rows.
    ///
    /// # Errors
    /// If there is no learner, one cannot be fitted, there are fewer than two rows, or the search is
    /// cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Tuned> {
        let Observed { data, observer } = data.into();
        data.check_one_target("tuning")?;
        if let Search::Around(learner) = &self.0
            && let Learner::Boost(given) = &**learner
            && let Some(wide) = given.widened().filter(|_| data.rows_with_weight().len() > 1)
        {
            return recipes::race(given, wide, data.observed(observer));
        }
        let (mut learners, changes) = match &self.0 {
            Search::Around(learner) => around(learner, data)?,
            Search::Among(learners) => (learners.clone(), Vec::new()),
        };
        if learners.is_empty() {
            return Err(Error::Unsuitable("there is no learner to try".into()));
        }
        let part = |index| Part { observer, index, of: STAGES + 1 };
        let is_usual = matches!(self.0, Search::Around(_));
        let race::Outcome { winner, trials, loss_name } =
            race::run(&learners, is_usual, data, part)?;
        let changes = changes.into_iter().chain(std::iter::repeat_with(Vec::new));
        let trials = trials.into_iter().zip(changes).map(|(trial, it)| trial.with(it)).collect();
        let learner = learners.swap_remove(winner);
        let model = learner.fit(data.observed(&part(STAGES)))?;
        Ok(Tuned { model, learner, winner, trials, loss_name })
    }
}

/// Every combination of the axes' values. If a setting `may_stay`, those that leave it alone come first.
pub fn combinations(axes: &[Axis], may_stay: bool) -> Vec<Changes> {
    axes.iter().fold(vec![Changes::new()], |earlier, (name, values)| {
        let with = |value: &String| {
            Vec::from_iter(earlier.iter().map(|it| [&it[..], &[(*name, value.clone())]].concat()))
        };
        let unchanged = earlier.iter().filter(|_| may_stay).cloned();
        unchanged.chain(values.iter().flat_map(with)).collect()
    })
}

/// The learners of the usual search, and what was changed to make each.
fn around(learner: &Learner, data: &Dataset) -> Result<(Vec<Learner>, Vec<Changes>)> {
    let all = combinations(&learner.search_space(data)?, true);
    let changed = |changes: &Changes| {
        let mut own = learner.clone().with_usual_pruning(data)?;
        changes.iter().try_for_each(|(name, value)| own.set(name, value)).map(|()| own)
    };
    Ok((all.iter().map(changed).collect::<Result<_>>()?, all))
}
