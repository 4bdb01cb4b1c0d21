use std::collections::BTreeMap;

use dt_core::internal::Part;
use dt_tree::internal::Axis;

use crate::race::{self, STAGES};
use crate::{Dataset, Error, Learner, Model, Observed, Result};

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
    /// name of boosting's loss for numbers.
    pub loss_name: String,
}

/// How one learner did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// What [`Tuner::new`] changed, named as in a model's record.
    pub settings: BTreeMap<String, String>,
    /// The folds that it was scored on before it was dropped or the search ended.
    pub folds: usize,
    /// The test rows of those.
    pub rows: usize,
    /// Its mean loss on them. The winner's is slightly hopeful, being the best of many.
    pub loss: f64,
    /// That loss less the winner's on the same rows.
    pub behind: f64,
    /// The standard error of that difference.
    pub standard_error: f64,
}

impl Tuner {
    /// Searches the settings that matter most, of those that `learner` leaves open. The first trial
    /// changes nothing, and wins unless another is better by over two standard errors. A single
    /// tree that names no pruning gets the [recommended](dt_tree::Pruning::recommended) one.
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
        let (mut learners, changes) = match &self.0 {
            Search::Around(learner) => around(learner, data)?,
            Search::Among(learners) => (learners.clone(), Vec::new()),
        };
        if learners.is_empty() {
            return Err(Error::Unsuitable("there is no learner to try".into()));
        }
        let part = |index| Part { observer, index, of: STAGES + 1 };
        let is_usual = matches!(self.0, Search::Around(_));
        let race::Outcome { winner, mut trials, loss_name } =
            race::run(&learners, is_usual, data, part)?;
        for (trial, changes) in trials.iter_mut().zip(changes) {
            trial.settings.extend(changes.into_iter().map(|(name, value)| (name.into(), value)));
        }
        let learner = learners.swap_remove(winner);
        let model = learner.fit(data.observed(&part(STAGES)))?;
        Ok(Tuned { model, learner, winner, trials, loss_name })
    }
}

/// Settings by name, each with its new value.
pub type Changes = Vec<(&'static str, String)>;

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
