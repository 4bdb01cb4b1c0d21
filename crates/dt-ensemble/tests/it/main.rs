//! Forests, as their users see them.

mod calendar;
mod categories;
mod combining;
mod determinism;
mod out_of_bag;
mod quantiles;
mod repeats;
mod sampling;
mod settings;
mod tables;

use dt_ensemble::ForestLearner;

fn cart(trees: usize) -> ForestLearner {
    ForestLearner::default().trees(trees)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: dt_ensemble::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
