use std::fmt;

use crate::Task;

/// The numbers, called lanes, that the search adds up for a criterion. The total weight is
/// always added up too.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Statistic<'a> {
    /// A lane for each class in the node: its weight.
    Classes,
    /// Two lanes, Σ w·d and Σ w·d², where d is a row's target less the node's mean.
    Moments,
    /// Lanes of the criterion's own.
    Rows(&'a dyn RowStatistic),
    /// Lanes of a numeric target that are not sums, such as the deviation from a median.
    Prefixes(&'a dyn PrefixStatistic),
    /// The lanes of several targets, one after another, which the search writes itself.
    #[doc(hidden)]
    Joint(Task),
}

impl Statistic<'_> {
    /// The task that the statistic is for.
    pub fn task(&self) -> Task {
        match self {
            Self::Classes => Task::Classification,
            Self::Moments | Self::Prefixes(_) => Task::Regression,
            Self::Rows(statistic) => statistic.task(),
            Self::Joint(task) => *task,
        }
    }
}

impl fmt::Debug for Statistic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Classes => "Classes",
            Self::Moments => "Moments",
            Self::Rows(_) => "Rows(..)",
            Self::Prefixes(_) => "Prefixes(..)",
            Self::Joint(_) => "Joint(..)",
        })
    }
}

/// A training row, as it arrives at a node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Its index in the dataset that is being fitted. A split or a fold numbers its rows afresh, so
    /// look up only that dataset's own columns by it, as [`for_rows`](super::SplitCriterion::for_rows)
    /// gets them.
    pub index: usize,
    /// Its weight here, with class weights, bootstrap counts and fractions included.
    pub weight: f64,
    /// Its number, or in classification the number of its class.
    pub target: f64,
}

impl Row {
    /// The row at `index` of a dataset.
    #[inline]
    pub fn new(index: usize, weight: f64, target: f64) -> Self {
        Self { index, weight, target }
    }
}

/// Says what each row adds to a criterion's lanes. The search does the adding.
pub trait RowStatistic: Sync {
    /// The task that the statistic is for.
    fn task(&self) -> Task;

    /// The number of lanes.
    fn lanes(&self) -> usize;

    /// Writes what `row` adds to each lane, its weight included. `node_mean` is the mean
    /// target of the node, and 0 in classification.
    fn row(&self, row: Row, node_mean: f64, lanes: &mut [f64]);
}

/// Supplies a statistic that is not a sum, for every prefix of a node's rows.
///
/// The search calls it with the rows in a column's order, and again in reverse.
pub trait PrefixStatistic: Sync {
    /// The number of lanes.
    fn lanes(&self) -> usize;

    /// `rows` are the node's, sorted by target, and `order` lists each position in `rows`
    /// once. Writes the lanes of the first row in that order, then of the first two, and so
    /// on: `out` has room for as many prefixes as there are rows.
    fn prefixes(&self, rows: &[Row], order: &[u32], out: &mut [f64]);
}

/// The weighted mean of some rows' targets. It is exact if they are all alike.
pub fn mean_target(rows: impl Iterator<Item = Row> + Clone) -> f64 {
    let first = rows.clone().next().map_or(f64::NAN, |row| row.target);
    let weight: f64 = rows.clone().map(|row| row.weight).sum();
    first + rows.map(|row| row.weight / weight * (row.target - first)).sum::<f64>()
}
