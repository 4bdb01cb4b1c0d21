//! The search against a brute-force oracle.

mod cases;
mod oracle;
mod subsets;
mod thresholds;
