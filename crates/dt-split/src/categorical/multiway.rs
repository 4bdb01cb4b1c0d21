//! A branch for each level, as in ID3 and C4.5.

use dt_core::criterion::{C45_SLACK, Partition, Sums};

use crate::finding::Shape;
use crate::keys::GAP;
use crate::scan::Scan;
use crate::search::{Context, Workspace};
use crate::threshold;

pub(super) fn search(at: &Context<'_>, work: &mut Workspace) -> Option<(f64, Shape)> {
    let present = &work.levels.present;
    let known = present.strip_suffix(&[GAP]).unwrap_or(present);
    let cells = &mut work.threshold.cells;
    threshold::fill(at, &work.keys, cells);
    let (score, weights) =
        score_branches(at, &cells[..known.len() * at.node.lanes().slots], &mut work.scan)?;
    Some((score, Shape::Multiway { keys: known.to_vec(), weights }))
}

/// The score of a split with a cell of known rows in each branch, unless a limit rules it out.
/// With it come the weights of the branches, and then of the missing rows.
pub(crate) fn score_branches(
    at: &Context<'_>,
    cells: &[i64],
    scan: &mut Scan,
) -> Option<(f64, Vec<f64>)> {
    let (node, lanes) = (at.node, at.node.lanes());
    let mut weights: Vec<f64> =
        cells.chunks_exact(lanes.slots).map(|cell| lanes.weight(cell)).collect();
    let enough = ((at.rules.c45_weight - C45_SLACK) * node.scale).max(f64::MIN_POSITIVE);
    if weights.iter().filter(|&&weight| weight >= enough).count() < 2
        || weights.iter().any(|&weight| weight < at.rules.least_branch() * node.scale)
    {
        return None;
    }

    let mut total = vec![0; lanes.slots];
    for cell in cells.chunks_exact(lanes.slots) {
        total.iter_mut().zip(cell).for_each(|(total, sum)| *total += sum);
    }
    let mut decoded = vec![0.0; (weights.len() + 1) * lanes.visible];
    let cells = std::iter::once(&total[..]).chain(cells.chunks_exact(lanes.slots));
    let sums = cells
        .zip(decoded.chunks_exact_mut(lanes.visible))
        .map(|(cell, lanes)| node.sums(cell, lanes));
    let sums: Vec<Sums<'_>> = sums.filter(|sums| sums.weight() > 0.0).collect();
    let (&known, branches) = sums.split_first()?;
    let score = at.criterion.score(Partition::new(known, at.criterion.impurity(known), branches));
    scan.met_nan |= score.is_nan();
    weights.push(at.weight - known.weight());
    (score > f64::NEG_INFINITY).then_some((score * (known.weight() / at.weight), weights))
}
