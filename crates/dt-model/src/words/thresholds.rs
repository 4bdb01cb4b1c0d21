//! Thresholds written so that they divide the rows as the model does.

use std::collections::HashSet;

use dt_core::{Column, ColumnKind, DatePart, Field};

use super::numbers::exact;
use super::outline::Outline;
use super::region::{Span, thresholds};
use super::{Values, calendar, decimal};
use crate::{Model, dates};

const DAY: f64 = 86_400.0;

/// How the thresholds on one column are written.
#[derive(Clone, Debug)]
pub struct Thresholds {
    is_date: bool,
    part: Option<DatePart>,
    /// Whether they are training values, as in C4.5, and not midpoints.
    are_values: bool,
    /// Whether the column is known to have times of day, so that midnight is one of them.
    has_times: bool,
    /// Whether it is known to have none, so that the last day on the left stands for a threshold.
    is_of_days: bool,
    /// Whether each is the last value that rounds to some 32-bit float, and so is shown as that.
    are_singles: bool,
    /// The bits of those that are too near another number to be shortened.
    crowded: HashSet<u64>,
}

impl Thresholds {
    pub fn new(field: &Field) -> Self {
        let is_date = *field.kind() == ColumnKind::Date;
        let part = calendar::part_in(field);
        let crowded = HashSet::new();
        Self {
            is_date,
            part,
            are_values: false,
            are_singles: false,
            has_times: false,
            is_of_days: false,
            crowded,
        }
    }

    /// For a threshold that was found in this column.
    pub fn of_column(column: &Column, threshold: f64) -> Self {
        let mut shown = Self { is_of_days: column.holds_days(), ..Self::new(column.field()) };
        shown.respect(threshold, &column.kept().to_dense());
        shown
    }

    /// For each column of a tree.
    pub(super) fn of_columns(outline: &Outline<'_>) -> Vec<Self> {
        let algorithm = outline.tree.record().settings.get("algorithm");
        let are_values = algorithm.is_some_and(|name| name == "c45");
        let are_singles = outline.tree.record().rounds_to_singles();
        let fields = outline.tree.schema().all_fields().iter();
        let mut all: Vec<_> =
            fields.map(|field| Self { are_values, are_singles, ..Self::new(field) }).collect();
        for (column, own) in all.iter_mut().enumerate().filter(|(_, own)| own.is_date) {
            own.is_of_days = outline.tree.record().columns_of_days.contains(&column);
        }
        outline.walk(|place, region| {
            let Some(condition) = place.node.condition() else { return };
            let (own, cuts) = (&mut all[condition.column()], thresholds(&condition));
            // A threshold's nearest neighbours on its path are the ends of the span that it cuts.
            let span = region.allowed(condition.column()).span;
            own.note(span.above.iter().chain(cuts).chain(&span.up_to));
        });
        all
    }

    /// For all the rising thresholds that a model has in a column.
    pub fn of_all(model: &Model, column: usize, cuts: &[f64]) -> Self {
        let is_of_days = model.record().columns_of_days.contains(&column);
        let are_singles = model.record().rounds_to_singles();
        let mut shown =
            Self { is_of_days, are_singles, ..Self::new(&model.schema().all_fields()[column]) };
        shown.note(cuts.iter());
        shown
    }

    /// Has some rising thresholds told apart.
    fn note<'a>(&mut self, cuts: impl Iterator<Item = &'a f64> + Clone) {
        // Halfway between two midnights is noon or midnight.
        self.has_times |=
            !self.is_of_days && cuts.clone().any(|cut| cut.is_finite() && cut % (DAY / 2.0) != 0.0);
        for (&low, &high) in cuts.clone().zip(cuts.skip(1)) {
            if high - low < 2.0 * (decimal::error(low) + decimal::error(high)) {
                self.crowded.extend([low.to_bits(), high.to_bits()]);
            }
        }
    }

    /// `up to 5`, `over 5 to 10`, or `Sat or Sun`.
    pub fn range(&self, span: Span) -> String {
        let over = if self.is_date || self.part.is_some() { "after" } else { "over" };
        match (self.part.and_then(|part| calendar::named(part, span)), span.above, span.up_to) {
            (Some(Values::Named(names)), ..) => names,
            (_, Some(low), Some(high)) => {
                format!("{over} {} to {}", self.show(low), self.show(high))
            }
            (_, Some(low), None) => format!("{over} {}", self.show(low)),
            (_, None, Some(high)) => format!("up to {}", self.show(high)),
            (_, None, None) => "any value".into(),
        }
    }

    /// Makes sure that a threshold, as shown, leaves each of these values on its own side.
    pub fn respect(&mut self, threshold: f64, values: &[f64]) {
        self.has_times |= values.iter().any(|value| value.is_finite() && value % DAY != 0.0);
        let short = self.short(threshold);
        if values.iter().any(|&value| (value > short) != (value > threshold)) {
            self.crowded.insert(threshold.to_bits());
        }
    }

    pub fn show(&self, threshold: f64) -> String {
        self.in_full(self.short(threshold))
    }

    /// A value of the column, unrounded.
    pub fn in_full(&self, value: f64) -> String {
        let date = self.is_date.then(|| dates::text(value, self.has_times)).flatten();
        date.unwrap_or_else(|| {
            self.part.map_or_else(|| exact(value), |part| calendar::value(part, value))
        })
    }

    fn short(&self, threshold: f64) -> f64 {
        match self.are_values {
            _ if self.crowded.contains(&threshold.to_bits()) => threshold,
            _ if self.are_singles => (threshold as f32).to_string().parse().unwrap_or(threshold),
            _ if self.is_of_days && !self.has_times => (threshold / DAY).floor() * DAY,
            true if self.is_date => threshold,
            true => decimal::of_value(threshold),
            false => decimal::of_midpoint(threshold),
        }
    }
}
