//! Interaction constraints: which columns may meet on a path.

use dt_core::{Error, Result, Schema};
use dt_tree::internal::List;

/// A tested column, as a constraint counts it. A statistic is its text column, and each part of a date
/// counts by itself, so that no table of the model has more sides than a group has columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variable {
    pub(crate) column: usize,
    /// The given column that it comes from.
    pub(crate) source: usize,
}

#[derive(Default)]
pub(crate) struct Interactions {
    /// Each is sorted.
    groups: Vec<Vec<usize>>,
    allows_pairs: bool,
}

impl Interactions {
    /// Those that a setting gives, if any.
    pub(crate) fn new(lists: &[List], schema: &Schema) -> Result<Option<Self>> {
        let refusal =
            |unknown| Error::setting("interactions", format!("has a group in which {unknown}"));
        let find = |name: &String| schema.require(name).map_err(refusal);
        let mut own = Self::default();
        for List(names) in lists {
            match &names[..] {
                [] => {
                    return Err(Error::setting("interactions", "has a group that names no column"));
                }
                [only] if only == "none" => {}
                [only] if only == "pairs" => own.allows_pairs = true,
                _ => own.groups.push(names.iter().map(find).collect::<Result<_>>()?),
            }
        }
        for group in &mut own.groups {
            group.sort_unstable();
            group.dedup();
        }
        Ok((!lists.is_empty()).then_some(own))
    }

    /// Whether no path can have more than so many variables.
    pub(crate) fn are_at_most(&self, variables: usize) -> bool {
        let is_within = |size: usize| size <= variables;
        self.groups.iter().map(Vec::len).all(is_within) && (!self.allows_pairs || is_within(2))
    }

    /// Whether the `next` may follow the distinct variables of a `path`.
    pub(crate) fn allow(&self, path: &[Variable], next: Variable) -> bool {
        let holds = |group: &Vec<usize>| {
            path.len() < group.len()
                && path.iter().chain([&next]).all(|it| group.binary_search(&it.source).is_ok())
        };
        path.len() <= usize::from(self.allows_pairs)
            || path.contains(&next)
            || self.groups.iter().any(holds)
    }
}
