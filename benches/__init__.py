"""Benchmarks: the `dt-benches` crate, and the comparison that drives it."""
