//! The rows of a run, wherever they are.

use std::sync::Arc;

use dt_core::{Error, Result};
use dt_model::internal::store_derived;

use crate::derivatives::classes_of;
use crate::large::{Away, Coded, Coding, Loaded};
use crate::part::{Draw, Facts, Part, Threads};
use crate::plan::Plan;
use crate::search::{BinnedColumn, Shards};

pub(crate) enum Rows {
    Here(Arc<Part>),
    Away(Away),
}

impl Rows {
    /// Those of a plan, and their number.
    pub(crate) fn new(plan: &Plan<'_>) -> Result<(Self, usize)> {
        let Some(large) = plan.problem.large else {
            return Ok((Self::Here(in_memory(plan)?.into()), plan.training.rows.len()));
        };
        let coding = coding(plan)?;
        let (rows, count) = match large.source.load(&coding)? {
            Loaded::Here(piece) => {
                let count = piece.rows;
                (
                    Self::Here(coding.part(piece, Vec::from_iter(Some(0..count)), count)?.into()),
                    count,
                )
            }
            Loaded::Away(workers, count) => (Self::Away(Away::new(workers)), count),
        };
        if count == 0 { Err(Error::NoRows) } else { Ok((rows, count)) }
    }

    /// Begins a round, on several threads if asked.
    pub(crate) fn begin(&self, seed: u64, in_parallel: bool) -> Result<()> {
        match self {
            Self::Here(part) => part.begin(seed, in_parallel)?,
            Self::Away(away) => away.begin(seed),
        }
        Ok(())
    }

    /// The sum of their losses, each times its weight.
    pub(crate) fn total_loss(&self) -> Result<f64> {
        match self {
            Self::Here(part) => Ok(part.total_loss()),
            Self::Away(away) => away.total_loss(),
        }
    }

    /// For one tree at a time, which may take so many `threads`.
    pub(crate) fn shards(&self, threads: usize) -> Box<dyn Shards> {
        match self {
            Self::Here(part) => Box::new(Threads::new(Arc::clone(part), threads)),
            Self::Away(away) => Box::new(away.clone()),
        }
    }
}

fn in_memory(plan: &Plan<'_>) -> Result<Part> {
    let Plan { problem, training, recipe, .. } = plan;
    let (target, count) = (problem.data.target(), training.rows.len());
    let facts = Facts {
        table: Arc::clone(&plan.table),
        loss: problem.loss.clone(),
        link: problem.link,
        has_vector_leaves: plan.has_vector_leaves(),
        classes: classes_of(target),
        numbers: target.amounts().into(),
        weights: Some(training.weights.clone()),
        rows: Some(training.rows.clone()),
        batch: training.batch.clone(),
        draw: Draw::new(recipe.settings.sample_fraction, count, Vec::from_iter(Some(0..count))),
    };
    Ok(Part::new(
        facts,
        problem.earlier_scores(&training.start, &problem.data)?,
        problem.start.len(),
    ))
}

fn coding(plan: &Plan<'_>) -> Result<Coding> {
    let Plan { problem, training, recipe, table, .. } = plan;
    let schema = problem.data.schema();
    let coded = |&column: &usize| Coded {
        column,
        ranks: problem.orders.of(column).cloned(),
        bins: BinnedColumn::clone(&table.columns[column]),
    };
    Ok(Coding {
        columns: plan.searched.iter().map(coded).collect(),
        width: table.columns.len(),
        derived: store_derived(&schema.with_derived(training.derived().cloned())?),
        room: plan.room,
        class_weights: problem.class_weights.clone(),
        holding: training.holding,
        offset: problem.offset,
        start: training.start.clone(),
        earlier: problem.earlier.cloned(),
        loss: problem.loss.clone(),
        classes: schema.class_count(),
        has_vector_leaves: plan.has_vector_leaves(),
        sample_fraction: recipe.settings.sample_fraction,
    })
}
