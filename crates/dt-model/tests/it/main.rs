//! The tests of `dt-model`, a module per topic.

mod arrays;
mod building;
mod evaluation;
mod importance;
mod layouts;
mod loans;
mod markers;
mod named_rows;
mod prediction;
mod vector_leaves;

#[track_caller]
fn assert_refused<T>(result: dt_model::Result<T>, words: &str) {
    let message = result.err().expect("a refusal").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
