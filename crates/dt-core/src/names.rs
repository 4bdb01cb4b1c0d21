//! How a name that a user typed is matched to a known one.

use foldhash::{HashMap, HashSet, HashSetExt};

use crate::text::tidy;
use crate::{Error, Result};

/// Below this similarity a suggestion misleads more than it helps.
const LEAST_SIMILARITY: f64 = 0.75;

/// Finds names exactly, or else with other padding, accents or letter case where only one fits.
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
            let folded = index.folded.entry(tidy(name).to_lowercase());
            folded.and_modify(|found| *found = None).or_insert(Some(position));
        }
        index
    }

    /// The position of `name` among them.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| {
            let name = tidy(name);
            self.exact.get(&*name).copied().or_else(|| *self.folded.get(&name.to_lowercase())?)
        })
    }
}

pub(crate) fn check_distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let mut names = names.into_iter();
    let mut seen = HashSet::with_capacity(names.size_hint().1.unwrap_or(0));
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
        .map(|other| (strsim::jaro_winkler(&name, &other.to_lowercase()), other))
        .filter(|&(similarity, _)| similarity >= LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, other)| other.to_owned())
}
