//! What the columns of a node are searched with.

use dt_core::Condition;
use dt_core::internal::{Random, mix};

use super::categories::Categories;
use super::order::Order;
use crate::best::{Best, Goal, Terms};
use crate::buffer::Buffer;
use crate::kernels::Pair;
use crate::rules::Rules;
use crate::scan::{self, Plan, Technique};
use crate::table::RankedTable;

/// What the threads that search one node share.
pub(crate) struct Context<'a> {
    pub(crate) table: &'a RankedTable,
    pub(crate) rules: &'a Rules,
    pub(crate) plan: Plan,
    pub(crate) goal: Goal<'a>,
    pub(crate) seed: u64,
    /// The only split to be offered, if one is given.
    pub(crate) given: Option<&'a Condition>,
}

impl Context<'_> {
    /// The draws for a column at this node, which do not depend on the order of the search.
    pub(super) fn random(&self, column: usize) -> Random {
        Random::new(mix(!self.seed, column as u64))
    }
}

/// A thread's scratch space.
#[derive(Debug, Default)]
pub struct Workspace {
    pub(crate) scans: scan::Scratch,
    pub(crate) best: Best,
    pub(crate) categories: Categories,
    pub(super) order: Order,
    pub(super) ordered_cells: Buffer<Pair>,
    pub(super) terms: Terms,
    /// A branch and a value for each member.
    pub(crate) branches: Buffer<u32>,
    pub(crate) values: Buffer<f64>,
    /// How the last node was scanned.
    pub(crate) plan: Plan,
}

impl Workspace {
    /// Whether a search in this workspace has used a technique.
    pub fn has_used(&self, technique: Technique) -> bool {
        (self.best.techniques | self.scans.techniques) & technique.bit() != 0
    }
}
