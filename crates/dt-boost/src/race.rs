//! The race: each recipe stops early on the same held-back rows, and the best are blended.

use dt_core::{Derived, Next, Observer, Result};
use dt_split::internal::run_each;
use rayon::prelude::*;

use crate::blend::{self, Member};
use crate::folds;
use crate::held_back::{HeldBack, mean_loss};
use crate::plan::Plan;
use crate::problem::{Problem, check_room};
use crate::progress::Progress;
use crate::recipe::{Extras, Recipe};
use crate::rounds::{self, Grown, Stopped};
use crate::training::Training;

/// All rows take this many times the rounds that a fold does.
const MORE_ROUNDS: f64 = 1.2;
/// The share of the work that fitting all rows is taken for.
const REFIT: f64 = 0.3;

pub(crate) struct Race<'a> {
    pub(crate) problem: &'a Problem<'a>,
    pub(crate) recipes: Vec<Recipe>,
    /// So many of those run first, and find out which columns matter.
    scouts: usize,
    /// With validation rows, there is one of all the training rows.
    pub(crate) folds: Vec<Training<'a>>,
    /// Of each recipe.
    pub(crate) results: Vec<Stopped>,
    pub(crate) members: Vec<Member>,
}

impl<'a> Race<'a> {
    /// There must be validation rows, or at least two training rows.
    pub(crate) fn run(problem: &'a Problem<'a>, progress: &Progress<'_>) -> Result<Self> {
        let recipes = Recipe::all(problem);
        let folds = folds::enough(problem, recipes.len())?;
        check_room(&problem.data, folds.len() * recipes.len().min(rayon::current_num_threads()))?;
        let uncrossed = recipes.partition_point(|recipe| recipe.extras != Extras::Crosses);
        let scouts = if problem.column_limit().is_some() { 1 } else { uncrossed };
        let (results, members) = Default::default();
        let mut race = Self { problem, recipes, scouts, folds, results, members };
        if race.recipes.iter().any(Recipe::has_statistics) {
            race.folds.par_iter_mut().try_for_each(Training::add_statistics)?;
        }
        race.stop_early(scouts, progress)?;
        let importances = Vec::from_iter((0..race.folds.len()).map(|it| race.importances(it..=it)));
        let folds = race.folds.par_iter_mut().zip(importances);
        folds.try_for_each(|(fold, importances)| prepare(fold, &importances, &race.recipes))?;
        race.stop_early(race.recipes.len(), progress)?;
        let uncrossed = if race.has_learned(2) {
            uncrossed.min(race.recipes.len())
        } else {
            race.recipes.len()
        };
        // A blend has the rounds of all its members, which would be more than the most.
        let parts = if problem.settings.max_rounds.is_some() {
            1
        } else {
            (3 * race.results.len()).div_ceil(4)
        };
        race.members =
            blend::choose(&Vec::from_iter(race.held_back()), &race.results, [uncrossed, parts])?;
        Ok(race)
    }

    /// Whether some fold has learned a column of so many sources.
    pub(crate) fn has_learned(&self, sources: usize) -> bool {
        self.folds.iter().flat_map(|fold| &fold.learned).any(|it| it.0.sources().len() == sources)
    }

    /// The rows that each fold is judged by.
    pub(crate) fn held_back(&self) -> impl Iterator<Item = &HeldBack<'a>> {
        self.folds.iter().filter_map(|fold| fold.held_back.as_ref())
    }

    /// Runs the recipes up to the `end` that have not run yet. They take turns on a large table, or if an observer
    /// follows the rounds. Those after the one that it ends are dropped.
    fn stop_early(&mut self, end: usize, progress: &Progress<'_>) -> Result<()> {
        let first = mean_loss(self.held_back().map(|rows| (rows, &rows.first_scores[..])))?;
        let is_followed = progress.part(0.0).round(0, first.unwrap_or(0.0)) != Next::Ignore;
        let share = if self.problem.validation.is_some() { 1.0 } else { 1.0 - REFIT };
        while self.results.len() < end.min(self.recipes.len()) {
            let next = self.results.len();
            let takes_turns = is_followed || self.problem.large.is_some();
            let recipes = &self.recipes[next..if takes_turns { next + 1 } else { end }];
            let run = |recipe| {
                let plans = self.folds.iter().map(|fold| Plan::new(fold, recipe));
                let observer = progress.part(share / self.recipes.len() as f64);
                rounds::stop_early(&plans.collect::<Result<Vec<_>>>()?, recipes.len(), &observer)
            };
            let results: Vec<_> = recipes.par_iter().with_max_len(1).map(run).collect();
            self.results.extend(results.into_iter().collect::<Result<Vec<_>>>()?);
            if self.results[next].was_ended {
                self.recipes.truncate(next + 1);
                self.scouts = self.scouts.min(next + 1);
            }
        }
        Ok(())
    }

    /// Each given column's share of the gains in some folds, by the scouts.
    fn importances(&self, folds: impl Iterator<Item = usize>) -> Vec<f64> {
        let (mut sums, mut count) = (vec![0.0; self.problem.data.schema().width()], 0.0);
        for fold in folds {
            for result in &self.results[..self.scouts] {
                let own = self.folds[fold].importances(&result.gains[fold]);
                sums.iter_mut().zip(own).for_each(|(sum, share)| *sum += share);
                count += 1.0;
            }
        }
        sums.into_iter().map(|sum| sum / count).collect()
    }

    /// The blend's rounds on all training rows, and the derived columns that they test.
    pub(crate) fn finish(&mut self, progress: &Progress<'_>) -> Result<(Grown, Vec<Derived>)> {
        if let [all @ Training { held_back: Some(rows), .. }] = &self.folds[..]
            && self.problem.validation.is_some()
        {
            let grown = blend::of_validated(&self.members, &mut self.results, rows)?;
            return Ok((grown, all.derived().cloned().collect()));
        }
        let (importances, in_parallel) =
            (self.importances(0..self.folds.len()), self.problem.large.is_none());
        self.folds.clear();
        let mut all = Training::of_all(self.problem)?;
        let recipes = Vec::from_iter(self.members.iter().map(|it| self.recipes[it.recipe].clone()));
        if recipes.iter().any(Recipe::has_statistics) {
            all.add_statistics()?;
        }
        prepare(&mut all, &importances, &recipes)?;
        let refit = |&Member { recipe, .. }: &Member| {
            let (plan, count) = (Plan::new(&all, &self.recipes[recipe])?, self.members.len());
            let Stopped { best, was_ended, ref grown, .. } = self.results[recipe];
            let most =
                if was_ended { Some(grown.curve.len()) } else { self.problem.settings.max_rounds };
            let rounds =
                ((MORE_ROUNDS * best as f64).round() as usize).min(most.unwrap_or(usize::MAX));
            let (runs, observer) =
                (if in_parallel { count } else { 1 }, progress.part(REFIT / count as f64));
            Ok(rounds::take(&plan, (rounds, runs), false, &observer)?.rounds)
        };
        let refitted = run_each(in_parallel, self.members.iter(), refit);
        let refitted = refitted.into_iter().collect::<Result<_>>()?;
        let grown = blend::of_refitted(&self.members, &self.results, refitted)?;
        Ok((grown, all.derived().cloned().collect()))
    }
}

/// Gives some rows what these recipes need of the columns' `importances`.
fn prepare(training: &mut Training<'_>, importances: &[f64], recipes: &[Recipe]) -> Result<()> {
    training.screen(importances);
    let crosses = recipes.iter().any(|recipe| recipe.extras == Extras::Crosses);
    if crosses { training.add_crosses(importances) } else { Ok(()) }
}
