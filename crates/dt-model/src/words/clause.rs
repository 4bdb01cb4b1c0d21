//! What a branch or a whole path asks of one column.

use super::outline::Place;
use super::region::{Allowed, Gap, Region, Span};
use super::{Room, Words, calendar, column_name};

/// A list of more levels than this is turned round, if fewer are left out than are in.
const LONG_LIST: usize = 12;

#[derive(Debug)]
pub struct Clause {
    pub column: String,
    pub values: Values,
    /// Whether to say that missing values pass too.
    pub or_missing: bool,
}

#[derive(Debug)]
pub enum Values {
    /// No known value passes.
    Nothing,
    /// Every known value passes.
    Anything,
    Above(String),
    UpTo(String),
    Between(String, String),
    /// Some weekdays or months, in words.
    Named(String),
    OneOf(Vec<String>),
    NoneOf(Vec<String>),
}

impl Clause {
    /// The clause in full: `30 < age ≤ 45 or missing`.
    pub fn sentence(&self) -> String {
        let test = match &self.values {
            Values::Nothing if self.or_missing => return format!("{} is missing", self.column),
            Values::Nothing => return format!("{} ∈ {{}}", self.column),
            Values::Anything if self.or_missing => return format!("{} is anything", self.column),
            Values::Anything => return format!("{} is not missing", self.column),
            Values::Above(low) => format!("{} > {low}", self.column),
            Values::UpTo(high) => format!("{} ≤ {high}", self.column),
            Values::Between(low, high) => format!("{low} < {} ≤ {high}", self.column),
            Values::Named(names) => format!("{} is {names}", self.column),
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
    pub fn branch(&self, place: Place<'_>, region: &Region) -> Option<Clause> {
        let (parent, branch) = place.from?;
        let condition = parent.condition()?;
        let column = condition.column();
        let span = Span::of_branch(&condition, branch);
        let left_out = region.just_removed().map(|levels| (levels.len(), levels.iter().copied()));
        let values = self.values(column, region, span, left_out, self.room);
        Some(self.clause(column, region, values))
    }

    /// All that the path to a region asks of a column.
    pub fn merged(&self, column: usize, region: &Region, room: Room) -> Clause {
        let allowed = region.allowed(column);
        let left_out = self.tree.schema().all_fields()[column].levels().map(|all| {
            let all = all.names().len();
            let levels = (0..all as u32).filter(|level| !allowed.levels.contains(level));
            (all - allowed.levels.len(), levels)
        });
        let values = self.values(column, region, allowed.span, left_out, room);
        self.clause(column, region, values)
    }

    fn clause(&self, column: usize, region: &Region, values: Values) -> Clause {
        let notable =
            self.marks_gaps[column] || matches!(values, Values::Nothing | Values::Anything);
        let or_missing = notable && region.allowed(column).gap == Gap::Whole;
        Clause { column: column_name(self.tree.schema(), column), values, or_missing }
    }

    /// `left_out` has the number of the levels that do not pass, and yields them.
    fn values(
        &self,
        column: usize,
        region: &Region,
        span: Span,
        left_out: Option<(usize, impl Iterator<Item = u32>)>,
        room: Room,
    ) -> Values {
        let field = &self.tree.schema().all_fields()[column];
        let Some(levels) = field.levels() else {
            let named = |part| calendar::named(part, region.allowed(column).span);
            return calendar::part_in(field)
                .and_then(named)
                .unwrap_or_else(|| self.span(column, span));
        };
        let name = |level: u32| &levels.names()[level as usize];
        let Allowed { levels: passing, gap, .. } = region.allowed(column);
        // Categories that the model has dropped go with the missing values, and cannot be named.
        let (is_whole, unnamed_pass) = (levels.dropped() == 0, *gap == Gap::Whole);
        let is_turned =
            |count| if is_whole { passing.len() > LONG_LIST.max(count) } else { unnamed_pass };
        match left_out.filter(|&(count, _)| is_turned(count)) {
            None if passing.is_empty() => Values::Nothing,
            _ if is_whole && passing.len() == levels.names().len() => Values::Anything,
            Some((0, _)) => Values::Anything,
            Some((count, left_out)) => Values::NoneOf(room.list(count, left_out.map(name))),
            None => Values::OneOf(room.list(passing.len(), passing.iter().copied().map(name))),
        }
    }

    /// A threshold of +∞ only parts the known values from the missing ones.
    fn span(&self, column: usize, span: Span) -> Values {
        let show = |threshold| self.thresholds[column].show(threshold);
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
