//! Thresholds with as many digits as it takes to tell them from their neighbours.

use std::collections::HashMap;

use dt_model::{ColumnKind, Schema, Tree};
use jiff::Timestamp;

use super::numbers::{ALL_DIGITS, USUAL_DIGITS, significant};
use crate::outline;
use crate::region::thresholds;

/// A threshold between two midnights is a multiple of this many seconds.
const HALF_DAY: f64 = 43_200.0;
/// For dates, the usual digits stand for the day, this many for the second, and each further one
/// for a decimal of the second.
const TO_THE_SECOND: usize = USUAL_DIGITS + 1;
const TO_THE_MICROSECOND: usize = TO_THE_SECOND + 6;

#[derive(Debug)]
pub(crate) struct Thresholds<'a> {
    schema: &'a Schema,
    /// For each column, the digits that all of its values get.
    least: Vec<usize>,
    /// The digits of the values that need more, by column and bits.
    crowded: HashMap<(usize, u64), usize>,
}

impl<'a> Thresholds<'a> {
    /// For values that stand beside no threshold.
    pub(crate) fn of_schema(schema: &'a Schema) -> Self {
        Self { schema, least: vec![USUAL_DIGITS; schema.fields().len()], crowded: HashMap::new() }
    }

    pub(super) fn new(tree: &'a Tree) -> Self {
        let mut shown = Self::of_schema(tree.schema());
        for condition in tree.nodes().iter().filter_map(|node| node.condition()) {
            thresholds(&condition).iter().for_each(|&cut| shown.admit(condition.column(), cut));
        }
        // A threshold's nearest neighbours on its path are the ends of the span that it cuts.
        outline::walk(tree, usize::MAX, |place, region| {
            let Some(condition) = place.node.condition() else { return };
            let (column, span) = (condition.column(), region.allowed(condition.column()).span);
            let cuts = span.above.iter().chain(thresholds(&condition)).chain(&span.up_to);
            for (&low, &high) in cuts.clone().zip(cuts.skip(1)) {
                shown.tell_apart(column, low, high);
            }
        });
        shown
    }

    /// Makes a column of dates show the time of day, if this threshold shows that it has any.
    fn admit(&mut self, column: usize, threshold: f64) {
        if self.is_date(column) && threshold.is_finite() && threshold % HALF_DAY != 0.0 {
            self.least[column] = TO_THE_SECOND;
        }
    }

    /// Adds digits to two values of a column until they look different, if they are.
    pub(crate) fn tell_apart(&mut self, column: usize, a: f64, b: f64) {
        let far = if self.is_date(column) { 2.0 * HALF_DAY } else { 1e-4 * a.abs() };
        if a == b || (a - b).abs() > far {
            return;
        }
        // From the top, as 1.49 and 1.51 differ at one digit and agree again at two.
        let alike =
            |&digits: &usize| self.spell(column, a, digits) == self.spell(column, b, digits);
        if let Some(too_few) = (self.least[column]..ALL_DIGITS).rev().find(alike) {
            for value in [a, b] {
                let digits = self.crowded.entry((column, value.to_bits())).or_default();
                *digits = (*digits).max(too_few + 1);
            }
        }
    }

    pub(crate) fn show(&self, column: usize, value: f64) -> String {
        let digits = self.crowded.get(&(column, value.to_bits()));
        self.spell(column, value, digits.copied().unwrap_or(self.least[column]))
    }

    /// A row's own value, which its owner expects to see unrounded.
    pub(crate) fn in_full(&self, column: usize, value: f64) -> String {
        if self.is_date(column) && value % (2.0 * HALF_DAY) == 0.0 {
            return self.show(column, value);
        }
        self.spell(
            column,
            value,
            if self.is_date(column) { TO_THE_MICROSECOND } else { ALL_DIGITS },
        )
    }

    fn spell(&self, column: usize, value: f64, digits: usize) -> String {
        let as_date = self.is_date(column).then(|| date(value, digits)).flatten();
        as_date.unwrap_or_else(|| significant(value, digits))
    }

    fn is_date(&self, column: usize) -> bool {
        *self.schema.fields()[column].kind() == ColumnKind::Date
    }
}

/// Rounds down, so that `≤` and `>` stay true of dates that are no finer than the text.
fn date(seconds: f64, digits: usize) -> Option<String> {
    let whole = seconds.floor();
    let moment = Timestamp::from_second(whole.is_finite().then_some(whole as i64)?).ok()?;
    let Some(decimals) = digits.checked_sub(TO_THE_SECOND) else {
        return Some(moment.strftime("%Y-%m-%d").to_string());
    };
    let fraction = ((seconds - whole) * 10f64.powi(decimals as i32)) as u64;
    let text = format!("{}.{fraction:0decimals$}", moment.strftime("%Y-%m-%d %H:%M:%S"));
    Some(text.trim_end_matches('0').trim_end_matches('.').into())
}
