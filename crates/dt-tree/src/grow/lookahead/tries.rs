//! Chooses each split, from the top down, by the greedy tree that grows below it.

use std::collections::BTreeSet;

use dt_core::Result;
use dt_split::internal::run_each;

use super::drafts::{self, Drafts};
use super::moves;
use crate::grow::best_first::Grown;
use crate::grow::{Bud, Plan, Tools};
use crate::settings::MOST_LOOKAHEAD_DEPTH;

/// Only so many of a node's best columns are tried.
const MOST_COLUMNS: usize = 48;

/// How widely a tree is searched for.
struct Breadth {
    /// A column has a try in each of so many zones of its rows.
    zones: usize,
    /// The root follows the best try of each of so many columns, and other nodes follow one.
    beam: usize,
}

impl Breadth {
    /// The tries of a low tree are cheap, and each of its splits matters more.
    fn of(drafts: &Drafts<'_>) -> Self {
        if drafts.height <= 3 { Self { zones: 6, beam: 6 } } else { Self { zones: 4, beam: 3 } }
    }
}

/// The best tree that is found for a bud, of up to so many leaves. It is this `share` of the progress.
pub(super) fn best(drafts: &Drafts<'_>, bud: &Bud, leaves: usize, share: f64) -> Result<Grown> {
    let greedy = drafts.grow(bud, &Plan::Greedy, leaves)?;
    let is_open = drafts.levels(bud, leaves) > 1 && bud.path.depth < MOST_LOOKAHEAD_DEPTH;
    if !is_open || greedy.nodes.root().is_leaf() {
        drafts.progress.report(share);
        return Ok(greedy);
    }
    let (mut leaders, mut columns) = (tried(drafts, bud, leaves)?, BTreeSet::new());
    leaders.sort_by(|a, b| drafts.merit(b).total_cmp(&drafts.merit(a)));
    leaders.retain(|it| columns.insert(it.nodes.root().column()));
    leaders.truncate(if bud.path.depth == 0 { Breadth::of(drafts).beam } else { 1 });
    let share = share / (leaders.len() + 1) as f64;
    drafts.progress.report(share);
    let mut best = greedy.clone();
    for leader in leaders {
        let tree =
            moves::settled(drafts, bud, deepened(drafts, bud, (leader, leaves), share)?, leaves)?;
        if drafts.beats(&tree, &best) {
            best = tree;
        }
    }
    Ok(if drafts.beats_chance(bud, &best, &greedy) { best } else { greedy })
}

/// The greedy tree below each try.
pub(super) fn tried(drafts: &Drafts<'_>, bud: &Bud, leaves: usize) -> Result<Vec<Grown>> {
    let search = &drafts.grower.search;
    let splits = drafts.with_tools(|Tools { node, work, .. }| {
        node.load(&search.objective, bud.rows.clone())?;
        search.splits_by_zone(node, [Breadth::of(drafts).zones, MOST_COLUMNS], work)
    })?;
    drafts.grow_each(bud, splits, leaves)
}

/// A tree with the same first split, and the best that is found below it.
fn deepened(
    drafts: &Drafts<'_>,
    bud: &Bud,
    (tree, leaves): (Grown, usize),
    share: f64,
) -> Result<Grown> {
    let root = tree.nodes.root();
    let Some(split) = root.condition() else { return Ok(tree) };
    let plan = |(child, node): (Bud, dt_model::Node<'_>)| {
        // Each child keeps its part of a budget that binds.
        let own = if tree.nodes.leaves() < leaves { leaves - 1 } else { drafts::leaves(node) };
        let best = best(drafts, &child, own, share * node.weight() / root.weight())?;
        Ok(Plan::of(best.nodes.root()))
    };
    let children = drafts.children(bud, &split)?.into_iter().zip(root.children());
    let plans =
        run_each(drafts.in_parallel, children, plan).into_iter().collect::<Result<Vec<_>>>()?;
    let plans = plans.into_boxed_slice().try_into().unwrap_or_default();
    let deeper = drafts.grow(bud, &Plan::Split(split.into_owned(), plans), leaves)?;
    Ok(if drafts.beats(&deeper, &tree) { deeper } else { tree })
}
