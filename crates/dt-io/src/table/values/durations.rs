//! Durations as pandas writes them in text, as seconds.

use jiff::civil::Time;

use super::dates::from_ticks;

const NANOS_PER_SECOND: i128 = 1_000_000_000;
const NANOS_PER_DAY: i128 = 86_400 * NANOS_PER_SECOND;

/// Reads trimmed text such as `2 days 03:00:00.5`. The sign is that of the days alone, so
/// `-1 days +23:00:00` is minus an hour. Without the clock, `30 days` is more likely a level.
pub(in crate::table) fn parse(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once(' ')?;
    let days = i128::from(days.parse::<i32>().ok()?);
    let clock = clock.strip_prefix("days ")?;
    let time = Time::strptime("%H:%M:%S%.f", clock.strip_prefix('+').unwrap_or(clock)).ok()?;
    let nanos = days * NANOS_PER_DAY + time.duration_since(Time::midnight()).as_nanos();
    Some(from_ticks(nanos, NANOS_PER_SECOND))
}
