//! The `dt` command, run as a user runs it: a module per topic.

mod awkward_tables;
mod boosting;
mod compressed;
mod conventions;
mod decisions;
#[cfg(unix)]
mod descriptors;
mod effects;
mod explaining;
mod forests;
mod holding_back;
mod intervals;
mod limits;
mod manual;
mod own_losses;
mod pruning;
mod ranking;
mod rating;
mod scoring;
mod several_targets;
mod shell;
#[cfg(unix)]
mod signals;
mod small_trees;
mod terminal;
mod training;
mod tuning;
