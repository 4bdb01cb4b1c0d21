use crate::Nodes;

pub(super) fn row_through_trees(trees: &[Nodes], row: &[f64], sums: &mut [f64]) {
    trees.iter().for_each(|nodes| nodes.add_answer(|column| row[column], sums));
}
