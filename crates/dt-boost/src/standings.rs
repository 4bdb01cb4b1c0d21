//! How a race went, for a model's record and for a tuner.

use dt_core::Dataset;
use dt_tree::internal::Thresholds;

use crate::blend;
use crate::race::Race;
use crate::recipe::{Extras, Recipe};

/// Each recipe's answers for the rows that judged it.
#[derive(Debug, Default)]
pub struct Standings {
    /// The held-back rows of each fold, with class weights included.
    pub folds: Vec<Dataset>,
    /// The recipes, and last their blend.
    pub entries: Vec<Entry>,
}

/// A recipe, or the blend.
#[derive(Debug)]
pub struct Entry {
    /// The settings that it filled in, by name.
    pub changes: Vec<(&'static str, String)>,
    /// For each fold: row by row, the number or the probability of each class.
    pub answers: Vec<Vec<f64>>,
}

impl Race<'_> {
    pub(crate) fn standings(&self) -> Standings {
        let problem = self.problem;
        let entry = |changes, scores: &[Vec<f64>]| Entry {
            changes,
            answers: self.held_back().zip(scores).map(|(rows, own)| rows.answers(own)).collect(),
        };
        let recipes = self.recipes.iter().zip(&self.results);
        let recipes =
            recipes.map(|(it, result)| entry(it.changes(&problem.settings), &result.scores));
        let blend = entry(Vec::new(), &blend::scores(&self.members, &self.results));
        let folds = self.held_back().map(|rows| rows.data.clone()).collect();
        Standings { folds, entries: recipes.chain([blend]).collect() }
    }

    /// What won, unless there was only a plain fit: `of 5 recipes, 75% of 24 leaves with …; 25% of …`.
    pub(crate) fn summary(&self) -> Option<String> {
        let parts = self.members.iter().map(|member| {
            format!("{:.0}% {}", 100.0 * member.weight, self.describe(&self.recipes[member.recipe]))
        });
        let (count, parts) = (self.members.len(), Vec::from_iter(parts).join("; "));
        (!self.recipes[0].is_plain)
            .then(|| format!("{count} of {} recipes: {parts}", self.recipes.len()))
    }

    fn describe(&self, recipe: &Recipe) -> String {
        let settings = &recipe.settings;
        let size = match (recipe.leaves(), settings.max_depth) {
            (leaves, Some(depth)) if leaves.ilog2() as usize >= depth => format!("depth {depth}"),
            (leaves, _) if leaves >= self.problem.data.rows().max(1000) => "full trees".into(),
            (leaves, _) => format!("{leaves} leaves"),
        };
        let splits = if settings.thresholds == Some(Thresholds::All) { "best" } else { "random" };
        let extras = match recipe.extras {
            Extras::Crosses if self.has_learned(2) => ", crosses",
            _ if recipe.has_statistics() && self.has_learned(1) => ", statistics",
            _ => "",
        };
        format!("{size}, {splits} splits{extras}")
    }
}
