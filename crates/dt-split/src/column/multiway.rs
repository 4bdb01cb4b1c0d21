//! A branch for each category, as in ID3 and C4.5.

use dt_core::Condition;
use dt_core::criterion::{Partition, Sums};

use super::context::{Context, Workspace};
use crate::best::{Best, Goal, Scoring, Shape, Terms, Turn};
use crate::kernels::{add, entry};
use crate::rules::ScanKind;

/// Tells whether the column has several categories.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let Workspace { categories, scans, terms, best, .. } = work;
    let (Context { goal, table, plan, .. }, column) = (context, turn.column());
    if !categories.find(table, goal.node, column) {
        return false;
    }
    let present = &categories.present;
    let known = present.strip_suffix(&[table.column(column).distinct]).unwrap_or(present);
    let (count, keys) = (known.len(), &mut categories.of_member);
    let is_sparse = plan.scan_of(count as u32) == ScanKind::List;
    let branches = if is_sparse && matches!(goal.scoring, Scoring::Terms(_)) {
        std::mem::swap(&mut scans.keys, keys);
        let lists = scans.sorted(count as u32).chunk_by(|_, &next| !entry::is_new(next));
        Branches::of_lists(goal, lists.take(count), terms)
    } else {
        let histogram = scans.histogram.fill(goal.node, keys, count as u32, false);
        Branches::of_cells(goal, histogram.cells(0..count))
    };
    branches.offer(goal, turn, Condition::Multiway { column, levels: known.into() }, best);
    true
}

/// A split of a column's known rows into any number of branches.
pub(super) struct Branches {
    /// The weight of each branch, and of them all.
    weights: Vec<f64>,
    known: f64,
    /// `None` if a limit rules the split out.
    score: Option<f64>,
}

impl Branches {
    /// With a cell for each branch.
    pub(super) fn of_cells(goal: &Goal<'_>, cells: &[i64]) -> Self {
        let (node, layout, criterion) = (goal.node, &goal.node.layout, goal.objective.criterion);
        let (cells, mut total) = (cells.chunks_exact(layout.slots), vec![0; layout.slots]);
        cells.clone().for_each(|cell| add(&mut total, cell));
        let weight = |cell: &[i64]| layout.grid.number(layout.weight(cell));
        Self::new(goal, cells.clone().map(weight).collect(), weight(&total), |weights| {
            let mut lanes = vec![0.0; (weights.len() + 1) * layout.lanes];
            let cells =
                std::iter::once(&total[..]).chain(cells).zip(lanes.chunks_exact_mut(layout.lanes));
            let sums = cells.map(|(cell, lanes)| {
                node.sums(node.decode(cell, |at, sum| lanes[at] = sum), lanes)
            });
            let sums: Vec<Sums<'_>> = sums.filter(|sums| sums.weight() > 0.0).collect();
            criterion.score(Partition::new(sums[0], criterion.impurity(sums[0]), &sums[1..]))
        })
    }

    /// With the entries of each branch, so that nothing is branches × classes.
    fn of_lists<'a>(
        goal: &Goal<'_>,
        lists: impl Iterator<Item = &'a [u32]> + Clone,
        sums: &mut Terms,
    ) -> Self {
        let node = goal.node;
        let positions = |list: &'a [u32]| list.iter().map(|&it| entry::position(it));
        let weight = |list| positions(list).map(|it| node.weight_of(it)).sum::<f64>();
        let weights = lists.clone().map(weight).collect();
        let known = lists.clone().map(weight).sum();
        Self::new(goal, weights, known, |weights| {
            let Scoring::Terms(terms) = goal.scoring else { return f64::NAN };
            let all = sums.sum(node, terms, lists.clone().flat_map(positions), |_| ());
            let branches = lists.zip(weights).filter(|&(_, &weight)| weight > 0.0);
            let cost = |(list, &weight)| {
                weight * terms.impurity(weight, sums.sum(node, terms, positions(list), |_| ()))
            };
            terms.impurity(known, all) - branches.map(cost).sum::<f64>() / known
        })
    }

    fn new(
        goal: &Goal<'_>,
        weights: Vec<f64>,
        known: f64,
        score: impl FnOnce(&[f64]) -> f64,
    ) -> Self {
        let is_legal = goal.limits.admits(&weights);
        Self { score: is_legal.then(|| score(&weights)), weights, known }
    }

    /// Offers the split, with its score scaled by the known share of the node.
    pub(super) fn offer(self, goal: &Goal<'_>, turn: Turn, condition: Condition, best: &mut Best) {
        let Self { mut weights, known, score: Some(score) } = self else { return };
        let all = goal.node.total_weight();
        best.met_nan |= score.is_nan();
        weights.push(all - known);
        best.offer_split(goal, turn, score * (known / all), || Shape::Given(condition, weights));
    }
}
