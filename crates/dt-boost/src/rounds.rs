//! Runs so many rounds, or chooses how many.

use dt_core::internal::reserved;
use dt_core::{Error, Next, Observer, Result, limits};
use rayon::prelude::*;

use crate::aim::Aim;
use crate::derivatives::diverged;
use crate::grown::Round;
use crate::held_back::mean_loss;
use crate::plan::Plan;
use crate::run::Run;

/// The search ends after this many rounds, over the learning rate, in which the loss has not fallen
/// by this share of its first value, or by the next share of its fall so far: wild targets add to the
/// first value without end. It never takes more than the last, over the rate.
const PATIENCE: f64 = 3.0;
const PROGRESS: f64 = 5e-5;
const PROGRESS_OF_FALL: f64 = 1e-3;
const MOST_ROUNDS: f64 = 500.0;
/// Steps that keep overshooting have diverged once the training loss has risen so many times over.
const MOST_RISE: f64 = 10.0;

/// Some rounds, with the loss on any held-back rows after each.
#[derive(Default)]
pub(crate) struct Grown {
    pub(crate) rounds: Vec<Round>,
    pub(crate) curve: Vec<f64>,
}

impl Grown {
    /// Now and then, refuses to go on to the `last` round if the trees cannot fit in memory.
    fn push(&mut self, round: Round, last: usize) -> Result<()> {
        self.rounds.push(round);
        let count = self.rounds.len();
        if count.is_power_of_two() {
            let bytes: usize = self.rounds.iter().flatten().map(|(nodes, _)| nodes.bytes()).sum();
            reserved::<u8>(&[(last - count, "more rounds"), (bytes / count, "bytes")])?;
        }
        Ok(())
    }
}

/// Takes so many rounds, as one of so many `runs` at a time. If they `are_told` to the observer, it may end them.
pub(crate) fn take(
    plan: &Plan<'_>,
    (rounds, runs): (usize, usize),
    are_told: bool,
    observer: &dyn Observer,
) -> Result<Grown> {
    let Plan { problem, training, .. } = plan;
    Error::check_limit("trees", rounds.saturating_mul(problem.start.len()), limits::TREES)?;
    let (mut run, mut grown) = (Run::new(plan, runs)?, Grown::default());
    let sample = Sample::new(plan, &run, false);
    let at_start = sample.loss(&sample.first)?;
    let first = at_start.max(sample.loss(&training.start.repeat(sample.rows.len()))?);
    let is_followed = are_told
        && observer.round(0, mean_loss(run.held_back())?.unwrap_or(at_start)) != Next::Ignore;
    let all = is_followed.then(|| Sample::new(plan, &run, true));
    for round in 1..=rounds {
        grown.push(run.round(observer)?, rounds)?;
        let held_back = mean_loss(run.held_back())?;
        grown.curve.extend(held_back);
        observer.progress(round as f64 / rounds as f64);
        let Some(all) = &all else { continue };
        let loss = held_back.map_or_else(|| all.loss(&run.scores_of(&all.rows)), Ok)?;
        if observer.round(round, loss) == Next::Stop {
            break;
        }
    }
    let rise = sample.loss(&run.scores_of(&sample.rows))? - first;
    // A wild row outside the sample rightly pulls its neighbours along, so all rows have the last word.
    let has_risen = first != 0.0 && rise > MOST_RISE * first.abs();
    if has_risen && (training.batch.is_some() || !run.has_learned()?) {
        return Err(diverged());
    }
    Ok(grown)
}

/// Training rows whose loss is followed.
struct Sample<'a> {
    plan: &'a Plan<'a>,
    rows: Vec<usize>,
    /// Their scores before the first round.
    first: Vec<f64>,
}

impl<'a> Sample<'a> {
    /// A few, unless it or the loss `wants_all`.
    fn new(plan: &'a Plan<'a>, run: &Run<'_>, wants_all: bool) -> Self {
        let rows = run.known_rows(wants_all || plan.training.batch.is_some());
        Self { plan, first: run.scores_of(&rows), rows }
    }

    fn loss(&self, scores: &[f64]) -> Result<f64> {
        let Plan { problem, training, .. } = self.plan;
        if let Some((batch, loss)) = training.batch.as_ref().zip(problem.loss.batch()) {
            return batch.mean_loss(loss, scores, &self.first);
        }
        let [targets, weights] = [&problem.targets, &training.weights]
            .map(|all| Vec::from_iter(self.rows.iter().map(|&row| all[row])));
        Ok(Aim { targets: &targets, ..problem.aim() }.total_loss(scores, &weights)
            / weights.iter().sum::<f64>())
    }
}

/// What early stopping found for a recipe.
#[derive(Default)]
pub(crate) struct Stopped {
    /// All the rounds that were tried. Their trees are kept only if they have learned from all rows.
    pub(crate) grown: Grown,
    /// The round with the lowest loss, and then the scores of each fold's held-back rows.
    pub(crate) best: usize,
    pub(crate) scores: Vec<Vec<f64>>,
    /// For each fold, what the splits on each column gained.
    pub(crate) gains: Vec<Vec<f64>>,
    /// Whether the observer ended the search.
    pub(crate) was_ended: bool,
}

impl Stopped {
    pub(crate) fn loss(&self) -> f64 {
        self.grown.curve[self.best - 1]
    }
}

/// Takes the folds' runs forward together until their loss stops falling. So many `recipes` do
/// that at a time.
pub(crate) fn stop_early(
    folds: &[Plan<'_>],
    recipes: usize,
    observer: &dyn Observer,
) -> Result<Stopped> {
    let (problem, rate) = (folds[0].problem, folds[0].recipe.rate().min(0.3));
    let settings = &problem.settings;
    let patience = settings.patience.unwrap_or((PATIENCE / rate).round() as usize);
    let most = settings.max_rounds.unwrap_or((MOST_ROUNDS / rate) as usize);
    let runs = folds.iter().map(|it| Run::new(it, recipes * folds.len()));
    let mut runs = runs.collect::<Result<Vec<_>>>()?;
    let loss_of = |runs: &[Run<'_>]| mean_loss(runs.iter().filter_map(Run::held_back));
    let gains = folds.iter().map(|plan| vec![0.0; plan.training.columns.len()]).collect();
    let (first, mut found) = (loss_of(&runs)?.unwrap_or(0.0), Stopped { gains, ..<_>::default() });
    // However well the classes separate, n rows cannot show that errors are much rarer than 1 in n.
    let certain = if problem.has_log_loss() && problem.scorer.is_none() {
        0.5 / problem.observations
    } else {
        f64::NEG_INFINITY
    };
    // The last loss that was progress, with its round.
    let mut last = (f64::INFINITY, 0);
    for round in 1..=most.min(limits::TREES / problem.start.len()) {
        let rounds: Vec<_> = runs.par_iter_mut().map(|run| run.round(observer)).collect();
        for (trees, gains) in rounds.into_iter().zip(&mut found.gains) {
            let trees = trees?;
            let credits = trees.iter().flat_map(|(_, credit)| &credit.impurity);
            credits.for_each(|&(column, gain)| gains[column as usize] += gain);
            if problem.validation.is_some() {
                found.grown.push(trees, 2 * round)?;
            }
        }
        let loss = loss_of(&runs)?.unwrap_or(0.0);
        found.grown.curve.push(loss);
        if round == 1 || loss < found.loss() {
            let scores = runs.iter().filter_map(|run| Some(run.held_back()?.1.into()));
            (found.best, found.scores) = (round, scores.collect());
        }
        // A loss that is known only by its change starts at 0.
        let fall = (first - found.loss()).abs();
        let usual = (PROGRESS * first.abs().max(fall)).min(PROGRESS_OF_FALL * fall);
        let least_progress = settings.tolerance.or(settings.patience.map(|_| 0.0)).unwrap_or(usual);
        last = if loss < last.0 - least_progress { (loss, round) } else { last };
        found.was_ended = observer.round(round, loss) == Next::Stop;
        if round - last.1 >= patience || loss < certain || found.was_ended {
            break;
        }
        // The end is not known, so this only nears it.
        observer.progress(round as f64 / (round as f64 + 4.0 * patience as f64).min(most as f64));
    }
    observer.progress(1.0);
    Ok(found)
}
