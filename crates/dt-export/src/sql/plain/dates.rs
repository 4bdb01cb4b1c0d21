//! Thresholds on dates, as times that a person can read.

use dt_model::Field;
use jiff::SignedDuration;
use jiff::civil::{DateTime, datetime};

use super::refuse;
use crate::Result;
use crate::sql::Dialect;
use crate::sql::numbers::{null_if, sqlite_seconds};

const EPOCH: DateTime = datetime(1970, 1, 1, 0, 0, 0, 0);
const MICROS_PER_SECOND: u32 = 1_000_000;

/// How a column of dates is compared: the simplest way that tells its thresholds' sides apart.
#[derive(Clone, Copy)]
pub(super) enum Clock {
    /// With text, which the database converts to the column's type. A `date` drops the time and a
    /// `timestamp` the zone, so one text suits them all in any session.
    Own,
    /// In DuckDB, whose coarser timestamps would round a fraction of a second up.
    Microseconds,
    /// In SQLite, whose own reading of text rounds to the millisecond.
    Seconds,
}

impl Clock {
    pub(super) fn new<'a>(dialect: Dialect, mut moments: impl Iterator<Item = &'a f64>) -> Self {
        match dialect {
            Dialect::DuckDb if moments.any(|moment| moment.fract() != 0.0) => Self::Microseconds,
            Dialect::DuckDb | Dialect::Postgres => Self::Own,
            Dialect::Sqlite => Self::Seconds,
        }
    }

    /// A cell, as it is compared with a [moment](Self::moment). A marker is NULL.
    pub(super) fn read(self, field: &Field, cell: &str) -> String {
        let value = match self {
            Self::Own => cell.into(),
            Self::Microseconds => format!("epoch_us({cell})"),
            Self::Seconds => sqlite_seconds(cell),
        };
        let marker = |&seconds: &f64| {
            let moment =
                EPOCH.checked_add(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()?;
            (moment.year() >= 1).then(|| self.literal(moment, seconds))
        };
        null_if(value, &Vec::from_iter(field.missing_values().iter().filter_map(marker)))
    }

    /// The latest time that goes left of a threshold.
    pub(super) fn moment(self, field: &Field, threshold: f64) -> Result<String> {
        let Some(moment) = last_microsecond(threshold) else {
            let name = field.name();
            return Err(refuse(format!("a threshold on {name:?} outside the years 1 to 9999")));
        };
        Ok(self.literal(moment, threshold))
    }

    fn literal(self, moment: DateTime, seconds: f64) -> String {
        let text = format!("{} {}", moment.date(), moment.time());
        match self {
            Self::Own => format!("'{text}+00'"),
            Self::Microseconds => format!("epoch_us(TIMESTAMP '{text}')"),
            Self::Seconds if seconds.fract() == 0.0 => format!("unixepoch('{text}')"),
            Self::Seconds => Dialect::Sqlite.plain_number(seconds),
        }
    }
}

/// The last one whose seconds, rounded as the table readers round them, are at most `threshold`.
fn last_microsecond(threshold: f64) -> Option<DateTime> {
    let whole = threshold.floor();
    let (mut left, mut right) = (0, MICROS_PER_SECOND);
    while right - left > 1 {
        let middle = left.midpoint(right);
        match whole + f64::from(middle) / f64::from(MICROS_PER_SECOND) <= threshold {
            true => left = middle,
            false => right = middle,
        }
    }
    let second = EPOCH.checked_add(SignedDuration::try_from_secs_f64(whole).ok()?).ok()?;
    let moment = second.checked_add(SignedDuration::from_micros(left.into())).ok()?;
    (moment.year() >= 1).then_some(moment)
}
