//! Nodes by the numbers that scikit-learn would give them.

use dt_core::internal;
use dt_core::ndarray::Array2;
use dt_core::{BoundTable, Dataset, Error, Observer, Result};
use dt_model::{Model, Nodes};
use rayon::prelude::*;

/// The rows that go down one tree between two looks for Ctrl-C.
const BLOCK_ROWS: usize = 1 << 12;

/// Each node's place in the order of printing.
pub(crate) fn preorder(nodes: &Nodes) -> Vec<isize> {
    let mut numbers = vec![0; nodes.count()];
    for (number, (node, _)) in (0..).zip(nodes.walk()) {
        numbers[node.id().index()] = number;
    }
    numbers
}

/// Each node's parent. The root's is −1.
pub(crate) fn parents(nodes: &Nodes) -> Vec<isize> {
    let numbers = preorder(nodes);
    let mut parents = vec![-1; nodes.count()];
    for node in nodes.iter() {
        for child in node.children() {
            parents[numbers[child.id().index()] as usize] = numbers[node.id().index()];
        }
    }
    parents
}

/// For each tree and row, the node where the row ends.
pub(crate) fn ends(
    trees: &[Nodes],
    table: &BoundTable,
    observer: &dyn Observer,
) -> Result<Array2<isize>> {
    let mut ends = internal::zeros(&[(table.rows(), "rows"), (trees.len(), "trees")])?;
    ends.par_chunks_mut(table.rows().max(1)).zip(trees).try_for_each(|(ends, nodes)| {
        let numbers = preorder(nodes);
        ends.par_chunks_mut(BLOCK_ROWS).enumerate().try_for_each(|(block, ends)| {
            for (row, end) in (block * BLOCK_ROWS..).zip(ends) {
                *end = numbers[nodes.end_of(table, row).index()];
            }
            observer.check()
        })
    })?;
    Array2::from_shape_vec((trees.len(), table.rows()), ends)
        .map_err(|error| Error::Unsuitable(error.to_string()))
}

/// How many of the rows that have weight reach each node of a tree, unless its weights tell that.
pub(crate) fn rows_in_nodes(tree: &Model, data: &Dataset) -> Result<Option<Vec<isize>>> {
    let factors = tree.record().class_weights.as_deref();
    if data.weights().is_none() && factors.is_none() {
        return Ok(None);
    }
    let weights = data.weights_times(factors);
    let (nodes, table) = (&tree.trees()[0], tree.bind(data)?);
    let rows = (0..data.rows()).into_par_iter().filter(|&row| weights[row] > 0.0);
    let ends: Vec<_> = rows.map(|row| nodes.end_of(&table, row)).collect();
    let mut counts = vec![0; nodes.count()];
    ends.iter().for_each(|end| counts[end.index()] += 1);
    for node in nodes.iter().rev() {
        counts[node.id().index()] +=
            node.children().map(|it| counts[it.id().index()]).sum::<isize>();
    }
    Ok(Some(nodes.walk().map(|(node, _)| counts[node.id().index()]).collect()))
}
