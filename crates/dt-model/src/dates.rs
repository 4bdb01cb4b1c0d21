//! Dates to and from text, which needs the cargo feature `dates`.

#[cfg(feature = "dates")]
pub(crate) use with_calendar::{seconds, text};

#[cfg(not(feature = "dates"))]
pub(crate) fn seconds(_: &str, _: &dt_core::Notation) -> Result<f64, &'static str> {
    Err("text, which only the cargo feature `dates` reads")
}

#[cfg(not(feature = "dates"))]
pub(crate) fn text(_: f64, _: bool) -> Option<String> {
    None
}

#[cfg(feature = "dates")]
mod with_calendar {
    use dt_core::Notation;
    use jiff::SignedDuration;
    use jiff::civil::{DateTime, Time, datetime};
    use jiff::fmt::strtime;
    use jiff::fmt::temporal::Pieces;
    use jiff::tz::Offset;

    /// A time without an offset is in UTC. A `Timestamp` would stop short of 9999-12-31. The error says what the text is.
    pub(crate) fn seconds(date: &str, notation: &Notation) -> Result<f64, &'static str> {
        let in_format = || {
            let parts = strtime::parse(notation.date_format()?, date).ok()?;
            // `%Y` also reads `24`, as the year 24.
            Some((parts.to_datetime().ok().filter(|when| when.year() >= 1000)?, parts.offset()))
        };
        let in_iso = || {
            let pieces = Pieces::parse(date).ok().filter(|_| !notation.has_dates_like_iso())?;
            let time = pieces.time().unwrap_or(Time::midnight());
            Some((pieces.date().to_datetime(time), pieces.to_numeric_offset()))
        };
        let (when, offset) = in_format()
            .or_else(in_iso)
            .ok_or("text that is no date in ISO 8601 or the model's format")?;
        let offset = offset.unwrap_or(Offset::UTC).duration_since(Offset::UTC);
        Ok((when.duration_since(datetime(1970, 1, 1, 0, 0, 0, 0)) - offset).as_secs_f64())
    }

    /// Midnight is left out, unless the column `has_times`.
    pub(crate) fn text(seconds: f64, has_times: bool) -> Option<String> {
        Some(match moment(seconds)? {
            when if when.time() == Time::midnight() && !has_times => when.date().to_string(),
            when => format!("{} {}", when.date(), when.time()),
        })
    }

    /// Seconds since 1970 as a date and time in UTC, if the calendar reaches that far.
    fn moment(seconds: f64) -> Option<DateTime> {
        // By way of the decimal digits, or a tenth of a second would end in 099999905 nanoseconds.
        let text = seconds.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let nanoseconds = format!("{whole}{fraction:0<10.10}").parse::<i128>().ok()?.div_euclid(10);
        let since = SignedDuration::try_from_nanos_i128(nanoseconds)?;
        jiff::civil::date(1970, 1, 1).to_datetime(Time::midnight()).checked_add(since).ok()
    }
}
