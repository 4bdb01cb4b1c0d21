//! What a branch or a whole path asks of one column.

use super::{Words, column_name, plain};
use crate::outline::Place;
use crate::region::{Gap, Region, Span};

/// A list of more levels than this is turned round, if fewer are left out than are in.
const LONG_LIST: usize = 12;

#[derive(Debug)]
pub(crate) struct Clause {
    pub(crate) column: String,
    pub(crate) values: Values,
    /// Whether to say that missing values pass too.
    pub(crate) or_missing: bool,
}

#[derive(Debug)]
pub(crate) enum Values {
    /// No known value passes.
    Nothing,
    /// Every known value passes.
    Anything,
    Above(String),
    UpTo(String),
    Between(String, String),
    OneOf(Vec<String>),
    NoneOf(Vec<String>),
}

impl Clause {
    /// Ends a list of more than `most` levels with the number of the rest.
    pub(crate) fn shortened(mut self, most: usize) -> Self {
        if let Values::OneOf(levels) | Values::NoneOf(levels) = &mut self.values
            && levels.len() > most
        {
            let rest = levels.split_off(most - 1).len();
            levels.push(format!("… {rest} more"));
        }
        self
    }

    /// The clause in full: `30 < age ≤ 45 or missing`.
    pub(crate) fn sentence(&self) -> String {
        let test = match &self.values {
            Values::Nothing if self.or_missing => return format!("{} is missing", self.column),
            Values::Nothing => return format!("{} ∈ {{}}", self.column),
            Values::Anything if self.or_missing => return format!("{} is anything", self.column),
            Values::Anything => return format!("{} is not missing", self.column),
            Values::Above(low) => format!("{} > {low}", self.column),
            Values::UpTo(high) => format!("{} ≤ {high}", self.column),
            Values::Between(low, high) => format!("{low} < {} ≤ {high}", self.column),
            Values::OneOf(levels) => format!("{} {}", self.column, set(levels, '=', '∈')),
            Values::NoneOf(levels) => format!("{} {}", self.column, set(levels, '≠', '∉')),
        };
        if self.or_missing { test + " or missing" } else { test }
    }
}

fn set(levels: &[String], one: char, many: char) -> String {
    match levels {
        [only] => format!("{one} {only}"),
        _ => format!("{many} {{{}}}", levels.join(", ")),
    }
}

impl Words<'_> {
    /// The branch that leads to a place, unless that is the root.
    pub(crate) fn branch(&self, place: Place<'_>, region: &Region) -> Option<Clause> {
        let (parent, branch) = place.from?;
        let condition = parent.condition()?;
        let column = condition.column();
        let values = self.values(column, region, Span::of_branch(&condition, branch), || {
            region.just_removed().map(<[u32]>::to_vec)
        });
        Some(self.clause(column, region, values))
    }

    /// All that the path to a region asks of a column.
    pub(crate) fn merged(&self, column: usize, region: &Region) -> Clause {
        let allowed = region.allowed(column);
        let values = self.values(column, region, allowed.span, || {
            let all = self.tree.schema().fields()[column].levels()?.names().len() as u32;
            Some((0..all).filter(|level| !allowed.levels.contains(level)).collect())
        });
        self.clause(column, region, values)
    }

    fn clause(&self, column: usize, region: &Region, values: Values) -> Clause {
        let notable =
            self.marks_gaps[column] || matches!(values, Values::Nothing | Values::Anything);
        let or_missing = notable && region.allowed(column).gap == Gap::Whole;
        Clause { column: column_name(self.tree.schema(), column), values, or_missing }
    }

    fn values(
        &self,
        column: usize,
        region: &Region,
        span: Span,
        left_out: impl FnOnce() -> Option<Vec<u32>>,
    ) -> Values {
        let Some(levels) = self.tree.schema().fields()[column].levels() else {
            return self.span(column, span);
        };
        let name = |&level: &u32| level_name(&levels.names()[level as usize]);
        let passing = &region.allowed(column).levels;
        let left_out = (passing.len() > LONG_LIST).then(left_out).flatten();
        match left_out.filter(|left_out| left_out.len() < passing.len()) {
            _ if passing.is_empty() => Values::Nothing,
            _ if passing.len() == levels.names().len() => Values::Anything,
            Some(left_out) if left_out.is_empty() => Values::Anything,
            Some(left_out) => Values::NoneOf(left_out.iter().map(name).collect()),
            None => Values::OneOf(passing.iter().map(name).collect()),
        }
    }

    /// A threshold of +∞ only parts the known values from the missing ones.
    fn span(&self, column: usize, span: Span) -> Values {
        let show = |threshold| self.thresholds.show(column, threshold);
        match (span.above, span.up_to.filter(|&high| high < f64::INFINITY)) {
            (Some(f64::INFINITY), _) => Values::Nothing,
            (Some(low), Some(high)) if low >= high => Values::Nothing,
            (Some(low), Some(high)) => Values::Between(show(low), show(high)),
            (Some(low), None) => Values::Above(show(low)),
            (None, Some(high)) => Values::UpTo(show(high)),
            (None, None) => Values::Anything,
        }
    }
}

/// Quotes a level that would read as two, as none, or as a missing value.
pub(crate) fn level_name(level: &str) -> String {
    let level = plain(level);
    let unclear = level.contains(", ") || level.trim().is_empty() || level == "missing";
    if unclear { format!("\"{level}\"") } else { level }
}
