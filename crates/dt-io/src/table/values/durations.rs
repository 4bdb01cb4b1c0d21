//! Durations and times of day in text, as seconds.

use jiff::civil::Time;

use super::dates::{from_ticks, time_of_day};
use super::numbers::{self, Written};

const NANOS_PER_SECOND: i128 = 1_000_000_000;
const NANOS_PER_DAY: i128 = 86_400 * NANOS_PER_SECOND;

/// The units of a duration. `23:10` beside `1:02:03` may be minutes and seconds, so they differ.
pub(in crate::table) const UNITS: [char; 2] = [SECONDS, MINUTES];
const SECONDS: char = 's';
const MINUTES: char = 'm';

/// A number as people write it, or else the seconds in trimmed text, with the unit of its last part.
pub(in crate::table) fn or_number(text: &str) -> Option<Written> {
    numbers::parse(text).or_else(|| parse(text))
}

pub(super) fn parse(text: &str) -> Option<Written> {
    let (hours, rest) = text.split_once(':')?;
    let unit = if rest.contains(':') { SECONDS } else { MINUTES };
    // A score or a ratio, such as 2:1, has no second digit.
    rest.as_bytes().get(1).filter(|digit| digit.is_ascii_digit())?;
    let past_a_day = || {
        Some(f64::from(hours.parse::<u16>().ok()?) * 3600.0 + time_of_day(&format!("0:{rest}"))?)
    };
    let seconds = time_of_day(text).or_else(past_a_day).or_else(|| with_days(text))?;
    Some(Written { readings: [Some(seconds); 2], unit: Some(unit) })
}

/// As pandas writes them: `2 days 03:00:00.5`. The sign is that of the days alone, so
/// `-1 days +23:00:00` is minus an hour.
fn with_days(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once(' ')?;
    let days = i128::from(days.parse::<i32>().ok()?);
    let clock = clock.strip_prefix("days ")?;
    let time = Time::strptime("%H:%M:%S%.f", clock.strip_prefix('+').unwrap_or(clock)).ok()?;
    let nanos = days * NANOS_PER_DAY + time.duration_since(Time::midnight()).as_nanos();
    Some(from_ticks(nanos, NANOS_PER_SECOND))
}
