//! A number for each category of a text column, or for each pair of categories of two.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use super::lookup::Lookup;
use crate::fingerprint::absorb;
use crate::recoding::Recoding;
use crate::{Classes, Field, Result};

/// What a [`Statistic`] measured on the training rows. It only names the column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Measure {
    /// How many rows there were.
    Count,
    /// Their mean target.
    Mean,
    /// The share of them that had the class of this code.
    Share(u32),
}

/// A table of numbers, whose *key* is the category of one text column or the categories of two.
pub struct Statistic {
    sources: Vec<usize>,
    measure: Measure,
    /// In the order of their keys.
    entries: Vec<([u32; 2], f64)>,
    other: f64,
    /// Of the entries and `other`, so that unequal tables need not be read to compare them.
    digest: u64,
    /// How many categories each source must have. `None` if no sources would do.
    extent: Option<[usize; 2]>,
    lookup: OnceLock<Lookup>,
}

impl Statistic {
    /// A table with a value for each listed key, which is a code of each source; with one source, the
    /// second code is 0. A row with a missing, unseen or unlisted key gets `other`.
    ///
    /// A schema refuses it if a key is repeated or unknown, or a value is not finite.
    pub fn new(
        sources: &[usize],
        measure: Measure,
        entries: impl IntoIterator<Item = ([u32; 2], f64)>,
        other: f64,
    ) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable_by_key(|entry| entry.0);
        let numbers = entries.iter().flat_map(|&([a, b], value)| [a.into(), b.into(), value]);
        let digest = numbers.chain([other]).fold(0, absorb);
        let is_valid = entries.is_sorted_by(|a, b| a.0 < b.0)
            && entries.iter().all(|entry| entry.1.is_finite())
            && other.is_finite();
        let count = |at: usize| entries.iter().map(|it| it.0[at] as usize + 1).max().unwrap_or(0);
        let (extent, lookup) = (is_valid.then(|| [0, 1].map(count)), OnceLock::new());
        Self { sources: sources.into(), measure, entries, other, digest, extent, lookup }
    }

    /// The one or two columns whose categories are its key.
    pub fn sources(&self) -> &[usize] {
        &self.sources
    }

    /// What its values are.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// Each listed key with its value, in the order of the keys.
    pub fn entries(&self) -> &[([u32; 2], f64)] {
        &self.entries
    }

    /// The value of any other row.
    pub fn other(&self) -> f64 {
        self.other
    }

    /// Gives the value for a row's codes, which are NaN if they are missing.
    #[inline]
    pub(super) fn finder(&self) -> impl Fn(f64, f64) -> f64 {
        let lookup = self.lookup.get_or_init(|| {
            Lookup::new(&self.entries, self.extent.unwrap_or([usize::MAX; 2]), self.other)
        });
        let (is_pair, other) = (self.sources.len() > 1, self.other);
        move |a, b| {
            let b = if is_pair { b } else { 0.0 };
            let (key, is_key) = ([a as u32, b as u32], |code: f64| f64::from(code as u32) == code);
            if is_key(a) && is_key(b) { lookup.find(key).unwrap_or(other) } else { other }
        }
    }

    /// Its name, if it suits these `sources`.
    pub(super) fn name(
        &self,
        sources: &[&Field],
        target: &str,
        classes: Option<&Classes>,
    ) -> Option<String> {
        let count = |field: &Field| Some(field.levels()?.names().len());
        let (key, counts) = match sources {
            [a] => (a.name().into(), [count(a)?, 1]),
            [a, b] => (format!("{} and {}", a.name(), b.name()), [count(a)?, count(b)?]),
            _ => return None,
        };
        self.extent.filter(|extent| extent[0] <= counts[0] && extent[1] <= counts[1])?;
        Some(match self.measure {
            Measure::Count => format!("count of {key}"),
            Measure::Mean => format!("mean {target} by {key}"),
            // One tree of a boosted model predicts numbers, and so has no classes.
            Measure::Share(code) => match classes.and_then(|it| it.labels().get(code as usize)) {
                Some(label) => format!("share of {label} by {key}"),
                None => format!("share of class {code} by {key}"),
            },
        })
    }

    /// The same values under the new codes.
    pub(super) fn recoded(&self, recoding: &Recoding<'_>) -> Result<Self> {
        let mut entries = Vec::with_capacity(self.entries.len());
        for ([a, b], value) in &self.entries {
            let firsts = recoding.successors(self.sources[0], a)?;
            let seconds =
                self.sources.get(1).map_or(Ok(&[0][..]), |&it| recoding.successors(it, b))?;
            for &first in firsts {
                entries.extend(seconds.iter().map(|&second| ([first, second], *value)));
            }
        }
        Ok(Self::new(&self.sources, self.measure, entries, self.other))
    }

    fn summary(&self) -> (&[usize], Measure, u64, u64) {
        (&self.sources, self.measure, self.digest, self.other.to_bits())
    }
}

impl Ord for Statistic {
    fn cmp(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self, other) {
            return Ordering::Equal;
        }
        let bits = |&(key, value): &([u32; 2], f64)| (key, value.to_bits());
        let by_entries = || self.entries.iter().map(bits).cmp(other.entries.iter().map(bits));
        self.summary().cmp(&other.summary()).then_with(by_entries)
    }
}

impl PartialOrd for Statistic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Statistic {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Statistic {}

impl Hash for Statistic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.summary().hash(state);
    }
}

impl fmt::Debug for Statistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} by {:?}, {} entries", self.measure, self.sources, self.entries.len())
    }
}
