//! Dates as people write them, as seconds since 1970. A time without a zone counts as UTC.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime, ISOWeekDate, Time, Weekday, datetime};
use jiff::fmt::{strtime, temporal};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::Readings;
use crate::Result;
use crate::error::setting;

/// Seconds are counted between civil times, as a `Timestamp` stops short of 9999-12-31.
const EPOCH: DateTime = datetime(1970, 1, 1, 0, 0, 0, 0);
/// From the start of the year 0 to the end of 9999, which its last microseconds round to.
pub(in crate::table) const CALENDAR: RangeInclusive<f64> = -62_167_219_200.0..=253_402_300_800.0;

/// From 2035 to 2068. Two digits that stand for these years are as likely a century earlier.
pub(in crate::table) const DOUBTFUL_YEARS: RangeInclusive<f64> = 2_051_222_400.0..=3_124_223_999.0;
/// Beside one other number, four digits outside these are more likely a code.
const YEARS_OF_PERIODS: RangeInclusive<i16> = 1700..=2200;

const SHORTEST: usize = "1/2/24".len();
const LONGEST: usize = 48;

/// Forms that can be read in only one way.
const CLEAR: [&str; 15] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%d/%b/%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %d %Y",
    "%B %d %Y",
    "%A, %B %d, %Y",
    "%A, %d %B %Y",
];
/// Forms with the day first, and with the month first.
const UNCLEAR: [[&str; 2]; 3] =
    [["%d/%m/%Y", "%m/%d/%Y"], ["%d.%m.%Y", "%m.%d.%Y"], ["%d-%m-%Y", "%m-%d-%Y"]];
const UNCLEAR_SHORT: [[&str; 2]; 3] =
    [["%d/%m/%y", "%m/%d/%y"], ["%d.%m.%y", "%m.%d.%y"], ["%d-%m-%y", "%m-%d-%y"]];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];

/// The user's own `strftime` pattern.
#[derive(Clone)]
pub(in crate::table) struct Pattern {
    pub(in crate::table) text: String,
    /// Whether the known forms are tried first, so that a file can show another order.
    yields: bool,
}

impl Pattern {
    pub(super) fn new(text: &str) -> Result<Self> {
        let pattern = Self { text: text.into(), yields: false };
        let trial = Timestamp::UNIX_EPOCH.to_zoned(jiff::tz::TimeZone::UTC);
        if strtime::format(text, &trial).ok().and_then(|trial| pattern.parse(&trial)).is_none() {
            let problem = format!("{text:?} is not a pattern for dates, such as %d/%m/%Y");
            return Err(setting("date_format", problem));
        }
        Ok(pattern)
    }

    /// The pattern of a model's training table.
    pub(in crate::table) fn remembered(text: &str) -> Self {
        let mut forms = UNCLEAR.iter().chain(&UNCLEAR_SHORT).flatten();
        Self { text: text.into(), yields: forms.any(|form| text.starts_with(form)) }
    }

    /// Which of a date's [`Readings`] has the day and the month in this pattern's order.
    pub(in crate::table) fn order(&self) -> Option<usize> {
        let place = |letter| self.text.find(letter);
        Some(usize::from(place('m')? < place('d')?))
            .filter(|_| !self.text.to_lowercase().starts_with("%y"))
    }

    fn has_two_digit_year(&self) -> bool {
        ["%y", "%g", "%D"].iter().any(|year| self.text.contains(year))
    }

    pub(in crate::table) fn parse(&self, text: &str) -> Option<f64> {
        let whole = |text: &str| {
            let mut parts = strtime::parse(&self.text, text).ok()?;
            if let Some(moment) = parts.timestamp() {
                return Some(seconds(moment.as_duration()));
            }
            if parts.day().is_none() && parts.month().is_some() {
                parts.set_day(Some(1)).ok()?;
            }
            let when = parts.to_datetime().ok().filter(|when| has_whole_year(text, when.date()))?;
            Some(civil_seconds(when, parts.offset()))
        };
        whole(text).or_else(|| split_time(text).and_then(|(day, time)| Some(whole(day)? + time)))
    }
}

pub(in crate::table) struct Written {
    /// With the day first, and with the month first.
    pub(in crate::table) readings: Readings,
    /// The year has two digits, which stand for 1969 to 2068.
    pub(in crate::table) short_year: bool,
    /// What looks like a first day may be that year.
    pub(in crate::table) may_start_with_year: bool,
    /// The pattern of each reading, if the form has two.
    pub(in crate::table) forms: Option<[&'static str; 2]>,
}

/// Reads trimmed text as a date, with or without a time.
pub(in crate::table) fn parse(text: &str, pattern: Option<&Pattern>) -> Option<Written> {
    let by_pattern =
        || pattern.and_then(|it| Some(clear(it.parse(text)?, it.has_two_digit_year())));
    match pattern.is_some_and(|pattern| pattern.yields) {
        true => in_known_form(text).or_else(by_pattern),
        false => by_pattern().or_else(|| in_known_form(text)),
    }
}

fn clear(seconds: f64, short_year: bool) -> Written {
    Written { readings: [Some(seconds); 2], short_year, may_start_with_year: false, forms: None }
}

fn in_known_form(text: &str) -> Option<Written> {
    let digits = || text.bytes().filter(u8::is_ascii_digit).count();
    if !(SHORTEST..=LONGEST).contains(&text.len()) || digits() < 3 {
        return None;
    }
    if let Some(seconds) = iso(text).or_else(|| Some(civil_seconds(period(text)?.into(), None))) {
        return Some(clear(seconds, false));
    }
    let (day, time) = split_time(text)?;
    let separator = day.chars().find(|c| !c.is_ascii_alphanumeric())?;
    let read = |form: &str| {
        let date = form.contains(separator).then(|| Date::strptime(form, day).ok())??;
        has_whole_year(day, date).then(|| civil_seconds(date.into(), None) + time)
    };
    if let Some((seconds, form)) = CLEAR.into_iter().find_map(|form| Some((read(form)?, form))) {
        return Some(clear(seconds, form.contains("%y")));
    }
    let among = |forms: [[&'static str; 2]; 3], short_year| {
        let mut read = forms.into_iter().map(|pair| (Some(pair), pair.map(read)));
        let (forms, readings) = read.find(|(_, readings)| *readings != [None; 2])?;
        Some(Written { readings, short_year, may_start_with_year: short_year, forms })
    };
    // Unpadded, 1.2.10 and 3-4-12 are more likely versions and codes.
    let may_be_short = separator == '/' || day.len() == "01.02.24".len();
    among(UNCLEAR, false).or_else(|| may_be_short.then(|| among(UNCLEAR_SHORT, true))?)
}

/// `%Y` also reads `24` as the year 24. An early year counts only with its zeros, as in `0001`.
fn has_whole_year(text: &str, date: Date) -> bool {
    date.year() >= 1000 || text.contains(&format!("{:04}", date.year()))
}

fn iso(text: &str) -> Option<f64> {
    if !matches!(text.as_bytes(), [_, _, _, _, b'-', ..] | [_, _, _, _, _, _, _, _, b'T', ..]) {
        return None;
    }
    let text = text.strip_suffix(" UTC").unwrap_or(text);
    let pieces = temporal::Pieces::parse(text).ok()?;
    let when = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
    Some(civil_seconds(when, pieces.to_numeric_offset()))
}

/// The first day of a month, a quarter or an ISO week, whose year comes first or last.
fn period(text: &str) -> Option<Date> {
    let year = |digits: &str| digits.parse().ok().filter(|year| YEARS_OF_PERIODS.contains(year));
    let leading = text.split_at_checked(4).and_then(|(digits, rest)| Some((year(digits)?, rest)));
    let (year, rest) = leading.or_else(|| {
        let (rest, digits) = text.split_at_checked(text.len() - 4)?;
        Some((year(digits)?, rest))
    })?;
    let part = rest.trim_matches([' ', '-', '/', ',', '年', '月']);
    let number = part.trim_start_matches(char::is_alphabetic);
    let month = match (&part[..part.len() - number.len()], number.parse::<i8>()) {
        ("W" | "w", Ok(week)) => {
            return Some(ISOWeekDate::new(year, week, Weekday::Monday).ok()?.date());
        }
        ("Q" | "q", Ok(quarter @ 1..=4)) => 3 * quarter - 2,
        ("M" | "m", Ok(month)) => month,
        ("", Ok(month)) if part.len() < rest.len() => month,
        _ => ["%b", "%B"].into_iter().find_map(|form| strtime::parse(form, part).ok()?.month())?,
    };
    Date::new(year, month, 1).ok()
}

/// The seconds since midnight.
pub(super) fn time_of_day(text: &str) -> Option<f64> {
    let time = TIMES.into_iter().find_map(|form| Time::strptime(form, text).ok())?;
    Some(time.duration_since(Time::midnight()).as_secs_f64())
}

/// The text of the day, and the seconds into it.
fn split_time(text: &str) -> Option<(&str, f64)> {
    let Some(colon) = text.find(':') else { return Some((text, 0.0)) };
    let gap = text[..colon].rfind([' ', 'T'])?;
    Some((text[..gap].trim_end_matches([' ', ',']), time_of_day(&text[gap + 1..])?))
}

fn civil_seconds(when: DateTime, offset: Option<Offset>) -> f64 {
    seconds(when.duration_since(EPOCH) - offset.unwrap_or(Offset::UTC).duration_since(Offset::UTC))
}

fn seconds(since_1970: SignedDuration) -> f64 {
    from_ticks(since_1970.as_nanos(), 1_000_000_000)
}

/// Whole seconds and the rest are converted apart, so that every unit gives the same bits.
pub(in crate::table) fn from_ticks(ticks: i128, per_second: i128) -> f64 {
    ticks.div_euclid(per_second) as f64 + ticks.rem_euclid(per_second) as f64 / per_second as f64
}

/// In ISO 8601, without the time at midnight.
pub(in crate::table) fn written(seconds: f64) -> String {
    if !CALENDAR.contains(&seconds) {
        return seconds.to_string();
    }
    let whole = seconds.floor();
    let micros = whole as i64 * 1_000_000 + ((seconds - whole) * 1e6).round() as i64;
    let last = *CALENDAR.end() as i64 * 1_000_000 - 1;
    match EPOCH.saturating_add(SignedDuration::from_micros(micros.min(last))) {
        when if when.time() == Time::midnight() => when.date().to_string(),
        when => format!("{} {}", when.date(), when.time()),
    }
}
