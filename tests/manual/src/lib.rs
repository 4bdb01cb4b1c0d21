//! The pages of the manual, so that `cargo test` runs their Rust examples.
//!
//! The examples run in this package's folder, where `data` links to the project's tables.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
