//! Quantile regression forests (Meinshausen 2006). A row's distribution is the mean over the trees
//! of that of the targets in its leaf.

mod coverage;
mod kept;

use dt_core::internal::{by_row, zeros};
use dt_core::ndarray::Array2;
use dt_core::{Error, Input, Result};
use rayon::prelude::*;

use crate::{Forest, Model};
pub use coverage::Coverage;
pub use kept::{KeptTargets, Rung};

/// A block of rows has about this many leaves. A larger one reads each tree fewer times.
const BLOCK_LEAVES: usize = 1 << 17;
/// Shares that are added up may fall short of a quantile by this much of it.
const ROUNDING: f64 = 1e-9;

impl Forest {
    /// Whether it can [predict quantiles](Model::predict_quantiles).
    pub fn has_kept_targets(&self) -> bool {
        self.credits().iter().all(|credit| credit.targets.is_some())
    }
}

impl Model {
    /// For each row and each of `quantiles`, the lowest training target that this share of the
    /// row's distribution does not exceed. So 0.05 and 0.95 bound a 90% interval.
    ///
    /// # Errors
    /// As [`bind`](Self::bind), and if the model is not a regression forest that kept its targets,
    /// or a quantile is not from 0 to 1.
    pub fn predict_quantiles(
        &self,
        rows: &(impl Input + ?Sized),
        quantiles: &[f64],
    ) -> Result<Array2<f64>> {
        let (kept, observer) = (self.targets_for(quantiles)?, rows.observer());
        let (table, width) = (self.bind(rows)?, quantiles.len());
        let mut found = zeros(&[(table.rows(), "rows"), (width, "quantiles")])?;
        let block = BLOCK_LEAVES.div_ceil(kept.len());
        found.par_chunks_mut(block * width).enumerate().try_for_each(|(at, found)| {
            let rows = at * block..at * block + found.len() / width;
            let leaves = self.trees().iter().zip(&kept).flat_map(|(nodes, kept)| {
                let ends = rows.clone().map(|row| nodes.node(nodes.end_of(&table, row)));
                ends.map(|end| (kept.of(end.id()), [(end.number().unwrap_or(0.0), 1.0)]))
            });
            let leaves = Vec::from_iter(leaves);
            for (row, found) in found.chunks_mut(width).enumerate() {
                let own = leaves[row..].iter().step_by(rows.len());
                let own = own.map(|(rungs, lone)| if rungs.is_empty() { &lone[..] } else { rungs });
                found
                    .iter_mut()
                    .zip(quantiles)
                    .for_each(|(out, &it)| *out = select(own.clone(), it));
            }
            observer.check()
        })?;
        by_row(found, width)
    }

    /// Each tree's targets, if the model can answer for these quantiles.
    #[doc(hidden)]
    pub fn targets_for(&self, quantiles: &[f64]) -> Result<Vec<&KeptTargets>> {
        let refuse = |problem: String| Err(Error::setting("quantiles", problem));
        if let Some(stray) = quantiles.iter().find(|it| !(0.0..=1.0).contains(*it)) {
            return refuse(format!("must be from 0 to 1, not {stray}"));
        }
        if quantiles.is_empty() {
            return refuse("must be at least one".into());
        }
        let credits = self.as_forest().map(|forest| forest.credits());
        let kept = credits.and_then(|all| all.iter().map(|it| it.targets.as_ref()).collect());
        kept.map_or_else(
            || refuse("needs a forest of numbers that has kept its targets".into()),
            Ok,
        )
    }
}

/// The quantile of the mean of some leaves' distributions. It narrows all their rungs around a
/// pivot, as quickselect does, so that large leaves are searched and never read through.
fn select<'a>(leaves: impl Iterator<Item = &'a [Rung]>, quantile: f64) -> f64 {
    // Each leaf's rungs that may still be the answer, and the share below those.
    let mut open = Vec::from_iter(leaves.map(|rungs| (rungs, 0.0)));
    let mut needed = quantile * open.len() as f64 * (1.0 - ROUNDING);
    let mut found = f64::NAN;
    while let Some(&(longest, _)) = open.iter().max_by_key(|(rungs, _)| rungs.len()) {
        let pivot = longest[longest.len() / 2].0;
        let above = |(rungs, below): (&'a [Rung], f64)| {
            let (lower, higher) = rungs.split_at(rungs.partition_point(|it| it.0 <= pivot));
            (higher, lower.last().map_or(below, |it| it.1))
        };
        if open.iter().map(|&leaf| above(leaf).1).sum::<f64>() >= needed {
            found = pivot;
            for (rungs, _) in &mut open {
                *rungs = &rungs[..rungs.partition_point(|it| it.0 < pivot)];
            }
        } else {
            open.iter_mut().for_each(|leaf| *leaf = above(*leaf));
        }
        needed -= open.iter().filter(|it| it.0.is_empty()).map(|it| it.1).sum::<f64>();
        open.retain(|(rungs, _)| !rungs.is_empty());
    }
    found
}
