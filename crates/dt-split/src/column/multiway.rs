//! A branch for each level, as in ID3 and C4.5.

use dt_core::Condition;
use dt_core::criterion::{Partition, Sums};

use crate::context::{Context, Scoring};
use crate::judge::Terms;
use crate::node::add;
use crate::scan::{ScanKind, entry};
use crate::search::Workspace;
use crate::standings::{Shape, Turn};

/// Tells whether the column has several levels.
pub(super) fn search(context: &Context<'_>, turn: Turn, work: &mut Workspace) -> bool {
    let (Workspace { levels, scans, .. }, column) = (&mut *work, turn.column());
    if !levels.find(context, column) {
        return false;
    }
    let gap = context.search.table.column(column).distinct;
    let known = levels.present.strip_suffix(&[gap]).unwrap_or(&levels.present);
    std::mem::swap(&mut scans.keys, &mut levels.of_member);
    let is_sparse = context.chooser.scan_of(known.len() as u32) == ScanKind::List;
    let branches = if is_sparse && matches!(context.scoring, Scoring::Terms(_)) {
        let list = scans.sorted(known.len() as u32).chunk_by(|_, &next| !entry::is_new(next));
        Branches::of_lists(context, list.take(known.len()), &mut levels.terms)
    } else {
        Branches::of_cells(context, scans.summed(context, known.len() as u32).cells(0..known.len()))
    };
    let condition = Condition::Multiway { column, levels: known.into() };
    branches.enter(context, turn, condition, work);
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
    pub(super) fn of_cells(context: &Context<'_>, cells: &[i64]) -> Self {
        let (node, layout, criterion) =
            (context.node, &context.node.layout, context.search.criterion);
        let (cells, mut total) = (cells.chunks_exact(layout.slots), vec![0; layout.slots]);
        cells.clone().for_each(|cell| add(&mut total, cell));
        let weight = |cell: &[i64]| layout.grid.number(layout.weight(cell));
        Self::new(context, cells.clone().map(weight).collect(), weight(&total), |weights| {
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
        context: &Context<'_>,
        lists: impl Iterator<Item = &'a [u32]> + Clone,
        sums: &mut Terms,
    ) -> Self {
        let node = context.node;
        let positions = |list: &'a [u32]| list.iter().map(|&it| entry::position(it));
        let weight = |list| positions(list).map(|it| node.weight_of(it)).sum::<f64>();
        let weights = lists.clone().map(weight).collect();
        let known = lists.clone().map(weight).sum();
        Self::new(context, weights, known, |weights| {
            let Scoring::Terms(terms) = context.scoring else { return f64::NAN };
            let all = sums.sum(node, terms, lists.clone().flat_map(positions), |_| ());
            let branches = lists.zip(weights).filter(|&(_, &weight)| weight > 0.0);
            let cost = |(list, &weight)| {
                weight * terms.impurity(weight, sums.sum(node, terms, positions(list), |_| ()))
            };
            terms.impurity(known, all) - branches.map(cost).sum::<f64>() / known
        })
    }

    fn new(
        context: &Context<'_>,
        weights: Vec<f64>,
        known: f64,
        score: impl FnOnce(&[f64]) -> f64,
    ) -> Self {
        let is_legal = context.search.rules.least(None, context.node.scale).admits(&weights);
        Self { score: is_legal.then(|| score(&weights)), weights, known }
    }

    /// Enters the split, with its score scaled by the known share of the node.
    pub(super) fn enter(
        self,
        context: &Context<'_>,
        turn: Turn,
        condition: Condition,
        work: &mut Workspace,
    ) {
        let Self { mut weights, known, score: Some(score) } = self else { return };
        *work.judge.met_nan() |= score.is_nan();
        weights.push(context.weight() - known);
        let score = score * (known / context.weight());
        work.standings.enter(context, turn, score, 0.0, || Shape::Given(condition, weights));
    }
}
