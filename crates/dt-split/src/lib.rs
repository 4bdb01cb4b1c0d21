//! The exact best split of one node.
//!
//! A [`Splitter`] sorts the columns of a dataset once, and then answers for any set of its rows:
//!
//! ```
//! use dt_split::{Algorithm, Condition, Dataset, Splitter, criterion::Gini};
//!
//! let data = Dataset::builder()
//!     .numeric("age", [20.0, 30.0, 40.0, 50.0])
//!     .classes("repaid", ["no", "no", "yes", "yes"])
//!     .build()?;
//! let splitter = Splitter::new(&data, Algorithm::Cart, Gini)?;
//! let split = splitter.best_split(&[0, 1, 2, 3])?.expect("the ages differ");
//! assert!(matches!(split.condition(), Condition::Threshold { threshold: 35.0, .. }));
//! assert_eq!(split.score(), 0.5);
//! # Ok::<(), dt_split::Error>(())
//! ```
//!
//! # How it works
//!
//! 1. **Each column is sorted once**, from the table alone, so a forest's trees and the folds of a
//!    cross-validation share the work. A column of few values (up to 512, or in a large table
//!    4,096) keeps each row's rank, and any other keeps the list of all rows. A constant one is left out.
//! 2. **A node sums up its rows once** for all columns, and pays only for the classes that it has.
//! 3. **Sums are exact.** What a row adds is rounded to a fixed-point grid of the node's, about as
//!    finely as adding it to the total would round it. So both scans, any number of threads and any
//!    instruction set find the same bits.
//! 4. **A column is scanned as a histogram** if that holds at most 4 numbers for each of the node's
//!    rows, **and else as a sorted list**. A sparse column gets a histogram of only the values that
//!    the node has, and the cell of its zeros by subtraction. `scan/plan.rs` makes that choice.
//! 5. **Scans pass to the children** where that pays. One pass divides all of a node's lists, so
//!    none is sorted again; a node that draws few of many columns sorts those instead. A large
//!    node's histograms of class weights are filled for the smaller child, and subtracted for the
//!    larger.
//! 6. **One type, `Best`, finds the best cut of either scan.** It tries missing values on both
//!    sides, and counts the cuts that C4.5 charges for. Every kind of split asks `Limits` for its
//!    least weights, and `best/ties.rs` who wins a tie and where missing values go if the node has
//!    none.
//! 7. **Each cut first gets an upper bound** on its score, in `f32`, from the variance that it
//!    explains and what the criterion says that can be worth. Every rounding is allowed for, so
//!    this changes no tree. A criterion that is only known to be concave gets its bounds from the
//!    corners of boxes around neighbouring cuts instead, if its cells are two numbers. The columns
//!    of a small node are bounded in one pass, and a long list passes over stretches that cannot win.
//! 8. **Only the cuts whose bound reaches the best so far are scored**, from exact sums, by a loop
//!    that is compiled for the criterion. A list of more than 32 classes, or under a statistic of
//!    prefixes, has every cut scored instead, from running totals.
//! 9. **A subtree of up to 64 rows has a loop of its own**, since most of a full tree's nodes are
//!    that small. A node there is a set of bits, each column is put in order once for the whole
//!    subtree, and every cut is scored. It finds the same splits, under the same `Limits` and
//!    `best/ties.rs`. It serves CART's best thresholds on dense numeric columns, for up to 8 classes
//!    in the subtree or 8 lanes, without monotonic constraints. `search/small.rs` makes that choice.
//! 10. **Threads** share a node's columns near the root. Below it the learner gives them whole
//!     subtrees, and in a forest whole trees.
//!
//! The kernels are compiled for AVX2 and portably, and both give the same bits. AVX2 is used where
//! the processor has it, AVX-512 or not, unless the environment variable `DT_ISA` is `portable`.
//! Each kernel that is written in intrinsics stands beside a plain version.
//!
//! # Reading the source
//!
//! The modules are layers, and each uses only those above it in this table.
//!
//! | module | does |
//! | --- | --- |
//! | `buffer`, `grid`, `member`, `threads` | small types and helpers for all the rest |
//! | `kernels` | the inner loops over slices, also those of `dt-boost`'s search |
//! | `objective`, `rules` | a criterion with its targets; and which splits are allowed |
//! | `table` | puts each column in order, once for any number of fits |
//! | `node`, `monotonic` | sums up a node's rows, and works out the limits on its splits |
//! | `scan` | shows the rows in a column's order, as a list or a histogram |
//! | `best` | is offered scans, and keeps the best split so far |
//! | `column` | knows the splits that each kind of column offers |
//! | `small` | searches the nodes of a small subtree |
//! | `search` | loops over a node's columns, and hands its rows to the winner's children |
//! | `splitter`, `score_table` | the public interface |
//!
//! They share these words:
//!
//! | word | means |
//! | --- | --- |
//! | rank | A value's place among the distinct values of its column, or a category's code. A missing value has the last |
//! | member | A row in a node, with its weight there. Its index in the node is its *position* |
//! | lane | One of the numbers that a criterion asks to be added up |
//! | cell | The sums over some members. Each of its *slots* holds a lane or the weight |
//! | addend | What one member adds to a cell |
//! | tick | The unit of the fixed-point *grid* that a lane's addends are rounded to |
//! | scan | A node's members in one column's order: a list with an *entry* for each member, or a histogram with a cell for each rank. Each of those is a *step* |
//! | cut | A division of a scan before a step. The winning cut becomes a threshold or a subset |
//! | turn | A column's place in the order that breaks ties |
//! | margin | How close two scores are when they tie |
#![deny(unsafe_code)]

#[doc(hidden)]
mod best;
mod buffer;
mod column;
#[doc(hidden)]
mod grid;
#[doc(hidden)]
mod kernels;
#[doc(hidden)]
mod member;
mod monotonic;
#[doc(hidden)]
mod node;
mod objective;
mod rules;
#[doc(hidden)]
mod scan;
mod score_table;
mod search;
#[doc(hidden)]
mod small;
mod splitter;
#[doc(hidden)]
mod table;
mod threads;

pub use dt_core::{
    self, Column, Condition, Dataset, Error, Missing, Result, Route, Side, SplitCriterion, Table,
    Task, criterion, ndarray,
};

pub use objective::Criterion;
pub use rules::Algorithm;
pub use score_table::{ColumnScore, ScoreTable};
pub use splitter::{Split, Splitter};

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::best::{Turn, Winner};
    pub use crate::column::Workspace;
    pub use crate::column::chance::{is_charged, share_by_chance};
    pub use crate::grid::Grid;
    pub use crate::kernels::entry::MOST_ROWS;
    pub use crate::kernels::isa::{vectorised, with_vectors};
    pub use crate::kernels::packing::{Packing, Sizes, Ticks};
    pub use crate::kernels::pages::prefer_huge_pages;
    pub use crate::kernels::sets::Set;
    pub use crate::kernels::{add, at_each, bins, each, subtract};
    pub use crate::member::Member;
    pub use crate::monotonic::{UNBOUNDED, bounds_of_children};
    pub use crate::node::{Node, NodeRows, Summary};
    pub use crate::objective::Objective;
    pub use crate::rules::{Rules, ScanKind};
    pub use crate::scan::Technique;
    pub use crate::search::Search;
    pub use crate::small::{SmallCut, SmallSplit, Subtree};
    pub use crate::table::{Coded, Coder, RankedTable, Ranks, between, by_row};
    pub use crate::threads::{lock, run_each};
}
