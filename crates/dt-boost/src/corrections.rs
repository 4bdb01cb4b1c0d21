//! Shifts of a model's start that remove the bias of its rounds.

use std::sync::Arc;

use dt_core::criterion::Row;
use dt_core::{Dataset, Observer, Result};
use dt_model::Boosted;

use crate::blend;
use crate::held_back::HeldBack;
use crate::large::Tally;
use crate::problem::{Problem, rows_of};
use crate::race::Race;

/// What makes the predictions for some rows add up to their targets, under the exp link. The gamma and
/// Tweedie losses do not aim at that, and a blend is a geometric mean.
pub(crate) fn to_total(
    model: &Boosted,
    problem: &Problem<'_>,
    observer: &dyn Observer,
) -> Result<f64> {
    let totals = match problem.large {
        Some(it) => it.source.tally(&Tally::of_totals(model.clone().into(), it.census))?,
        None => totals(model, &problem.data, observer)?.into(),
    };
    Ok(Some(libm::log(totals[0] / totals[1])).filter(|it| it.is_finite()).unwrap_or(0.0))
}

/// Of the targets, and of the predictions.
fn totals(model: &Boosted, data: &Dataset, observer: &dyn Observer) -> Result<[f64; 2]> {
    let data = &if model.offset().is_some() {
        data.select(&data.rows_with_weight())?
    } else {
        data.clone()
    };
    let (answers, rows) = (model.answers(&data.observed(observer))?, rows_of(data));
    let actual = rows.iter().map(|row| row.weight * row.target).sum();
    Ok([actual, rows.iter().map(|row| row.weight * answers[row.index]).sum()])
}

/// The best value of one more leaf, which holds all the held-back rows. Trees fit their own rows too
/// closely, so without it a quantile would cover too few new ones.
pub(crate) fn by_held_back(race: &Race<'_>) -> f64 {
    if !race.problem.refits_leaves {
        return 0.0;
    }
    let folds = race.held_back().zip(blend::scores(&race.members, &race.results));
    let mut residuals = Vec::from_iter(folds.flat_map(|(rows, scores)| {
        let residual =
            move |row: Row| Row::new(row.index, row.weight, row.target - scores[row.index]);
        rows_of(&rows.data).into_iter().map(residual)
    }));
    race.problem.loss.leaf(&mut residuals).unwrap_or(0.0)
}

/// The model with its start shifted. A curve of validation rows is then that of the new model.
pub(crate) fn apply(shift: f64, model: Boosted, problem: &Problem<'_>) -> Result<Boosted> {
    if shift == 0.0 {
        return Ok(model);
    }
    let (start, mut record) = (vec![model.start()[0] + shift], model.record().clone());
    let trees = Vec::from_iter(model.trees_with_credits());
    if let Some(rows) = problem.validation.as_ref().filter(|_| !record.curve.is_empty()) {
        let rows = HeldBack::new(problem, &start, rows.with_schema(model.schema())?)?;
        record.curve = rows.curve(trees.chunks(1))?;
    }
    Boosted::with_head(Arc::clone(model.schema()), problem.head(start), trees, record)
}
