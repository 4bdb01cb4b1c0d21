//! The search that boosting uses: on binned columns, by sums of gradient and hessian.
//!
//! Its trees are small and many. So it fills the histograms of 32 columns in one pass over row-major
//! bytes, keeps them as running sums, and always finds the larger child's by subtraction. A column
//! of more than 255 bins or categories is summed afresh in each node, as all are if a tree's
//! histograms would take more memory than the table and than 128 MiB. Sparse columns always keep
//! theirs, with no more cells than they have bins.
//!
//! A node is a number, and the children of each split get the next two. The inner loops that need
//! `unsafe` are among `dt-split`'s kernels.

mod binning;
mod columns;
mod cuts;
mod divide;
mod histograms;
mod leaves;
mod nodes;
mod rows;
mod running;
mod sparse;
mod table;

pub(crate) use binning::{BinnedColumn, binned};
pub(crate) use nodes::{BinnedRules, BinnedSearch};
pub(crate) use table::BinnedTable;
