//! Takes the candidates through the folds in stages, and drops those that fall behind.

use dt_core::internal::{Fold, Part, rows_with_weight};
use dt_tree::internal::{Tasks, over_folds};
use rayon::prelude::*;

use crate::candidate::Candidate;
use crate::judge::{Judge, unit_weights};
use crate::{Dataset, Error, Learner, Observer, Result, Trial};

/// A stage has one fold, or for single trees, which are cheap and vary much, two.
pub(crate) const STAGES: usize = 5;
/// A candidate is dropped once it is this many standard errors behind the leader.
const HOPELESS: f64 = 2.5;
/// A standard error from fewer rows or groups is too uncertain to drop anything by.
const LEAST_UNITS: usize = 30;
/// In the usual search, the leader needs this many standard errors to displace the first candidate.
/// The best of a dozen equals is about one and a half ahead by luck.
const CONVINCING: f64 = 2.0;
/// The search around a plain boosted fit ends once it has tested so many rows. On a large table that fit
/// is one run or two, and one trial can take many times the rounds of those.
const BOOSTING_ROWS: usize = 2000;

pub(crate) struct Outcome {
    pub(crate) winner: usize,
    pub(crate) trials: Vec<Trial>,
    pub(crate) loss_name: String,
}

/// The usual search keeps to a budget, and prefers its first learner. `part` watches a stage.
pub(crate) fn run<'a>(
    learners: &[Learner],
    is_usual: bool,
    data: &Dataset,
    part: impl Fn(usize) -> Part<'a>,
) -> Result<Outcome> {
    let mut candidates: Vec<Candidate<'_>> = Vec::new();
    for learner in learners {
        candidates.push(Candidate::new(learner, data, is_usual, candidates.first())?);
    }
    let (loss, weights) = candidates[0].aim()?;
    let rows = rows_with_weight(&weights);
    if rows.len() < 2 {
        return Err(Error::Unsuitable(format!("tuning needs at least 2 rows, not {}", rows.len())));
    }
    let per_stage = if learners.iter().all(|it| matches!(it, Learner::Tree(_))) { 2 } else { 1 };
    let mut folds =
        data.fold_rows(&rows, rows.len().min(STAGES * per_stage), learners[0].settings().seed)?;
    // Of folds by time, the last are most like the final fit.
    folds.reverse();

    let mut race = Race { field: (0..candidates.len()).collect(), candidates, judges: Vec::new() };
    for (stage, folds) in folds.chunks(per_stage).enumerate() {
        let judges = folds.iter().map(|fold| Judge::new(fold, data, &weights, &loss));
        race.run_stage(folds, judges.collect::<Result<_>>()?, &part(stage))?;
        race.drop_losers(is_usual.then(|| learners.len().div_ceil(stage + 1)));
        let tested: usize = race.judges.iter().map(|judge| judge.test.rows()).sum();
        let is_spent =
            is_usual && matches!(learners[0], Learner::Boost(_)) && tested >= BOOSTING_ROWS;
        if race.field.len() == 1 || is_spent {
            break;
        }
    }
    let leader = race.field[0];
    let Trial { behind: lead, standard_error: error, .. } = race.trial(0, leader);
    let stays = is_usual && race.field.contains(&0) && lead <= CONVINCING * error;
    let winner = if stays { 0 } else { leader };
    let trials = (0..learners.len()).map(|at| race.trial(at, winner)).collect();
    Ok(Outcome { winner, trials, loss_name: loss.name().into() })
}

struct Race<'a> {
    candidates: Vec<Candidate<'a>>,
    /// Those that are still in it, the leader first.
    field: Vec<usize>,
    /// Of the folds so far.
    judges: Vec<Judge<'a>>,
}

impl<'a> Race<'a> {
    fn run_stage(
        &mut self,
        folds: &[Fold],
        judges: Vec<Judge<'a>>,
        observer: &Part<'_>,
    ) -> Result<()> {
        let (earlier, field) = (self.judges.len(), &self.field);
        let tasks = Tasks::new(observer, field.len() * judges.len());
        self.judges.extend(judges);
        let judges = &self.judges;
        let judged = Vec::from_iter(folds.iter().zip(&judges[earlier..]));
        let run = |(_, candidate): (usize, &mut Candidate<'_>)| {
            let attempt = |&fold: &(&Fold, &Judge<'_>), in_parallel, observer: &dyn Observer| {
                candidate.attempt(fold, in_parallel, observer)
            };
            let attempts = over_folds(&judged, &tasks, attempt).collect::<Result<_>>()?;
            candidate.add(attempts, judges)
        };
        let running = self.candidates.par_iter_mut().with_max_len(1).enumerate();
        let results: Vec<_> = running.filter(|(at, _)| field.contains(at)).map(run).collect();
        results.into_iter().collect()
    }

    /// Under a budget, the `most` best stay, and the first candidate unless it is hopeless.
    fn drop_losers(&mut self, most: Option<usize>) {
        let mut field = std::mem::take(&mut self.field);
        let losses = Vec::from_iter((0..self.candidates.len()).map(|at| self.trial(at, at).loss));
        field.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]).then(a.cmp(&b)));
        let can_tell = unit_weights(&self.judges).count() >= LEAST_UNITS;
        for (place, &at) in field.iter().enumerate() {
            let Trial { behind, standard_error: error, .. } = self.trial(at, field[0]);
            let has_room = at == 0 || most.is_none_or(|most| place < most);
            if has_room && !(can_tell && behind > HOPELESS * error) {
                self.field.push(at);
            } else {
                self.candidates[at].retire();
            }
        }
    }

    /// How one candidate did beside an `other`.
    fn trial(&self, at: usize, other: usize) -> Trial {
        let [own, others] = [at, other].map(|at| &self.candidates[at].losses[..]);
        Trial::new(own, others, &self.judges)
    }
}
