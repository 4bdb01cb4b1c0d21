//! The settings of every learner, by name: setting, checking, recording and reading them back.
//!
//! An error names another setting in backticks, so that each interface can give its own name for it.

mod about;
mod choices;
mod list;
mod table;
mod value;

use std::collections::BTreeMap;

use dt_core::{ColumnKind, Dataset, Error, Result, Schema};
use dt_model::Record;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ClassWeights;
use about::Range;
pub use about::{About, BOOSTING, FOREST, Group, Learners, Shape, TREE};
pub use choices::{AlphaRule, Bins, Bootstrap, MaxFeatures, Pruner, Rounds, Thresholds};
pub use list::List;
pub use table::{MOST_LOOKAHEAD_DEPTH, MOST_RECIPES, MOST_THRESHOLDS, Settings};
use value::Value;

/// A row of the table of settings.
#[derive(Debug)]
pub struct Setting {
    /// That of its builder method, and its key in a model's record.
    pub name: &'static str,
    pub help: &'static str,
    pub about: About,
    get: fn(&Settings) -> Vec<String>,
    set: fn(&mut Settings, &[String]) -> Option<()>,
}

/// A setting, with the values that a search tries besides its default.
pub type Axis = (&'static str, Vec<String>);

impl Setting {
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|setting| setting.name == name)
    }

    /// Its flag without the hyphens in front, if it has one. That of a switch flips its default.
    pub fn flag(&self) -> Option<String> {
        let name = self.about.flag.unwrap_or(self.name).replace('_', "-");
        (!name.is_empty())
            .then(|| if self.is_on_by_default() { format!("no-{name}") } else { name })
    }

    pub fn is_on_by_default(&self) -> bool {
        self.about.shape == Shape::Switch && (self.get)(&Settings::default()) == ["true"]
    }

    /// Its default, as the help gives it.
    pub fn usual(&self) -> Option<String> {
        self.about.usual.map(String::from).or_else(|| self.text(&Settings::default()))
    }

    /// Its value among some settings: none if it is unset or a switch at its default, and several words
    /// if it is a list.
    pub fn words(&self, settings: &Settings) -> Vec<String> {
        let words = (self.get)(settings);
        let is_idle =
            self.about.shape == Shape::Switch && words == (self.get)(&Settings::default());
        if is_idle { Vec::new() } else { words }
    }

    fn text(&self, settings: &Settings) -> Option<String> {
        match self.words(settings) {
            mut words if words.is_empty() || self.about.shape == Shape::Column => words.pop(),
            words => Some(List(words).to_string()),
        }
    }

    /// Whether it has another value than its default, and than one that changes nothing.
    pub fn is_active(&self, settings: &Settings) -> bool {
        let words = self.words(settings);
        words != self.words(&Settings::default()) && self.about.idle.is_none_or(|it| words != [it])
    }

    /// Gives it the value of these [words](Self::words).
    pub fn set(&self, settings: &mut Settings, words: &[String]) -> Result<()> {
        let mut read = words.to_vec();
        if let (Shape::Name, [word]) = (self.about.shape, &mut read[..]) {
            // C4.5 is written with a point.
            *word = word.to_lowercase().replace('.', "");
        }
        let is_known = |word: &String| self.about.names.contains(&word.as_str());
        let is_possible = self.about.shape != Shape::Name || read.iter().all(is_known);
        is_possible.then(|| (self.set)(settings, &read)).flatten().ok_or_else(|| {
            let found = words.join(",");
            let expected = self.about.expected(&found);
            Error::setting(self.name, format!("takes {expected}, not {found:?}"))
        })
    }

    /// The same from one text, as a flag or a record has it.
    pub fn set_text(&self, settings: &mut Settings, text: &str) -> Result<()> {
        let list = text.parse().ok().filter(|List(words)| match self.about.shape {
            Shape::Lists(_) => !words.is_empty(),
            shape => matches!(shape, Shape::List(_)),
        });
        self.set(settings, &list.map_or_else(|| vec![text.into()], |List(words)| words))
    }

    fn check(&self, settings: &Settings, learner: Learners) -> Result<()> {
        let About { learners, range, range_in_boosting, shape, .. } = self.about;
        if learners & learner == 0 {
            let problem = match (learner, learners & FOREST, learners & BOOSTING) {
                _ if !self.is_active(settings) => return Ok(()),
                (TREE, ..) if self.words(settings) == self.about.idle_in_a_tree.as_slice() => {
                    return Ok(());
                }
                (BOOSTING, ..) => "does not go with `boost`",
                (_, 0, 0) => "is for a single tree, and does not go with `trees`",
                (_, _, 0) => "is for a forest; add `trees`",
                (_, 0, _) => "is for boosting; add `boost`",
                _ => "is for a forest or boosting; add `trees` or `boost`",
            };
            return Err(Error::setting(self.name, problem));
        }
        let Range(least, most, words) =
            range_in_boosting.filter(|_| learner == BOOSTING).unwrap_or(range);
        let number = f64::read(&self.words(settings))
            .filter(|_| matches!(shape, Shape::Count | Shape::Number));
        match number.filter(|number| !(least..=most).contains(number)) {
            Some(number) => {
                Err(Error::setting(self.name, format!("must be {words}, not {number}")))
            }
            None => Ok(()),
        }
    }
}

impl Settings {
    /// Sets the setting of this name from its text.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let unknown = || Error::Unsuitable(format!("there is no setting {name:?}"));
        Setting::named(name).ok_or_else(unknown)?.set_text(self, text)
    }

    /// Refuses a value that is out of range, or that this kind of learner has no use for.
    pub fn check(&self, learner: Learners) -> Result<()> {
        Setting::ALL.iter().try_for_each(|setting| setting.check(self, learner))
    }

    /// Takes the settings of these `names` from those of an `earlier` model, and refuses any other value.
    pub fn inherit(&mut self, earlier: &Self, names: &[&str]) -> Result<()> {
        for setting in Setting::ALL.iter().filter(|it| names.contains(&it.name)) {
            if setting.is_active(self) && setting.words(self) != setting.words(earlier) {
                let kept = setting.text(earlier).unwrap_or("no such setting".into());
                return Err(Error::setting(
                    setting.name,
                    format!("cannot change: the model has {kept}"),
                ));
            }
            setting.set(self, &setting.words(earlier))?;
        }
        Ok(())
    }

    /// The quantiles to predict, from the lowest.
    pub fn quantile_levels(&self) -> Vec<f64> {
        let mut levels = self.quantile.clone();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        levels
    }

    /// Those of some axes whose setting is still at its default.
    pub fn open(&self, axes: impl IntoIterator<Item = Axis>) -> Vec<Axis> {
        let is_open = |it: &Setting| it.words(self) == it.words(&Self::default());
        axes.into_iter().filter(|(name, _)| Setting::named(name).is_some_and(is_open)).collect()
    }

    /// The record of a fit to `data`, in which a row weighs a `unit` and these columns have `gaps`. The
    /// factors of class weights are kept apart, and a pruner writes its own settings.
    pub fn record(
        &self,
        learner: Learners,
        data: &Dataset,
        unit: f64,
        mut gaps: Vec<usize>,
    ) -> Record {
        let is_kept =
            |it: &&Setting| it.about.learners & learner != 0 && it.about.group != Group::Pruning;
        let text = |it: &Setting| match (it.name, &self.class_weight) {
            ("class_weight", Some(ClassWeights::Given(_))) => Some("given".into()),
            ("shrink", _) if self.shrink == Some(0.0) => None,
            _ => it.text(self),
        };
        let kept = Setting::ALL.iter().filter(is_kept);
        let mut record = Record::default();
        record.settings.extend(kept.filter_map(|it| Some((it.name.into(), text(it)?))));
        record.settings.extend(data.held_back_by());
        record.set_unit_weight(unit);
        gaps.retain(|&column| column < data.schema().width());
        (record.rows, record.columns_with_gaps) = (data.rows_with_weight().len() as u64, gaps);
        let fields = data.schema().described_fields().iter().take(data.schema().width());
        let dates =
            fields.enumerate().filter(|(_, it)| *it.kind() == ColumnKind::Date).map(|it| it.0);
        record.columns_of_days =
            dates.filter(|&at| data.table().columns()[at].holds_days()).collect();
        record.weighted = data.is_weighted();
        record
    }

    /// The settings on a model's record. One that cannot be read, such as the name of a custom
    /// criterion or a series of pruners, stays at its default.
    pub fn recorded(record: &Record, schema: &Schema) -> Self {
        let mut settings = Self::default();
        record.settings.iter().for_each(|(name, text)| _ = settings.set(name, text));
        if let (None, Some(classes), Some(factors)) =
            (&settings.class_weight, schema.classes(), &record.class_weights)
        {
            let factors = classes.labels().iter().zip(factors.iter().copied());
            settings.class_weight = Some(ClassWeights::given(factors));
        }
        // Formats 1 and 2 have this in place of `balance_draws`.
        settings.balance_draws |=
            record.settings.get("class_weight").is_some_and(|it| it == "balanced-subsample");
        settings.alpha = settings.alpha.or(record.alpha.map(AlphaRule::Given));
        settings
    }
}

/// As a map from name to text, without those that are at their defaults.
impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let changed = Setting::ALL.iter().filter(|it| it.words(self) != it.words(&Self::default()));
        let mut texts = BTreeMap::new();
        for (setting, text) in changed.filter_map(|it| Some((it, it.text(self)?))) {
            // A custom criterion or loss is code, and its name alone would not bring it back.
            setting.set_text(&mut Self::default(), &text).map_err(serde::ser::Error::custom)?;
            texts.insert(setting.name, text);
        }
        texts.serialize(serializer)
    }
}

/// A value as somebody may write it in a file of settings.
#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Text(String),
    Switch(bool),
    Count(u64),
    Number(f64),
    List(Vec<String>),
}

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = |value| match value {
            Written::Text(text) => text,
            Written::Switch(switch) => switch.to_string(),
            Written::Count(count) => count.to_string(),
            Written::Number(number) => number.to_string(),
            Written::List(words) => List(words).to_string(),
        };
        // A binary format does not say what kind of value comes next.
        let texts: BTreeMap<String, String> = if deserializer.is_human_readable() {
            let values = BTreeMap::<String, Written>::deserialize(deserializer)?;
            values.into_iter().map(|(name, value)| (name, text(value))).collect()
        } else {
            Deserialize::deserialize(deserializer)?
        };
        let mut settings = Self::default();
        texts
            .iter()
            .try_for_each(|(name, text)| settings.set(name, text))
            .map_err(serde::de::Error::custom)?;
        Ok(settings)
    }
}

impl Settings {
    /// A learner is written as its settings alone, so one that also holds `validation` rows is refused.
    pub fn serialize_learner<S: Serializer>(
        &self,
        validation: Option<&Dataset>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let problem = || {
            serde::ser::Error::custom("a learner that holds validation rows cannot be serialised")
        };
        validation.map_or_else(|| self.serialize(serializer), |_| Err(problem()))
    }
}

/// The message of an [`Error::Setting`], with each setting that it names under an interface's own name.
pub fn in_own_names(setting: &str, problem: &str, own: impl Fn(&str) -> String) -> String {
    let names = Setting::ALL.iter().map(|it| it.name).chain(["boost", "validation"]);
    let problem =
        names.fold(problem.to_owned(), |text, name| text.replace(&format!("`{name}`"), &own(name)));
    format!("{} {problem}", own(setting))
}
