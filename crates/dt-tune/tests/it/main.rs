//! Tuning, as its users see it.

mod losses;
mod search;
mod tables;
