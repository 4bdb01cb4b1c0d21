//! The learners, as their users see them.

mod bad_input;
mod custom_criteria;
mod determinism;
mod growth;
mod lookahead;
mod many_levels;
mod pruning;
mod samples;
mod several_targets;
mod shrinkage;
mod small_subtrees;
mod sparse;
mod stopping;
