//! Keeps added rounds away from the categories that their rows lack. They know nothing of those, and
//! would otherwise move them along with the commonest of the others.

use std::collections::BTreeSet;

use dt_core::{Condition, Dataset, Result, Side};
use dt_model::NodesBuilder;

use crate::grown::{Tree, value_of};

/// A model may have dropped a category, which then looks like any unseen one. In a column of up to
/// so many, those are all left alone; in one of more, new categories are the rule.
const FEW_CATEGORIES: usize = 64;

/// Puts a test above each tree, for each text column that any of them splits on, which answers 0 for
/// the categories that `data` lacks. That is an interaction, so a tree that `is_constrained` gets only the test of its root's column.
pub(crate) fn leave_alone(trees: &mut [Tree], data: &Dataset, is_constrained: bool) -> Result<()> {
    let nodes = trees.iter().flat_map(|(nodes, _)| nodes.iter());
    let tested = BTreeSet::from_iter(nodes.filter_map(|node| Some(node.condition()?.column())));
    let rows = data.rows_with_weight();
    let guards = Vec::from_iter(tested.into_iter().filter_map(|at| guard(data, &rows, at)));
    for (nodes, _) in trees.iter_mut().filter(|_| !guards.is_empty()) {
        let is_allowed =
            |it: &&Condition| !is_constrained || nodes.root().column() == Some(it.column());
        let guards = Vec::from_iter(guards.iter().filter(is_allowed).cloned());
        // Explanations weigh each branch, so that of the absent counts as one row.
        let (weight, mut guarded) = (nodes.root().weight(), NodesBuilder::new());
        let one_row = weight / rows.len() as f64;
        let nothing = vec![0.0; nodes.root().vector().len().max(1)];
        for (below, guard) in (1..=guards.len()).rev().zip(&guards) {
            let weight = weight + below as f64 * one_row;
            guarded.push(Some(guard.clone()), weight, None, nodes.root().value());
            guarded.push(None, one_row, None, value_of(&nothing));
        }
        nodes.walk().for_each(|(node, _)| _ = guarded.push_copy(node, true));
        *nodes = guarded.finish()?;
    }
    Ok(())
}

/// The test that sends left what these rows lack in a column, if they may lack anything.
fn guard(data: &Dataset, rows: &[usize], column: usize) -> Option<Condition> {
    let own = &data.table().columns()[column];
    let (known, codes) = (own.field().levels()?, own.values());
    let (mut is_present, mut has_missing) = (vec![false; known.names().len()], false);
    for code in rows.iter().map(|&row| codes[row]) {
        *(if code.is_nan() { &mut has_missing } else { &mut is_present[code as usize] }) = true;
    }
    let lists_present = known.dropped() > 0 && is_present.len() <= FEW_CATEGORIES && !has_missing;
    let listed = (0..).zip(is_present).filter(|&(_, is_present)| is_present == lists_present);
    let levels = Box::from_iter(listed.map(|(code, _)| code));
    let others = if lists_present { Side::Left } else { Side::Right };
    (!levels.is_empty()).then_some(Condition::Subset { column, levels, others })
}
