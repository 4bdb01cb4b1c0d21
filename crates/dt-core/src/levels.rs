//! The one rule by which text finds its category. The exports write it out from
//! [`Levels::aliases`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use crate::text::{self, tidy};

/// From here up, neighbouring codes can round to one double, so they match only as text.
const LONG_CODE: f64 = 1e15;

/// Text that programs write for a boolean, and the levels that it finds if none is spelled so.
/// Loaders make booleans of `yes` and `no`, and some databases store booleans as numbers.
const BOOLEANS: [(&str, &[&str]); 4] = [
    ("true", &["1", "yes", "y", "t"]),
    ("false", &["0", "no", "n", "f"]),
    ("1", &["true"]),
    ("0", &["false"]),
];

/// The distinct texts of a categorical column, sorted. A category's code is its position.
///
/// A model may keep fewer than its training table had, so take codes from its own schema.
#[derive(Clone, Default)]
pub struct Levels {
    known: Arc<(Vec<String>, OnceLock<Aliases>)>,
    dropped: usize,
}

/// Each alias with the code of its level.
type Aliases = BTreeMap<Alias, usize>;

/// Some texts that find one category, once they are trimmed and their accents composed. No text
/// fits two aliases of a column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Alias {
    /// This text alone, since another spelling could mean another category.
    Exact(String),
    /// Every text that has this lower case.
    AnyCase(String),
    /// Every way to write the double of these bits.
    Number(u64),
}

impl Alias {
    /// The widest alias that tidy text fits.
    fn of(text: &str) -> Self {
        let by_value = |number: f64| Self::Number(number.to_bits());
        text::number(text).map_or_else(|| Self::AnyCase(text.to_lowercase()), by_value)
    }
}

fn is_long_code(level: &str) -> bool {
    !level.contains(['e', 'E']) && text::number(level).is_some_and(|it| it.abs() >= LONG_CODE)
}

impl Levels {
    /// Sorts the names and drops repeats.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        names.sort_unstable();
        names.dedup();
        Self { known: Arc::new((names, OnceLock::new())), dropped: 0 }
    }

    /// Names that are only to be shown, and so need not be sorted.
    pub(crate) fn in_order(names: Vec<String>) -> Self {
        Self { known: Arc::new((names, OnceLock::new())), dropped: 0 }
    }

    /// The categories, in the order of their codes.
    pub fn names(&self) -> &[String] {
        &self.known.0
    }

    /// The code of the category that `name` stands for: the one that is spelled exactly so, or else
    /// the only one that differs from it in nothing but
    ///
    /// - padding at either end, or the Unicode form of its accents;
    /// - letter case, or the way that a number is written: `7`, `007` and `7.00`;
    /// - the word for a boolean: `true` finds `1`, `yes`, `y` or `t`, and `1` finds `true`.
    pub fn code(&self, name: &str) -> Option<usize> {
        self.position(name).or_else(|| {
            let (name, aliases) = (tidy(name), self.aliases());
            let exact = aliases.get(&Alias::Exact(name.to_string()));
            exact.or_else(|| aliases.get(&Alias::of(&name))).copied()
        })
    }

    /// The categories that training makes of these names. Blank text is a missing value, and no
    /// category.
    #[doc(hidden)]
    pub fn tidied<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::new(names.into_iter().map(tidy).filter(|name| !name.is_empty()))
    }

    /// How many of the training table's categories the model did not keep, because it treats them
    /// as missing values. If there are any, it cannot tell them from unseen ones.
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    #[doc(hidden)]
    #[must_use]
    pub fn with_dropped(self, dropped: usize) -> Self {
        Self { dropped, ..self }
    }

    #[doc(hidden)]
    pub fn count_in_training(&self) -> usize {
        self.names().len().saturating_add(self.dropped)
    }

    /// Only the categories that are `used`, and those without which some text would find another:
    /// `Aa` stays beside `AA`, and `true` beside `yes`.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping(&self, used: &[bool]) -> Self {
        if !used.contains(&false) {
            return self.clone();
        }
        let booleans = BOOLEANS.iter().flat_map(|(_, words)| *words);
        let booleans = BTreeSet::from_iter(booleans.map(|word| Alias::of(word)));
        let family = |name: &str| match Alias::of(&tidy(name)) {
            alias if booleans.contains(&alias) => Alias::of("true"),
            alias => alias,
        };
        let exact = |name: &str| Alias::Exact(tidy(name).into());
        let claim = |name: &str| if is_long_code(&tidy(name)) { exact(name) } else { family(name) };
        let claims = self.names().iter().zip(used).filter(|it| *it.1).map(|it| claim(it.0));
        let claims = BTreeSet::from_iter(claims);
        let is_claimed = |name: &&String| {
            !claims.is_empty() && (claims.contains(&family(name)) || claims.contains(&exact(name)))
        };
        Self::new(self.names().iter().filter(is_claimed)).out_of(self.count_in_training())
    }

    /// The categories of both.
    #[doc(hidden)]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let count = self.count_in_training().max(other.count_in_training());
        Self::new(self.names().iter().chain(other.names())).out_of(count)
    }

    fn out_of(self, count_in_training: usize) -> Self {
        Self { dropped: count_in_training.saturating_sub(self.names().len()), ..self }
    }

    /// Whether a number or a boolean can stand for any of the categories, or for a dropped one.
    #[doc(hidden)]
    pub fn has_numbers(&self) -> bool {
        let is_number = |name: &str| text::number(name).or_else(|| text::truth(name)).is_some();
        let has_booleans = || ["true", "false"].iter().any(|word| self.code(word).is_some());
        self.dropped > 0
            || self.names().iter().any(|name| is_number(text::trim(name)))
            || has_booleans()
    }

    /// What finds each category besides its exact text.
    #[doc(hidden)]
    pub fn aliases(&self) -> &Aliases {
        self.known.1.get_or_init(|| self.find_aliases())
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names().binary_search_by(|level| level.as_str().cmp(name)).ok()
    }

    fn find_aliases(&self) -> Aliases {
        let mut claims: BTreeMap<Alias, Vec<usize>> = BTreeMap::new();
        for (code, name) in self.names().iter().enumerate() {
            // A saved model may have ` a` beside `a`, and then only its exact text finds the first.
            let level = tidy(name);
            if level == *name || self.position(&level).is_none() {
                claims.entry(Alias::of(&level)).or_default().push(code);
            }
        }
        let mut aliases = BTreeMap::new();
        for (text, levels) in BOOLEANS {
            let found = levels.iter().filter_map(|level| claims.get(&Alias::of(level)));
            if let [&code] = found.flatten().collect::<Vec<_>>()[..]
                && !claims.contains_key(&Alias::of(text))
            {
                aliases.insert(Alias::of(text), code);
            }
        }
        for (alias, codes) in claims {
            let level = |code: usize| tidy(&self.names()[code]);
            let exact = |&code: &usize| (Alias::Exact(level(code).into()), code);
            match codes[..] {
                [code] if !is_long_code(&level(code)) => aliases.extend([(alias, code)]),
                _ => aliases.extend(codes.iter().map(exact)),
            }
        }
        aliases
    }
}

impl PartialEq for Levels {
    fn eq(&self, other: &Self) -> bool {
        self.dropped == other.dropped
            && (Arc::ptr_eq(&self.known, &other.known) || self.names() == other.names())
    }
}

impl Eq for Levels {}

impl std::fmt::Debug for Levels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.names().fmt(f)
    }
}
