use std::sync::{Arc, OnceLock};

use crate::names::NameIndex;

/// The distinct texts of a categorical column, sorted. A level's code is its position.
#[derive(Clone, Default)]
pub struct Levels(Arc<(Vec<String>, OnceLock<NameIndex>)>);

impl Levels {
    /// Sorts the names and drops repeats.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        names.sort_unstable();
        names.dedup();
        Self(Arc::new((names, OnceLock::new())))
    }

    /// The levels, in the order of their codes.
    pub fn names(&self) -> &[String] {
        &self.0.0
    }

    /// The code of a level, in another letter case if that is unambiguous.
    pub fn code(&self, name: &str) -> Option<usize> {
        let (names, index) = &*self.0;
        let exact = names.binary_search_by(|level| level.as_str().cmp(name)).ok();
        let index = || index.get_or_init(|| NameIndex::new(names.iter().map(String::as_str)));
        exact.or_else(|| index().find(name))
    }
}

impl PartialEq for Levels {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.names() == other.names()
    }
}

impl Eq for Levels {}

impl std::fmt::Debug for Levels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.names().fmt(f)
    }
}
