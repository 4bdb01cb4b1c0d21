//! Runs the rounds, and chooses how many.

use dt_core::internal::{Fold, Unobserved, reserved};
use dt_core::{Error, Observer, Result, limits};
use dt_model::Nodes;
use dt_model::internal::Credit;
use dt_tree::internal::{Tasks, over_folds};
use rayon::prelude::*;

use crate::Rounds;
use crate::derivatives::diverged;
use crate::held_back::HeldBack;
use crate::problem::{Problem, check_room};
use crate::run::Run;

/// From this many rows on, a tenth of them tells the number of rounds well enough.
const LARGE: usize = 10_000;
const FOLDS: usize = 5;
/// The search ends after this many rounds, over the learning rate, in which the loss has not fallen
/// by this share of its first value, or by the next share of its fall so far: wild targets add to the
/// first value without end. It never takes more than the last, over the rate.
const PATIENCE: f64 = 3.0;
const PROGRESS: f64 = 1e-4;
const PROGRESS_OF_FALL: f64 = 1e-3;
const MOST_ROUNDS: f64 = 500.0;

pub(crate) struct Grown {
    pub(crate) trees: Vec<(Nodes, Credit)>,
    pub(crate) curve: Vec<f64>,
    /// The rows of the curve.
    pub(crate) held_back: Option<&'static str>,
}

impl Grown {
    /// Now and then, refuses to go on from `round` to the `last` if the trees cannot fit in memory.
    fn check_room(&self, round: usize, last: usize) -> Result<()> {
        if round.is_power_of_two() {
            let bytes: usize = self.trees.iter().map(|(nodes, _)| nodes.bytes()).sum();
            reserved::<u8>(&[(last - round, "more rounds"), (bytes / round, "bytes")])?;
        }
        Ok(())
    }
}

pub(crate) fn run(problem: &Problem<'_>, observer: &dyn Observer) -> Result<Grown> {
    let validation =
        problem.validation.clone().map(|rows| HeldBack::new(problem, &problem.start, rows));
    let mut grown = Grown {
        trees: Vec::new(),
        curve: Vec::new(),
        held_back: validation.as_ref().map(|_| "validation"),
    };
    let (rounds, done) = match problem.settings.rounds {
        Rounds::Count(rounds) => (rounds, 0.0),
        _ if validation.is_some() => {
            let rounds = search(
                problem,
                &mut [Run::new(problem, (None, &problem.start), validation, 1)],
                &mut grown,
                1.0,
                observer,
            )?;
            grown.trees.truncate(rounds * problem.start.len());
            return Ok(grown);
        }
        _ => by_own_rows(problem, &mut grown, observer)?,
    };
    Error::check_limit("trees", rounds.saturating_mul(problem.start.len()), limits::TREES)?;
    let mut runs = [Run::new(problem, (None, &problem.start), validation, 1)];
    for round in 1..=rounds {
        grown.trees.extend(runs[0].round(observer)?);
        grown.check_room(round, rounds)?;
        grown.curve.extend(mean_loss(problem, &runs)?);
        observer.progress(done + (1.0 - done) * round as f64 / rounds as f64);
    }
    runs[0].check_convergence()?;
    Ok(grown)
}

/// The best number of rounds on part of the training rows, and the share of all work that finding it was.
fn by_own_rows(
    problem: &Problem<'_>,
    grown: &mut Grown,
    observer: &dyn Observer,
) -> Result<(usize, f64)> {
    let (data, seed, rows) =
        (&problem.data, problem.settings.seed, problem.data.rows_with_weight());
    let (name, parts) = match rows.len() {
        ..2 => return Ok((1, 0.0)),
        LARGE.. => ("tenth", vec![data.split_rows(&rows, 0.1, seed)?]),
        count => ("folds", data.fold_rows(&rows, FOLDS.min(count), seed)?),
    };
    check_room(data, parts.len())?;
    let run = |part: &Fold, _, _: &dyn Observer| {
        let start = problem.start_of(part)?;
        let held_back = HeldBack::new(problem, &start, part.test_rows(data)?);
        Ok(Run::new(problem, (Some(part), &start), Some(held_back), parts.len()))
    };
    let mut runs = over_folds(&parts, &Tasks::new(&Unobserved, parts.len()), run)
        .collect::<Result<Vec<_>>>()?;
    let share = parts.len() as f64 / (parts.len() + 1) as f64;
    grown.held_back = Some(name);
    let rounds = search(problem, &mut runs, grown, share, observer)?;
    grown.trees.clear();
    Ok((rounds, share))
}

/// Takes the runs forward together until their loss stops falling, and returns the round at which
/// it was lowest. A lone run's trees are kept.
fn search(
    problem: &Problem<'_>,
    runs: &mut [Run<'_>],
    grown: &mut Grown,
    share: f64,
    observer: &dyn Observer,
) -> Result<usize> {
    let rate = problem.settings.learning_rate.min(0.3);
    let (patience, most) = (
        (PATIENCE / rate).round() as usize,
        ((MOST_ROUNDS / rate) as usize).min(limits::TREES / problem.start.len()),
    );
    let first = mean_loss(problem, runs)?.unwrap_or(0.0);
    // The lowest loss with its round, and the last that was progress.
    let (mut best, mut last) = ((f64::INFINITY, 1), (f64::INFINITY, 0));
    for round in 1..=most {
        let trees: Vec<_> = runs.par_iter_mut().map(|run| run.round(observer)).collect();
        for trees in trees {
            grown.trees.extend(trees?.into_iter().filter(|_| runs.len() == 1));
        }
        grown.check_room(round, 2 * round)?;
        let loss = mean_loss(problem, runs)?.unwrap_or(0.0);
        grown.curve.push(loss);
        best = if loss < best.0 { (loss, round) } else { best };
        let least_progress =
            (PROGRESS * first.abs()).min(PROGRESS_OF_FALL * (first - best.0).abs());
        last = if loss < last.0 - least_progress { (loss, round) } else { last };
        if round - last.1 >= patience {
            break;
        }
        // The end is not known, so this only nears it.
        observer.progress(share * round as f64 / (round as f64 + 4.0 * patience as f64));
    }
    observer.progress(share);
    Ok(best.1)
}

fn mean_loss(problem: &Problem<'_>, runs: &[Run<'_>]) -> Result<Option<f64>> {
    let parts = runs.iter().filter_map(|run| run.held_back.as_ref().map(HeldBack::loss));
    match parts.reduce(|a, b| [a[0] + b[0], a[1] + b[1]]).map(|[loss, weight]| loss / weight) {
        Some(loss) if loss.is_nan() => Err(problem.loss.error("its value is NaN")),
        Some(loss) if loss.is_infinite() => Err(diverged()),
        loss => Ok(loss),
    }
}
