//! One node's rows, gathered once for all its columns.

mod cells;
mod grid;
mod lanes;
mod load;

use dt_core::Dataset;
use dt_core::criterion::Row;

pub(crate) use grid::Grid;
pub(crate) use lanes::Lanes;

use crate::buffer::Buffer;
use crate::kernels::gather::RowList;

/// A row in a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
#[repr(C)]
pub struct Member {
    pub row: u32,
    /// Its class in the schema; 0 in regression.
    pub class: u32,
    /// Its weight here, which is positive.
    pub weight: f64,
}

impl Member {
    #[inline]
    pub fn new(data: &Dataset, row: usize, weight: f64) -> Self {
        let class = data.target().codes().get(row).copied().unwrap_or(0);
        Self { row: row as u32, class, weight }
    }
}

/// A node's summary, and its rows as the search reads them. It is reused from node to node.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Node {
    pub(crate) rows: RowList,
    /// Each row's weight, times `scale`.
    pub(crate) weights: Buffer<f64>,
    pub(crate) scale: f64,
    /// Each row's number, in regression.
    pub(crate) targets: Buffer<f64>,
    /// Each row's class, as its position in `classes` once the node is encoded.
    pub(crate) labels: Buffer<u32>,
    classes: Vec<u32>,
    class_weights: Vec<f64>,
    /// For each class of the schema: its weight in parts, which is 0 between nodes, and its
    /// position in `classes`.
    tally: Vec<[f64; load::PARTS]>,
    label_of_class: Buffer<u32>,
    weight: f64,
    whole_weights: bool,
    mean: f64,
    value: f64,
    impurity: f64,
    is_pure: bool,
    /// What each row adds to a statistic other than class weights, lane after lane; and for each
    /// lane, the sum and the sum of magnitudes.
    shares: Buffer<f64>,
    sums: Buffer<f64>,
    magnitudes: Buffer<f64>,
    lanes: Lanes,
    /// The rows as a statistic that is not a sum takes them.
    pub(crate) by_target: Vec<Row>,
}

impl Node {
    /// A row as a criterion sees it. Its class is the schema's until the node is encoded.
    #[inline]
    fn row(&self, at: usize) -> Row {
        let target = self.targets.get(at).copied().unwrap_or_else(|| f64::from(self.labels[at]));
        Row::new(self.rows[at] as usize, self.weights[at], target)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    pub fn weight(&self) -> f64 {
        self.weight
    }

    #[inline]
    pub fn impurity(&self) -> f64 {
        self.impurity
    }

    /// Whether all the targets are equal.
    #[inline]
    pub fn is_pure(&self) -> bool {
        self.is_pure
    }

    /// What the node predicts, in regression.
    #[inline]
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The classes present, in rising order, with their weights.
    #[inline]
    pub fn class_totals(&self) -> impl ExactSizeIterator<Item = (u32, f64)> {
        let unscale = self.scale.recip();
        self.classes
            .iter()
            .zip(&self.class_weights)
            .map(move |(&class, weight)| (class, weight * unscale))
    }

    #[inline]
    pub(crate) fn mean(&self) -> f64 {
        self.mean
    }

    #[inline]
    pub(crate) fn lanes(&self) -> &Lanes {
        &self.lanes
    }

    /// The class that each label, and each lane of class weights, stands for.
    #[inline]
    pub(crate) fn lane_classes(&self) -> &[u32] {
        &self.classes
    }
}
