//! All that the search asks of the rows. Each answer is a sum of whole numbers, so it does not matter how the
//! rows are divided among threads or machines.

use dt_core::Result;
use dt_split::internal::{Packing, Ticks};
use serde::{Deserialize, Serialize};

use super::running::Step;
use crate::extent::Extent;

/// What settles the packing of a tree's cells.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Root {
    pub(crate) rows: usize,
    pub(crate) extent: Extent,
    /// The size of a gradient that matters and that of a hessian, unless the gains are to be exact.
    pub(crate) typical: Option<[f64; 2]>,
}

impl Root {
    pub(crate) fn packing(&self) -> Packing {
        Packing::new(self.rows, self.extent.sizes(self.rows), self.typical)
    }
}

/// A split, which makes the next two nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Division {
    pub(crate) node: usize,
    pub(crate) column: usize,
    /// Whether each code goes to the child with fewer rows, and whether that is the first or the second.
    pub(crate) moves: Vec<bool>,
    pub(crate) smaller: usize,
}

/// What the sums in a leaf can reach, from which their grids follow.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) derivatives: [f64; 2],
    /// Unless every weight is 1.
    pub(crate) weight: Option<f64>,
}

/// The rows of one tree after another.
pub(crate) trait Shards: Send + Sync {
    /// Starts the round's tree of this `number`, and measures its derivatives in these `steps`.
    fn measure(&mut self, number: usize, steps: [f64; 2]) -> Result<Extent>;

    /// Makes node 0 of the rows that were drawn. Writes their `histograms`, and returns their total.
    fn start(&mut self, root: &Root, histograms: &mut [i64]) -> Result<Ticks>;

    /// With any `histograms`, it writes the smaller child's to the first, and takes those out of the second.
    fn divide(&mut self, division: Division, histograms: Option<[&mut [i64]; 2]>) -> Result<()>;

    /// Writes the codes that a node has in a dense column, in rising order, with their cells. If this or
    /// the next fails, the next call that can return an error does.
    fn steps(&self, node: usize, column: usize, steps: &mut Vec<Step>);

    /// The sum of a node's squared gradients, were each less this multiple of its hessian.
    fn squares(&self, node: usize, mean: f64) -> u128;

    /// For each leaf, on the grids of some `bounds`: the gradient and the hessian of each score, and then the weight.
    fn sums(&mut self, leaves: &[usize], bounds: Bounds) -> Result<Vec<i64>>;

    /// The value that the loss makes of a leaf's rows, if they are at hand.
    fn refit(&self, leaf: usize) -> Option<f64>;

    /// Ends the tree, and adds each leaf's `values` to the scores of its rows. Every node has some.
    fn add(&mut self, leaves: &[usize], values: &[f64]);
}
