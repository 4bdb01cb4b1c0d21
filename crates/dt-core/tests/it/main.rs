//! The tests of `dt-core`, a module per topic.

mod binding;
mod conditions;
mod datasets;
mod levels;
mod measures;
mod metrics;
mod repeats;
mod row_splits;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

#[track_caller]
fn assert_refused<T>(result: dt_core::Result<T>, words: &str) {
    let message = result.err().expect("a refusal").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}
