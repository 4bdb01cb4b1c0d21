//! One node's rows, summed up once for all its columns.

mod addends;
mod directory;
mod layout;
mod limits;
mod moments;
mod rows;
mod summary;

use dt_core::criterion::Row;

pub(crate) use layout::{Form, Layout};
pub(crate) use limits::Limits;
pub(crate) use moments::{heaviest, moment, weighted_mean};
pub use rows::NodeRows;
pub(crate) use rows::{Histograms, Kept};
pub(crate) use summary::PLAIN_WEIGHTS;
pub use summary::Summary;

use crate::buffer::Buffer;
use crate::grid::Grid;
use crate::kernels::Pair;
use crate::member::Member;

/// A class's weight is kept in this many parts, so that one addition need not wait for the last.
pub(crate) const PARTS: usize = 4;

/// A node's rows and their summary. It is reused from node to node.
#[derive(Debug, Default)]
pub struct Node {
    pub(crate) rows: Box<NodeRows>,
    /// Those of earlier leaves, whose room the next children take over.
    #[allow(clippy::vec_box, reason = "they are handed on in their boxes")]
    spare: Vec<Box<NodeRows>>,
    /// What the members' weights were multiplied by, so that a criterion can square them; and
    /// unless that is 1, the members as they were.
    pub(crate) scale: f64,
    unscaled: Vec<Member>,
    pub weight: f64,
    pub(crate) whole_weights: bool,
    /// Whether the class weights are small whole numbers.
    pub(crate) counts: bool,
    pub impurity: f64,
    /// Whether all the targets are equal.
    pub is_pure: bool,

    /// The class of each label, and the scaled weights of those that are present.
    pub(crate) classes: Vec<u32>,
    class_weights: Vec<f64>,
    /// For each class of the schema: its weight in parts, which is 0 between nodes, and its label.
    tally: Vec<[f64; PARTS]>,
    labels: Buffer<u32>,

    /// Each member's number, in regression.
    pub(crate) targets: Buffer<f64>,
    pub(crate) mean: f64,
    /// What the node predicts, in regression.
    pub value: f64,
    /// For a statistic other than class weights: each lane's sum, and its grid.
    sums: Buffer<f64>,
    pub(crate) grids: Buffer<Grid>,
    /// What each member adds to a statistic of the criterion's own, member after member.
    own_lanes: Buffer<f64>,
    spare_lanes: Buffer<f64>,
    /// The members as a statistic that is not a sum takes them.
    pub(crate) by_target: Vec<Row>,

    pub(crate) layout: Layout,
    /// Each member's addend, up to a power of two; and if it has more than two slots, its whole cell.
    pub(crate) addends: Buffer<Pair>,
    cells: Buffer<i64>,
    /// The lane of each slot after the weight, in rising order, for [`Form::Lanes`].
    pub(crate) summed: Vec<usize>,
    /// Where the members are, in a table with sparse columns.
    pub(crate) directory: directory::Directory,
    /// The cell of all the members.
    pub(crate) total: Buffer<i64>,
}

impl Node {
    #[inline]
    pub(crate) fn members(&self) -> &[Member] {
        &self.rows.members
    }

    /// The number of rows.
    #[inline]
    pub fn size(&self) -> usize {
        self.rows.members.len()
    }

    #[inline]
    pub(crate) fn has_unit_weights(&self) -> bool {
        self.whole_weights && self.weight == self.size() as f64
    }

    /// The classes present, in rising order, with their weights.
    #[inline]
    pub fn class_totals(&self) -> impl ExactSizeIterator<Item = (u32, f64)> {
        let unscale = self.scale.recip();
        let totals = self.classes.iter().zip(&self.class_weights);
        totals.map(move |(&class, weight)| (class, weight * unscale))
    }

    /// A member's label, once the node is encoded.
    #[inline(always)]
    pub(crate) fn label(&self, member: &Member) -> usize {
        self.labels[member.class as usize] as usize
    }

    /// Gives up the rows, with the weights that they came with.
    #[inline]
    pub fn take_rows(&mut self) -> Box<NodeRows> {
        if self.scale != 1.0 {
            std::mem::swap(&mut self.rows.members, &mut self.unscaled);
        }
        let other = self.spare_rows();
        std::mem::replace(&mut self.rows, other)
    }

    /// Room for the rows of a child.
    #[inline]
    pub(crate) fn spare_rows(&mut self) -> Box<NodeRows> {
        self.spare.pop().unwrap_or_default()
    }

    /// A member as a criterion sees it.
    #[inline]
    fn row(&self, position: usize) -> Row {
        let member = &self.members()[position];
        let target = self.targets.get(position).copied().unwrap_or(member.class.into());
        Row::new(member.row as usize, member.weight, target)
    }
}

/// What each member adds to the two lanes of [`Moments`](dt_core::criterion::Statistic::Moments).
#[inline(always)]
fn moments<'a>(
    members: &'a [Member],
    targets: &'a [f64],
    mean: f64,
) -> impl Iterator<Item = [f64; 2]> + Clone + 'a {
    members.iter().zip(targets).map(move |(member, &target)| moment(member.weight, target, mean))
}
