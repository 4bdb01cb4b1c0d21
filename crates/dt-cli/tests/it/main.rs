//! The `dt` command, run as a user runs it: a module per topic.

mod awkward_tables;
mod conventions;
mod explaining;
mod forests;
mod limits;
mod manual;
mod pruning;
mod scoring;
mod shell;
mod training;
