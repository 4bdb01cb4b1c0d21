//! What is said of a model as a whole. The words for a tree's nodes and branches are `dt-model`'s.

mod boosting;
mod caveats;
mod lone_split;
mod scores;
mod stored_scores;

pub use dt_model::words::*;

pub(crate) use boosting::output_of;
pub use boosting::{loss_of_curve, scale, shown_together, shown_trees};
pub use caveats::{IMPURITY_CAVEAT, Overlap, caveat_on_targets};
pub use lone_split::split_in_words;
pub(crate) use scores::fixed_or_dash;
pub use scores::{fixed, metric_value, weight};
pub use stored_scores::circumstances;
