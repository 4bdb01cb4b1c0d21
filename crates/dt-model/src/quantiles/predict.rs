//! The quantiles of some rows.

use dt_core::internal::parallel::*;
use dt_core::internal::{by_row, zeros};
use dt_core::ndarray::Array2;
use dt_core::{Input, Result};

use super::Rung;
use crate::{Model, Node};

/// A block of rows has at most about this many leaves. A larger one reads each tree fewer times.
const BLOCK_LEAVES: usize = 1 << 18;
/// Shares that are added up may fall short of a quantile by this much of it.
const ROUNDING: f64 = 1e-9;

impl Model {
    /// For each row and each of `quantiles`, the lowest training target that this share of the
    /// row's distribution does not exceed. So 0.05 and 0.95 bound a 90% interval. A boosted model
    /// answers for any of [its own](Self::quantiles).
    ///
    /// # Errors
    /// As [`bind`](Self::bind), and if the model has neither these quantiles nor a forest's kept
    /// targets, or a quantile is not from 0 to 1.
    pub fn predict_quantiles(
        &self,
        rows: &(impl Input + ?Sized),
        quantiles: &[f64],
    ) -> Result<Array2<f64>> {
        if !self.quantiles.is_empty() {
            let places = self.places_of(quantiles)?;
            let all = by_row(self.predict_rows(rows)?, self.width)?;
            return Ok(Array2::from_shape_fn((all.nrows(), places.len()), |(row, at)| {
                all[[row, places[at]]]
            }));
        }
        let (kept, observer) = (self.targets_for(quantiles)?, rows.observer());
        let (table, width) = (self.bind(rows)?, quantiles.len());
        let mut found = zeros(&[(table.rows(), "rows"), (width, "quantiles")])?;
        let share = table.rows().div_ceil(current_num_threads());
        let block = BLOCK_LEAVES.div_ceil(kept.len()).min(share).max(1);
        let blocks = found.par_chunks_mut(block * width).enumerate();
        blocks.try_for_each_init(Vec::new, |leaves, (at, found)| {
            let rows = Vec::from_iter(at * block..at * block + found.len() / width);
            leaves.clear();
            for (nodes, kept) in self.trees().iter().zip(&kept) {
                let leaf = |_, end: Node<'_>| leaves.push((kept.of(end.id()), end.number()));
                nodes.for_each_end(|row, column| table.value(row, column), &rows, leaf);
            }
            let mut lone = Vec::new();
            for (row, found) in found.chunks_mut(width).enumerate() {
                let own = leaves[row..].iter().step_by(rows.len());
                // The leaves of one target make one list, in which each has a whole share.
                lone.clear();
                lone.extend(
                    own.clone().filter(|it| it.0.is_empty()).map(|it| (it.1.unwrap_or(0.0), 0.0)),
                );
                lone.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
                lone.iter_mut().zip(1..).for_each(|(rung, count)| rung.1 = f64::from(count));
                let lists = own.map(|it| it.0).chain([&lone[..]]).filter(|it| !it.is_empty());
                for (out, quantile) in found.iter_mut().zip(quantiles) {
                    *out = select(lists.clone(), quantile * kept.len() as f64);
                }
            }
            observer.check()
        })?;
        by_row(found, width)
    }
}

/// The lowest target at which the shares of some leaves add up to a `total`. It narrows all their rungs
/// around a pivot, as quickselect does, so that large leaves are searched and never read through.
fn select<'a>(leaves: impl Iterator<Item = &'a [Rung]>, total: f64) -> f64 {
    // Each leaf's rungs that may still be the answer, and the share below those.
    let mut open = Vec::from_iter(leaves.map(|rungs| (rungs, 0.0)));
    let mut needed = total * (1.0 - ROUNDING);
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
