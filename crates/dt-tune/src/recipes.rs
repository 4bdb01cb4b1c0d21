//! Tunes boosting by a wider race of its own, which shares its bins and folds among the recipes.

use dt_boost::internal::Standings;

use crate::judge::{Judge, Loss};
use crate::{BoostLearner, Observed, Result, Trial, Tuned};

/// Fits the `wide` learner that was made of the `given` one.
pub(crate) fn race(given: &BoostLearner, wide: BoostLearner, data: Observed<'_>) -> Result<Tuned> {
    let loss = Loss::Own(wide.aim(data.data)?.0);
    let (model, Standings { folds, mut entries }) = wide.fit_racing(data)?;
    let judges = Vec::from_iter(folds.iter().map(|rows| Judge::of_all(rows, &loss)));
    let losses = Vec::from_iter(entries.iter().map(|entry| {
        Vec::from_iter(judges.iter().zip(&entry.answers).map(|(judge, own)| judge.losses(own)))
    }));
    let winner = entries.len() - 1;
    let recipes = wide.settings.recipes.filter(|_| given.settings.recipes.is_none());
    entries[winner].changes.extend(recipes.map(|count| ("recipes", count.to_string())));
    let trials = entries.into_iter().zip(&losses);
    let trials = trials.map(|(it, own)| Trial::new(own, &losses[winner], &judges).with(it.changes));
    let (trials, loss_name) = (trials.collect(), loss.name().into());
    Ok(Tuned { model: model.into(), learner: wide.into(), winner, trials, loss_name })
}
