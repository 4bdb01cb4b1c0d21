//! The parts of dates, as people say them.

use dt_core::{DatePart, Derived, Field};

use super::Values;
use super::region::Span;

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn part_in(field: &Field) -> Option<DatePart> {
    if let Some(&Derived::Calendar(_, part)) = field.derived() { Some(part) } else { None }
}

/// Those of its values from 1 on, if they have names.
fn names(part: DatePart) -> Option<&'static [&'static str]> {
    match part {
        DatePart::Weekday => Some(&WEEKDAYS),
        DatePart::Month => Some(&MONTHS),
        DatePart::DayOfMonth | DatePart::TimeOfDay => None,
    }
}

/// `Sat`, `15` or `08:30`. The values are whole, so a threshold is the last one that it lets through.
pub(super) fn value(part: DatePart, value: f64) -> String {
    let whole = value.floor() as i64;
    match names(part).and_then(|names| names.get((value as usize).checked_sub(1)?)) {
        Some(&name) => name.into(),
        None if part == DatePart::TimeOfDay => format!("{:02}:{:02}", whole / 60, whole % 60),
        None => whole.to_string(),
    }
}

/// `Sat or Sun`, or `Mon to Fri`: the values in a span, if they have names.
pub(super) fn named(part: DatePart, span: Span) -> Option<Values> {
    let names = names(part)?;
    let count = |threshold: f64| names.len().min(threshold as usize);
    let passing = span.above.map_or(0, count)..span.up_to.map_or(names.len(), count);
    Some(match names.get(passing).unwrap_or_default() {
        [] => Values::Nothing,
        all if all.len() == names.len() => Values::Anything,
        [only] => Values::Named(only.to_string()),
        [first, last] => Values::Named(format!("{first} or {last}")),
        [first, .., last] => Values::Named(format!("{first} to {last}")),
    })
}
