//! The search against a brute-force oracle.

mod cases;
mod growth;
mod oracle;
mod subsets;
mod thresholds;
