//! Sends held-back rows down a new tree by their values, a node at a time.

use dt_core::internal::Values;
use dt_core::{Column, Condition, Route};
use dt_model::Nodes;
use dt_split::internal::bins::partition;

/// Adds the tree's answers for some `rows` of the `columns` to their `scores`, of which a row has so many.
pub(crate) fn add_answers(
    nodes: &Nodes,
    columns: &[Column],
    mut rows: Vec<u32>,
    (scores, width): (&mut [f64], usize),
) {
    let mut moved = vec![0; rows.len()];
    let mut pending = vec![(nodes.root(), &mut rows[..])];
    while let Some((node, rows)) = pending.pop() {
        if let Some(condition) = node.condition() {
            let goes_right = |test: &Condition, value| test.route(value) == Route::Branch(1);
            let left = match (&*condition, columns[condition.column()].kept()) {
                // The commonest case gets a loop of its own.
                (&Condition::Threshold { column, threshold, missing }, Values::Dense(all)) => {
                    let (test, all) =
                        (Condition::Threshold { column, threshold, missing }, &all[..]);
                    partition(rows, &mut moved, |row| goes_right(&test, all[row as usize]))
                }
                (test, all) => {
                    partition(rows, &mut moved, |row| goes_right(test, all[row as usize]))
                }
            };
            let sides = node.children().zip(<[_; 2]>::from(rows.split_at_mut(left)));
            pending.extend(sides.filter(|(_, rows)| !rows.is_empty()));
        } else if let Some(number) = node.number() {
            rows.iter().for_each(|&row| scores[row as usize * width] += number);
        } else {
            for &mut row in rows {
                let own = scores[row as usize * width..].iter_mut();
                own.zip(node.vector()).for_each(|(score, number)| *score += number);
            }
        }
    }
}
