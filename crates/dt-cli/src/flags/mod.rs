//! The groups of flags that several commands share, and what they mean to the libraries.

mod answers;
mod class;
mod columns;
mod holding;
mod learner;
mod reading;
mod rounds;
pub(crate) mod settings;
mod target;

use clap::builder::{PossibleValuesParser, TypedValueParser};
pub(crate) use dt_tree::internal::List;

pub(crate) use answers::{CutOffFlags, QuantilesFlag, ThresholdFlag};
pub(crate) use class::class_named;
pub(crate) use columns::{ColumnFlags, WeightFlag};
pub(crate) use holding::warn_of_twins;
pub(crate) use learner::{LearnerFlags, Tables};
pub(crate) use reading::ReadingFlags;
pub(crate) use rounds::RoundsFlag;
pub(crate) use target::{TargetFlag, for_each_target, one_target, with_shared_trees};

use crate::failure::{Result, usage};

/// Offers `names` in the help and in completions, and leaves their meaning to a library.
pub(crate) fn one_of<T>(names: impl Into<PossibleValuesParser>) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    names.into().try_map(|name: String| name.to_lowercase().parse::<T>())
}

/// The items of a flag that may be given several times.
pub(crate) fn items(lists: &[List]) -> impl Iterator<Item = &str> {
    lists.iter().flat_map(|list| &list.0).map(String::as_str)
}

/// Refuses the first of the `(flag, is set)` pairs that is set to something other than its
/// default.
pub(crate) fn refuse_any(flags: &[(&str, bool)], because: &str) -> Result<()> {
    match flags.iter().find(|(_, is_set)| *is_set) {
        Some((flag, _)) => Err(usage!("{flag} {because}")),
        None => Ok(()),
    }
}
