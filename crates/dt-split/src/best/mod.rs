//! The best split of a node so far, which is offered one scan after another.
//!
//! The cuts of a scan are [screened](screen) by an upper bound on their score. The few that could
//! beat the best so far are [scored](sweep), and the best of each column is [kept](so_far).
//! Most nodes are small, so the cuts of several columns may wait to go through together. No caller
//! needs to know: each method in [`offers`] first finishes whatever waits.

mod boxes;
mod cut;
mod goal;
mod offers;
mod prefixes;
mod scope;
mod screen;
mod so_far;
mod stretch;
mod sweep;
mod ties;

pub(crate) use cut::{Candidate, Cut, Shape};
pub use cut::{Turn, Winner};
pub(crate) use goal::{Goal, Scoring};
pub(crate) use prefixes::Terms;
pub(crate) use so_far::Best;
pub(crate) use ties::{choose, gain, heavier, is_perfect, margin};
