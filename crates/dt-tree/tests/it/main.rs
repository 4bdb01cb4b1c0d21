//! The learners, as their users see them.

mod pruning;
