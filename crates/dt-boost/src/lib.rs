//! Gradient boosting: many small trees, each fitted to what those before it got wrong.
//!
//! ```
//! use dt_boost::{BoostLearner, Dataset};
//!
//! let areas = (20..220).map(f64::from);
//! let flats = Dataset::builder()
//!     .numeric("area", areas.clone())
//!     .numbers("rent", areas.map(|area| 200.0 + 9.0 * area))
//!     .build()?;
//!
//! // Early stopping chooses the number of rounds.
//! let model = BoostLearner::new().increasing(["area"]).fit(&flats)?;
//! assert!(model.evaluate(&flats)?.score() > 0.99);
//! # Ok::<(), dt_boost::Error>(())
//! ```
//!
//! To plug in a loss of your own, see [`loss`], and for a table that outgrows memory,
//! [`BoostLearner::fit_batches`]. Work runs on the current rayon pool, and the model
//! is the same on any number of threads. What a [`Boosted`] model takes and returns is in
//! [`dt_model`].
#![forbid(unsafe_code)]

mod absent;
mod aim;
mod blend;
mod corrections;
mod derivatives;
mod derived;
mod extent;
mod fit;
mod folds;
mod grown;
mod held_back;
mod interactions;
mod large;
mod learner;
pub mod loss;
mod offset;
mod order;
mod part;
mod plan;
mod problem;
mod progress;
mod quantiles;
mod race;
mod recipe;
mod rounds;
mod routing;
mod rows;
mod run;
mod scoring;
mod search;
mod settings;
mod standings;
mod start;
mod training;
mod tree;
mod ways;

pub use dt_core::{
    Column, Dataset, Error, Label, Next, Observed, Observer, Result, Table, Target, Task, ndarray,
};
pub use dt_model::{self, Boosted, Link, Metric};
pub use dt_tree::internal::{Rounds, Thresholds};
pub use dt_tree::{ClassWeights, MaxFeatures};

pub use learner::BoostLearner;
pub use loss::{AnyLoss, BatchLoss, Loss};

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::large::{
        Answer, Batches, Census, Coding, Loaded, Orders, Piece, Source, Tally, Worker, Workers,
        batch_ranges,
    };
    pub use crate::scoring::Scorer;
    pub use crate::standings::{Entry, Standings};
}
