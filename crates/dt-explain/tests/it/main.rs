//! Tests of the public API, on trees that are written out by hand.

mod text;
mod trees;
