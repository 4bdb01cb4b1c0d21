//! The search that boosting uses: on binned columns, by sums of gradient and hessian.
//!
//! It never sees a row, but asks its [`Shards`] for sums. Its trees are small and many. So the histograms
//! of 32 columns are filled in one pass over row-major
//! bytes, kept as running sums, and the larger child's always found by subtraction. A column
//! of more than 255 bins or categories is summed afresh in each node, as all are if a tree's
//! histograms would take more memory than the table and than 128 MiB. Sparse columns always keep
//! theirs, with no more cells than they have bins.
//!
//! A node is a number, and the children of each split get the next two. The inner loops that need
//! `unsafe` are among `dt-split`'s kernels.

mod binning;
mod column;
mod columns;
mod cuts;
mod divide;
mod nodes;
mod running;
mod shards;
mod sparse;
mod table;

pub(crate) use binning::binned;
pub(crate) use column::{BinnedColumn, Stored, to_24_bits};
pub(crate) use nodes::{BinnedRules, BinnedSearch};
pub(crate) use running::{Step, accumulate, add_up};
pub(crate) use shards::{Bounds, Division, Root, Shards};
pub(crate) use table::{BLOCK, BinnedTable, FEWEST_CELLS, Room};
