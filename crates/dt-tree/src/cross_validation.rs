//! Chooses cost-complexity pruning's α by cross-validation.

use dt_core::internal::{Fold, rows_with_weight};
use dt_core::{Observer, Result, Task};
use dt_model::{Metric, Nodes, PruningStep, Record, Score, ScoreSource};
use dt_prune::internal::{Loss, Rows};
use dt_prune::{Cost, CostComplexityPath, PathStep};

use crate::folds::{Tasks, over_folds};
use crate::internal::Prepared;

/// Mean losses this close, as a share of the lower, differ only by rounding.
const SAME_LOSS: f64 = 1e-9;

/// The α that was chosen, and the scores that it was chosen by.
#[derive(Debug)]
pub(crate) struct ChosenAlpha {
    table: Vec<PruningStep>,
    chosen: usize,
    metric: Metric,
    rows: usize,
}

impl ChosenAlpha {
    pub(crate) fn write(&self, record: &mut Record) {
        let step = self.table[self.chosen];
        let source = ScoreSource::CrossValidation;
        let score = |metric, value| Score::new(source, metric, value, self.rows as u64);
        record.scores.push(score(self.metric, step.score));
        record.scores.extend(step.brier.map(|value| score(Metric::Brier, value)));
        (record.alpha, record.pruning) = (Some(step.alpha), self.table.clone());
    }
}

/// The path of one fold's tree, with each step's mean loss on the fold's held-out rows.
#[derive(Debug)]
pub(crate) struct Curve {
    pub(crate) path: CostComplexityPath,
    losses: Vec<f64>,
    /// Empty unless they choose α.
    brier_scores: Vec<f64>,
}

/// How α is to be chosen.
#[derive(Debug)]
pub(crate) struct CrossValidation {
    /// For each target.
    pub(crate) rows: Vec<Rows>,
    pub(crate) folds: usize,
    pub(crate) cost: Cost,
    /// By how many standard errors a smaller tree may fall short of the best.
    pub(crate) allowance: f64,
}

impl CrossValidation {
    /// Grows the full tree and those of the folds side by side, and prunes the former.
    pub(crate) fn fit(
        &self,
        prepared: &Prepared,
        weights: &[f64],
        seed: u64,
        observer: &dyn Observer,
    ) -> Result<(Nodes, ChosenAlpha)> {
        let rows = rows_with_weight(weights);
        let tests = prepared.data().fold_rows(&rows, self.folds, seed)?;
        let (_, metric) = measure(prepared);

        let tasks = Tasks::new(observer, tests.len() + 1);
        let whole = |in_parallel, observer: &dyn Observer| {
            self.path(prepared, prepared.grow(weights, seed, in_parallel, observer)?, weights)
        };
        let fold = |fold: &Fold, in_parallel, observer: &dyn Observer| {
            Ok(self.fit_fold(prepared, fold, (weights, seed), in_parallel, observer)?.1)
        };
        let folds = || over_folds(&tests, &tasks, fold).collect::<Result<Vec<_>>>();
        let (full, folds) = rayon::join(|| tasks.run(whole), folds);
        let ((path, nodes), folds) = (full?, folds?);
        let folds = Vec::from_iter(&folds);

        let mut table = losses_along(&path, &folds, |fold| &fold.losses);
        let mut chosen = self.choose(&table);
        if prepared.metric() == Metric::Brier {
            let scores = losses_along(&path, &folds, |fold| &fold.brier_scores);
            chosen = self.choose(&scores);
            for (step, brier) in table.iter_mut().zip(scores) {
                step.brier = Some(brier.score);
                step.brier_standard_error = Some(brier.standard_error);
            }
        }
        if metric == Metric::Accuracy {
            table.iter_mut().for_each(|step| step.score = 1.0 - step.score);
        }
        let nodes = path.cut(&nodes, table[chosen].alpha)?;
        let rows = tests.iter().map(|fold| fold.test().len()).sum();
        Ok((nodes, ChosenAlpha { table, chosen, metric, rows }))
    }

    /// The path of a grown tree, and that tree with its final values.
    fn path(
        &self,
        prepared: &Prepared,
        nodes: Nodes,
        weights: &[f64],
    ) -> Result<(CostComplexityPath, Nodes)> {
        Ok((
            CostComplexityPath::of_nodes(&nodes, self.cost)?,
            prepared.with_values(nodes, weights)?,
        ))
    }

    /// Grows a fold's tree on its part of some `weights`, and scores its path on the rest.
    pub(crate) fn fit_fold(
        &self,
        prepared: &Prepared,
        fold: &Fold,
        (weights, seed): (&[f64], u64),
        in_parallel: bool,
        observer: &dyn Observer,
    ) -> Result<(Nodes, Curve)> {
        let (training, held_back) = (&fold.training_weights(weights), &fold.test_weights(weights));
        let nodes = prepared.grow(training, seed, in_parallel, observer)?;
        let (path, nodes) = self.path(prepared, nodes, training)?;
        let each = prepared.parts(&nodes)?;
        let losses = |loss| {
            let mut means = vec![0.0; path.steps().len()];
            for (nodes, rows) in each.iter().zip(&self.rows) {
                let own = means.iter_mut().zip(path.losses(nodes, rows, held_back, loss));
                own.for_each(|(mean, loss)| *mean += loss / each.len() as f64);
            }
            means
        };
        let by_brier = prepared.metric() == Metric::Brier;
        let brier_scores = if by_brier { losses(Loss::Brier) } else { Vec::new() };
        let curve = Curve { losses: losses(measure(prepared).0), brier_scores, path };
        Ok((nodes, curve))
    }

    /// The α that these folds choose without a full tree, from the path of the first.
    pub(crate) fn alpha_of(&self, folds: &[&Curve]) -> f64 {
        let Some(Curve { path, .. }) = folds.first() else { return 0.0 };
        let losses = losses_along(path, folds, |fold| {
            if fold.brier_scores.is_empty() { &fold.losses } else { &fold.brier_scores }
        });
        typical_alpha(path.steps(), self.choose(&losses))
    }

    /// The smallest tree whose loss is as good as the least.
    fn choose(&self, losses: &[PruningStep]) -> usize {
        let smallest = |limit: f64| {
            losses.iter().rposition(|step| step.score <= limit * (1.0 + SAME_LOSS)).unwrap_or(0)
        };
        let best = losses[smallest(losses.iter().fold(f64::INFINITY, |a, b| a.min(b.score)))];
        smallest(best.score + self.allowance * best.standard_error)
    }
}

impl Prepared {
    /// What these trees are compared by on rows that they did not see.
    pub fn metric(&self) -> Metric {
        match measure(self).1 {
            Metric::Accuracy => self.settings.score.unwrap_or(Metric::Brier),
            other => other,
        }
    }
}

/// Every α up to the next step's gives the tree `at` a step, and their geometric mean stands for them.
fn typical_alpha(steps: &[PathStep], at: usize) -> f64 {
    steps.get(at + 1).map_or(f64::INFINITY, |next| steps[at].alpha.sqrt() * next.alpha.sqrt())
}

fn measure(prepared: &Prepared) -> (Loss, Metric) {
    match prepared.data().task() {
        Task::Classification => (Loss::Errors, Metric::Accuracy),
        _ if prepared.criterion().predicts_medians() => (Loss::Absolute, Metric::MeanAbsoluteError),
        _ => (Loss::Squared, Metric::MeanSquaredError),
    }
}

/// The folds' mean loss for each tree on the full tree's path.
fn losses_along(
    path: &CostComplexityPath,
    folds: &[&Curve],
    of: fn(&Curve) -> &[f64],
) -> Vec<PruningStep> {
    let (steps, count) = (path.steps(), folds.len() as f64);
    let mut losses = Vec::with_capacity(folds.len());
    let scored = |at: usize| {
        let alpha = typical_alpha(steps, at);
        losses.clear();
        losses.extend(folds.iter().map(|fold| of(fold)[fold.path.step_at(alpha)]));
        let mean = losses.iter().sum::<f64>() / count;
        // Relative to the mean, since the square of a squared error may overflow.
        let relative = |loss: &f64| if mean > 0.0 { loss / mean - 1.0 } else { 0.0 };
        let squares: f64 = losses.iter().map(relative).map(|off| off * off).sum();
        let standard_error = mean * (squares / (count - 1.0).max(1.0) / count).sqrt();
        PruningStep::new(steps[at].alpha, steps[at].leaves as u64, mean, standard_error)
    };
    (0..steps.len()).map(scored).collect()
}
