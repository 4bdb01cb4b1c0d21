//! The parts of a date that recur, in UTC.

use crate::{Column, ColumnKind};

/// The whole seconds since 1970 of the years 1 to 9999. Any other date has no parts.
pub const CALENDAR: std::ops::RangeInclusive<i64> = -62_135_596_800..=253_402_300_799;

const DAY: i64 = 86_400;

impl Column {
    /// Whether it holds dates, none of which has a time of day.
    #[doc(hidden)]
    pub fn holds_days(&self) -> bool {
        let has_time = |date: &f64| date.is_finite() && date % DAY as f64 != 0.0;
        *self.field().kind() == ColumnKind::Date && !self.kept().stored().iter().any(has_time)
    }
}

/// A part of a date, as a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DatePart {
    /// From 1 for Monday to 7 for Sunday.
    Weekday,
    /// From 1 to 12.
    Month,
    /// From 1 to 31.
    DayOfMonth,
    /// The whole minutes since midnight.
    TimeOfDay,
}

/// One step of arithmetic on a whole number that is not negative.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Operation {
    Plus(i64),
    Times(i64),
    Over(i64),
    Modulo(i64),
}

impl DatePart {
    const ALL: [Self; 4] = [Self::Weekday, Self::Month, Self::DayOfMonth, Self::TimeOfDay];

    /// What it is called, as in "weekday of `at`".
    pub fn name(self) -> &'static str {
        match self {
            Self::Weekday => "weekday",
            Self::Month => "month",
            Self::DayOfMonth => "day of the month",
            Self::TimeOfDay => "time of day",
        }
    }

    /// This part of a date in seconds since 1970, or NaN unless that is in the years 1 to 9999.
    pub fn of(self, seconds: f64) -> f64 {
        let whole = seconds.floor() as i64;
        if seconds.is_nan() || !CALENDAR.contains(&whole) {
            return f64::NAN;
        }
        self.operations().fold(whole, |number, operation| match operation {
            Operation::Plus(other) => number + other,
            Operation::Times(other) => number * other,
            Operation::Over(other) => number / other,
            Operation::Modulo(other) => number % other,
        }) as f64
    }

    /// The way from a date's whole seconds to this part. The exports write out the same steps, so no
    /// database's own calendar or time zone has a say.
    #[doc(hidden)]
    #[rustfmt::skip]
    pub fn operations(self) -> impl Iterator<Item = Operation> {
        use Operation::{Modulo, Over, Plus, Times};
        // Neri and Schneider (2023), in years that start in March. The days become the day of the
        // century, that of the year, and at last 153 times the month plus 5 times its day.
        const MONTH_AND_DAY: &[Operation] = &[
            Over(DAY), Plus(306),
            Times(4), Plus(3), Modulo(146_097), Over(4),
            Times(4), Plus(3), Modulo(1461), Over(4),
            Times(5), Plus(2),
        ];
        let (first, last): (&[_], &[_]) = match self {
            Self::Weekday => (&[], &[Over(DAY), Modulo(7), Plus(1)]),
            Self::Month => (MONTH_AND_DAY, &[Over(153), Plus(2), Modulo(12), Plus(1)]),
            Self::DayOfMonth => (MONTH_AND_DAY, &[Modulo(153), Over(5), Plus(1)]),
            Self::TimeOfDay => (&[], &[Modulo(DAY), Over(60)]),
        };
        [Plus(-CALENDAR.start())].into_iter().chain(first.iter().chain(last).copied())
    }

    /// The days after which it comes round again.
    fn period(self) -> i64 {
        match self {
            Self::Weekday => 7,
            Self::Month => 365,
            Self::DayOfMonth => 31,
            Self::TimeOfDay => 1,
        }
    }

    /// The parts that vary among some dates, and recur. Any other could only restate the date.
    pub(crate) fn recurring(dates: impl Iterator<Item = f64>) -> Vec<Self> {
        let dates = Vec::from_iter(dates.filter(|&it| !Self::TimeOfDay.of(it).is_nan()));
        let end = |pick| dates.iter().copied().reduce(pick).unwrap_or(0.0);
        let span = end(f64::max as fn(_, _) -> _) - end(f64::min);
        let varies = |part: Self| dates.iter().any(|&it| part.of(it) != part.of(dates[0]));
        let recurs = |&part: &Self| span >= (part.period() * DAY) as f64 && varies(part);
        // The weekday of monthly or yearly figures is an accident.
        let has_meaning = |&part: &Self| part != Self::Weekday || varies(Self::DayOfMonth);
        Self::ALL.into_iter().filter(recurs).filter(has_meaning).collect()
    }
}
