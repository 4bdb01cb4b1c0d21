//! How a name that a user typed is matched to a known one.

#[cfg(not(feature = "threads"))]
use std::collections::HashMap;
#[cfg(not(feature = "threads"))]
pub use std::collections::HashSet;

#[cfg(feature = "threads")]
use foldhash::HashMap;
#[cfg(feature = "threads")]
pub use foldhash::HashSet;

use crate::text::tidy;
use crate::{Error, Result};

/// Below this similarity a suggestion misleads more than it helps.
const LEAST_SIMILARITY: f64 = 0.75;

/// Finds names exactly, or else with other padding, accents or letter case where only one fits. An underscore
/// may then stand for a space, as it does in LightGBM's models.
#[derive(Clone, Debug, Default)]
pub struct NameIndex {
    exact: HashMap<String, usize>,
    folded: HashMap<String, Option<usize>>,
}

impl NameIndex {
    /// Indexes these names.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut index = Self::default();
        for (position, name) in names.into_iter().enumerate() {
            index.exact.entry(name.to_owned()).or_insert(position);
            let entry = index.folded.entry(folded(&tidy(name)));
            entry.and_modify(|found| *found = None).or_insert(Some(position));
        }
        index
    }

    /// The position of `name` among them.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| {
            let name = tidy(name);
            self.exact.get(&*name).copied().or_else(|| *self.folded.get(&folded(&name))?)
        })
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace(' ', "_")
}

/// The name of a type, without its path or parameters.
pub fn name_of<T: ?Sized>() -> &'static str {
    let path = std::any::type_name::<T>();
    let path = path.split('<').next().unwrap_or(path);
    path.rsplit("::").next().unwrap_or(path)
}

pub(crate) fn check_distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut names = names.into_iter();
    let mut seen: HashSet<_> =
        HashSet::with_capacity_and_hasher(names.size_hint().1.unwrap_or(0), <_>::default());
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => Err(Error::RepeatedName { name: name.into() }),
        None => Ok(()),
    }
}

/// The position of `name`, in another letter case if that is unambiguous.
pub fn find_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    NameIndex::new(known).find(name)
}

/// The known name that `name` is most likely a slip for.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let name = name.to_lowercase();
    known
        .into_iter()
        .map(|other| (similarity(&name, &other.to_lowercase()), other))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, other)| other.to_owned())
}

#[cfg(feature = "suggestions")]
use strsim::jaro_winkler as similarity;

#[cfg(not(feature = "suggestions"))]
fn similarity(name: &str, other: &str) -> f64 {
    (name == other).into()
}
